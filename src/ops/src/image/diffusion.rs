//! Anisotropic diffusion: Perona and Malik's equation, and Whitaker and Xue's modified curvature equation.

use ferrofire_core::{Array, Result, ensure};

use super::edges::gradient;
use super::{SHADES, check_planar, check_type, is_inner, mixed, neighbour, step};
use crate::check::RANK;
use crate::expr::{Expr, Formula, holding};

/// How the conductance falls as the gradient grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flux {
    Exponential,
    Quadratic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equation {
    Gradient,
    /// Its flux is always exponential.
    Curvature,
}

impl Equation {
    /// ArrayFire's CPU backend updates in place, so a pixel sees the new values of those before it. Parallel passes
    /// that take those from the pass before converge on that: for `Gradient`, each by a factor of twice the time step.
    fn passes(self) -> usize {
        match self {
            Self::Gradient => 6,
            Self::Curvature => 12,
        }
    }
}

/// Keeps a flat neighbourhood from dividing by zero.
const FLAT: f64 = 1e-10;

/// `conductance` is relative to the gradient's root mean square over the whole array. The outer pixels stay.
pub fn diffuse(
    image: &Array,
    timestep: f32,
    conductance: f32,
    iterations: u32,
    flux: Flux,
    equation: Equation,
) -> Result<Array> {
    check_planar(image)?;
    ensure!(conductance.abs() > 0.0, Argument, "conductance is {conductance}, but must be a number other than 0");
    ensure!(iterations > 0, Argument, "iterations is 0, but must be positive");
    check_type(image, &SHADES)?;
    let mut old = image.convert(holding(image))?;
    let is_free = is_inner(image, 0) & is_inner(image, 1);
    for _ in 0..iterations {
        let [down, across] = gradient(&old)?.map(|slope| slope.expr().square());
        let energy = (down + across).sum(0..RANK) * (2.0 * f64::from(conductance).powi(2) / image.len() as f64);
        let resistance = (1.0 / energy.max(f64::from(f32::MIN_POSITIVE))).done()?.copy()?;
        let mut new = old.clone();
        for _ in 0..equation.passes() {
            let at = |[down, across]: [isize; 2]| {
                neighbour(if (across, down) < (0, 0) { &new } else { &old }, [down, across])
            };
            let change = speed(at, &resistance, flux, equation) * f64::from(timestep);
            new = is_free.select(&(change + &old), &old).done()?;
            new.eval()?;
        }
        old = new;
    }
    old.convert(mixed(image.dtype()))
}

/// How fast each pixel changes, given those around it.
fn speed(at: impl Fn([isize; 2]) -> Expr, resistance: &Array, flux: Flux, equation: Equation) -> Expr {
    let sides = [(0, 1), (0, -1), (1, 1), (1, -1)];
    let rise = |(dim, way)| at(step(dim, way, 0)) - at([0, 0]);
    let inflow = |side @ (dim, way)| {
        let rise_across = |along| at(step(dim, along, 1)) - at(step(dim, along, -1));
        // Halfway to the neighbour.
        let squared_gradient = rise(side).square() + ((rise_across(0) + rise_across(way)) * 0.25).square();
        let hindrance = &squared_gradient * resistance;
        match (equation, flux) {
            (Equation::Gradient, Flux::Quadratic) => rise(side) / (hindrance + 1),
            (Equation::Gradient, Flux::Exponential) => rise(side) * (-hindrance).exp(),
            (Equation::Curvature, _) => rise(side) / (squared_gradient + FLAT).sqrt() * (-hindrance).exp(),
        }
    };
    let total = |[a, b, c, d]: [Expr; 4]| (a + b) + (c + d);
    let divergence = total(sides.map(inflow));
    if equation == Equation::Gradient {
        return divergence;
    }
    // The gradient's magnitude is taken upwind: from the neighbours that the pixel moves towards.
    let is_rising = divergence.gt(0);
    total(sides.map(rise).map(|rise| rise.gt(0).eq(&is_rising).select(&rise.square(), 0))).sqrt() * divergence
}
