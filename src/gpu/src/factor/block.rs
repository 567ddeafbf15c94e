//! The same part of each matrix of a stack.

use std::ops::Range;

use ferrofire_core::device::{Matrices, Stack, Transform};

use crate::Arguments;
use crate::kernel::Argument;

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub stack: &'a Stack,
    pub size: [usize; 2],
    pub is_conjugate: bool,
    is_transposed: bool,
    offset: usize,
}

impl<'a> Block<'a> {
    pub fn of(stack: &'a Stack) -> Self {
        Self { stack, size: [stack.rows, stack.columns], is_conjugate: false, is_transposed: false, offset: 0 }
    }

    fn strides(&self) -> [usize; 2] {
        if self.is_transposed { [self.stack.rows, 1] } else { [1, self.stack.rows] }
    }

    pub fn rows(self, rows: Range<usize>) -> Self {
        Self { size: [rows.len(), self.size[1]], offset: self.offset + rows.start * self.strides()[0], ..self }
    }

    pub fn columns(self, columns: Range<usize>) -> Self {
        self.transposed().rows(columns).transposed()
    }

    pub fn below(self, row: usize) -> Self {
        self.rows(row..self.size[0])
    }

    pub fn right_of(self, column: usize) -> Self {
        self.columns(column..self.size[1])
    }

    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    pub fn transposed(self) -> Self {
        Self { size: [self.size[1], self.size[0]], is_transposed: !self.is_transposed, ..self }
    }

    pub fn conjugate(self) -> Self {
        Self { is_conjugate: !self.is_conjugate, ..self }
    }

    pub fn adjoint(self) -> Self {
        self.transposed().conjugate()
    }

    /// Of a block that is plain, or an adjoint.
    pub fn matrices(self) -> Matrices<'a> {
        let Stack { buffer, rows, columns, .. } = self.stack;
        let transform = if self.is_transposed { Transform::Adjoint } else { Transform::Plain };
        Matrices { buffer, offset: self.offset, leading: *rows, batch_strides: [rows * columns, 0], transform }
    }
}

/// A kernel's `BLOCK`.
impl Argument for Block<'_> {
    fn push_to(self, arguments: &mut Arguments) {
        let [down, across] = self.strides();
        self.stack.buffer.as_ref().push_to(arguments);
        for distance in [self.offset, down, across, self.stack.rows * self.stack.columns] {
            (distance as i64).push_to(arguments);
        }
    }
}
