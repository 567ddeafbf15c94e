//! Image processing.

pub mod colour;
pub mod deconvolution;
pub mod edges;
pub mod files;
pub mod histogram;
pub mod morphology;
pub mod patches;
pub mod regions;
pub mod smoothing;
pub mod sums;
pub mod warp;
