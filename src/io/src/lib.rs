//! Arrays as text and as files.
#![forbid(unsafe_code)]

pub mod archive;
pub mod picture;
pub mod print;
