//! Which backends and devices exist, and which one each thread is using.

use std::cell::Cell;
use std::ffi::c_uint;
use std::sync::OnceLock;

use ferrofire_core::device::Backend;
use ferrofire_core::{DeviceRef, Lock, Result, device, ensure, error};
use ferrofire_ops::linalg::Solver;

/// Best first. OpenCL has every device that oneAPI has.
pub const BACKENDS: [Backend; 4] = [Backend::Cuda, Backend::OpenCl, Backend::Cpu, Backend::OneApi];

// SAFETY: each library is linked with a C file that defines this constant.
unsafe extern "C" {
    safe static ferrofire_backends: c_uint;
}

// None of these has a destructor, so they still work while the thread exits.
thread_local! {
    static BACKEND: Cell<Option<Backend>> = const { Cell::new(None) };
    static CHOSEN: [Cell<Option<DeviceRef>>; BACKENDS.len()] = const { [const { Cell::new(None) }; _] };
    static ACTIVATED: Cell<Option<DeviceRef>> = const { Cell::new(None) };
}

/// The OpenCL devices, once a client has added one. Each edit leaks the list before it, which others may be reading.
static EDITED: Lock<Option<&[DeviceRef]>> = Lock::new(None);

/// The backends that this library was built to offer, as a mask.
pub fn offered() -> usize {
    ferrofire_backends as usize
}

pub fn is_unified() -> bool {
    !offered().is_power_of_two()
}

pub fn position(backend: Backend) -> usize {
    (backend as usize).ilog2() as usize
}

/// At least one device, or why there is none. No device is started.
pub fn devices(backend: Backend) -> Result<&'static [DeviceRef]> {
    static FOUND: [OnceLock<Result<Vec<DeviceRef>>>; BACKENDS.len()] = [const { OnceLock::new() }; _];
    if backend == Backend::OpenCl
        && let Some(edited) = *EDITED.lock()
    {
        return Ok(edited);
    }
    let found = FOUND[position(backend)].get_or_init(|| match backend {
        _ if offered() & backend as usize == 0 => Err(error!(Argument, "this library has no {backend} backend")),
        Backend::Cpu => Ok(vec![ferrofire_cpu::device()]),
        Backend::Cuda => ferrofire_cuda::devices(),
        Backend::OpenCl => ferrofire_opencl::devices(),
        Backend::OneApi => ferrofire_opencl::oneapi_devices(),
    });
    found.as_deref().map_err(Clone::clone)
}

/// Adds or removes OpenCL devices. Later ones move down.
pub fn edit_opencl_devices(edit: impl FnOnce(&mut Vec<DeviceRef>)) -> Result<()> {
    let built_in = devices(Backend::OpenCl)?;
    let mut edited = EDITED.lock();
    let mut list = edited.unwrap_or(built_in).to_vec();
    edit(&mut list);
    *edited = Some(list.leak());
    Ok(())
}

/// A device's number within its backend, unless it has been removed.
pub fn number_of(wanted: DeviceRef) -> Option<usize> {
    devices(wanted.info().backend).ok()?.iter().position(|&other| device::same(wanted, other))
}

/// Refuses a function of another backend than the thread's.
pub fn require(wanted: Backend) -> Result<()> {
    ensure!(
        backend() == wanted,
        NotSupported,
        "this function is for {wanted}, but the active backend is {}",
        backend()
    );
    Ok(())
}

pub fn default_backend() -> Backend {
    // Our CPU backend is faster than OpenCL on the same processor.
    let is_fit = |backend| devices(backend).is_ok_and(|devices| devices[0].info().is_accelerator);
    let chosen = |&backend: &Backend| offered() == backend as usize || is_unified() && is_fit(backend);
    BACKENDS.into_iter().find(chosen).unwrap_or(Backend::Cpu)
}

pub fn backend() -> Backend {
    BACKEND.get().unwrap_or_else(|| {
        let backend = default_backend();
        BACKEND.set(Some(backend));
        backend
    })
}

pub fn set_backend(backend: Backend) -> Result<()> {
    if offered() != backend as usize {
        devices(backend)?;
    }
    BACKEND.set(Some(backend));
    ACTIVATED.set(None);
    Ok(())
}

/// The number of the thread's device within its backend.
pub fn device_number() -> usize {
    let backend = backend();
    CHOSEN.with(|chosen| chosen[position(backend)].get()).and_then(number_of).unwrap_or_else(|| {
        let variable = format!("AF_{backend}_DEFAULT_DEVICE").to_ascii_uppercase();
        let wanted = std::env::var(variable).ok().and_then(|text| text.trim().parse().ok());
        wanted.filter(|&number| devices(backend).is_ok_and(|devices| number < devices.len())).unwrap_or(0)
    })
}

/// A device of the thread's backend, which is not started.
pub fn numbered(number: i32) -> Result<DeviceRef> {
    let devices = devices(backend())?;
    let device = usize::try_from(number).ok().and_then(|number| devices.get(number));
    device.copied().ok_or_else(|| error!(Argument, "device is {number}, but must be from 0 to {}", devices.len() - 1))
}

pub fn set_device(number: i32) -> Result<DeviceRef> {
    let device = numbered(number)?;
    device.activate()?;
    CHOSEN.with(|chosen| chosen[position(backend())].set(Some(device)));
    ACTIVATED.set(Some(device));
    Ok(device)
}

/// Runs a client's code as if the thread had chosen `device`.
pub fn on<T>(device: DeviceRef, action: impl FnOnce() -> T) -> T {
    let backend = device.info().backend;
    hand_over(backend);
    let choose = |new| CHOSEN.with(|chosen| chosen[position(backend)].replace(new));
    let before = (BACKEND.replace(Some(backend)), ACTIVATED.replace(Some(device)), choose(Some(device)));
    let outcome = action();
    BACKEND.set(before.0);
    ACTIVATED.set(before.1);
    choose(before.2);
    outcome
}

/// Readies a backend for a client's code to run.
#[inline]
fn hand_over(backend: Backend) {
    if backend == Backend::Cuda {
        ferrofire_cuda::submit();
    }
}

#[inline]
pub fn end_call() {
    BACKEND.get().into_iter().for_each(hand_over);
}

/// Whether the thread is known to use a GPU's driver.
#[inline]
pub fn is_on_gpu() -> bool {
    BACKEND.get().is_some_and(|backend| backend != Backend::Cpu)
}

/// The thread's device, ready for work.
#[inline]
pub fn device() -> Result<DeviceRef> {
    crate::process::check_reserve()?;
    ACTIVATED.get().map_or_else(|| set_device(device_number() as i32), Ok)
}

/// The thread's device, for a question that must not start it.
pub fn described_device() -> Result<DeviceRef> {
    ACTIVATED.get().map_or_else(|| numbered(device_number() as i32), Ok)
}

/// Factorizes on the thread's device, or for it on the host.
pub fn solver() -> Result<Solver> {
    Solver::new(device()?, ferrofire_cpu::device())
}
