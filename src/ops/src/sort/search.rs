//! Where values belong in a sorted vector.

use ferrofire_core::DType::U32;
use ferrofire_core::{Array, BinaryOp, Result, ensure};

use super::Lines;
use crate::check;
use crate::data::flat;
use crate::elementwise::{Binary, binary};
use crate::expr::{Expr, Formula, holding, promote};

/// How many elements of `sorted` are less than each value or, with `after_equals`, no greater. NaN is the greatest.
pub fn search(sorted: &Array, values: &Array, after_equals: bool) -> Result<Array> {
    let (shape, len) = (sorted.shape(), sorted.len());
    ensure!(len <= 1 || shape.is_vector(), Size, "sorted is {shape}, but must be a vector");
    ensure!(len <= u32::MAX as usize, Size, "sorted is {shape}, which has more elements than a u32 can count");
    for (name, array) in [("sorted", sorted), ("values", values)] {
        check::dtype(name, array, |dtype| !dtype.is_complex(), "real")?;
    }
    if len == 0 || values.is_empty() {
        return Ok(Array::zeros(values.device(), U32, values.shape()));
    }
    let common = match (sorted.dtype(), values.dtype()) {
        (own, other) if own == other || !own.is_float() && !other.is_float() => own,
        _ => promote(holding(sorted), holding(values)),
    };
    let line = |array: &Array| Lines::new(&flat(&array.expr().cast(common).done()?)?, 0);
    let (device, keys, sought) = (values.device(), line(sorted)?, line(values)?);
    let counts = Array::generate(device, U32, values.shape(), |output| {
        device.search(keys.runs(false), sought.packed(), values.len(), after_equals, output)
    })?;
    if common.is_float() || common == values.dtype() {
        return Ok(counts);
    }
    // An integer that the vector's type cannot hold lies beyond one of its ends.
    let is_held = Expr::from(binary(Binary::Op(BinaryOp::Eq), &values.expr().cast(common).done()?, values, false));
    is_held.select(&counts.expr(), values.expr().ge(0).cast(U32) * len).done()
}
