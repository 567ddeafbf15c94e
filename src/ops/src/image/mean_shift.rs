//! The mean-shift filter. Each step sums over the windows of only those pixels that still move.

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, Layout, Result, Scalar, Shape, UnaryOp, ensure};

use super::smoothing::radius;
use super::{SHADES, check_planar, check_type};
use crate::data::{coordinate, flat};
use crate::expr::{Expr, Formula, holding};

/// Moves each pixel to the mean place and colour of the similar pixels near it, until it rests.
pub fn mean_shift(image: &Array, [spatial, chromatic]: [f32; 2], iterations: u32, is_colour: bool) -> Result<Array> {
    for (name, sigma) in [("spatial_sigma", spatial), ("chromatic_sigma", chromatic)] {
        ensure!(sigma >= 0.0, Argument, "{name} is {sigma}, but cannot be negative");
    }
    ensure!(iterations > 0, Argument, "iter is 0, but must be positive");
    check_planar(image)?;
    let shape = image.shape();
    ensure!(!is_colour || shape[2] == 3, Size, "in is {shape}, but a colour image has 3 channels");
    ensure!(shape.len() <= 1 << 32, Size, "in is {shape}, which has more elements than a u32 can number");
    check_type(image, &[&SHADES[..], &[B8, S64, U64]].concat())?;

    let field = Field::around(image, radius(spatial), chromatic, if is_colour { 3 } else { 1 })?;
    let (result, mut walkers) = (field.pixels.copy()?, field.start()?);
    for left in (0..iterations).rev() {
        let is_moving = field.advance(&mut walkers)?;
        for (channel, colour) in walkers.colours.iter().enumerate() {
            result.scatter(|_| field.in_channel(&walkers.home.expr(), channel).done(), colour)?;
        }
        let Some(moving) = (left > 0).then(|| is_moving.compact()).transpose()?.filter(|some| !some.is_empty()) else {
            break;
        };
        walkers.keep(&moving.convert(field.index)?)?;
    }
    result.rearranged(|_| field.inner)?.expr().nearest(image.dtype()).done()
}

/// An image in a margin of NaN, which is similar to nothing.
struct Field {
    pixels: Array,
    /// Where the image lies in it.
    inner: Layout,
    index: DType,
    radii: [usize; 2],
    channels: usize,
    /// The greatest squared distance between similar colours.
    tolerance: f64,
}

/// Columns with an element for each pixel that still moves.
struct Walkers {
    /// Where in the field it began, and where its matrix does.
    home: Array,
    origin: Array,
    place: [Array; 2],
    colours: Vec<Array>,
}

impl Field {
    fn around(image: &Array, radius: usize, sigma: f32, channels: usize) -> Result<Self> {
        let (shape, dtype) = (image.shape(), holding(image));
        let radii = [0, 1].map(|dim| radius.min(shape[dim] - 1));
        let padded = shape.with(0, shape[0] + 2 * radii[0])?.with(1, shape[1] + 2 * radii[1])?;
        let inner = Layout::packed(padded).sliced(shape, &radii, &[1, 1]);
        let pixels = Array::full(image.device(), Scalar::from_f64(dtype, f64::NAN), padded).copy()?;
        pixels.assign(|_| inner, &image.convert(dtype)?)?;
        let (index, tolerance) = (DType::index_for(padded.len()), f64::from(sigma).powi(2));
        Ok(Self { pixels, inner, index, radii, channels, tolerance })
    }

    fn in_channel(&self, position: &Expr, channel: usize) -> Expr {
        position + self.inner.strides[2] * channel as isize
    }

    fn colours(&self, position: &Expr) -> Vec<Expr> {
        (0..self.channels).map(|n| self.pixels.gather(|_| self.in_channel(position, n).done()).into()).collect()
    }

