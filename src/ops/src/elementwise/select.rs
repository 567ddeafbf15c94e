//! Choosing between two arrays by a condition.

use ferrofire_core::{Array, DType, Result, Scalar, Shape, ensure, error};

use crate::check;

/// One side of a selection. A number takes the type of the other side.
pub enum Choice {
    Array(Array),
    Float(f64),
    Integer(i128),
}

impl Choice {
    fn beside(&self, other: &Array) -> Array {
        let value = match *self {
            Self::Array(ref array) => return array.clone(),
            Self::Integer(value) if other.dtype() == DType::B8 => Scalar::from_f64(DType::B8, value as f64),
            Self::Float(value) => Scalar::from_f64(other.dtype(), value),
            Self::Integer(value) => Scalar::from_integer(other.dtype(), value),
        };
        Array::full(other.device(), value, Shape::SCALAR)
    }
}

pub fn select(condition: &Array, a: &Choice, b: &Choice) -> Result<Array> {
    let ((Choice::Array(typed), _) | (_, Choice::Array(typed))) = (a, b) else {
        return Err(error!(Argument, "a and b are both numbers, but one must be an array"));
    };
    // ArrayFire does this only when it is given two arrays.
    if condition.is_empty() && matches!((a, b), (Choice::Array(_), Choice::Array(_))) {
        return Ok(condition.clone());
    }
    let (a, b) = (a.beside(typed), b.beside(typed));
    check_types(condition, &a, &b)?;
    condition.select(&a, &b)
}

/// Keeps `target` where `condition` holds, and gives it the values of `other` elsewhere. No other array changes.
pub fn replace(target: &Array, condition: &Array, other: &Choice) -> Result<()> {
    if condition.is_empty() {
        return Ok(());
    }
    let b = other.beside(target);
    check_types(condition, target, &b)?;
    if matches!(other, Choice::Array(_)) {
        let (shape, b_shape) = (target.shape(), b.shape());
        ensure!(shape.broadcast(&b_shape)? == shape, Size, "b is {b_shape}, which does not broadcast to a, {shape}");
        check::same_shape(("cond", condition), ("b", &b))?;
    } else {
        check::same_shape(("cond", condition), ("a", target))?;
    }
    target.overwrite(condition.select(target, &b)?)
}

fn check_types(condition: &Array, a: &Array, b: &Array) -> Result<()> {
    ensure!(a.dtype() == b.dtype(), Argument, "a is {} and b is {}, but they must match", a.dtype(), b.dtype());
    ensure!(condition.dtype() == DType::B8, Argument, "cond is {}, but must be b8", condition.dtype());
    Ok(())
}
