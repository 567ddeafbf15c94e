//! Statistics.

pub mod moments;
pub mod ranks;
