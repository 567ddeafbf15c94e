//! One device's queue, memory and kernels.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use ferrofire_core::device::Event;
use ferrofire_core::{Address, Error, Lock, Result, ensure, error};
use ferrofire_gpu::{Arguments, Driver, Kernel, Staged};
use opencl3::command_queue::{
    enqueue_copy_buffer, enqueue_map_buffer, enqueue_nd_range_kernel, enqueue_read_buffer, enqueue_unmap_mem_object,
    enqueue_write_buffer, retain_command_queue,
};
use opencl3::context::context::retain_context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Device};
use opencl3::kernel::set_kernel_arg;
use opencl3::memory::{
    CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_CONTEXT, CL_MEM_READ_WRITE, CL_MEM_SIZE, create_buffer,
    get_mem_object_info, release_mem_object, retain_mem_object,
};
use opencl3::program::Program;
use opencl3::types::{
    CL_BLOCKING, CL_NON_BLOCKING, cl_command_queue, cl_context, cl_device_id, cl_event, cl_mem, cl_mem_flags,
};

use crate::session::{Platform, Session};
use crate::status::Status;

pub(crate) enum State {
    Unstarted(Arc<Platform>),
    Running(Arc<Session>),
    /// The client has taken its context back.
    Closed,
}

/// A kernel keeps its arguments, so it is locked from setting them until it is queued.
type Compiled = Arc<Lock<Option<(opencl3::kernel::Kernel, Program)>>>;

pub struct OpenCl {
    device: Device,
    has_f64: bool,
    is_lent: bool,
    state: Lock<State>,
    /// Each holds a reference to the context.
    kernels: Lock<Vec<Compiled>>,
    /// The buffer behind each mapping.
    pinned: Lock<HashMap<Address, Address>>,
}

impl OpenCl {
    pub(crate) fn new(device: Device, has_f64: bool, state: State) -> Self {
        let (is_lent, (kernels, pinned)) = (matches!(state, State::Running(_)), Default::default());
        Self { device, has_f64, is_lent, state: Lock::new(state), kernels, pinned }
    }

    pub fn device_id(&self) -> cl_device_id {
        self.device.id()
    }

    /// Its `cl_device_type`.
    pub fn kind(&self) -> Result<u64> {
        self.device.dev_type().of("clGetDeviceInfo")
    }

    pub fn is_lent(&self) -> bool {
        self.is_lent
    }

    /// Whether it runs in `context`. It is not started to find out.
    pub fn is_in(&self, context: cl_context) -> bool {
        match &*self.state.lock() {
            State::Unstarted(platform) => platform.is(context),
            State::Running(session) => session.context.get() == context,
            State::Closed => false,
        }
    }

    /// With `retain`, the caller gets a reference of its own.
    pub fn context(&self, retain: bool) -> Result<cl_context> {
        let session = self.session()?;
        if retain {
            // SAFETY: the session keeps it alive.
            unsafe { retain_context(session.context.get()) }.of("clRetainContext")?;
        }
        Ok(session.context.get())
    }

    /// As [`OpenCl::context`].
    pub fn queue(&self, retain: bool) -> Result<cl_command_queue> {
        let session = self.session()?;
        if retain {
            // SAFETY: the session keeps it alive.
            unsafe { retain_command_queue(session.queue.get()) }.of("clRetainCommandQueue")?;
        }
        Ok(session.queue.get())
    }

    /// Finishes its work, and gives up every reference to its context and queue.
    pub fn close(&self) {
        _ = self.synchronize();
        self.kernels.replace(Vec::new()).iter().for_each(|compiled| drop(compiled.replace(None)));
        self.state.replace(State::Closed);
    }

    fn session(&self) -> Result<Arc<Session>> {
        let mut state = self.state.lock();
        if let State::Unstarted(platform) = &*state {
            *state = State::Running(Arc::new(Session::start(platform, self.device)?));
        }
        if let State::Running(session) = &*state { Ok(Arc::clone(session)) } else { Err(closed()) }
    }

    fn enqueue(&self, function: &str, command: impl FnOnce(cl_command_queue) -> Result<cl_event, i32>) -> Result<()> {
        self.session()?.enqueue(function, command)
    }

