//! Products and transposes of matrices.

pub mod transpose;
