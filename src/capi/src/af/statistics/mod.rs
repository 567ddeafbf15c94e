//! Statistics.

pub mod moments;
