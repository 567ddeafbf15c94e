//! Image processing.

pub mod histogram;
pub mod morphology;
