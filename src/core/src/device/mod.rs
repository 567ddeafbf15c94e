//! What a backend provides: one small trait for each family of primitives.
//!
//! Work is queued in order and may still be running when a method returns; only `download` and `synchronize` wait.
//! Callers have checked every argument, and never ask for work on zero elements.

mod fused;
mod info;
mod memory;
mod random;
mod sort;

pub use fused::{Fused, MAX_FOLDED, ReduceOp, Scan};
pub use info::{Backend, DeviceInfo};
pub use memory::Memory;
pub use random::{Distribution, Draw, Generator, Random};
pub use sort::{Coding, Packed, Payload, Runs, Sort};

/// A processor with its memory.
pub trait Device: Memory + Fused + Random + Sort + Send + Sync {}

/// Devices last as long as the process, since arrays may be released while it exits.
pub type DeviceRef = &'static dyn Device;

pub fn same(a: DeviceRef, b: DeviceRef) -> bool {
    std::ptr::addr_eq(a, b)
}
