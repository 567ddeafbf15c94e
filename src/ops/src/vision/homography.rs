//! The perspective transform between matched points, many of which may be matched wrongly. The host computes it.

use std::array::from_fn;

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::Distribution;
use ferrofire_core::{Array, Result, Scalar, Shape, ensure, host};

use super::download;
use crate::check;
use crate::random::Engine;

/// The search ends when it is this sure to have tried four right matches together.
const CONFIDENCE: f64 = 0.999;
const REFITS: usize = 8;
/// However well the median fits, a match this near is an inlier: coordinates are rounded.
const LEAST_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimator {
    /// RANSAC: the most matches within the threshold.
    Consensus,
    /// The least median of squares, which needs no threshold but half the matches right.
    LeastMedian,
}

pub struct Homography {
    pub estimator: Estimator,
    pub threshold: f32,
    /// The most samples of four matches.
    pub iterations: u32,
    pub dtype: DType,
}

type Point = [f64; 2];
/// A source and its destination.
type Match = [Point; 2];
/// By rows. It takes the column `(x, y, 1)`.
type Matrix = [[f64; 3]; 3];

impl Homography {
    /// From the x and y of the sources and of the destinations: the transposed matrix, and how many matches it fits.
    ///
    /// Both are zero if no four matches determine one.
    pub fn estimate(&self, coordinates: &[Array; 4], engine: &Engine) -> Result<(Array, usize)> {
        self.check(coordinates)?;
        let (device, columns) =
            (coordinates[0].device(), coordinates.iter().map(download).collect::<Result<Vec<_>>>()?);
        host::ensure_room(3 * columns[0].len() * size_of::<Match>())?;
        let nth = |n: usize| [0, 2].map(|x| [columns[x][n].into(), columns[x + 1][n].into()]);
        let matches: Vec<Match> = (0..columns[0].len()).map(nth).collect();
        let seed = engine.draw(Distribution::Uniform, device, U64, Shape::SCALAR)?.first()?.get();

        let (matrix, inliers) = self.search(&matches, seed).unwrap_or_default();
        let element = |&value: &f64| Scalar::from_f64(self.dtype, value).bytes().to_vec();
        let bytes: Vec<u8> = matrix.as_flattened().iter().flat_map(element).collect();
        Ok((Array::from_bytes(device, self.dtype, Shape::new(&[3, 3])?, &bytes)?, inliers))
    }

    fn check(&self, coordinates: &[Array; 4]) -> Result<()> {
        let named = || ["x_src", "y_src", "x_dst", "y_dst"].into_iter().zip(coordinates);
        named().try_for_each(|(name, array)| check::dtype(name, array, |dtype| dtype == F32, "f32"))?;
        let count = coordinates[0].len();
        ensure!(count > 0, Argument, "x_src is empty");
        for (name, array) in named() {
            ensure!(array.len() == count, Argument, "{name} is {}, but x_src has {count} elements", array.shape());
        }
        ensure!(self.threshold >= 0.1, Argument, "inlier_thr is {}, but must be at least 0.1", self.threshold);
        ensure!(self.iterations > 0, Argument, "iterations is 0, but must be positive");
        ensure!(matches!(self.dtype, F32 | F64), Type, "otype is {}, but must be f32 or f64", self.dtype);
        Ok(())
    }

    fn search(&self, matches: &[Match], mut seed: u64) -> Option<(Matrix, usize)> {
        if matches.len() < 4 {
            return None;
        }
        let (mut best, mut least, mut enough) = (None, f64::INFINITY, f64::INFINITY);
        for tried in 0..self.iterations {
            if f64::from(tried) >= enough {
                break;
            }
            let sample = four_below(matches.len(), &mut seed).map(|n| matches[n]);
            let Some(matrix) = is_general(&sample).then(|| fit(&sample)).flatten() else { continue };
            let cost = self.cost(&matrix, matches);
            if cost < least {
                let right =
                    if self.estimator == Estimator::Consensus { 1.0 - cost / matches.len() as f64 } else { 0.5 };
                (best, least, enough) = (Some(matrix), cost, (1.0 - CONFIDENCE).ln() / (-right.powi(4)).ln_1p());
            }
        }

        let tolerance = match self.estimator {
            Estimator::Consensus => self.threshold.into(),
            // Rousseeuw and Leroy's estimate of the noise, times 2.5.
            Estimator::LeastMedian => 2.5 * 1.4826 * (1.0 + 5.0 / (matches.len() - 4).max(1) as f64) * least.sqrt(),
        };
        let inliers_of = |matrix: &Matrix| inliers(matrix, matches, tolerance.max(LEAST_TOLERANCE)).collect::<Vec<_>>();
        // All the inliers together average out the noise in the four, and so may gain more.
        let (mut matrix, mut agreeing) = best.map(|matrix| (matrix, inliers_of(&matrix)))?;
        for _ in 0..REFITS {
            let Some(refined) = fit(&agreeing) else { break };
            let now = inliers_of(&refined);
            if 2 * now.len() <= agreeing.len() {
                break;
            }
            (matrix, agreeing) = (refined, now);
        }
        Some((matrix, agreeing.len()))
    }

