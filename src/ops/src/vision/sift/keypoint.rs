//! Where exactly an extreme lies, whether it is worth keeping, and which ways it faces.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};

use super::plane::{Gradients, Pixel, Plane};
use super::{MARGIN, Sift};

/// The pixels that an extreme may visit before it is given up.
const MOVES: usize = 5;
const DIRECTIONS: usize = 36;
/// A direction counts if it has this share of the strongest one's votes.
const PEAK_SHARE: f32 = 0.8;

pub struct Keypoint {
    pub pixel: Pixel,
    /// The x and y, within half a pixel of it.
    pub place: [f32; 2],
    pub contrast: f32,
}

impl Keypoint {
    /// Follows a quadratic fit to its extreme. `None` if that is faint, or lies along an edge.
    pub fn near(mut pixel: Pixel, difference: &Plane, sift: &Sift) -> Option<Self> {
        for _ in 0..MOVES {
            let fit = Quadratic::at(pixel, difference, sift.intensity_scale);
            let [right, down] = fit.step();
            if right.abs() <= 0.5 && down.abs() <= 0.5 {
                let contrast = (fit.value + 0.5 * (fit.x * right + fit.y * down)).abs();
                let keypoint = Self { pixel, place: [pixel.x as f32 + right, pixel.y as f32 + down], contrast };
                let is_distinct = contrast >= sift.contrast_thr / sift.n_layers as f32 && fit.is_round(sift.edge_thr);
                return is_distinct.then_some(keypoint);
            }
            pixel.x = pixel.x.saturating_add(right.round() as isize);
            pixel.y = pixel.y.saturating_add(down.round() as isize);
            if !difference.contains(pixel, MARGIN as isize) {
                break;
            }
        }
        None
    }

    /// The commonest directions of the gradients around it. As in ArrayFire, they start from the left.
    pub fn orientations(&self, gradients: &Gradients, sigma: f32) -> impl Iterator<Item = f32> {
        let (spread, mut votes) = (1.5 * sigma, [0.0; DIRECTIONS]);
        gradients.around(self.pixel, (3.0 * spread).round(), spread, |_, length, angle| {
            votes[(DIRECTIONS as f32 * (angle + PI) / TAU + 0.5) as usize % DIRECTIONS] += length;
        });
        let three = |votes: &[f32; DIRECTIONS], n: usize| [n + DIRECTIONS - 1, n, n + 1].map(|n| votes[n % DIRECTIONS]);
        for _ in 0..2 {
            votes = from_fn(|n| three(&votes, n)).map(|[before, own, after]| 0.25 * before + 0.5 * own + 0.25 * after);
        }
        let least = PEAK_SHARE * votes.into_iter().fold(0.0, f32::max);
        (0..DIRECTIONS).filter_map(move |n| {
            let [before, own, after] = three(&votes, n);
            let vertex = n as f32 + 0.5 * (before - after) / (before - 2.0 * own + after);
            (own > before && own > after && own >= least).then(|| (vertex * TAU / DIRECTIONS as f32).rem_euclid(TAU))
        })
    }
}

/// A value with its first and second derivatives.
struct Quadratic {
    value: f32,
    x: f32,
    y: f32,
    xx: f32,
    xy: f32,
    yy: f32,
}

impl Quadratic {
    fn at(pixel: Pixel, plane: &Plane, scale: f32) -> Self {
        let near = |right: isize, down: isize| plane.get(pixel.x + right, pixel.y + down) * scale;
        Self {
            value: near(0, 0),
            x: (near(1, 0) - near(-1, 0)) / 2.0,
            y: (near(0, 1) - near(0, -1)) / 2.0,
            xx: near(1, 0) + near(-1, 0) - 2.0 * near(0, 0),
            xy: (near(1, 1) - near(-1, 1) - near(1, -1) + near(-1, -1)) / 4.0,
            yy: near(0, 1) + near(0, -1) - 2.0 * near(0, 0),
        }
    }

    /// Towards the extreme. ArrayFire's keypoints take Newton's step in y, that of the row alone in x, and none in
    /// scale.
    fn step(&self) -> [f32; 2] {
        let shear = self.xy / self.xx;
        [-self.x / self.xx, -(self.y - shear * self.x) / (self.yy - shear * self.xy)]
    }

    /// Whether the two curvatures have one sign, and a ratio below `most`.
    fn is_round(&self, most: f32) -> bool {
        let (trace, determinant) = (self.xx + self.yy, self.xx * self.yy - self.xy * self.xy);
        determinant > 0.0 && trace * trace * most < (most + 1.0).powi(2) * determinant + f32::EPSILON
    }
}
