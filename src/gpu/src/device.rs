//! A GPU and its memory.

use std::any::Any;
use std::sync::Arc;

use ferrofire_core::device::{DeviceInfo, Event, Factorizations, Memory};
use ferrofire_core::{Address, Buffer, DType, Device, DeviceRef, Pool, Result, trace};

use crate::fourier::LinePlans;
use crate::groups::GroupSize;
use crate::kernel::Cache;
use crate::staging::Staging;
use crate::{Capabilities, Dialect, Driver, factor};

pub struct Gpu {
    info: DeviceInfo,
    pool: Pool,
    pub(crate) capabilities: Capabilities,
    pub(crate) driver: Box<dyn Driver>,
    pub(crate) groups: GroupSize,
    pub(crate) kernels: Cache,
    pub(crate) fft_plans: LinePlans,
    staging: Staging,
}

impl Gpu {
    /// A device that lasts as long as the process. It asks nothing of the driver yet.
    pub fn leak(info: DeviceInfo, capabilities: Capabilities, driver: Box<dyn Driver>) -> &'static Self {
        let (pool, kernels, fft_plans, staging) = Default::default();
        let groups = GroupSize::new(capabilities.max_group_size);
        Box::leak(Box::new(Self { info, pool, capabilities, driver, groups, kernels, fft_plans, staging }))
    }

    /// The driver behind `device`, if it is a `D`.
    pub fn driver_of<D: Driver>(device: DeviceRef) -> Option<&'static D> {
        let gpu: &Self = (device as &dyn Any).downcast_ref()?;
        (&*gpu.driver as &dyn Any).downcast_ref()
    }

    /// Frees the memory that `device` holds for later, and keeps none from now on.
    pub fn retire(device: DeviceRef) {
        device.pool().close(device);
        (device as &dyn Any).downcast_ref::<Self>().inspect(|gpu| {
            gpu.fft_plans.clear();
            gpu.staging.close();
        });
    }

    /// Some drivers allocate a buffer only when it is first used.
    #[inline]
    pub(crate) fn making_room(&self, queue: impl FnMut() -> Result<()>) -> Result<()> {
        self.pool.making_room(self, queue)
    }

    /// The threads in each group that it launches: a power of two.
    pub(crate) fn group_size(&self) -> usize {
        self.groups.get()
    }

    /// Whether `buffer` is a whole number of aligned pieces of `bytes`, which is at most 16.
    pub(crate) fn divides_into(&self, buffer: &Buffer, bytes: usize) -> bool {
        // A `cl_mem` is a handle, and OpenCL aligns its memory for every type.
        let aligned = self.capabilities.dialect == Dialect::OpenCl || buffer.address().0.is_multiple_of(bytes);
        aligned && buffer.bytes().is_multiple_of(bytes)
    }
}

impl Device for Gpu {
    fn factorizations(&'static self, dtype: DType) -> Option<&'static dyn Factorizations> {
        factor::suits(self, dtype).then_some(self)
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

    fn trim(&self) {
        self.fft_plans.trim();
        self.driver.trim();
    }

    fn counts_references(&self) -> bool {
        self.capabilities.dialect == Dialect::OpenCl
    }

    fn retain(&self, address: Address) -> Result<()> {
        self.driver.retain(address)
    }

    fn check_foreign(&self, address: Address, bytes: usize) -> Result<()> {
        self.driver.check_foreign(address, bytes)
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Address> {
        self.driver.allocate_pinned(bytes)
    }

    fn free_pinned(&self, address: Address) {
        self.driver.free_pinned(address);
    }

    fn writes_pinned(&self) -> bool {
        self.capabilities.dialect == Dialect::Cuda
    }

    fn upload(&self, target: &Buffer, offset: usize, source: &[u8]) -> Result<()> {
        let _span = trace::transfer("upload", source.len());
        self.making_room(|| self.staging.upload(&*self.driver, target.address(), offset, source))
    }

    fn download(&self, target: &mut [u8], source: &Buffer, offset: usize) -> Result<()> {
        let _spans = (trace::span("wait", "download"), trace::transfer("download", target.len()));
        match source.is_pinned() {
            true => self.driver.download_pinned(target, source.address(), offset),
            false => self.staging.download(&*self.driver, target, source.address(), offset),
        }
    }

    fn copy(&self, target: &Buffer, to: usize, source: &Buffer, from: usize, bytes: usize) -> Result<()> {
        self.making_room(|| self.driver.copy(target.address(), to, source.address(), from, bytes))
    }

    fn synchronize(&self) -> Result<()> {
        let _span = trace::span("wait", "synchronize");
        self.driver.synchronize()
    }

    fn mark(&self) -> Result<Option<Arc<dyn Event>>> {
        self.driver.mark().map(Some)
    }

    fn wait_for(&self, event: &dyn Event) -> Result<()> {
        self.driver.wait_for(event)
    }

    fn compilations(&self) -> usize {
        self.kernels.compilations()
    }
}
