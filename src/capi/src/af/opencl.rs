//! Sharing contexts, queues and devices with clients' OpenCL code.

use std::ffi::c_int;

use ferrofire_core::device::{self, Backend};
use ferrofire_core::{DeviceRef, Result, ensure, error};
use ferrofire_gpu::Gpu;
use ferrofire_opencl::{OpenCl, cl_command_queue, cl_context, cl_device_id};

use super::defines::af_err;
use crate::arg::{Flag, Out, non_null};
use crate::call::{answer, entry};
use crate::managers::{self, Role};
use crate::registry;

/// The values are those of `cl_device_type`.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum afcl_device_type {
    AFCL_DEVICE_TYPE_CPU = 2,
    AFCL_DEVICE_TYPE_GPU = 4,
    AFCL_DEVICE_TYPE_ACC = 8,
    AFCL_DEVICE_TYPE_UNKNOWN = -1,
}

/// Who made a driver.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum afcl_platform {
    AFCL_PLATFORM_AMD = 0,
    AFCL_PLATFORM_APPLE = 1,
    AFCL_PLATFORM_INTEL = 2,
    AFCL_PLATFORM_NVIDIA = 3,
    AFCL_PLATFORM_BEIGNET = 4,
    AFCL_PLATFORM_POCL = 5,
    AFCL_PLATFORM_UNKNOWN = -1,
}

fn driver(device: DeviceRef) -> &'static OpenCl {
    Gpu::driver_of(device).expect("an OpenCL device")
}

fn active() -> Result<DeviceRef> {
    registry::require(Backend::OpenCl)?;
    registry::described_device()
}

/// The first device that is `dev`, in `ctx` if that is given; and its number.
fn find(dev: cl_device_id, ctx: Option<cl_context>) -> Result<(usize, DeviceRef)> {
    registry::require(Backend::OpenCl)?;
    let is_wanted = |opencl: &OpenCl| opencl.device_id() == dev && ctx.is_none_or(|ctx| opencl.is_in(ctx));
    let found =
        registry::devices(Backend::OpenCl)?.iter().copied().enumerate().find(|&(_, device)| is_wanted(driver(device)));
    found.ok_or_else(|| match ctx {
        Some(ctx) => error!(Argument, "dev and ctx are {dev:p} and {ctx:p}, which are not one of our devices"),
        None => error!(Argument, "id is {dev:p}, which is not one of our devices"),
    })
}

/// The active device's context. With `retain`, the caller must release it.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_get_context(ctx: Out<cl_context>, retain: Flag) -> af_err {
    answer("afcl_get_context", ctx, || driver(active()?).context(retain.get()))
}

/// The in-order queue on which the active device does all its work. With `retain`, the caller must release it.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_get_queue(queue: Out<cl_command_queue>, retain: Flag) -> af_err {
    answer("afcl_get_queue", queue, || {
        let device = active()?;
        ferrofire_core::catch_up(device).and_then(|()| driver(device).queue(retain.get()))
    })
}

/// OpenCL's handle for the active device.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_get_device_id(id: Out<cl_device_id>) -> af_err {
    answer("afcl_get_device_id", id, || Ok(driver(active()?).device_id()))
}

/// Chooses this thread's device by OpenCL's handle for it.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_set_device_id(id: cl_device_id) -> af_err {
    entry("afcl_set_device_id", || registry::set_device(find(id, None)?.0 as c_int).map(drop))
}

/// Appends a device that works in the caller's context, on its in-order queue or, if that is NULL, on a new one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afcl_add_device_context(dev: cl_device_id, ctx: cl_context, que: cl_command_queue) -> af_err {
    entry("afcl_add_device_context", || {
        let step = active()?.pool().step();
        // SAFETY: the caller's handles are live.
        let device = unsafe { ferrofire_opencl::borrow(non_null("dev", dev)?, non_null("ctx", ctx)?, que)? };
        device.pool().set_step(step);
        let mut number = 0;
        registry::edit_opencl_devices(|devices| {
            number = devices.len();
            devices.push(device);
        })?;
        for role in [Role::Device, Role::Pinned] {
            managers::active(role).into_iter().for_each(|manager| manager.adopt_device(role, device, number));
        }
        Ok(())
    })
}

/// Chooses this thread's device by its handle and its context.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_set_device_context(dev: cl_device_id, ctx: cl_context) -> af_err {
    entry("afcl_set_device_context", || registry::set_device(find(dev, Some(ctx))?.0 as c_int).map(drop))
}

/// Removes an added device that is not active, and gives up our references to its context and queue.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_delete_device_context(dev: cl_device_id, ctx: cl_context) -> af_err {
    entry("afcl_delete_device_context", || {
        let (number, device) = find(dev, Some(ctx))?;
        ensure!(
            driver(device).is_lent(),
            Argument,
            "dev and ctx are device {number}, which was not added by the caller"
        );
        ensure!(!device::same(device, active()?), Argument, "dev and ctx are device {number}, which is active");
        ferrofire_core::catch_up(device)?;
        [Role::Device, Role::Pinned]
            .into_iter()
            .filter_map(managers::active)
            .for_each(|manager| manager.abandon_device(device, number));
        registry::edit_opencl_devices(|devices| devices.retain(|&other| !device::same(device, other)))?;
        Gpu::retire(device);
        driver(device).close();
        Ok(())
    })
}

/// What kind of processor the active device is.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_get_device_type(res: Out<afcl_device_type>) -> af_err {
    answer("afcl_get_device_type", res, || {
        use afcl_device_type::*;
        let (kind, known) =
            (driver(active()?).kind()?, [AFCL_DEVICE_TYPE_GPU, AFCL_DEVICE_TYPE_ACC, AFCL_DEVICE_TYPE_CPU]);
        Ok(known.into_iter().find(|&bit| kind & bit as u64 != 0).unwrap_or(AFCL_DEVICE_TYPE_UNKNOWN))
    })
}

/// Who made the active device's driver, by the name of its platform.
#[unsafe(no_mangle)]
pub extern "C" fn afcl_get_platform(res: Out<afcl_platform>) -> af_err {
    answer("afcl_get_platform", res, || {
        use afcl_platform::*;
        let words = [
            ("amd", AFCL_PLATFORM_AMD),
            ("apple", AFCL_PLATFORM_APPLE),
            ("intel", AFCL_PLATFORM_INTEL),
            ("nvidia", AFCL_PLATFORM_NVIDIA),
            ("beignet", AFCL_PLATFORM_BEIGNET),
            ("portable computing language", AFCL_PLATFORM_POCL),
        ];
        let name = active()?.info().toolkit.to_lowercase();
        Ok(words
            .into_iter()
            .find(|(word, _)| name.contains(word))
            .map_or(AFCL_PLATFORM_UNKNOWN, |(_, platform)| platform))
    })
}
