//! Products and transposes of matrices.

pub mod product;
pub mod transpose;
