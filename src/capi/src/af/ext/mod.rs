//! Functions that ArrayFire does not have.

pub mod window;
