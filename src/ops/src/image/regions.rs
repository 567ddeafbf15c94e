//! Connected regions: numbering them, and growing one from seeds.

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, Layout, ReduceOp, Result, Scalar, Shape, ensure};

use super::{check_matrix, check_type};
use crate::check::{self, RANK};
use crate::data::{coordinate, flat, part};
use crate::expr::{Expr, Formula, Operand, holding, widest};

/// A region stops growing once its deviation is less than this share of the image's range.
const UNIFORM: f64 = 1e-3;

/// The connected parts of each matrix of a mask.
pub(super) struct Regions {
    mask: Array,
    /// For each pixel, the number of the first pixel of its region.
    pub firsts: Array,
}

impl Regions {
    pub fn of(mask: &Array, diagonal: bool) -> Result<Self> {
        let (device, shape) = (mask.device(), mask.shape());
        ensure!(DType::index_for(shape.len()) == S32, Size, "in is {shape}, but must have fewer than 2^31 elements");
        let mask = mask.copy()?;
        let bytes = mask.stored()?.buffer;
        let firsts =
            Array::generate(device, S32, shape, |firsts| device.find_regions(&bytes, shape, diagonal, firsts))?;
        Ok(Self { mask, firsts })
    }

    /// The mask of the regions whose first pixels are among `chosen`, where -1 chooses none.
    pub fn holding(&self, chosen: &Array) -> Result<Array> {
        let marks = Array::zeros(chosen.device(), B8, self.mask.shape()).copy()?;
        marks.scatter(|_| Ok(chosen.clone()), &chosen.expr().ge(0).done()?)?;
        self.spread(&marks).done()
    }

    /// Gives each region the value that a packed array has at its first pixel, and the background zero.
    fn spread(&self, values: &Array) -> Expr {
        self.mask.expr().select(&values.gather(|_| Ok(self.firsts.clone())).into(), 0)
    }
}

/// Numbers the regions from 1, in the order of their first pixels.
pub fn label(mask: &Array, diagonal: bool, dtype: DType) -> Result<Array> {
    check_matrix("in", mask)?;
    check_type(mask, &[B8])?;
    let is_number = matches!(dtype, F32 | F64 | S16 | U16 | S32 | U32);
    ensure!(is_number, Type, "ty is {dtype}, but must be f32, f64 or an integer of 16 or 32 bits");
    let regions = Regions::of(mask, diagonal)?;
    let own = Array::positions(mask.device(), S32, &Layout::packed(mask.shape().flat()));
    let is_first = flat(&regions.mask)?.expr().ne(0) & own.expr().eq(&flat(&regions.firsts)?);
    let numbers = is_first.cast(S32).done()?.scan(Scan { op: ReduceOp::Sum, dim: 0, inclusive: true }, None)?;
    let most = match dtype {
        F32 => 1 << f32::MANTISSA_DIGITS,
        _ => Scalar::highest(dtype).parts()[0] as usize,
    };
    // Only so large a mask is worth waiting for the device.
    if mask.len().div_ceil(2) > most {
        let count = part(&numbers, 0, mask.len() - 1..mask.len())?.first()?.get::<i32>() as usize;
        ensure!(count <= most, Type, "ty is {dtype}, which cannot number the {count} regions");
    }
    regions.spread(&numbers).cast(dtype).done()
}

/// The pixels connected to the seeds whose values lie within `multiplier` deviations of a mean, as `value`.
///
/// The first statistics are those within `radius` of the seeds. Each iteration takes them from the region before.
pub fn grow(
    image: &Array,
    seeds: [&Array; 2],
    radius: u32,
    multiplier: u32,
    iterations: usize,
    value: f64,
) -> Result<Array> {
    check_seeds(image, seeds)?;
    let (pixels, shape) = (image.convert(holding(image))?.copy()?, image.shape());
    let seeds = seeds.map(|seed| seed.expr().cast(S32));
    let pick = |from: &Array, [x, y]: &[Expr; 2]| from.gather(|_| (y * shape[0] + x).done());
    let ([least, greatest], [low_seed, high_seed]) = (extremes(&pixels)?, extremes(&pick(&pixels, &seeds)?)?);

    let radii = [0, 1].map(|dim| shape[dim].min(radius as usize));
    let window = Shape::new(&[1, 2 * radii[0] + 1, 2 * radii[1] + 1])?;
    let near = [0, 1].map(|dim| &seeds[dim] + (coordinate(image.device(), window, dim + 1) - radii[dim]));
    let [down, across] = [0, 1].map(|dim| near[dim].ge(0) & near[dim].lt(shape[dim]));
    let (mut statistics, mut left) = (spread_of(&pick(&pixels, &near)?, &(down & across))?, iterations);
    loop {
        let [mean, deviation] = statistics;
        let reach = f64::from(multiplier) * deviation;
        let is_within = pixels.expr().ge(low_seed.min(mean - reach)) & pixels.expr().le(high_seed.max(mean + reach));
        let regions = Regions::of(&is_within.done()?, true)?;
        let grown = regions.holding(&pick(&regions.firsts, &seeds)?)?.expr();
        let is_last = left == 0 || deviation < UNIFORM * (greatest - least);
        let next = if is_last { statistics } else { spread_of(&pixels, &grown)? };
        if next.map(f64::to_bits) == statistics.map(f64::to_bits) {
            let mark = value.beside(&pixels.expr()).nearest(image.dtype());
            return grown.select(&mark, 0).done();
        }
        (statistics, left) = (next, left - 1);
    }
}

fn check_seeds(image: &Array, seeds: [&Array; 2]) -> Result<()> {
    let (shape, [x, y]) = (image.shape(), seeds.map(Array::shape));
    ensure!(matches!(shape.rank(), 1 | 2), Argument, "in is {shape}, but must be one matrix");
    ensure!(x.rank() == 1 && x == y, Argument, "seedx is {x} and seedy is {y}, but they must be columns of one length");
    check_type(image, &[F32, U8, U16, U32])?;
    for (dim, name) in ["seedx", "seedy"].into_iter().enumerate() {
        check::dtype(name, seeds[dim], |dtype| dtype == U32, "u32")?;
        let furthest = seeds[dim].reduce(ReduceOp::Max, 0..1)?.first()?.get::<u32>();
        ensure!((furthest as usize) < shape[dim], Argument, "{name} holds {furthest}, but in is {shape}");
    }
    Ok(())
}

fn numbers<const N: usize>(values: [Expr; N]) -> Result<[f64; N]> {
    let arrays = values.into_iter().map(Expr::done).collect::<Result<Vec<_>>>()?;
    Ok(Array::firsts(std::array::from_fn(|n| &arrays[n]))?.map(|number| number.parts()[0]))
}

fn extremes(values: &Array) -> Result<[f64; 2]> {
    numbers([ReduceOp::Min, ReduceOp::Max].map(|op| values.expr().reduce(op, 0..RANK)))
}

/// The mean and the sample's deviation of the chosen values.
fn spread_of(values: &Array, chosen: &Expr) -> Result<[f64; 2]> {
    let (values, weights) = (chosen.select(&values.expr(), 0).cast(widest(values)), chosen.cast(widest(values)));
    let count = weights.sum(0..RANK);
    let mean = values.sum(0..RANK) / &count;
    let squares = ((values - &mean) * weights).square().sum(0..RANK);
    numbers([mean, (squares / (count - 1).max(1)).sqrt()])
}
