//! One module for each header. The doc comments of the exports are the API reference.

pub mod algorithm;
pub mod arith;
pub mod array;
pub mod backend;
pub mod blas;
pub mod data;
pub mod defines;
pub mod device;
pub mod exception;
pub mod ext;
pub mod features;
pub mod graphics;
pub mod image;
pub mod index;
pub mod internal;
pub mod lapack;
pub mod ml;
pub mod random;
pub mod seq;
pub mod signal;
pub mod sparse;
pub mod statistics;
pub mod util;
pub mod vision;
