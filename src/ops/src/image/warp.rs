//! Resizing, and affine and perspective maps. Each result is one lazy expression over gathers.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Result, Scalar, Shape, UnaryOp, ensure};

use super::{check_not_half, check_planar};
use crate::check;
use crate::data::{coordinate, join};
use crate::expr::{Expr, Formula, Operand, holding, promote, widest};
use crate::interpolation::{Beyond, Method, sample};

/// Each row gives a coordinate of the source from a pixel's two and a one. A third row gives their common divisor.
type Map = Vec<[Expr; 3]>;

/// How far before the first pixel a coordinate may fall by rounding, and still be inside.
const SLACK: f64 = 1e-4;
/// Beyond so many pixels, `F32` no longer places one to a hundredth.
const LONG: usize = 1 << 16;

pub fn resize(image: &Array, size: [i64; 2], method: Method) -> Result<Array> {
    ensure!(size[0] > 0 && size[1] > 0, Size, "odim0 and odim1 are {size:?}, but must be positive");
    if !matches!(method, Method::Nearest | Method::Lower | Method::Linear) {
        return scale(image, [0.0; 2], size, method);
    }
    check_not_half(image)?;
    ensure!(!image.is_empty(), Size, "in is {}, but must not be empty", image.shape());
    let (shape, size) = (image.shape(), output_size(image, size)?);
    let grid = grid(image, size);
    let at = [0, 1].map(|dim| match method {
        Method::Nearest => &grid[dim] / (size[dim] as f64 / shape[dim] as f64),
        _ => &grid[dim] * shape[dim] / size[dim],
    });
    pixels(read(image, &at, method, Beyond::Edge)?, image, method)
}

/// In the image's type. ArrayFire's tests require that a bilinear blend of integers lose its fraction.
fn pixels(values: Expr, image: &Array, method: Method) -> Result<Array> {
    let truncates = method == Method::Linear && !image.dtype().is_float();
    if truncates { values.unary(UnaryOp::Trunc) } else { values }.nearest(image.dtype()).done()
}

/// Along each dimension, by its factor if the size is zero, and to the size if the factor is.
pub fn scale(image: &Array, factors: [f32; 2], size: [i64; 2], method: Method) -> Result<Array> {
    let is_given = (0..2).all(|dim| factors[dim] != 0.0 || size[dim] != 0);
    ensure!(is_given, Size, "the scales are {factors:?} and the size is {size:?}, but one is needed");
    let [(down, rows), (across, columns)] =
        [0, 1].map(|dim| match (image.shape()[dim] as f64, factors[dim], size[dim]) {
            (extent, 0.0, size) => (extent / size as f64, size),
            // A factor such as 0.7 arrives a little short.
            (extent, factor, 0) => {
                (1.0 / f64::from(factor), (extent * f64::from(factor) * (1.0 + f64::from(f32::EPSILON))) as i64)
            }
            (_, factor, size) => (1.0 / f64::from(factor), size),
        });
    affine(image, [[down, 0.0, 0.0], [0.0, across, 0.0]], [rows, columns], method)
}

/// Each pixel comes from `distances` further on.
pub fn translate(image: &Array, distances: [f32; 2], size: [i64; 2], method: Method) -> Result<Array> {
    affine(image, [[1.0, 0.0, distances[0].into()], [0.0, 1.0, distances[1].into()]], size, method)
}

/// With `inverse`, the matrix is ArrayFire's, on which applications rely. Without, it is the one that this undoes.
pub fn skew(image: &Array, angles: [f32; 2], size: [i64; 2], method: Method, inverse: bool) -> Result<Array> {
    let [a, b] = angles.map(|angle| f64::from(angle.tan()));
    let [down, across] = if a == 0.0 || b == 0.0 { [a, b] } else { [b, a] };
    let (unit, sign) = if inverse { ((1.0 - a * b).recip(), 1.0) } else { (1.0, -1.0) };
    affine(image, [[unit, sign * down * unit, 0.0], [sign * across * unit, unit, 0.0]], size, method)
}

