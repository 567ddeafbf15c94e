//! Resizing, and affine and perspective maps. Each result is one lazy expression over gathers.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, DeviceRef, Result, Scalar, Shape, Sharing, ensure};

use super::{check_not_half, check_planar, mixed};
use crate::check;
use crate::data::{coordinate, join};
use crate::expr::{Expr, Formula};
use crate::interpolation::{Beyond, Method, sample};

/// Each row gives a coordinate of the source from a pixel's two and a one. A third row gives their common divisor.
type Map = Vec<[Expr; 3]>;

/// How far before the first pixel a coordinate may fall by rounding, and still be inside.
const SLACK: f64 = 1e-4;

pub fn resize(image: &Array, size: [i64; 2], method: Method) -> Result<Array> {
    ensure!(size[0] > 0 && size[1] > 0, Size, "odim0 and odim1 are {size:?}, but must be positive");
    if !matches!(method, Method::Nearest | Method::Lower | Method::Linear) {
        return scale(image, [0.0; 2], size, method);
    }
    check_not_half(image)?;
    ensure!(!image.is_empty(), Size, "in is {}, but must not be empty", image.shape());
    let (shape, grid) = (image.shape(), grid(image.device(), output_size(image, size)?));
    let at = [0, 1].map(|dim| &grid[dim] / f64::from(size[dim] as f32 / shape[dim] as f32));
    read(image, &at, method, Beyond::Edge)?.cast_amount(image.dtype()).done()
}

/// By `factors` if a size is zero, and to `size` if a factor is.
pub fn scale(image: &Array, factors: [f32; 2], mut size: [i64; 2], method: Method) -> Result<Array> {
    let (extents, mut steps) = ([0, 1].map(|dim| image.shape()[dim] as f32), factors.map(f32::recip));
    if size.contains(&0) {
        ensure!(
            !factors.contains(&0.0),
            Size,
            "the scales are {factors:?} and the size is {size:?}, but one is needed"
        );
        size = [0, 1].map(|dim| (extents[dim] / steps[dim]) as i64);
    } else if factors.contains(&0.0) {
        steps = [0, 1].map(|dim| extents[dim] / size[dim] as f32);
    }
    affine(image, [[steps[0], 0.0, 0.0], [0.0, steps[1], 0.0]], size, method)
}

/// Each pixel comes from `distances` further on.
pub fn translate(image: &Array, distances: [f32; 2], size: [i64; 2], method: Method) -> Result<Array> {
    affine(image, [[1.0, 0.0, distances[0]], [0.0, 1.0, distances[1]]], size, method)
}

/// With `inverse`, the matrix is ArrayFire's, which shears the same way and does not undo the other.
pub fn skew(image: &Array, angles: [f32; 2], size: [i64; 2], method: Method, inverse: bool) -> Result<Array> {
    let [a, b] = angles.map(f32::tan);
    let unit = if inverse { (1.0 - a * b).recip() } else { 1.0 };
    let [down, across] = if inverse && (a == 0.0 || b == 0.0) { [a, b] } else { [b * unit, a * unit] };
    affine(image, [[unit, down, 0.0], [across, unit, 0.0]], size, method)
}

/// About the centre, into the same size if `crop`, else into one that holds it all.
pub fn rotate(image: &Array, theta: f32, crop: bool, method: Method) -> Result<Array> {
    if image.is_empty() {
        return Ok(image.clone());
    }
    check_not_half(image)?;
    ensure!(theta.is_finite(), Argument, "theta is {theta}, but must be finite");
    let image = image.convert(if image.dtype() == B8 { U8 } else { image.dtype() })?;
    let ((sin, cos), extents) = (theta.sin_cos(), [0, 1].map(|dim| image.shape()[dim]));
    let spanned = |dim: usize| (extents[dim] as f32 * cos.abs() + extents[1 - dim] as f32 * sin.abs()) as usize;
    let size = if crop { extents } else { [0, 1].map(spanned) };
    let [centre, [x, y]] = [extents, size].map(|sides| sides.map(|side| (side as f32 - 1.0) / 2.0));
    let rows = [[cos, sin, centre[0] - (x * cos + y * sin)], [-sin, cos, centre[1] - (y * cos - x * sin)]];
    // ArrayFire keeps three decimals, which makes quarter turns exact.
    let rows = rows.map(|row| row.map(|entry| (entry * 1000.0).round() / 1000.0));
    let at = locate(&constants(image.device(), rows), &grid(image.device(), Shape::new(&size)?));
    match method {
        Method::Nearest | Method::Lower => read(&image, &at, method, Beyond::Zero)?.done(),
        _ => read_inside(&image, &at, method),
    }
}

