//! Functions that ArrayFire does not have.

pub mod arrays;
pub mod dlpack;
pub mod eigen;
pub mod random;
pub mod stacks;
pub mod window;
