//! The C interface. `af` has a module for each header; the other modules turn C's values into Rust's and back.
//!
//! An export that takes a raw pointer is `unsafe`: the pointer must be null or address as many elements as the
//! function's description says. Everything else that C passes is checked, through the types in `arg`.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

pub mod af;
mod arg;
mod call;
mod dlpack;
mod engines;
mod handle;
mod host;
mod managers;
mod matrix;
mod process;
mod registry;
mod windows;
