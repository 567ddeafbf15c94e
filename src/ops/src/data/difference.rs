//! Differences between neighbours.

use ferrofire_core::{Array, Result, Shape};

use super::arrange::part;
use crate::check;
use crate::expr::Expr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    First = 1,
    Second = 2,
}

pub fn difference(order: Order, input: &Array, dim: i32) -> Result<Array> {
    let dim = check::dim("dim", dim)?;
    let len = input.shape()[dim].saturating_sub(order as usize);
    if len == 0 || input.is_empty() {
        return Ok(Array::zeros(input.device(), input.dtype(), Shape::EMPTY));
    }
    let at = |step: usize| Expr::from(part(input, dim, step..step + len));
    match order {
        Order::First => at(1) - at(0),
        Order::Second => (at(2) - at(1)) - (at(1) - at(0)),
    }
    .done()
}
