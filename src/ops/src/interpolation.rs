//! The values of an array between its elements, as lazy gathers.

use std::f64::consts::PI;

use ferrofire_core::{Array, DType, Layout, Result, UnaryOp};

use crate::expr::{Expr, Formula, Operand, promote};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Halves go away from zero.
    Nearest,
    Lower,
    Linear,
    /// Linear, eased by half a period of the cosine.
    Cosine,
    /// Keys's cubic with the slope -1.
    Cubic,
    /// Catmull and Rom's, which is Keys's with the slope -1/2.
    Spline,
}

/// What stands for a neighbour beyond the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    Edge,
    Zero,
}

/// One neighbour along one dimension.
struct Tap {
    /// Its distance in the buffer from the start of the dimension, once it is moved inside.
    offset: Expr,
    /// Unless that does not matter.
    is_inside: Option<Expr>,
}

/// The neighbours along one dimension.
struct Line {
    taps: Vec<Tap>,
    /// One for each tap, or none if there is one tap.
    weights: Vec<Expr>,
    /// Whether the coordinate is whole.
    is_on_sample: Expr,
}

/// Reads `source` at real coordinates along some dimensions, the first of which is blended first.
///
/// The coordinates broadcast with each other and with the source's other dimensions, and may be any numbers. Blending
/// promotes to their type; `Nearest` and `Lower` keep the source's.
pub(crate) fn sample(source: &Array, coordinates: &[(usize, Expr)], method: Method, beyond: Beyond) -> Result<Expr> {
    let view = source.stored()?;
    let (layout, index) = (view.layout, DType::index_for(view.buffer.bytes() / source.dtype().size()));
    let others = coordinates.iter().fold(layout.shape, |shape, &(dim, _)| shape.collapsed(dim..dim + 1));
    let origin = Array::positions(source.device(), index, &Layout { shape: others, ..layout }).expr();
    let line = |&(dim, ref coordinate): &(usize, Expr)| {
        let floor = coordinate.unary(UnaryOp::Floor);
        let (first, weights) = neighbours(coordinate, &floor, method);
        let first = first.cast(index);
        let [lowest, highest] = [0, layout.shape[dim] - 1].map(|end| end.beside(&first));
        let tap = |n: usize| {
            let wanted = if n == 0 { first.clone() } else { &first + n };
            let inside = wanted.clamp(&lowest, &highest);
            let is_inside = (beyond == Beyond::Zero).then(|| inside.eq(&wanted));
            Tap { offset: if layout.strides[dim] == 1 { inside } else { inside * layout.strides[dim] }, is_inside }
        };
        let is_on_sample = coordinate.eq(&floor);
        Line { taps: (0..weights.len().max(1)).map(tap).collect(), weights, is_on_sample }
    };
    Ok(blend(source, &origin, &coordinates.iter().map(line).collect::<Vec<_>>()))
}

/// The coordinate of the first neighbour, and the weights of it and those after it.
fn neighbours(coordinate: &Expr, floor: &Expr, method: Method) -> (Expr, Vec<Expr>) {
    let t = coordinate - floor;
    let line = |t: Expr| vec![1.0 - &t, t];
    let cubic = |slope: f64| {
        let (rest, eased) = (1.0 - &t, t.square() * (3.0 - &t * 2.0));
        let bend = &t * &rest * slope;
        let (before, after) = (&bend * &rest, &bend * &t);
        [before.clone(), 1.0 - &eased - &after, eased - before, after].into()
    };
    match method {
        Method::Nearest => (coordinate.unary(UnaryOp::Round), Vec::new()),
        Method::Lower => (floor.clone(), Vec::new()),
        Method::Linear => (floor.clone(), line(t)),
        Method::Cosine => (floor.clone(), line((1.0 - (t * PI).cos()) * 0.5)),
        Method::Cubic => (floor - 1, cubic(-1.0)),
        Method::Spline => (floor - 1, cubic(-0.5)),
    }
}

fn blend(source: &Array, position: &Expr, lines: &[Line]) -> Expr {
    let Some((Line { taps, weights, is_on_sample }, inner)) = lines.split_last() else {
        return source.gather(|_| position.clone().done()).into();
    };
    let read = |tap: &Tap| {
        let value = blend(source, &(position + &tap.offset), inner);
        let value = if let Some(is_inside) = &tap.is_inside { is_inside.select(&value, 0) } else { value };
        weights.first().map_or(value.clone(), |weight| value.cast(promote(value.dtype(), weight.dtype())))
    };
    let (values, own): (Vec<_>, _) = (taps.iter().map(read).collect(), (taps.len() - 1) / 2);
    let others = values.iter().zip(weights).enumerate().filter(|&(n, _)| n != own).map(|(_, term)| term);
    if weights.is_empty() || !source.dtype().is_float() {
        // By differences, a level stretch stays level to the last bit.
        return others.fold(values[own].clone(), |sum, (value, weight)| sum + (value - &values[own]) * weight);
    }
    // A neighbour with no weight could still be NaN.
    let blended = others.fold(&values[own] * &weights[own], |sum, (value, weight)| sum + value * weight);
    is_on_sample.select(&values[own], blended)
}
