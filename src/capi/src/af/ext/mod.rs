//! Functions that ArrayFire does not have.

pub mod dlpack;
pub mod linalg;
pub mod window;
