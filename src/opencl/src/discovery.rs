//! Lists, orders and describes the devices, without starting any.

use std::cmp::Reverse;
use std::sync::Arc;

use ferrofire_core::device::{Backend, DeviceInfo};
use ferrofire_core::{DeviceRef, Result, ensure, error};
use ferrofire_gpu::{Capabilities, Dialect, Gpu};
use opencl3::device::{CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::get_platforms;
use opencl3::types::{cl_command_queue, cl_context, cl_device_id, cl_device_type};

use crate::driver::{OpenCl, State};
use crate::session::{Platform, Session};
use crate::status::Status;

const FILTER: &str = "AF_OPENCL_DEVICE_TYPE";
const PREFERENCE: &str = "AF_OPENCL_DEFAULT_DEVICE_TYPE";
/// Best first, with the names that those variables give them.
const TYPES: [(&str, cl_device_type); 3] =
    [("GPU", CL_DEVICE_TYPE_GPU), ("ACC", CL_DEVICE_TYPE_ACCELERATOR), ("CPU", CL_DEVICE_TYPE_CPU)];
/// Best first: a word in a platform's name, and what `af_info` calls the platform.
const VENDORS: [(&str, &str); 4] =
    [("NVIDIA", "NVIDIA"), ("AMD", "AMD"), ("Intel", "INTEL"), ("Portable Computing Language", "POCL")];
const OLDEST_VERSION: [u32; 2] = [1, 2];

/// Every device that can compile OpenCL C 1.2, best first; or `NoBackend`, saying why there is none.
pub fn devices() -> Result<Vec<DeviceRef>> {
    serving(Backend::OpenCl)
}

/// Those of Intel's platforms again, as devices of their own.
pub fn oneapi_devices() -> Result<Vec<DeviceRef>> {
    serving(Backend::OneApi)
}

fn serving(backend: Backend) -> Result<Vec<DeviceRef>> {
    list(backend).map_err(|reason| error!(NoBackend, "{backend} is not available: {reason}"))
}

fn list(backend: Backend) -> Result<Vec<DeviceRef>> {
    let platforms = get_platforms();
    let has_loader = !matches!(platforms, Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)));
    ensure!(has_loader, NoBackend, "no OpenCL loader is installed (libOpenCL.so.1 was not found)");
    let platforms =
        platforms.of("clGetPlatformIDs").map_err(|error| error!(NoBackend, "no driver is installed ({error})"))?;
    let (filter, preferred) = (type_named_by(FILTER), type_named_by(PREFERENCE));

    let mut found = Vec::new();
    // A driver that cannot describe its devices must not hide those of the others.
    for platform in platforms {
        let (Ok(name), Ok(ids)) = (platform.name(), platform.get_devices(filter)) else { continue };
        if backend == Backend::OneApi && !name.contains("Intel") {
            continue;
        }
        let candidates: Vec<_> =
            ids.into_iter().filter_map(|id| Candidate::new(backend, Device::new(id), &name).ok()?).collect();
        let shared = Arc::new(Platform::new(candidates.iter().map(|candidate| candidate.device).collect()));
        found.extend(candidates.into_iter().map(|candidate| (candidate, shared.clone())));
    }
    let wanted = if filter == CL_DEVICE_TYPE_ALL { String::new() } else { format!(" of the type that {FILTER} names") };
    let whose = if backend == Backend::OneApi { " of Intel's" } else { "" };
    ensure!(!found.is_empty(), NoBackend, "no driver{whose} has a device{wanted} with OpenCL 1.2 or later");

    found.sort_by_key(|(Candidate { kind, vendor, version, info, .. }, _)| {
        let rank = TYPES.iter().take_while(|(_, known)| kind & known == 0).count();
        (kind & preferred == 0, rank, *vendor, Reverse((*version, info.memory)))
    });
    Ok(found.into_iter().map(|(candidate, platform)| candidate.leak(State::Unstarted(platform))).collect())
}

/// A device in a client's context, on its queue or, if that is null, on a new one.
///
/// # Safety
/// The handles are live.
pub unsafe fn borrow(id: cl_device_id, context: cl_context, queue: cl_command_queue) -> Result<DeviceRef> {
    let device = Device::new(id);
    let platform = opencl3::platform::Platform::new(device.platform().of("clGetDeviceInfo")?);
    let candidate =
        Candidate::new(Backend::OpenCl, device, &platform.name().of("clGetPlatformInfo")?).of("clGetDeviceInfo")?;
    let candidate = candidate.ok_or_else(|| error!(Argument, "dev is {id:p}, which cannot compile OpenCL C 1.2"))?;
    // SAFETY: the caller's promise.
    Ok(candidate.leak(State::Running(Arc::new(unsafe { Session::borrow(device, context, queue)? }))))
}

/// Every type, unless the variable names one.
fn type_named_by(variable: &str) -> cl_device_type {
    let value = std::env::var(variable).unwrap_or_default();
    TYPES.iter().find(|(name, _)| *name == value).map_or(CL_DEVICE_TYPE_ALL, |&(_, kind)| kind)
}

struct Candidate {
    device: Device,
    kind: cl_device_type,
    /// Its place in [`VENDORS`], or the one after them.
    vendor: usize,
    version: [u32; 2],
    info: DeviceInfo,
    capabilities: Capabilities,
}

impl Candidate {
    fn leak(self, state: State) -> DeviceRef {
        let driver = OpenCl::new(self.device, self.info.has_f64, state);
        Gpu::leak(self.info, self.capabilities, Box::new(driver))
    }

    /// `None` if it cannot run our kernels.
    fn new(backend: Backend, device: Device, platform: &str) -> opencl3::Result<Option<Self>> {
        let version = parse_version(&device.version()?).unwrap_or_default();
        if version < OLDEST_VERSION || !device.available()? || !device.compiler_available()? {
            return Ok(None);
        }
        let vendor = VENDORS.iter().take_while(|(word, _)| !platform.contains(word)).count();
        let label = VENDORS.get(vendor).map_or(platform, |(_, label)| label);
        let (name, kind, memory) = (device.name()?, device.dev_type()?, device.global_mem_size()? as usize);
        let extensions = device.extensions()?;
        let has = |wanted: &str| extensions.split(' ').any(|extension| extension == wanted);
        let info = DeviceInfo {
            backend,
            name: name.trim().replace(' ', "_"),
            toolkit: platform.into(),
            compute: format!("{}.{}", version[0], version[1]),
            summary: format!("{label}: {}, {} MB", name.trim(), memory >> 20),
            preamble: None,
            memory,
            is_accelerator: kind & CL_DEVICE_TYPE_CPU == 0,
            has_f64: has("cl_khr_fp64") && std::env::var_os("AF_OPENCL_F64").is_none_or(|value| value != "0"),
        };
        let capabilities = Capabilities {
            dialect: Dialect::OpenCl,
            max_group_size: device
                .max_work_item_sizes()?
                .into_iter()
                .take(1)
                .fold(device.max_work_group_size()?, usize::min),
            subgroup_size: 1,
            shared_memory: device.local_mem_size()? as usize,
            argument_bytes: device.max_parameter_size()?,
            multiprocessors: device.max_compute_units()? as usize,
            forward_progress: false,
            has_wide_atomics: has("cl_khr_int64_base_atomics"),
        };
        Ok(Some(Self { device, kind, vendor, version, info, capabilities }))
    }
}

/// From `OpenCL 3.0 CUDA`.
fn parse_version(text: &str) -> Option<[u32; 2]> {
    let (major, minor) = text.split(' ').nth(1)?.split_once('.')?;
    Some([major.parse().ok()?, minor.parse().ok()?])
}