    /// The number of outliers, or the median squared error.
    fn cost(&self, matrix: &Matrix, matches: &[Match]) -> f64 {
        if self.estimator == Estimator::Consensus {
            return (matches.len() - inliers(matrix, matches, self.threshold.into()).count()) as f64;
        }
        let mut errors: Vec<f64> = matches.iter().map(|pair| squared_error(matrix, pair).min(f64::MAX)).collect();
        *errors.select_nth_unstable_by(matches.len() / 2, f64::total_cmp).1
    }
}

fn squared_error(matrix: &Matrix, &[[x, y], [u, v]]: &Match) -> f64 {
    let [a, b, w] = matrix.map(|row| row[0] * x + row[1] * y + row[2]);
    (a / w - u).powi(2) + (b / w - v).powi(2)
}

fn inliers(matrix: &Matrix, matches: &[Match], tolerance: f64) -> impl Iterator<Item = Match> {
    matches.iter().copied().filter(move |pair| squared_error(matrix, pair) < tolerance * tolerance)
}

/// Different numbers, by Floyd's method from Knuth's 64-bit congruential generator.
fn four_below(count: usize, state: &mut u64) -> [usize; 4] {
    let mut chosen = [usize::MAX; 4];
    for (n, last) in (count - 4..count).enumerate() {
        *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let number = ((u128::from(*state) * (last as u128 + 1)) >> 64) as usize;
        chosen[n] = if chosen.contains(&number) { last } else { number };
    }
    chosen
}

/// Whether no three points lie on a line, on either side.
fn is_general(sample: &[Match; 4]) -> bool {
    (0..2).all(|side| {
        (0..4).all(|first| {
            let [a, b, c] = from_fn(|n| sample[(first + n) % 4][side]);
            let [u, v] = [b, c].map(|point| [point[0] - a[0], point[1] - a[1]]);
            (u[0] * v[1] - u[1] * v[0]).abs() > 1e-5 * u[0].hypot(u[1]) * v[0].hypot(v[1])
        })
    })
}

/// The least-squares fit, whose last element is 1. Each side is first centred and scaled, after Hartley (1997).
fn fit(matches: &[Match]) -> Option<Matrix> {
    let mean = |value: &dyn Fn(&Match) -> f64| matches.iter().map(value).sum::<f64>() / matches.len() as f64;
    let centres = [0, 1].map(|side| [0, 1].map(|axis| mean(&|pair| pair[side][axis])));
    let spreads =
        [0, 1].map(|side| mean(&|pair| (pair[side][0] - centres[side][0]).hypot(pair[side][1] - centres[side][1])));

    let mut normal = [[0.0; 9]; 8];
    for pair in matches {
        let [[x, y], [u, v]] =
            [0, 1].map(|side| [0, 1].map(|axis| (pair[side][axis] - centres[side][axis]) / spreads[side]));
        for equation in [[x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y, u], [0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y, v]] {
            normal = from_fn(|row| from_fn(|column| normal[row][column] + equation[row] * equation[column]));
        }
    }
    let [a, b, c, d, e, f, g, h] = solve(normal);
    let ([[x, y], [u, v]], [from, to]) = (centres, spreads);
    let (shrink, grow) =
        ([[1.0, 0.0, -x], [0.0, 1.0, -y], [0.0, 0.0, from]], [[to, 0.0, u], [0.0, to, v], [0.0, 0.0, 1.0]]);
    let matrix = product(&grow, &product(&[[a, b, c], [d, e, f], [g, h, 1.0]], &shrink));
    // It is zero where the origin goes to infinity.
    let last = if matrix[2][2] == 0.0 { 1.0 } else { matrix[2][2] };
    Some(matrix.map(|row| row.map(|value| value / last)))
        .filter(|matrix| matrix.as_flattened().iter().all(|value| value.is_finite()))
}

/// Gauss and Jordan's elimination, which needs no pivoting for normal equations. The last column is the right side.
fn solve(mut system: [[f64; 9]; 8]) -> [f64; 8] {
    for step in 0..8 {
        let pivot = system[step].map(|value| value / system[step][step]);
        system = system.map(|row| from_fn(|column| row[column] - row[step] * pivot[column]));
        system[step] = pivot;
    }
    system.map(|row| row[8])
}

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    a.map(|row| from_fn(|column| (0..3).map(|n| row[n] * b[n][column]).sum()))
}
