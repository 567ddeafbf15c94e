//! Making arrays, and moving their elements about.

pub mod arrange;
pub mod diagonal;
pub mod generate;
pub mod select;
