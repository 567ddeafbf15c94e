//! Assignment in which every value counts, though several go to one place.

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, Layout, ReduceOp, Result, Shape, ensure};

use super::read::lookup;
use super::selection::folded;
use crate::check;
use crate::data::flat;
use crate::expr::{Expr, Formula};
use crate::reduce::{changes, ends_of_runs, widened};
use crate::sort::by_low_bits;

/// `target` with each slice of `values` along `dim` folded into the slice that its index names.
///
/// The device folds them in a way that repeats, or else they are sorted by index and each run is scanned. So no race
/// changes a total.
pub fn accumulate_at(target: &Array, indices: &Array, values: &Array, dim: i32, op: ReduceOp) -> Result<Array> {
    let (dim, shape, dtype, count) = (check::dim("dim", dim)?, target.shape(), target.dtype(), indices.len());
    check::same_type(("in", target), ("values", values))?;
    check::dtype("indices", indices, |dtype| !dtype.is_complex() && dtype != B8, "real numbers")?;
    if matches!(op, ReduceOp::Min | ReduceOp::Max) {
        check::dtype("in", target, |dtype| !dtype.is_complex(), "real")?;
    }
    let (part, given) = (shape.with(dim, count)?, values.shape());
    let fits = given.iter().zip(&*part).all(|(&own, &wanted)| own == wanted || own == 1);
    ensure!(fits || count == 0 && values.is_empty(), Size, "values is {given}, but the indices pick {part}");
    if part.is_empty() {
        return Ok(target.retain());
    }
    ensure!(shape[dim] > 0, Size, "in is {shape}, which has no place for the {count} indices");

    let index = DType::index_for(shape.len());
    let coordinates = folded(flat(indices)?.expr().cast(index), shape[dim]).done()?;
    // One long chain of additions needs the room, unless the device adds exactly.
    let roomy: &[DType] = match dtype {
        C32 | C64 => &[],
        F16 | F32 => &[F64, F32],
        F64 | U64 => &[dtype],
        _ => &[S64],
    };
    if let Some(&wide) = roomy.iter().find(|&&wide| target.device().folds_at(op, wide, shape.len(), part.len())) {
        let (layout, along) = (Layout::packed(shape), coordinates.reshape(Shape::SCALAR.with(dim, count)?)?);
        let positions = along.expr().cast(S64) * layout.strides[dim]
            + &Array::positions(target.device(), S64, &layout.slab(dim, 0..1));
        let [old, new] = [target, values].map(|array| array.expr().cast(wide).done());
        return old?.folded_at(op, &new?, &positions.done()?)?.expr().cast(dtype).done().map(Array::promised);
    }
    // Single values travel with their indices; slices are fetched afterwards, by their numbers.
    let (values, are_single) = (values.broadcast_to(part)?, part.len() == count);
    let numbers = || Array::coordinates(target.device(), DType::index_for(count), 0, count);
    let cargo = if are_single { flat(&values)? } else { numbers()? };
    let [sorted, cargo] = by_low_bits(&coordinates, (shape[dim] - 1).max(1).ilog2() as usize + 1, &cargo, 0, false)?;
    let lined_up = sorted.reshape(Shape::SCALAR.with(dim, count)?)?;
    let slices = |from: &Array, numbers: &Array| Expr::from(lookup(from, numbers, dim as u32)).cast(widened(dtype));
    let (heads, scan) = (changes(&lined_up, dim, -1).done()?, Scan { op, dim, inclusive: true });
    let terms =
        if are_single { cargo.reshape(part)?.expr().cast(widened(dtype)) } else { slices(&values, &cargo) }.done()?;
    let (old, new) = (slices(target, &sorted), Expr::from(terms.scan(scan, Some(&heads))));
    let skipping_nan = |extreme| old.is_nan().select(&new, new.is_nan().select(&old, extreme));
    let totals = match op {
        ReduceOp::Min => skipping_nan(old.min(&new)),
        ReduceOp::Max => skipping_nan(old.max(&new)),
        ReduceOp::Product => &old * &new,
        _ => &old + &new,
    };

    let is_last = ends_of_runs(&lined_up, dim);
    let locate = |layout: &Layout| {
        let first = Array::positions(target.device(), index, &layout.slab(dim, 0..1));
        is_last.select(&(lined_up.expr() * layout.strides[dim] + &first), -1).done()
    };
    let result = target.detached()?;
    result.scatter(locate, &totals.cast(dtype).done()?).map(|()| result)
}
