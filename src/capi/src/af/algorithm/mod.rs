//! Reductions.

pub mod reduce;
