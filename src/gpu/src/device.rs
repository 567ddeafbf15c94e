//! A GPU and its memory.

use ferrofire_core::device::{DeviceInfo, Factorizations, Memory};
use ferrofire_core::{Address, Buffer, Device, Pool, Result};

use crate::fourier::LinePlans;
use crate::kernel::Cache;
use crate::{Capabilities, Dialect, Driver};

const PREFERRED_GROUP_SIZE: usize = 256;

pub struct Gpu {
    info: DeviceInfo,
    pool: Pool,
    pub(crate) capabilities: Capabilities,
    pub(crate) driver: Box<dyn Driver>,
    pub(crate) kernels: Cache,
    pub(crate) fft_plans: LinePlans,
}

impl Gpu {
    /// A device that lasts as long as the process. It asks nothing of the driver yet.
    pub fn leak(info: DeviceInfo, capabilities: Capabilities, driver: Box<dyn Driver>) -> &'static Self {
        let (pool, kernels, fft_plans) = Default::default();
        Box::leak(Box::new(Self { info, pool, capabilities, driver, kernels, fft_plans }))
    }

    /// The threads in each group that it launches: a power of two.
    pub(crate) fn group_size(&self) -> usize {
        1 << self.capabilities.max_group_size.clamp(1, PREFERRED_GROUP_SIZE).ilog2()
    }

    /// Whether `buffer` is a whole number of aligned pieces of `bytes`, which is at most 16.
    pub(crate) fn divides_into(&self, buffer: &Buffer, bytes: usize) -> bool {
        // A `cl_mem` is a handle, and OpenCL aligns its memory for every type.
        let aligned = self.capabilities.dialect == Dialect::OpenCl || buffer.address().0.is_multiple_of(bytes);
        aligned && buffer.bytes().is_multiple_of(bytes)
    }
}

impl Device for Gpu {
    fn factorizations(&'static self) -> Option<&'static dyn Factorizations> {
        self.driver.factorizations(self)
    }
}

impl Memory for Gpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn pool(&self) -> &Pool {
        &self.pool
    }

    fn activate(&self) -> Result<()> {
        self.driver.activate()
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        self.driver.allocate(bytes)
    }

    fn free(&self, address: Address) {
        self.driver.free(address);
    }

    fn upload(&self, target: &Buffer, offset: usize, source: &[u8]) -> Result<()> {
        self.driver.upload(target.address(), offset, source)
    }

    fn download(&self, target: &mut [u8], source: &Buffer, offset: usize) -> Result<()> {
        self.driver.download(target, source.address(), offset)
    }

    fn copy(&self, target: &Buffer, to: usize, source: &Buffer, from: usize, bytes: usize) -> Result<()> {
        self.driver.copy(target.address(), to, source.address(), from, bytes)
    }

    fn synchronize(&self) -> Result<()> {
        self.driver.synchronize()
    }

    fn compilations(&self) -> usize {
        self.kernels.compilations()
    }
}
