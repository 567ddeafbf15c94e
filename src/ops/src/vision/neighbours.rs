//! The nearest descriptors, by comparing every pair.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Result, Shape, ensure};

use super::{Lighting, Measure};
use crate::check;
use crate::data::{join, part, transpose};
use crate::expr::{Expr, Formula, widest};
use crate::linalg::stack;
use crate::reduce::widened;
use crate::sort::top;
use crate::windows::unfolded_limit;

/// So many distances are stored at a time, or as many as fill an accelerator.
const DISTANCES: usize = 1 << 24;

/// For each query, a column of the `count` nearest descriptors of `train`, and one of their distances.
///
/// Each descriptor lies along `dim`. Of two that are equally near, the earlier comes first.
pub fn nearest_neighbours(query: &Array, train: &Array, dim: i64, count: u32, measure: Measure) -> Result<[Array; 2]> {
    ensure!(dim == 0 || dim == 1, Size, "dist_dim is {dim}, but must be 0 or 1");
    let (dim, count) = (dim as usize, count as usize);
    check(query, train, dim, count, measure)?;
    let [len, queries, known] = [query.shape()[dim], query.shape()[1 - dim], train.shape()[1 - dim]];
    let dtype = if measure == Measure::Hamming { U32 } else { widened(query.dtype()) };
    if query.is_empty() {
        let shape = Shape::new(&[count, queries])?;
        return Ok([U32, dtype].map(|dtype| Array::zeros(query.device(), dtype, shape)));
    }

    // The known descriptors go first, so that each step of a sum is a long contiguous run.
    let (query, train) =
        if dim == 0 { (query.clone(), transpose(train, false)?) } else { (transpose(query, false)?, train.clone()) };
    let train = if query.device().shortcuts().is_some() { train.copy()? } else { train };
    let (batch, mut found) =
        ((DISTANCES.max(unfolded_limit(&train)) / known / len.div_ceil(128)).max(1), [Vec::new(), Vec::new()]);
    for first in (0..queries).step_by(batch) {
        let distances = distances(&train, &part(&query, 1, first..queries.min(first + batch))?, measure)?;
        let [distances, numbers] = top::best(&distances, count, false)?;
        found[0].push(numbers.copy()?);
        found[1].push(distances.expr().nearest(dtype).done()?.copy()?);
    }
    Ok([join(1, &found[0])?, join(1, &found[1])?])
}

/// From each row of `known` to each column of `queries`, in a type that they cannot overflow.
fn distances(known: &Array, queries: &Array, measure: Measure) -> Result<Array> {
    let (device, dtype, [len, count, ..]) = (known.device(), known.dtype(), *queries.shape());
    let (shape, is_squared) = (known.shape().with(1, count)?, matches!(measure, Measure::Squared(_)));
    if let Some(shortcuts) = device.shortcuts().filter(|_| dtype.is_float() || measure == Measure::Hamming) {
        let words = widened(dtype);
        let (known, queries) = (stack(&known.convert(words)?)?, stack(&queries.convert(words)?.copy()?)?);
        return Array::generate(device, words, shape, |output| {
            shortcuts.distances(&known, &queries, is_squared, output)
        });
    }
    let total = match (8 * dtype.size() as u32 * if is_squared { 2 } else { 1 }) + len.next_power_of_two().ilog2() {
        ..=32 => U32,
        33..=64 => U64,
        _ => widest(known),
    };
    let (a, b) = (&known.expr(), &queries.reshape(Shape::new(&[1, len, count])?)?.expr());
    let terms = match measure {
        Measure::Hamming => ones((a ^ b).cast(widened(dtype))),
        Measure::Squared(_) if dtype.is_float() => (a - b).square(),
        Measure::Absolute(_) if dtype.is_float() => (a - b).abs(),
        Measure::Squared(_) => a.distance(b).cast(total).square(),
        Measure::Absolute(_) => a.distance(b).cast(total),
    };
    terms.sum(1..2).done()?.reshape(shape)
}

fn check(query: &Array, train: &Array, dim: usize, count: usize, measure: Measure) -> Result<()> {
    let (a, b, dtype) = (query.shape(), train.shape(), query.dtype());
    ensure!(
        a[dim] == b[dim] && a[2..4] == [1, 1] && b[2..4] == [1, 1],
        Size,
        "query is {a} and train is {b}, but they must be matrices that match along dimension {dim}"
    );
    let known = b[1 - dim];
    ensure!(known as u64 <= 1 << 32, Size, "train is {b}, which has more descriptors than a u32 can number");
    ensure!(
        (1..=known).contains(&count),
        Size,
        "n_dist is {count}, but must be from 1 to the {known} descriptors of train"
    );
    ensure!(count <= top::MAX_K, Argument, "n_dist is {count}, but must be at most {}", top::MAX_K);
    let is_plain =
        matches!(measure, Measure::Hamming | Measure::Absolute(Lighting::Fixed) | Measure::Squared(Lighting::Fixed));
    ensure!(is_plain, Argument, "dist_type compensates for lighting, but must be AF_SAD, AF_SSD or AF_SHD");
    check::same_type(("query", query), ("train", train))?;
    let has_bits = measure != Measure::Hamming || dtype.is_unsigned();
    ensure!(has_bits, DifferentTypes, "query is {dtype}, but a Hamming distance needs unsigned integers");
    check::dtype("query", query, |dtype| dtype.is_integer() || matches!(dtype, F32 | F64), "f32, f64 or an integer")
}

/// The bits that are set in each `U32` or `U64`, counted in pairs, then in fours, then in bytes.
fn ones(word: Expr) -> Expr {
    let in_each_byte = |byte: u64| byte * (u64::MAX / 255);
    let pairs = &word - (&word >> 1 & in_each_byte(0x55));
    let fours = (&pairs & in_each_byte(0x33)) + (&pairs >> 2 & in_each_byte(0x33));
    let bytes = (&fours + (&fours >> 4)) & in_each_byte(0x0f);
    ((bytes * in_each_byte(1)) >> (8 * word.dtype().size() - 8)).cast(U32)
}
