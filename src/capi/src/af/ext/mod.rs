//! Functions that ArrayFire does not have.

pub mod dlpack;
pub mod eigen;
pub mod stacks;
pub mod window;
