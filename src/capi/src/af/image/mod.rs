//! Image processing.

pub mod histogram;
