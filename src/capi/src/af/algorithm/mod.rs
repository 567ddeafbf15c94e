//! Reductions.

pub mod indexed;
pub mod keyed;
pub mod neighbours;
pub mod reduce;
pub mod scan;
pub mod sort;
