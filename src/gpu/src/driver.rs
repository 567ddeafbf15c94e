//! What CUDA and OpenCL each provide.

use ferrofire_core::{Address, Result};

use crate::Arguments;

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
}

/// One device's memory, compiler and in-order queue. Any thread may call any method.
///
/// The methods on memory are those of [`ferrofire_core::device::Memory`].
pub trait Driver: Send + Sync {
    fn activate(&self) -> Result<()>;

    fn allocate(&self, bytes: usize) -> Result<Address>;

    fn free(&self, address: Address);

    fn upload(&self, target: Address, offset: usize, source: &[u8]) -> Result<()>;

    fn download(&self, target: &mut [u8], source: Address, offset: usize) -> Result<()>;

    fn copy(&self, target: Address, to: usize, source: Address, from: usize, bytes: usize) -> Result<()>;

    fn synchronize(&self) -> Result<()>;

    /// Compiles the kernel called `name` in `text`, without contracting operations. A failure carries the log.
    fn build(&'static self, name: &str, text: &str) -> Result<Box<dyn Kernel>>;
}

/// Compiled code, which lasts as long as its device.
pub trait Kernel: Send + Sync {
    /// Queues a line of at most `i32::MAX` groups. The arguments match the kernel's parameters.
    fn launch(&self, groups: usize, group_size: usize, arguments: &Arguments) -> Result<()>;
}
