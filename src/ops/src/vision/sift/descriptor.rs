//! Histograms of the gradients in the cells around a keypoint.

use std::f32::consts::{SQRT_2, TAU};

use super::plane::{Gradients, Pixel};

/// The cells along each side of SIFT's grid.
const SIDE: usize = 4;
/// GLOH's inner disc and two rings end at these radii, and each ring has so many cells.
const RADII: [f32; 3] = [6.0, 11.0, 15.0];
const SECTORS: usize = 8;
/// No bin counts for more, so that a few strong gradients do not decide a match.
const MOST: f32 = 0.2;

/// How the cells are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descriptor {
    /// SIFT's.
    Grid,
    /// Mikolajczyk and Schmid's GLOH (2005), without its reduction to principal components.
    Polar,
}

impl Descriptor {
    pub(super) fn len(self) -> usize {
        self.directions() * if self == Self::Grid { SIDE * SIDE } else { 1 + 2 * SECTORS }
    }

    fn directions(self) -> usize {
        if self == Self::Grid { 8 } else { 16 }
    }

    /// Whole numbers up to 255, for a keypoint that faces `angle` in a layer of blur `sigma`.
    pub(super) fn compute(self, gradients: &Gradients, centre: Pixel, sigma: f32, angle: f32) -> Vec<f32> {
        let (cell_side, (sin, cos)) = (3.0 * sigma, angle.sin_cos());
        // The grid fits at any angle, with the half cell around it that also contributes.
        let radius = (cell_side * SQRT_2 * (SIDE + 1) as f32 / 2.0).round();
        let (directions, mut bins) = (self.directions(), vec![0.0; self.len()]);
        let spread = if self == Self::Grid { cell_side * SIDE as f32 / 2.0 } else { f32::INFINITY };
        gradients.around(centre, radius, spread, |[right, down], length, direction| {
            let (x, y) = (right * cos - down * sin, right * sin + down * cos);
            let cells = match self {
                Self::Grid => grid_cells(x / cell_side, y / cell_side),
                Self::Polar => polar_cells(x, y, radius),
            };
            let Some(cells) = cells else { return };
            for (direction, share) in around_circle(direction - angle, directions) {
                for (cell, weight) in cells {
                    bins[cell * directions + direction] += length * share * weight;
                }
            }
        });
        normalize(&mut bins, |bin| bin.min(MOST));
        normalize(&mut bins, |bin| (bin * 512.0).min(255.0).round());
        bins
    }
}

/// The cells that share a gradient, with its weight in each.
type Cells = [(usize, f32); 4];

#[inline(always)]
fn grid_cells(x: f32, y: f32) -> Option<Cells> {
    let half = SIDE as f32 / 2.0;
    (x.abs().max(y.abs()) < half + 0.5).then(|| {
        let inside = |(cell, share): (isize, f32)| {
            if (0..SIDE as isize).contains(&cell) { (cell as usize, share) } else { (0, 0.0) }
        };
        let [columns, rows] = [x, y].map(|at| between(at + half - 0.5).map(inside));
        combine(rows, columns, 1.0, |row, column| row * SIDE + column)
    })
}

fn polar_cells(x: f32, y: f32, radius: f32) -> Option<Cells> {
    let distance = (x * x + y * y).sqrt() / radius * RADII[2];
    let ring = RADII.iter().position(|&end| distance < end)?;
    let start = if ring == 0 { 0.0 } else { RADII[ring - 1] };
    let depth = (distance - start) / (RADII[ring] - start);
    // ArrayFire's shares: the nearer neighbour gets the depth, on whichever side it is.
    let neighbour = if depth > 0.5 { Some(ring + 1).filter(|&next| next < RADII.len()) } else { ring.checked_sub(1) };
    let rings = [(ring, 1.0 - depth), neighbour.map_or((0, 0.0), |neighbour| (neighbour, depth))];
    let cell = |ring: usize, sector| ring.checked_sub(1).map_or(0, |outer| 1 + outer * SECTORS + sector);
    Some(combine(rings, around_circle(y.atan2(x), SECTORS), (-2.0 * distance / RADII[2]).exp(), cell))
}

#[inline(always)]
fn combine(
    outer: [(usize, f32); 2],
    inner: [(usize, f32); 2],
    weight: f32,
    cell: impl Fn(usize, usize) -> usize,
) -> Cells {
    std::array::from_fn(|n| (cell(outer[n / 2].0, inner[n % 2].0), weight * outer[n / 2].1 * inner[n % 2].1))
}

/// The whole numbers on both sides of `at`, and the share of each.
#[inline(always)]
fn between(at: f32) -> [(isize, f32); 2] {
    // Not every processor has an instruction for `floor`.
    let below = at as i32 as isize - isize::from(at < at as i32 as f32);
    [(below, 1.0 - (at - below as f32)), (below + 1, at - below as f32)]
}

/// As [`between`], for `count` bins in a full turn, which is a power of two.
#[inline(always)]
fn around_circle(angle: f32, count: usize) -> [(usize, f32); 2] {
    let [(below, own), (above, other)] = between(angle * (count as f32 / TAU));
    [(below as usize & (count - 1), own), (above as usize & (count - 1), other)]
}

/// Scales the bins to length 1, and applies `finish` to each.
fn normalize(bins: &mut [f32], finish: impl Fn(f32) -> f32) {
    let scale = bins.iter().map(|bin| bin * bin).sum::<f32>().sqrt().recip();
    bins.iter_mut().for_each(|bin| *bin = finish(*bin * scale));
}
