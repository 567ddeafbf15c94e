//! What a backend provides: one small trait for each family of primitives.
//!
//! Work is queued in order and may still be running when a method returns; only `download` and `synchronize` wait.
//! Callers have checked every argument, and never ask for work on zero elements.

mod factorizations;
mod fourier;
mod fused;
mod info;
mod memory;
mod plans;
mod products;
mod random;
mod recurrence;
mod regions;
mod shortcuts;
mod sort;
mod windows;

pub use factorizations::{Factorizations, SMALL_SIDE, Stack, Triangular};
pub use fourier::{Fft, FftKind, Fourier, Lines, Place};
pub use fused::{Fused, Outlet, Scan};
pub use info::{Backend, DeviceInfo};
pub use memory::{Event, Memory};
pub use plans::{Plans, limit_plans};
pub use products::{Csr, Gemm, Matrices, Products, Transform};
pub use random::{Distribution, Draw, Generator, Random};
pub use recurrence::{Feedback, Recurrence};
pub use regions::Regions;
pub use shortcuts::{Comparison, Shortcuts};
pub use sort::{Coding, Packed, Payload, Runs, Sort};
pub use windows::{Border, Layer, Pass, Slide, Taps, Windows};

/// A processor with its memory.
pub trait Device:
    Memory + Fused + Random + Sort + Products + Windows + Fourier + Recurrence + Regions + Send + Sync
{
    /// `None` if it leaves those of this type to the host.
    fn factorizations(&'static self, dtype: crate::DType) -> Option<&'static dyn Factorizations>;

    /// Routines that take a whole stack at once, where no side exceeds [`SMALL_SIDE`].
    fn small_factorizations(&'static self) -> Option<&'static dyn Factorizations> {
        None
    }

    fn shortcuts(&'static self) -> Option<&'static dyn Shortcuts> {
        None
    }
}

/// Devices last as long as the process, since arrays may be released while it exits.
pub type DeviceRef = &'static dyn Device;

pub fn same(a: DeviceRef, b: DeviceRef) -> bool {
    std::ptr::addr_eq(a, b)
}
