//! Lists and describes the devices, without starting any.

use std::cmp::Reverse;
use std::ffi::{CStr, c_int};
use std::sync::OnceLock;

use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::sys::{CUdevice, CUdevice_attribute};
use ferrofire_core::device::{Backend, DeviceInfo};
use ferrofire_core::{DeviceRef, Result, ensure, error};
use ferrofire_gpu::{Capabilities, Dialect, Gpu};

use crate::driver::Cuda;
use crate::nvrtc::Compiler;
use crate::status::{DRIVER, DRIVER_FILE, call};

const OLDEST_DRIVER: c_int = 12;
/// NVRTC 13 compiles for nothing older.
const OLDEST_ARCHITECTURE_OF_13: c_int = 75;
const ARGUMENT_BYTES: usize = 4096;

static DRIVERS: OnceLock<Vec<&'static Cuda>> = OnceLock::new();

/// Every device that NVRTC can compile for, fastest first; or `NoBackend`, saying why there is none.
pub fn devices() -> Result<Vec<DeviceRef>> {
    let devices = list().map_err(|reason| error!(NoBackend, "CUDA is not available: {reason}"))?;
    DRIVERS.get_or_init(|| devices.iter().filter_map(|&device| Gpu::driver_of(device)).collect());
    Ok(devices)
}

/// Starts the launches that wait on the thread's devices, even other threads', whose results it may have seen.
///
/// It must come before any of a client's code, which takes them to be queued.
#[inline]
pub fn submit() {
    DRIVERS
        .get()
        .into_iter()
        .flatten()
        .filter(|cuda| cuda.serves_this_thread())
        .for_each(|cuda| cuda.batch.close(cuda));
}

fn list() -> Result<Vec<DeviceRef>> {
    let (mut version, mut count) = (0, 0);
    ensure!(DRIVER.is_some(), NoBackend, "its driver is not installed ({DRIVER_FILE} was not found)");
    // SAFETY: the driver writes one number to each pointer.
    unsafe {
        call!(cuDriverGetVersion(&mut version))?;
        call!(cuInit(0)).map_err(|error| error!(NoBackend, "the driver has no device to offer ({error})"))?;
        call!(cuDeviceGetCount(&mut count))?;
    }
    let driver = [version / 1000, version % 1000 / 10];
    ensure!(driver[0] >= OLDEST_DRIVER, NoBackend, "the driver is for CUDA {}, and 12 is needed", dotted(driver));
    ensure!(count > 0, NoBackend, "the driver has no device to offer");

    let mut cards = (0..count).map(Card::new).collect::<Result<Vec<_>>>()?;
    cards.sort_by_key(|card| Reverse((card.speed, card.memory)));
    let usable = cards.iter().filter_map(|card| Some((card, Compiler::find(driver[0], card.architecture())?)));
    let devices = usable.map(|(card, compiler)| card.device(compiler, driver)).collect::<Result<Vec<_>>>()?;
    let (major, wheel) = match driver[0] >= 13 && cards[0].architecture() >= OLDEST_ARCHITECTURE_OF_13 {
        true => (13, "nvidia-cuda-nvrtc"),
        false => (12, "nvidia-cuda-nvrtc-cu12"),
    };
    ensure!(
        !devices.is_empty(),
        NoBackend,
        "no NVRTC was found that fits {} and its driver for CUDA {}. Run `pip install {wheel}`, or install the CUDA \
         {major} toolkit and set CUDA_PATH, or add the folder of libnvrtc.so.{major} to LD_LIBRARY_PATH",
        cards[0].name,
        dotted(driver)
    );
    Ok(devices)
}

struct Card {
    ordinal: c_int,
    handle: CUdevice,
    name: String,
    memory: usize,
    compute: [c_int; 2],
    /// Proportional to its peak rate of f32 operations.
    speed: usize,
}

impl Card {
    fn new(ordinal: c_int) -> Result<Self> {
        let (mut handle, mut name, mut memory) = (0, [0u8; 256], 0);
        // SAFETY: each pointer has room for what the call writes.
        unsafe {
            call!(cuDeviceGet(&mut handle, ordinal))?;
            call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int, handle))?;
            call!(cuDeviceTotalMem_v2(&mut memory, handle))?;
        }
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned();
        let compute = [
            attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)? as c_int,
            attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)? as c_int,
        ];
        let cores = if matches!(compute, [6 | 8, 0] | [7, _]) { 64 } else { 128 };
        let speed = cores
            * attribute(handle, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?
            * attribute(handle, CU_DEVICE_ATTRIBUTE_CLOCK_RATE)?;
        Ok(Self { ordinal, handle, name, memory, compute, speed })
    }

    fn architecture(&self) -> c_int {
        10 * self.compute[0] + self.compute[1]
    }

    fn device(&self, compiler: Compiler, driver: [c_int; 2]) -> Result<DeviceRef> {
        let (runtime, compute) = (dotted(compiler.nvrtc.version), dotted(self.compute));
        let info = DeviceInfo {
            backend: Backend::Cuda,
            name: self.name.replace(' ', "_"),
            toolkit: format!("v{runtime}"),
            summary: format!("{}, {} MB, CUDA Compute {compute}", self.name, self.memory.div_ceil(1 << 20)),
            compute,
            preamble: Some(format!("Platform: CUDA Runtime {runtime}, Driver: {}", dotted(driver))),
            memory: self.memory,
            is_accelerator: true,
            has_f64: true,
        };
        let capabilities = Capabilities {
            dialect: Dialect::Cuda,
            max_group_size: attribute(self.handle, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            subgroup_size: attribute(self.handle, CU_DEVICE_ATTRIBUTE_WARP_SIZE)?,
            shared_memory: attribute(self.handle, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
            argument_bytes: ARGUMENT_BYTES,
            multiprocessors: attribute(self.handle, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            forward_progress: true,
            has_wide_atomics: true,
        };
        Ok(Gpu::leak(info, capabilities, Box::new(Cuda::new(self.ordinal, self.handle, compiler, driver[0]))))
    }
}

fn attribute(device: CUdevice, which: CUdevice_attribute) -> Result<usize> {
    let mut value = 0;
    // SAFETY: the driver writes one number.
    unsafe { call!(cuDeviceGetAttribute(&mut value, which, device)) }?;
    Ok(value as usize)
}

fn dotted([major, minor]: [c_int; 2]) -> String {
    format!("{major}.{minor}")
}
