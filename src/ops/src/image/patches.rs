//! The windows of an image as the columns or rows of a matrix, and back.

use ferrofire_core::DType::{self, S64};
use ferrofire_core::{Array, EdgeRule, Layout, Result, Shape, ensure};

use super::check_not_half;
use crate::check;
use crate::expr::{Expr, Formula};
use crate::reduce::widened;

/// The most loads that make a short program.
const FEW_SHIFTS: usize = 25;

/// Windows that lie `stride` apart in an image within a margin of `padding` zeros.
#[derive(Clone, Copy, Debug)]
pub struct Patches {
    pub window: [i64; 2],
    pub stride: [i64; 2],
    pub padding: [i64; 2],
    /// Whether a window is a column, not a row.
    pub is_column: bool,
}

impl Patches {
    fn check(&self) -> Result<()> {
        for (names, values) in [("wx and wy", self.window), ("sx and sy", self.stride)] {
            ensure!(values[0] > 0 && values[1] > 0, Argument, "{names} are {values:?}, but must be positive");
        }
        Ok(())
    }

    /// How far a window can move along `dim`, in an image that is `extent` long.
    fn play(&self, dim: usize, extent: i64) -> i128 {
        i128::from(extent) + 2 * i128::from(self.padding[dim]) - i128::from(self.window[dim])
    }

    fn count(&self, dim: usize, extent: i64) -> usize {
        (self.play(dim, extent) / i128::from(self.stride[dim]) + 1).clamp(0, i64::MAX.into()) as usize
    }

    /// The sides of a window, and the counts of windows, in an image of `size`.
    fn extents(&self, size: [i64; 2]) -> ([usize; 2], [usize; 2]) {
        (self.window.map(|side| side as usize), [0, 1].map(|dim| self.count(dim, size[dim])))
    }

    /// Puts what belongs to the inside of a window, and what to the windows' places, in the matrix's order.
    fn ordered<T>(&self, inside: T, places: T) -> [T; 2] {
        if self.is_column { [inside, places] } else { [places, inside] }
    }
}

pub fn unwrap(image: &Array, patches: Patches) -> Result<Array> {
    let (Patches { window, stride, padding, .. }, shape) = (patches, image.shape());
    patches.check()?;
    let fits = (0..2).all(|dim| patches.play(dim, shape[dim] as i64) >= 0);
    ensure!(fits, Argument, "wx and wy are {window:?}, but in is {shape}, with padding {padding:?}");
    let is_narrow = (0..2).all(|dim| (0..window[dim]).contains(&padding[dim]));
    ensure!(is_narrow, Argument, "px and py are {padding:?}, but must be from 0 to less than the window, {window:?}");
    check_not_half(image)?;

    let extents = [0, 1].map(|dim| shape[dim].saturating_add(2 * padding[dim] as usize));
    let padded = match padding {
        [0, 0] => image.clone(),
        _ => image.window(
            shape.with(0, extents[0])?.with(1, extents[1])?,
            &padding.map(|n| -n as isize),
            EdgeRule::Zero,
        )?,
    };
    let (sides, counts) = patches.extents([0, 1].map(|dim| shape[dim] as i64));
    let [[a, b], [c, d]] = patches.ordered(sides, counts);
    let all = Shape::new(&[a, b, c, d, shape[2], shape[3]])?;
    let windows = padded.rearranged(|&Layout { strides: [x, y, channel, image, ..], offset, .. }| {
        let leaps = [(x, 0), (y, 1)].map(|(unit, dim)| if counts[dim] > 1 { unit * stride[dim] as isize } else { 0 });
        let [[a, b], [c, d]] = patches.ordered([x, y], leaps);
        Layout { shape: all, strides: [a, b, c, d, channel, image, 0, 0], offset }
    })?;
    windows.reshape(Shape::new(&[a * b, c * d, shape[2], shape[3]])?).map(Array::promised)
}

