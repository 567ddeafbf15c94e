//! Binary search, with every value taking each step at once.

use ferrofire_core::DType::{self, U32};
use ferrofire_core::{Array, BinaryOp, Result, ensure};

use crate::check;
use crate::elementwise::{Binary, binary};
use crate::expr::{Expr, Formula};

/// How many elements of `sorted` are less than each value or, with `after_equals`, no greater. NaN is the greatest.
pub fn search(sorted: &Array, values: &Array, after_equals: bool) -> Result<Array> {
    let (shape, mut left) = (sorted.shape(), sorted.len());
    ensure!(left <= 1 || shape.is_vector(), Size, "sorted is {shape}, but must be a vector");
    ensure!(left <= u32::MAX as usize, Size, "sorted is {shape}, which has more elements than a u32 can count");
    for (name, array) in [("sorted", sorted), ("values", values)] {
        check::dtype(name, array, |dtype| !dtype.is_complex(), "real")?;
    }
    if left == 0 || values.is_empty() {
        return Ok(Array::zeros(values.device(), U32, values.shape()));
    }
    Array::eval_all(&[sorted.clone(), values.clone()])?;
    // Every comparison with NaN is false.
    let comes_before = |position: &Expr| -> Result<Expr> {
        let element = sorted.pick(&position.clone().done()?)?;
        let at_most = |a, b| Expr::from(binary(Binary::Op(BinaryOp::Le), a, b, true));
        Ok(match after_equals {
            true => at_most(&element, values) | values.expr().is_nan(),
            false => at_most(values, &element).lt(element.expr().eq(&element)),
        })
    };
    let mut first = Array::zeros(values.device(), DType::index_for(left), values.shape()).expr();
    while left > 1 {
        let middle = &first + left / 2;
        first = comes_before(&middle)?.select(&middle, &first);
        left -= left / 2;
    }
    (&first + comes_before(&first)?).cast(U32).done()
}
