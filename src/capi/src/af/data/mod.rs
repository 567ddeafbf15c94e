//! Making arrays, and moving their elements about.

pub mod arrange;
pub mod generate;
pub mod select;