/// The columns of `matrices`, 3 x 2 or 3 x 3, map the result to the source if `inverse`, else the source to the result.
///
/// Their batches broadcast with the image's. The result is written into `target` if there is one.
pub fn transform(
    target: Option<Array>,
    image: &Array,
    matrices: &Array,
    size: [i64; 2],
    method: Method,
    inverse: bool,
) -> Result<Array> {
    let (shape, batches) = (matrices.shape(), matrices.shape().collapsed(0..2));
    ensure!(matrices.dtype() == F32, Argument, "transform is {}, but must be f32", matrices.dtype());
    check_planar(image)?;
    ensure!(matches!(shape[..2], [3, 2 | 3]), Size, "transform is {shape}, but must be 3 x 2 or 3 x 3");
    let is_sized = size[0] > 0 && size[1] > 0;
    ensure!(is_sized || batches.len() == 1, Argument, "odim0 and odim1 are {size:?}, but a batch needs both");
    let pairs_up = image.shape().collapsed(0..2).broadcast(&batches).is_ok();
    ensure!(pairs_up, Size, "in is {} and transform is {shape}, but their batches must broadcast", image.shape());

    let map = if inverse { entries(matrices) } else { inverted(entries(matrices))? };
    let result = warp(image, &map, size, method)?;
    let Some(target) = target else { return Ok(result) };
    check::output(&target, &result)?;
    target.assign(Sharing::Shared, |whole| *whole, &result).map(|()| target)
}

/// Where a 3 x 3 matrix takes the four corners of a rectangle, as the rows of a 4 x 2 matrix.
pub fn transform_corners(matrix: &Array, [d0, d1]: [f32; 2]) -> Result<Array> {
    let shape = matrix.shape();
    ensure!(shape == Shape::new(&[3, 3])?, Argument, "tf is {shape}, but must be 3 x 3");
    check::dtype("tf", matrix, |dtype| matches!(dtype, F32 | F64), "f32 or f64")?;
    let corner = coordinate(matrix.device(), Shape::new(&[4])?, 0);
    let corners = [corner.ge(2).cast(F32) * f64::from(d1), ((corner + 1) & 2).ne(0).cast(F32) * f64::from(d0)];
    let [x, y] = locate(&entries(matrix), &corners);
    join(1, &[x.done()?, y.done()?])
}

fn affine(image: &Array, rows: [[f32; 3]; 2], size: [i64; 2], method: Method) -> Result<Array> {
    check_planar(image)?;
    warp(image, &constants(image.device(), rows), size, method)
}

fn warp(image: &Array, map: &Map, size: [i64; 2], method: Method) -> Result<Array> {
    check_not_half(image)?;
    read_inside(image, &locate(map, &grid(image.device(), output_size(image, size)?)), method)
}

/// A zero stands for the image's own size.
fn output_size(image: &Array, size: [i64; 2]) -> Result<Shape> {
    if size.contains(&0) {
        return Shape::new(&image.shape()[..2]);
    }
    ensure!(size[0] > 0 && size[1] > 0, Size, "the result's size is {size:?}, but cannot be negative");
    Shape::new(&size.map(|extent| extent as usize))
}

fn grid(device: DeviceRef, size: Shape) -> [Expr; 2] {
    [0, 1].map(|dim| coordinate(device, size, dim).cast(F32))
}

fn constants(device: DeviceRef, rows: [[f32; 3]; 2]) -> Map {
    let constant = |entry: f32| Array::full(device, Scalar::from_f64(F32, entry.into()), Shape::SCALAR).expr();
    rows.map(|row| row.map(constant)).into()
}

fn entries(matrices: &Array) -> Map {
    let batches = matrices.shape().collapsed(0..2);
    let entry = |at: [usize; 2]| matrices.rearranged(|layout| layout.sliced(batches, &at, &[1, 1])).into();
    (0..matrices.shape()[1]).map(|row| [0, 1, 2].map(|column| entry([column, row]))).collect()
}

/// By cofactors. It is stored, so that no pixel computes it again.
fn inverted(mut map: Map) -> Result<Map> {
    let rows = map.len();
    let last = [0.0, 0.0, 1.0].map(|entry| map[0][0].scalar(Scalar::from_f64(F32, entry)));
    map.resize(3, last);
    let cofactor = |row: usize, column: usize| {
        let at = |down: usize, across: usize| &map[(row + down) % 3][(column + across) % 3];
        at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1)
    };
    let determinant = &map[0][0] * cofactor(0, 0) + &map[0][1] * cofactor(0, 1) + &map[0][2] * cofactor(0, 2);
    let inverse = (0..3 * rows).map(|n| (cofactor(n % 3, n / 3) / &determinant).done()).collect::<Result<Vec<_>>>()?;
    Array::eval_all(&inverse)?;
    Ok(inverse.chunks(3).map(|row| [0, 1, 2].map(|column| row[column].expr())).collect())
}

fn locate(map: &Map, [x, y]: &[Expr; 2]) -> [Expr; 2] {
    let apply = |[a, b, c]: &[Expr; 3]| x * a + y * b + c;
    [0, 1].map(|dim| map[2..].iter().fold(apply(&map[dim]), |at, divisor| at / apply(divisor)))
}

fn read(image: &Array, at: &[Expr; 2], method: Method, beyond: Beyond) -> Result<Expr> {
    sample(image, &[0, 1].map(|dim| (dim, at[dim].cast(mixed(image.dtype())))), method, beyond)
}

/// Zero where the coordinates leave the image. Within its last pixel, blends repeat the edge.
fn read_inside(image: &Array, at: &[Expr; 2], method: Method) -> Result<Array> {
    let beyond = if matches!(method, Method::Nearest | Method::Lower) { Beyond::Zero } else { Beyond::Edge };
    let [down, across] = [0, 1].map(|dim| at[dim].ge(-SLACK) & at[dim].lt(image.shape()[dim]));
    (down & across).select(&read(image, at, method, beyond)?, 0).cast_amount(image.dtype()).done()
}
