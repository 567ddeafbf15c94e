//! The data of one drawing call, brought to the host.

use ferrofire_core::{Array, DType, Result, ensure, error, host};
use ferrofire_ops::check;
use ferrofire_ops::expr::Formula;

use crate::axis::Span;
use crate::canvas::Marker;

pub type Point = [f64; 3];

/// Points in two or three dimensions. In two, z is 0.
pub struct Points {
    pub(crate) dims: usize,
    pub(crate) all: Vec<Point>,
}

impl Points {
    /// A vector for each coordinate.
    pub fn of_vectors(vectors: &[(&str, &Array)]) -> Result<Self> {
        let (first_name, len) = (vectors[0].0, vectors[0].1.len());
        for (name, vector) in vectors {
            let shape = vector.shape();
            ensure!(shape.is_vector() || vector.len() <= 1, Size, "{name} is {shape}, but must be a vector");
            ensure!(vector.len() == len, Size, "{name} has {} elements, but {first_name} has {len}", vector.len());
        }
        let columns = vectors.iter().map(|(name, vector)| values(name, vector)).collect::<Result<Vec<_>>>()?;
        Ok(Self::new(vectors.len(), len, |point, dim| columns[dim][point]))
    }

    /// A column for each coordinate.
    pub fn of_matrix(name: &str, matrix: &Array) -> Result<Self> {
        let shape = matrix.shape();
        ensure!(
            shape.rank() <= 2 && matches!(shape[1], 2 | 3),
            Size,
            "{name} is {shape}, but must have 2 or 3 columns"
        );
        let values = values(name, matrix)?;
        Ok(Self::new(shape[1], shape[0], |point, dim| values[dim * shape[0] + point]))
    }

    /// Three columns, three rows, or one column of every x, then every y, then every z.
    pub fn of_triples(name: &str, triples: &Array) -> Result<Self> {
        let (shape, values) = (triples.shape(), values(name, triples)?);
        let len = values.len() / 3;
        match (shape.rank(), shape[0], shape[1]) {
            (2, _, 3) => Self::of_matrix(name, triples),
            (2, 3, _) => Ok(Self::new(3, len, |point, dim| values[3 * point + dim])),
            (1, rows, _) if rows % 3 == 0 => Ok(Self::new(3, len, |point, dim| values[dim * len + point])),
            _ => Err(error!(Size, "{name} is {shape}, but must have 3 columns or 3 rows")),
        }
    }

    fn new(dims: usize, len: usize, coordinate: impl Fn(usize, usize) -> f64) -> Self {
        let point = |point| [0, 1, 2].map(|dim| if dim < dims { coordinate(point, dim) } else { 0.0 });
        Self { dims, all: (0..len).map(point).collect() }
    }
}

pub struct Layer {
    pub(crate) points: Points,
    pub(crate) style: Style,
}

pub(crate) enum Style {
    Line,
    Scatter(Marker),
    /// The points are the bars' top left corners, and then the last one's bottom right.
    Bars,
    /// The points are a grid, column by column.
    Surface {
        rows: usize,
    },
    /// A direction for each point.
    Arrows(Vec<Point>),
}

impl Layer {
    pub fn line(points: Points) -> Self {
        Self { points, style: Style::Line }
    }

    pub fn scatter(points: Points, marker: Marker) -> Self {
        Self { points, style: Style::Scatter(marker) }
    }

    pub fn bars(counts: &Array, span: Span) -> Result<Self> {
        let shape = counts.shape();
        ensure!(shape.is_vector() || counts.len() == 1, Argument, "X is {shape}, but must be a vector");
        let (heights, width) = (values("X", counts)?, (span.high - span.low) / counts.len() as f64);
        let corner = |bar: usize, dim| [span.low + bar as f64 * width, heights.get(bar).copied().unwrap_or(0.0)][dim];
        Ok(Self { points: Points::new(2, heights.len() + 1, corner), style: Style::Bars })
    }

    /// `x` and `y` are vectors along the rows and the columns of `heights`, or have its shape.
    pub fn surface(x: &Array, y: &Array, heights: &Array) -> Result<Self> {
        let are_axes = y.shape().is_vector() && x.len() * y.len() == heights.len();
        if !are_axes {
            check::same_shape(("xVals", x), ("S", heights))?;
            check::same_shape(("yVals", y), ("S", heights))?;
        }
        let rows = if are_axes { x.len() } else { heights.shape()[0] }.max(1);
        let (x, y, z) = (values("xVals", x)?, values("yVals", y)?, values("S", heights)?);
        let coordinate =
            |n: usize, dim| if are_axes { [x[n % rows], y[n / rows], z[n]] } else { [x[n], y[n], z[n]] }[dim];
        Ok(Self { points: Points::new(3, z.len(), coordinate), style: Style::Surface { rows } })
    }

    pub fn arrows(points: Points, directions: Points) -> Result<Self> {
        let [own, other] = [&points, &directions].map(|points| [points.all.len(), points.dims]);
        ensure!(own == other, Size, "the points are {own:?} and the directions are {other:?}, but they must match");
        Ok(Self { points, style: Style::Arrows(directions.all) })
    }

    pub fn dims(&self) -> usize {
        self.points.dims
    }
}

/// From the least finite element to the greatest.
pub fn span(name: &str, array: &Array) -> Result<Span> {
    Span::of(values(name, array)?).ok_or_else(|| error!(Size, "{name} has no finite element"))
}

fn values(name: &str, array: &Array) -> Result<Vec<f64>> {
    check::dtype(name, array, |dtype| !dtype.is_complex(), "real")?;
    // The values are copied on the way to points, and those on the way to pixels.
    host::ensure_room(4 * array.len() * size_of::<f64>())?;
    if array.dtype() == DType::F64 {
        return Ok(bytemuck::pod_collect_to_vec(&array.to_bytes()?));
    }
    let singles: Vec<f32> = bytemuck::pod_collect_to_vec(&array.expr().cast(DType::F32).done()?.to_bytes()?);
    Ok(singles.into_iter().map(f64::from).collect())
}
