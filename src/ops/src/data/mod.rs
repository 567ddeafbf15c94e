//! Making arrays, and moving their elements about.

mod arrange;

pub use arrange::{moddims, tile};