    fn create_buffer(&self, flags: cl_mem_flags, bytes: usize) -> Result<Address> {
        // SAFETY: the session keeps the context alive, and no host memory is lent.
        let memory = unsafe { create_buffer(self.session()?.context.get(), flags, bytes, null_mut()) }
            .of("clCreateBuffer")
            .map_err(|error| Error::new(error.kind(), format!("cannot allocate {bytes} bytes: {error}")))?;
        Ok(Address(memory as usize))
    }

    fn options(&self) -> Result<String> {
        let rounding = self.device.single_fp_config().of("clGetDeviceInfo")? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
        let rounding = if rounding == 0 { "" } else { " -cl-fp32-correctly-rounded-divide-sqrt" };
        Ok(format!("-cl-std=CL1.2 -w{rounding}{}", if self.has_f64 { "" } else { " -cl-single-precision-constant" }))
    }

    fn link(&'static self, name: &str, mut program: Program) -> Result<Box<dyn Kernel>> {
        if let Err(failure) = program.build(&[self.device.id()], &self.options()?).of("clBuildProgram") {
            let log = program.get_build_log(self.device.id()).of("clGetProgramBuildInfo")?;
            return Err(error!(Runtime, "{failure}:\n{log}"));
        }
        let kernel = opencl3::kernel::Kernel::create(&program, name).of("clCreateKernel")?;
        let compiled = Arc::new(Lock::new(Some((kernel, program))));
        self.kernels.lock().push(Arc::clone(&compiled));
        let variants = (self.kind()? & CL_DEVICE_TYPE_CPU != 0).then(Lock::default);
        Ok(Box::new(Function { opencl: self, compiled, variants }))
    }
}

fn closed() -> Error {
    error!(WrongDevice, "the device's context was deleted with afcl_delete_device_context")
}

fn memory(address: Address) -> cl_mem {
    address.0 as cl_mem
}

impl Driver for OpenCl {
    fn activate(&self) -> Result<()> {
        self.session().map(drop)
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        self.create_buffer(CL_MEM_READ_WRITE, bytes)
    }

    fn free(&self, address: Address) {
        // A driver that is shutting down may refuse, and then takes the memory back itself.
        // SAFETY: `allocate` gave this reference, and queued commands hold their own.
        let _ = unsafe { release_mem_object(memory(address)) };
    }

    fn retain(&self, address: Address) -> Result<()> {
        // SAFETY: the buffer is live.
        unsafe { retain_mem_object(memory(address)) }.of("clRetainMemObject")
    }

    fn check_foreign(&self, address: Address, bytes: usize) -> Result<()> {
        let buffer = memory(address);
        let ask = |question| get_mem_object_info(buffer, question).of("clGetMemObjectInfo");
        let is_here = ask(CL_MEM_CONTEXT)?.to_ptr() == self.context(false)? as isize;
        ensure!(is_here, Argument, "data is {buffer:p}, a buffer of another context than the active device's");
        let size = ask(CL_MEM_SIZE)?.to_size();
        ensure!(bytes <= size, Size, "{bytes} bytes are wanted, but the buffer holds {size}");
        Ok(())
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Address> {
        let (buffer, mut mapping) = (self.create_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes)?, null_mut());
        // SAFETY: the range is the whole buffer, and the driver writes one pointer.
        let mapped = self.enqueue("clEnqueueMapBuffer", |queue| unsafe {
            enqueue_map_buffer(
                queue,
                memory(buffer),
                CL_BLOCKING,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                bytes,
                &mut mapping,
                0,
                null(),
            )
        });
        mapped.inspect_err(|_| self.free(buffer))?;
        self.pinned.lock().insert(Address(mapping as usize), buffer);
        Ok(Address(mapping as usize))
    }

    fn free_pinned(&self, address: Address) {
        let Some(buffer) = self.pinned.lock().remove(&address) else { return };
        // SAFETY: the address is this buffer's mapping.
        let _ = self.enqueue("clEnqueueUnmapMemObject", |queue| unsafe {
            enqueue_unmap_mem_object(queue, memory(buffer), memory(address), 0, null())
        });
        self.free(buffer);
    }

