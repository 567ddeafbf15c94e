//! A layer of the pyramid, on the host.

use std::ops::RangeInclusive;

use ferrofire_core::{Array, Result};

use crate::vision::download;

/// A column and a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pixel {
    pub x: isize,
    pub y: isize,
}

pub struct Plane {
    values: Vec<f32>,
    width: isize,
    height: isize,
}

impl Plane {
    pub fn new(image: &Array) -> Result<Self> {
        Ok(Self { values: download(image)?, width: image.shape()[1] as isize, height: image.shape()[0] as isize })
    }

    pub fn get(&self, x: isize, y: isize) -> f32 {
        self.values[(x * self.height + y) as usize]
    }

    pub fn contains(&self, Pixel { x, y }: Pixel, margin: isize) -> bool {
        (margin..self.width - margin).contains(&x) && (margin..self.height - margin).contains(&y)
    }

    /// The pixels of a square that have a gradient, each with how far right and down of the centre it lies.
    pub fn around(&self, centre: Pixel, radius: f32) -> impl Iterator<Item = (Pixel, f32, f32)> {
        let span = |middle: isize, extent: isize| -> RangeInclusive<isize> {
            let reach = (radius as isize).min(extent);
            (middle - reach).max(1)..=(middle + reach).min(extent - 2)
        };
        let (columns, rows) = (span(centre.x, self.width), span(centre.y, self.height));
        columns.flat_map(move |x| {
            rows.clone().map(move |y| (Pixel { x, y }, (x - centre.x) as f32, (y - centre.y) as f32))
        })
    }

    /// Its length, and its angle from the right towards the top.
    pub fn gradient(&self, Pixel { x, y }: Pixel) -> (f32, f32) {
        let (right, up) = (self.get(x + 1, y) - self.get(x - 1, y), self.get(x, y - 1) - self.get(x, y + 1));
        ((right * right + up * up).sqrt(), up.atan2(right))
    }
}
