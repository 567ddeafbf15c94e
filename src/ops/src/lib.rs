//! What each function means: its checks, its type rules, and how it is composed from the graph and the primitives.
//!
//! ArrayFire's rules all live here. Nothing here knows a backend.
#![forbid(unsafe_code)]

pub mod check;
pub mod data;
pub mod elementwise;
pub mod example;
pub mod expr;
pub mod image;
pub mod index;
pub mod interpolation;
pub mod linalg;
pub mod random;
pub mod reduce;
pub mod signal;
pub mod sort;
pub mod sparse;
pub mod statistics;
pub mod vision;
pub mod windows;