    fn start(&self) -> Result<Walkers> {
        let (device, shape) =
            (self.pixels.device(), self.inner.shape.shortened(2, self.inner.shape[2] / self.channels));
        let column = |values: Array| flat(&values.broadcast_to(shape)?);
        let positions = |shape| column(Array::positions(device, self.index, &Layout { shape, ..self.inner }));
        let along = |dim| column(coordinate(device, shape, dim).cast(self.pixels.dtype()).done()?);
        let (home, origin) = (positions(shape)?, positions(shape.collapsed(0..2))?);
        let colours = stored(self.colours(&home.expr()))?;
        Ok(Walkers { home, origin, place: [along(0)?, along(1)?], colours })
    }

    /// Over the similar pixels near each walker: their count, and how far they lie from it in place and in colour.
    fn sums(&self, walkers: &Walkers) -> Result<Vec<Expr>> {
        let (device, dtype) = (self.pixels.device(), self.pixels.dtype());
        let window = Shape::new(&[1, 2 * self.radii[0] + 1, 2 * self.radii[1] + 1])?;
        let offsets = [0, 1].map(|dim| coordinate(device, window, dim + 1) - self.radii[dim]);
        let distance =
            |[down, across]: &[Expr; 2]| across.cast(self.index) * self.inner.strides[1] + down.cast(self.index);
        let centres = (distance(&walkers.place.each_ref().map(Array::expr)) + &walkers.origin).done()?.copy()?;
        let one = Array::full(device, Scalar::from_f64(dtype, 1.0), Shape::SCALAR).expr();
        let near = self.colours(&(distance(&offsets) + &centres));
        let is_similar = squared_distance(&near, &walkers.colours).le(self.tolerance);
        let apart = near.iter().zip(&walkers.colours).map(|(near, own)| near - own);
        let terms = [one, offsets[0].cast(dtype), offsets[1].cast(dtype)].into_iter().chain(apart);
        Ok(terms.map(|term| is_similar.select(&term, 0).sum(1..3)).collect())
    }

    /// Takes one step, and tells which walkers have not come to rest.
    fn advance(&self, walkers: &mut Walkers) -> Result<Array> {
        let (place, sums) = (walkers.place.each_ref().map(Array::expr), self.sums(walkers)?);
        let step = |sum: &Expr| sum / sums[0].max(1);
        // Half a pixel is no move, or a walker would go to and fro for ever.
        let moved = [0, 1].map(|dim| (step(&sums[1 + dim]) * 0.9999).unary(UnaryOp::Round) + &place[dim]);
        let colours: Vec<_> = sums[3..].iter().zip(&walkers.colours).map(|(sum, old)| step(sum) + old).collect();
        let travel = (&moved[0] - &place[0]).abs() + (&moved[1] - &place[1]).abs();
        let is_moving = travel.gt(0) & (travel + squared_distance(&colours, &walkers.colours)).gt(1);
        let mut next = stored([is_moving].into_iter().chain(moved).chain(colours))?;
        (walkers.colours, walkers.place) = (next.split_off(3), [next[1].clone(), next[2].clone()]);
        Ok(next.swap_remove(0))
    }
}

impl Walkers {
    fn keep(&mut self, chosen: &Array) -> Result<()> {
        for column in [&mut self.home, &mut self.origin].into_iter().chain(&mut self.place).chain(&mut self.colours) {
            *column = column.gather(|_| Ok(chosen.clone()))?.copy()?;
        }
        Ok(())
    }
}

fn squared_distance(colours: &[Expr], others: &[Array]) -> Expr {
    colours.iter().zip(others).map(|(a, b)| (a - b).square()).reduce(|sum, term| sum + term).expect("a channel")
}

/// In one pass.
fn stored(formulas: impl IntoIterator<Item = Expr>) -> Result<Vec<Array>> {
    let arrays = formulas.into_iter().map(Expr::done).collect::<Result<Vec<_>>>()?;
    Array::eval_all(&arrays).map(|()| arrays)
}
