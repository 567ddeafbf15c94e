//! Arrays as text and as files.
#![forbid(unsafe_code)]

pub mod archive;
mod file;
pub mod npy;
pub mod picture;
pub mod print;