/// About the centre, into the same size if `crop`, else into one that holds it all.
pub fn rotate(image: &Array, theta: f32, crop: bool, method: Method) -> Result<Array> {
    if image.is_empty() {
        return Ok(image.clone());
    }
    check_not_half(image)?;
    ensure!(theta.is_finite(), Argument, "theta is {theta}, but must be finite");
    let image = image.convert(if image.dtype() == B8 { U8 } else { image.dtype() })?;
    // A quarter turn is exact, though no float is one.
    let snapped = |part: f64| if part.abs() < f64::from(f32::EPSILON * theta.abs().min(100.0)) { 0.0 } else { part };
    let [sin, cos] = [f64::from(theta).sin(), f64::from(theta).cos()].map(snapped);
    let [sin, cos] = if sin == 0.0 || cos == 0.0 { [sin.round(), cos.round()] } else { [sin, cos] };
    let extents = [0, 1].map(|dim| image.shape()[dim]);
    let spanned = |dim: usize| (extents[dim] as f64 * cos.abs() + extents[1 - dim] as f64 * sin.abs()) as usize;
    let size = if crop { extents } else { [0, 1].map(spanned) };
    let [centre, [x, y]] = [extents, size].map(|sides| sides.map(|side| (side as f64 - 1.0) / 2.0));
    let mut rows = [[cos, sin, centre[0] - (x * cos + y * sin)], [-sin, cos, centre[1] - (y * cos - x * sin)]];
    // ArrayFire keeps three decimals. So do we, while that moves no pixel by a tenth.
    let rounded = rows.map(|row| row.map(|entry| (entry * 1000.0).round() / 1000.0));
    let moved =
        |dim: usize| (0..3).map(|n| (rounded[dim][n] - rows[dim][n]).abs() * [2.0 * x, 2.0 * y, 1.0][n]).sum::<f64>();
    if moved(0).hypot(moved(1)) < 0.09 {
        rows = rounded;
    }
    let grid = grid(&image, Shape::new(&size)?);
    let at = locate(&constants(&grid[0], rows), &grid);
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

    let map = |like: &Expr| {
        let map = entries(matrices).iter().map(|row| row.each_ref().map(|entry| entry.cast(like.dtype()))).collect();
        if inverse { Ok(map) } else { inverted(map) }
    };
    let result = warp(image, map, size, method)?;
    let Some(target) = target else { return Ok(result) };
    check::output(&target, &result)?;
    target.assign(|whole| *whole, &result).map(|()| target)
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

fn affine(image: &Array, rows: [[f64; 3]; 2], size: [i64; 2], method: Method) -> Result<Array> {
    check_planar(image)?;
    warp(image, |like| Ok(constants(like, rows)), size, method)
}

/// `map` is shown a coordinate, whose type it takes.
fn warp(image: &Array, map: impl FnOnce(&Expr) -> Result<Map>, size: [i64; 2], method: Method) -> Result<Array> {
    check_not_half(image)?;
    let grid = grid(image, output_size(image, size)?);
    read_inside(image, &locate(&map(&grid[0])?, &grid), method)
}

/// A zero stands for the image's own extent.
fn output_size(image: &Array, size: [i64; 2]) -> Result<Shape> {
    ensure!(size[0] >= 0 && size[1] >= 0, Size, "the result's size is {size:?}, but cannot be negative");
    Shape::new(&[0, 1].map(|dim| if size[dim] == 0 { image.shape()[dim] } else { size[dim] as usize }))
}

/// The coordinates of the result's pixels, as precise as the image's values and its size call for.
fn grid(image: &Array, size: Shape) -> [Expr; 2] {
    let is_long = size[..2].iter().chain(&image.shape()[..2]).any(|&extent| extent > LONG);
    let dtype = if is_long || image.dtype().is_double() { widest(image) } else { F32 };
    [0, 1].map(|dim| coordinate(image.device(), size, dim).cast(dtype))
}

fn constants(like: &Expr, rows: [[f64; 3]; 2]) -> Map {
    rows.map(|row| row.map(|entry| entry.beside(like))).into()
}

fn entries(matrices: &Array) -> Map {
    let batches = matrices.shape().collapsed(0..2);
    let entry = |at: [usize; 2]| matrices.rearranged(|layout| layout.sliced(batches, &at, &[1, 1])).into();
    (0..matrices.shape()[1]).map(|row| [0, 1, 2].map(|column| entry([column, row]))).collect()
}

/// By cofactors. It is stored, so that no pixel computes it again.
fn inverted(mut map: Map) -> Result<Map> {
    let rows = map.len();
    let last = [0.0, 0.0, 1.0].map(|entry| map[0][0].scalar(Scalar::from_f64(map[0][0].dtype(), entry)));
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
    sample(image, &[0, 1].map(|dim| (dim, at[dim].cast(promote(at[dim].dtype(), holding(image))))), method, beyond)
}

/// Zero where the coordinates leave the image. Within its last pixel, blends repeat the edge.
fn read_inside(image: &Array, at: &[Expr; 2], method: Method) -> Result<Array> {
    let beyond = if matches!(method, Method::Nearest | Method::Lower) { Beyond::Zero } else { Beyond::Edge };
    let [down, across] = [0, 1].map(|dim| at[dim].ge(-SLACK) & at[dim].lt(image.shape()[dim]));
    pixels((down & across).select(&read(image, at, method, beyond)?, 0), image, method)
}
