//! Sparse matrices. Their indices are a client's and go unchecked: an entry outside the matrix counts for nothing.

mod arithmetic;
mod convert;
mod product;

use std::sync::Arc;

pub use arithmetic::{arithmetic, multiply};
use ferrofire_core::{Array, DType, Lock, Result, Shape, ensure};

use crate::data::flat;
use crate::elementwise;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `rows` holds where each row starts, and where the last one ends.
    Csr,
    /// `columns` does.
    Csc,
    Coo,
}

#[derive(Clone)]
pub struct Sparse {
    pub shape: Shape,
    pub format: Format,
    pub values: Array,
    pub rows: Array,
    pub columns: Array,
    mirror: Arc<Lock<Option<product::Mirror>>>,
}

/// What an `af_array` can be.
#[derive(Clone)]
pub enum Matrix {
    Dense(Array),
    Sparse(Sparse),
}

impl Matrix {
    /// The array that has its type and device.
    pub fn values(&self) -> &Array {
        match self {
            Self::Dense(values) | Self::Sparse(Sparse { values, .. }) => values,
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Dense(array) => array.shape(),
            Self::Sparse(sparse) => sparse.shape,
        }
    }
}

pub fn check_type(name: &str, dtype: DType) -> Result<()> {
    ensure!(dtype.is_float(), DifferentTypes, "{name} is {dtype}, but must be a float");
    ensure!(dtype != DType::F16, Type, "{name} is f16, but must be f32, f64, c32 or c64");
    Ok(())
}

/// The shape of a matrix whose entries an `S32` can locate and count.
pub fn check_size(rows: i64, columns: i64, stored: i64) -> Result<Shape> {
    for (name, size) in [("nRows", rows), ("nCols", columns), ("nNZ", stored)] {
        ensure!((0..i32::MAX.into()).contains(&size), Size, "{name} is {size}, but must be from 0 to 2^31 - 2");
    }
    Shape::new(&[rows as usize, columns as usize])
}

impl Format {
    /// The lengths of the row and column indices.
    pub fn lengths(self, shape: Shape, stored: usize) -> [usize; 2] {
        match self {
            Self::Csr => [shape[0] + 1, stored],
            Self::Csc => [stored, shape[1] + 1],
            Self::Coo => [stored; 2],
        }
    }
}

impl Sparse {
    /// Shares the memory of the values and indices.
    pub fn new(sizes: [i64; 2], format: Format, [values, rows, columns]: [&Array; 3]) -> Result<Self> {
        check_type("values", values.dtype())?;
        let shape = check_size(sizes[0], sizes[1], values.len() as i64)?;
        let indices = [("rowIdx", rows), ("colIdx", columns)];
        for (name, index) in indices {
            ensure!(index.dtype() == DType::S32, Argument, "{name} is {}, but must be s32", index.dtype());
        }
        for ((name, index), len) in indices.into_iter().zip(format.lengths(shape, values.len())) {
            ensure!(index.len() == len, Size, "{name} is {}, but must have {len} elements", index.shape());
        }
        Self::assemble(shape, format, [values, rows, columns].map(flat))
    }

    fn assemble(shape: Shape, format: Format, parts: [Result<Array>; 3]) -> Result<Self> {
        // Devices take each part from the start of its buffer.
        let [values, rows, columns] = parts.map(|part| {
            let part = part?;
            let layout = part.stored()?.layout;
            if layout.offset == 0 && layout.is_contiguous() { Ok(part.retain()) } else { part.copy() }
        });
        Ok(Self { shape, format, values: values?, rows: rows?, columns: columns?, mirror: Arc::default() })
    }

    fn with_values(&self, values: Result<Array>) -> Result<Self> {
        Self::assemble(self.shape, self.format, [values, Ok(self.rows.clone()), Ok(self.columns.clone())])
    }

    pub fn parts(&self) -> [&Array; 3] {
        [&self.values, &self.rows, &self.columns]
    }

    /// Another matrix on the same memory.
    pub fn retain(&self) -> Self {
        let [values, rows, columns] = self.parts().map(Array::retain);
        Self { values, rows, columns, ..self.clone() }
    }

    pub fn copy(&self) -> Result<Self> {
        Self::assemble(self.shape, self.format, self.parts().map(Array::copy))
    }

    pub fn cast(&self, dtype: DType) -> Result<Self> {
        ensure!(
            check_type("type", dtype).is_ok(),
            Type,
            "type is {dtype}, but a sparse matrix is f32, f64, c32 or c64"
        );
        self.with_values(elementwise::cast(&self.values, dtype))
    }
}