/// Adds up the windows in their places, in an image of `size`: onto `target` if there is one.
pub fn wrap(target: Option<Array>, windows: &Array, size: [i64; 2], patches: Patches) -> Result<Array> {
    patches.check()?;
    ensure!(size[0] > 0 && size[1] > 0, Size, "ox and oy are {size:?}, but must be positive");
    let (shape, (sides, counts)) = (windows.shape(), patches.extents(size));
    let wanted = patches.ordered(sides, counts).map(|[a, b]| a.saturating_mul(b));
    ensure!(shape[..2] == wanted && !windows.is_empty(), Size, "in is {shape}, but the windows make {wanted:?}");
    check_not_half(windows)?;

    let whole = shape.with(0, size[0] as usize)?.with(1, size[1] as usize)?;
    let shifts = patches.stride == [1, 1]
        && sides[0].saturating_mul(sides[1]) <= FEW_SHIFTS
        && windows.device().shortcuts().is_none();
    let sums = if shifts { by_shifts } else { by_tables }(windows, size, patches)?;
    let image = sums.reshape(whole)?.convert(windows.dtype())?.promised();

    let Some(target) = target else { return Ok(image) };
    check::output(&target, &image)?;
    target.assign(|whole| *whole, &(image.expr() + &target).done()?.copy()?).map(|()| target)
}

/// With a stride of 1, each place in a window is an image of its own, shifted. A GPU adds up a few in one pass.
fn by_shifts(windows: &Array, size: [i64; 2], patches: Patches) -> Result<Array> {
    let (shape, (sides, counts)) = (windows.shape(), patches.extents(size));
    let all = Shape::new(&[counts[0], counts[1], sides[0], sides[1], shape[2], shape[3]])?;
    let images = windows.rearranged(|&Layout { strides: [x, y, z, w, ..], offset, .. }| {
        let [inside, place] = patches.ordered(x, y);
        Layout {
            shape: all,
            strides: [place, place * counts[0] as isize, inside, inside * sides[0] as isize, z, w, 0, 0],
            offset,
        }
    })?;
    (0..2).try_fold(images.convert(widened(images.dtype()))?, |images, dim| {
        let sum = images.shape().with(dim, size[dim] as usize)?.collapsed(2 + dim..3 + dim);
        let shifted = |place: isize| {
            let mut starts = [0; 4];
            (starts[dim], starts[2 + dim]) = (patches.padding[dim] as isize - place, place);
            Expr::from(images.window(sum, &starts, EdgeRule::Zero))
        };
        (1..sides[dim] as isize).fold(shifted(0), |sum, place| sum + shifted(place)).done()
    })
}

/// Each pixel gathers from the windows that cover it.
fn by_tables(windows: &Array, size: [i64; 2], patches: Patches) -> Result<Array> {
    let (shape, (sides, counts)) = (windows.shape(), patches.extents(size));
    let view = windows.stored()?;
    let (device, layout, dtype) = (windows.device(), view.layout, windows.dtype());
    let index = DType::index_for(view.buffer.bytes() / dtype.size());
    let [inside, places] = patches.ordered(layout.strides[0], layout.strides[1]);
    let units = [[inside, places], [inside * sides[0] as isize, places * counts[0] as isize]];
    // For each pixel along `dim`, and each window that may cover it: where that is in the matrix, or -1.
    let covers = |dim: usize| {
        let (stride, [inside, place]) = (patches.stride[dim], units[dim]);
        let at = Array::coordinates(device, S64, dim, size[dim] as usize)?.expr() + patches.padding[dim];
        let back = Array::coordinates(device, S64, 2 + dim, sides[dim].div_ceil(stride as usize).min(counts[dim]))?;
        let window = (&at / stride).min(counts[dim] - 1) - &back;
        let within = at - &window * stride;
        let exists = window.ge(0) & within.ge(0) & within.lt(sides[dim]);
        exists.select(&(within * inside + window * place), -1).cast(index).done()?.copy()
    };
    let (down, across) = (covers(0)?.expr(), covers(1)?.expr());
    let origins = Layout { shape: shape.collapsed(0..2), ..layout }.permuted(&[0, 1, 4, 5, 2, 3]);
    let values = Expr::from(windows.gather(|_| (&down + &across + &Array::positions(device, index, &origins)).done()));
    (down.ge(0) & across.ge(0)).select(&values.cast(widened(dtype)), 0).sum(2..4).done()
}