    fn upload(&self, target: Address, offset: usize, source: Staged) -> Result<()> {
        let (bytes, source) = (source.bytes().len(), source.bytes().as_ptr().cast());
        // SAFETY: the range lies in its buffer, and staged bytes last until the queue has passed this.
        self.enqueue("clEnqueueWriteBuffer", |queue| unsafe {
            enqueue_write_buffer(queue, memory(target), CL_NON_BLOCKING, offset, bytes, source, 0, null())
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
        self.session()?.queue.finish().of("clFinish")
    }

    fn mark(&self) -> Result<Arc<dyn Event>> {
        Ok(Arc::new(self.session()?.mark()?))
    }

    fn wait_for(&self, event: &dyn Event) -> Result<()> {
        (event as &dyn Any).downcast_ref().map_or_else(|| event.block(), |mark| self.session()?.wait_for(mark))
    }

    fn compiler(&self) -> Option<String> {
        let device = self.device;
        Some(
            [device.name().ok()?, device.version().ok()?, device.driver_version().ok()?, self.options().ok()?]
                .join("\n"),
        )
    }

    fn load(&'static self, name: &str, image: Vec<u8>) -> Result<Box<dyn Kernel>> {
        // SAFETY: the device is the context's, and this driver made the image.
        let program = unsafe { Program::create_from_binary(&self.session()?.context, &[self.device.id()], &[&image]) };
        self.link(name, program.of("clCreateProgramWithBinary")?)
    }

    fn build(&'static self, name: &str, text: &str) -> Result<Box<dyn Kernel>> {
        self.link(name, Program::create_from_source(&self.session()?.context, text).of("clCreateProgramWithSource")?)
    }
}

struct Function {
    opencl: &'static OpenCl,
    compiled: Compiled,
    /// On a CPU, the kinds of launch so far: the size of a group, and whether the grid is large.
    variants: Option<Lock<HashSet<(usize, bool)>>>,
}

impl Kernel for Function {
    /// The program has a place for each device of its context, and was built for one.
    fn image(&self) -> Option<Vec<u8>> {
        self.compiled.lock().as_ref()?.1.get_binaries().ok()?.into_iter().find(|image| !image.is_empty())
    }

    fn largest_group(&self) -> Option<usize> {
        self.compiled.lock().as_ref()?.0.get_work_group_size(self.opencl.device.id()).ok()
    }

    fn launch(&self, groups: usize, group_size: usize, arguments: &Arguments) -> Result<()> {
        let compiled = self.compiled.lock();
        let (kernel, _) = compiled.as_ref().ok_or_else(closed)?;
        for (number, value) in (0..).zip(arguments.iter()) {
            // SAFETY: the value matches the kernel's parameter, and is copied.
            unsafe { set_kernel_arg(kernel.get(), number, value.len(), value.as_ptr().cast()) }.of("clSetKernelArg")?;
        }
        self.opencl.enqueue("clEnqueueNDRangeKernel", |queue| {
            // SAFETY: every argument is set, and there are as many sizes of each kind.
            let enqueue = |all: &[usize], group: &[usize]| unsafe {
                enqueue_nd_range_kernel(
                    queue,
                    kernel.get(),
                    all.len() as u32,
                    null(),
                    all.as_ptr(),
                    group.as_ptr(),
                    0,
                    null(),
                )
            };
            // Some drivers count the threads along a dimension in 32 bits.
            enqueue(&[groups * group_size], &[group_size]).or_else(|code| {
                match groups * group_size > u32::MAX as usize {
                    true => enqueue(&[group_size, groups], &[group_size, 1]),
                    false => Err(code),
                }
            })
        })?;
        drop(compiled);
        // PoCL compiles each variant on its own thread, and crashes if an exit destroys LLVM's globals meanwhile.
        let variant = (group_size, groups * group_size >= usize::from(u16::MAX));
        let is_new = self.variants.as_ref().is_some_and(|variants| variants.lock().insert(variant));
        if is_new { self.opencl.synchronize() } else { Ok(()) }
    }
}
