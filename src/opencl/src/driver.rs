//! One device's queue, memory and kernels.

use std::ptr::{null, null_mut};
use std::sync::{Arc, OnceLock};

use ferrofire_core::{Address, Error, Lock, Result, error};
use ferrofire_gpu::{Arguments, Driver, Kernel};
use opencl3::command_queue::{
    CommandQueue, enqueue_copy_buffer, enqueue_nd_range_kernel, enqueue_read_buffer, enqueue_write_buffer,
};
use opencl3::context::Context;
use opencl3::device::{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Device};
use opencl3::event::release_event;
use opencl3::kernel::set_kernel_arg;
use opencl3::memory::{CL_MEM_READ_WRITE, create_buffer, release_mem_object};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_command_queue, cl_device_id, cl_event, cl_mem};

use crate::status::Status;

/// A value that is made on first use, by one thread; a failure leaves it to be tried again.
struct OnDemand<T> {
    value: OnceLock<T>,
    making: Lock<()>,
}

impl<T> OnDemand<T> {
    const fn new() -> Self {
        Self { value: OnceLock::new(), making: Lock::new(()) }
    }

    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _alone = self.value.get().is_none().then(|| self.making.lock());
        match self.value.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

/// The devices of one platform, and the context that they share.
pub struct Platform {
    devices: Vec<Device>,
    context: OnDemand<Context>,
}

impl Platform {
    pub fn new(devices: Vec<Device>) -> Self {
        Self { devices, context: OnDemand::new() }
    }

    fn context(&self) -> Result<&Context> {
        self.context.get(|| {
            let ids: Vec<cl_device_id> = self.devices.iter().map(Device::id).collect();
            Context::from_devices(&ids, &[], None, null_mut()).of("clCreateContext")
        })
    }
}

pub struct OpenCl {
    platform: Arc<Platform>,
    device: Device,
    queue: OnDemand<CommandQueue>,
}

impl OpenCl {
    pub fn new(platform: Arc<Platform>, device: Device) -> Self {
        Self { platform, device, queue: OnDemand::new() }
    }

    fn queue(&self) -> Result<&CommandQueue> {
        self.queue.get(|| {
            // SAFETY: the device is one of the context's.
            unsafe { CommandQueue::create(self.platform.context()?, self.device.id(), 0) }.of("clCreateCommandQueue")
        })
    }

    /// Queues one command, whose event nobody needs.
    fn enqueue(&self, function: &str, command: impl FnOnce(cl_command_queue) -> Result<cl_event, i32>) -> Result<()> {
        let event = command(self.queue()?.get()).of(function)?;
        // SAFETY: the command gave us this reference.
        unsafe { release_event(event) }.of("clReleaseEvent")
    }
}

fn memory(address: Address) -> cl_mem {
    address.0 as cl_mem
}

impl Driver for OpenCl {
    fn activate(&self) -> Result<()> {
        self.queue().map(drop)
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        // SAFETY: the context is never released, and no host memory is lent.
        let memory = unsafe { create_buffer(self.platform.context()?.get(), CL_MEM_READ_WRITE, bytes, null_mut()) }
            .of("clCreateBuffer")
            .map_err(|error| Error::new(error.kind(), format!("cannot allocate {bytes} bytes: {error}")))?;
        Ok(Address(memory as usize))
    }

    fn free(&self, address: Address) {
        // A driver that is shutting down may refuse, and then takes the memory back itself.
        // SAFETY: `allocate` gave this reference, and queued commands hold their own.
        let _ = unsafe { release_mem_object(memory(address)) };
    }

    fn upload(&self, target: Address, offset: usize, source: &[u8]) -> Result<()> {
        // SAFETY: the range lies in its buffer, and the call blocks until it has read `source`.
        self.enqueue("clEnqueueWriteBuffer", |queue| unsafe {
            enqueue_write_buffer(
                queue,
                memory(target),
                CL_BLOCKING,
                offset,
                source.len(),
                source.as_ptr().cast(),
                0,
                null(),
            )
        })
    }

    fn download(&self, target: &mut [u8], source: Address, offset: usize) -> Result<()> {
        let (bytes, target) = (target.len(), target.as_mut_ptr().cast());
        // SAFETY: the range lies in its buffer, and the call blocks until it has written `target`.
        self.enqueue("clEnqueueReadBuffer", |queue| unsafe {
            enqueue_read_buffer(queue, memory(source), CL_BLOCKING, offset, bytes, target, 0, null())
        })
    }

    fn copy(&self, target: Address, to: usize, source: Address, from: usize, bytes: usize) -> Result<()> {
        // SAFETY: both ranges lie in their buffers.
        self.enqueue("clEnqueueCopyBuffer", |queue| unsafe {
            enqueue_copy_buffer(queue, memory(source), memory(target), from, to, bytes, 0, null())
        })
    }

    fn synchronize(&self) -> Result<()> {
        self.queue()?.finish().of("clFinish")
    }

    fn build(&'static self, name: &str, text: &str) -> Result<Box<dyn Kernel>> {
        let rounding = self.device.single_fp_config().of("clGetDeviceInfo")? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
        let options =
            if rounding == 0 { "-cl-std=CL1.2 -w" } else { "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt" };
        let mut program =
            Program::create_from_source(self.platform.context()?, text).of("clCreateProgramWithSource")?;
        if let Err(failure) = program.build(&[self.device.id()], options).of("clBuildProgram") {
            let log = program.get_build_log(self.device.id()).of("clGetProgramBuildInfo")?;
            return Err(error!(Runtime, "{failure}, in the {name} kernel:\n{log}"));
        }
        let kernel = opencl3::kernel::Kernel::create(&program, name).of("clCreateKernel")?;
        Ok(Box::new(Function { opencl: self, kernel: Lock::new(kernel) }))
    }
}

struct Function {
    opencl: &'static OpenCl,
    /// It keeps its arguments, so it is locked from setting them until it is queued.
    kernel: Lock<opencl3::kernel::Kernel>,
}

impl Kernel for Function {
    fn launch(&self, groups: usize, group_size: usize, arguments: &Arguments) -> Result<()> {
        let kernel = self.kernel.lock();
        for (number, value) in (0..).zip(arguments.iter()) {
            // SAFETY: the value matches the kernel's parameter, and is copied.
            unsafe { set_kernel_arg(kernel.get(), number, value.len(), value.as_ptr().cast()) }.of("clSetKernelArg")?;
        }
        // SAFETY: every argument is set, and the sizes are of one dimension.
        self.opencl.enqueue("clEnqueueNDRangeKernel", |queue| unsafe {
            enqueue_nd_range_kernel(queue, kernel.get(), 1, null(), &(groups * group_size), &group_size, 0, null())
        })
    }
}
