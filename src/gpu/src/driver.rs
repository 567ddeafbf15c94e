//! What CUDA and OpenCL each provide.

use std::any::Any;
use std::sync::Arc;

use ferrofire_core::device::{Event, Fft, Gemm, Layer, Pass, Place, Stack, Triangular};
use ferrofire_core::{Address, Buffer, DeviceRef, Result, host};

use crate::{Arguments, Staged};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cuda,
    OpenCl,
}

/// The differences between devices that launch plans and kernels may depend on.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    pub dialect: Dialect,
    /// The most threads in a group.
    pub max_group_size: usize,
    /// The threads that can exchange values by shuffles; 1 where there are none.
    pub subgroup_size: usize,
    /// Bytes of memory that a group can share.
    pub shared_memory: usize,
    /// Bytes that a kernel's arguments may take in all.
    pub argument_bytes: usize,
    pub multiprocessors: usize,
    /// Whether a group that has started keeps running, so that a later one may wait for it.
    pub forward_progress: bool,
    /// Whether kernels have `atomic_add_u64`.
    pub has_wide_atomics: bool,
}

/// One device's memory, compiler and in-order queue. Any thread may call any method.
///
/// The methods on memory are those of [`ferrofire_core::device::Memory`].
pub trait Driver: Any + Send + Sync {
    fn activate(&self) -> Result<()>;

    fn allocate(&self, bytes: usize) -> Result<Address>;

    fn free(&self, address: Address);

    fn retain(&self, _address: Address) -> Result<()> {
        Ok(())
    }

    fn check_foreign(&self, _address: Address, _bytes: usize) -> Result<()> {
        Ok(())
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Address>;

    fn free_pinned(&self, address: Address);

    fn trim(&self) {}

    /// Host memory that transfers reach quickly, for as long as the process lasts.
    fn staging_memory(&self, bytes: usize) -> Result<&'static mut [u8]> {
        host::zeroed(bytes).map(Vec::leak)
    }

    /// Only queues it.
    fn upload(&self, target: Address, offset: usize, source: Staged) -> Result<()>;

    fn download(&self, target: &mut [u8], source: Address, offset: usize) -> Result<()>;

    /// Of what a kernel wrote to pinned memory.
    fn download_pinned(&self, target: &mut [u8], source: Address, offset: usize) -> Result<()> {
        self.download(target, source, offset)
    }

    fn copy(&self, target: Address, to: usize, source: Address, from: usize, bytes: usize) -> Result<()>;

    fn synchronize(&self) -> Result<()>;

    fn mark(&self) -> Result<Arc<dyn Event>>;

    fn wait_for(&self, event: &dyn Event) -> Result<()>;

    /// All that a kernel's image depends on, besides its text. With `None`, no image is kept.
    fn compiler(&self) -> Option<String>;

    /// A kernel from its [`Kernel::image`].
    fn load(&'static self, name: &str, image: Vec<u8>) -> Result<Box<dyn Kernel>>;

    /// Compiles the kernel called `name` in `text`, without contracting operations. A failure carries the log.
    fn build(&'static self, name: &str, text: &str) -> Result<Box<dyn Kernel>>;

    /// The vendor's libraries, where they are installed. Each is opened when it is first asked for.
    fn blas(&'static self) -> Option<&'static dyn Blas> {
        None
    }

    fn layers(&'static self) -> Option<&'static dyn Layers> {
        None
    }

    fn fft_library(&'static self) -> Option<&'static dyn FftLibrary> {
        None
    }

    /// Scratch memory comes from `device`, which this driver serves.
    fn lapack(&'static self, _device: DeviceRef) -> Option<&'static dyn Lapack> {
        None
    }
}

pub trait Blas: Sync {
    /// Every size fits an `i32`.
    fn gemm(&self, gemm: &Gemm) -> Result<()>;
}

/// As [`ferrofire_core::device::Factorizations`], a matrix at a time. Only the eigensolvers get more than 2^28 elements.
pub trait Lapack: Sync {
    fn lu(&self, a: &Stack, swaps: &Stack) -> Result<()>;

    fn solve_triangular(&self, a: &Stack, triangular: Triangular, b: &Stack) -> Result<()>;

    fn qr(&self, a: &Stack, taus: &Stack) -> Result<()>;

    fn apply_q(&self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()>;

    fn cholesky(&self, a: &Stack, failures: &Stack) -> Result<()>;

    fn svd(&self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<()>;

    fn eigh(&self, a: &Stack, values: &Stack, wants_vectors: bool) -> Result<bool>;

    fn eig(&self, a: &Stack, values: &Stack, vectors: Option<&Stack>) -> Result<bool>;
}

pub trait Layers: Sync {
    /// As [`ferrofire_core::device::Windows::layer`]: false if the library cannot do it, for whatever reason.
    fn run(&self, layer: &Layer, pass: Pass, operands: [&Buffer; 2], output: &Buffer) -> bool;
}

pub trait FftLibrary: Sync {
    /// Some length is above 1, and for a real transform the first is. Real numbers are aligned as complex ones.
    ///
    /// `ToReal` takes only the spectrum of a real array, and destroys it.
    fn fft(&self, fft: Fft, input: Place, output: Place) -> Result<()>;
}

/// Compiled code, which lasts as long as its device.
pub trait Kernel: Send + Sync {
    /// Queues a line of at most `i32::MAX` groups. The arguments match the kernel's parameters.
    fn launch(&self, groups: usize, group_size: usize, arguments: &Arguments) -> Result<()>;

    /// The most threads in a group, if the driver may allow fewer than for the device.
    fn largest_group(&self) -> Option<usize> {
        None
    }

    /// The compiled code, for another process to load.
    fn image(&self) -> Option<Vec<u8>>;
}
