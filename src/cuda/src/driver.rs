//! One device's context, stream, memory and kernels.

use std::any::Any;
use std::cell::Cell;
use std::ffi::{c_int, c_uint, c_void};
use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};

use cudarc::driver::sys::{self, CUcontext, CUdevice, CUdeviceptr, CUevent, CUstream};
use ferrofire_core::device::Event;
use ferrofire_core::{Address, DeviceRef, Error, Lock, Result, trace};
use ferrofire_gpu::{Blas, Driver, FftLibrary, Kernel, Lapack, Layers, Staged};

use crate::batch::Batch;
use crate::launch::Function;
use crate::math::{Cublas, Cudnn, Cufft, Cusolver, Installed};
use crate::nvrtc::{Compiler, c_string};
use crate::status::call;

/// One of the driver's objects.
#[derive(Clone, Copy)]
pub(crate) struct Handle<T>(pub T);

// SAFETY: the driver lets any thread use its objects.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: and lets threads use them at the same time.
unsafe impl<T> Sync for Handle<T> {}

thread_local! {
    /// A bit for each device that the thread has used.
    static USED: Cell<u64> = const { Cell::new(0) };
}

pub struct Cuda {
    /// CUDA's own number for it.
    pub ordinal: c_int,
    device: CUdevice,
    compiler: Compiler,
    pub(crate) installed: Installed,
    started: OnceLock<Handle<(CUcontext, CUstream)>>,
    starting: Lock<()>,
    pub(crate) batch: Batch,
    cublas: OnceLock<Option<Cublas>>,
    cudnn: OnceLock<Option<Cudnn>>,
    cufft: OnceLock<Option<Cufft>>,
    cusolver: OnceLock<Option<Cusolver>>,
}

impl Cuda {
    pub fn new(ordinal: c_int, device: CUdevice, compiler: Compiler, driver: c_int) -> Self {
        let installed = Installed::new(compiler.nvrtc.version[0], driver);
        let (started, starting, batch, cublas, cufft, cudnn, cusolver) = Default::default();
        Self { ordinal, device, compiler, installed, started, starting, batch, cublas, cufft, cudnn, cusolver }
    }

    /// Which of NVIDIA's libraries serve it, for people to read.
    pub fn libraries(&self) -> String {
        let [major, minor] = self.compiler.nvrtc.version;
        format!("NVRTC {major}.{minor}, {}", self.installed.describe())
    }

    pub(crate) fn note_user(&self) {
        USED.set(USED.get() | 1 << (self.ordinal % 64));
    }

    pub(crate) fn serves_this_thread(&self) -> bool {
        USED.get() >> (self.ordinal % 64) & 1 == 1
    }

    pub fn stream(&self) -> Result<CUstream> {
        Ok(self.start()?.1)
    }

    /// Holds back a client's stream until the work that is queued on ours is done.
    ///
    /// # Safety
    /// The stream is live.
    pub unsafe fn hold_back(&self, stream: CUstream) -> Result<()> {
        let mark = self.record()?;
        // SAFETY: the caller's promise; and the event is live.
        self.with_stream(|_| unsafe { call!(cuStreamWaitEvent(stream, mark.0.0, 0)) })
    }

    /// Waits for clients' streams as well as ours.
    pub fn synchronize_context(&self) -> Result<()> {
        // SAFETY: our context is current.
        self.with_stream(|_| unsafe { call!(cuCtxSynchronize()) })
    }

    fn record(&self) -> Result<Mark> {
        let mut event = null_mut();
        // SAFETY: the driver writes one handle, in the stream's context.
        self.with_stream(|stream| unsafe {
            call!(cuEventCreate(&mut event, sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as c_uint))?;
            let mark = Mark(Handle(event));
            call!(cuEventRecord(event, stream)).map(|()| mark)
        })
    }

    /// Takes a `cublasMath_t`. Our own products, which serve where cuBLAS is absent, have only full precision.
    pub fn set_math_mode(&'static self, mode: c_int) -> Result<()> {
        self.cublas().map_or(Ok(()), |cublas| cublas.set_math_mode(mode))
    }

    pub(crate) fn cublas(&'static self) -> Option<&'static Cublas> {
        self.cublas.get_or_init(|| Cublas::open(self)).as_ref()
    }

    /// The primary context, which clients' own CUDA code shares, and a stream that orders with their default one.
    fn start(&self) -> Result<(CUcontext, CUstream)> {
        self.note_user();
        if let Some(started) = self.started.get() {
            return Ok(started.0);
        }
        let _alone = self.starting.lock();
        if let Some(started) = self.started.get() {
            return Ok(started.0);
        }
        let (mut context, mut stream) = (null_mut(), null_mut());
        // SAFETY: the driver gave us the device, and writes one handle to each pointer.
        unsafe {
            call!(cuDevicePrimaryCtxRetain(&mut context, self.device))?;
            inside(context, || call!(cuStreamCreate(&mut stream, sys::CUstream_flags::CU_STREAM_DEFAULT as c_uint)))?;
        }
        Ok(self.started.get_or_init(|| Handle((context, stream))).0)
    }

    pub fn with_stream<T>(&self, work: impl FnOnce(CUstream) -> Result<T>) -> Result<T> {
        self.batch.flush(self)?;
        self.ahead_of_batch(work)
    }

    pub(crate) fn ahead_of_batch<T>(&self, work: impl FnOnce(CUstream) -> Result<T>) -> Result<T> {
        let (context, stream) = self.start()?;
        inside(context, || work(stream))
    }
}

/// Does `work` with `context` current, and leaves the thread with the context that it had.
fn inside<T>(context: CUcontext, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut current = null_mut();
    // SAFETY: our contexts are never released, and each push is popped.
    unsafe {
        call!(cuCtxGetCurrent(&mut current))?;
        if current == context {
            return work();
        }
        call!(cuCtxPushCurrent_v2(context))?;
        let result = work();
        call!(cuCtxPopCurrent_v2(&mut current)).and(result)
    }
}

fn pointer(address: Address, offset: usize) -> CUdeviceptr {
    (address.0 + offset) as CUdeviceptr
}

impl Driver for Cuda {
    fn activate(&self) -> Result<()> {
        let (context, _) = self.start()?;
        // SAFETY: the context is never released.
        unsafe { call!(cuCtxSetCurrent(context)) }
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        let mut memory = 0;
        // SAFETY: the driver writes one pointer.
        self.with_stream(|_| unsafe { call!(cuMemAlloc_v2(&mut memory, bytes)) })
            .map_err(|error| Error::new(error.kind(), format!("cannot allocate {bytes} bytes: {error}")))?;
        Ok(Address(memory as usize))
    }

    fn free(&self, address: Address) {
        let _span = trace::span("wait", "free");
        // This fails only once the context is lost or the process is exiting, and the memory is then gone already.
        // SAFETY: `allocate` gave the address, and the work that uses it has finished.
        let _ = self.with_stream(|stream| unsafe {
            call!(cuStreamSynchronize(stream))?;
            call!(cuMemFree_v2(pointer(address, 0)))
        });
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Address> {
        let mut memory = null_mut();
        // SAFETY: the driver writes one pointer.
        self.with_stream(|_| unsafe { call!(cuMemHostAlloc(&mut memory, bytes, sys::CU_MEMHOSTALLOC_PORTABLE)) })?;
        Ok(Address(memory.expose_provenance()))
    }

    fn free_pinned(&self, address: Address) {
        // SAFETY: `allocate_pinned` gave the address, and the driver waits for the copies that use it.
        let _ = self.with_stream(|_| unsafe { call!(cuMemFreeHost(address.0 as *mut c_void)) });
    }

    fn trim(&self) {
        self.cufft.get().and_then(Option::as_ref).inspect(|cufft| cufft.trim());
    }

    fn staging_memory(&self, bytes: usize) -> Result<&'static mut [u8]> {
        let memory = std::ptr::with_exposed_provenance_mut(self.allocate_pinned(bytes)?.0);
        // SAFETY: it is that large, and is never freed or given to anybody else.
        Ok(unsafe { std::slice::from_raw_parts_mut(memory, bytes) })
    }

    fn upload(&self, target: Address, offset: usize, source: Staged) -> Result<()> {
        let source = source.bytes();
        // SAFETY: the range lies in its buffer, and staged bytes last until the stream has passed this.
        self.with_stream(|stream| unsafe {
            call!(cuMemcpyHtoDAsync_v2(pointer(target, offset), source.as_ptr().cast(), source.len(), stream))
        })
    }

    fn download(&self, target: &mut [u8], source: Address, offset: usize) -> Result<()> {
        // SAFETY: the range lies in its buffer, and the copy ends before `target` is given back.
        self.with_stream(|stream| unsafe {
            call!(cuMemcpyDtoHAsync_v2(target.as_mut_ptr().cast(), pointer(source, offset), target.len(), stream))?;
            call!(cuStreamSynchronize(stream))
        })
    }

    fn download_pinned(&self, target: &mut [u8], source: Address, offset: usize) -> Result<()> {
        self.synchronize()?;
        let source = std::ptr::with_exposed_provenance(source.0 + offset);
        // SAFETY: the range lies in its buffer, which is the host's memory, and the kernel that wrote it has ended.
        target.copy_from_slice(unsafe { std::slice::from_raw_parts(source, target.len()) });
        Ok(())
    }

    fn copy(&self, target: Address, to: usize, source: Address, from: usize, bytes: usize) -> Result<()> {
        // SAFETY: both ranges lie in their buffers.
        self.with_stream(|stream| unsafe {
            call!(cuMemcpyDtoDAsync_v2(pointer(target, to), pointer(source, from), bytes, stream))
        })
    }

    fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is never destroyed.
        self.with_stream(|stream| unsafe { call!(cuStreamSynchronize(stream)) })
    }

    fn mark(&self) -> Result<Arc<dyn Event>> {
        Ok(Arc::new(self.record()?))
    }

    fn wait_for(&self, event: &dyn Event) -> Result<()> {
        let Some(Mark(own)) = (event as &dyn Any).downcast_ref() else { return event.block() };
        // SAFETY: the event is live, and may be of another context.
        self.with_stream(|stream| unsafe { call!(cuStreamWaitEvent(stream, own.0, 0)) })
    }

    fn compiler(&self) -> Option<String> {
        Some(self.compiler.description())
    }

    fn build(&'static self, name: &str, text: &str) -> Result<Box<dyn Kernel>> {
        self.load(name, self.compiler.compile(text)?)
    }

    fn load(&'static self, name: &str, image: Vec<u8>) -> Result<Box<dyn Kernel>> {
        let (mut module, mut function, name) = (null_mut(), null_mut(), c_string(name)?);
        // SAFETY: the image is whole, as NVRTC made it.
        self.with_stream(|_| unsafe {
            call!(cuModuleLoadData(&mut module, image.as_ptr().cast()))?;
            call!(cuModuleGetFunction(&mut function, module, name.as_ptr()))
        })?;
        Ok(Box::new(Function::new(self, function, image)))
    }

    fn blas(&'static self) -> Option<&'static dyn Blas> {
        Some(self.cublas()?)
    }

    fn layers(&'static self) -> Option<&'static dyn Layers> {
        Some(self.cudnn.get_or_init(|| Cudnn::open(self)).as_ref()?)
    }

    fn fft_library(&'static self) -> Option<&'static dyn FftLibrary> {
        Some(self.cufft.get_or_init(|| Cufft::open(self)).as_ref()?)
    }

    fn lapack(&'static self, device: DeviceRef) -> Option<&'static dyn Lapack> {
        Some(self.cusolver.get_or_init(|| Cusolver::open(self, self.cublas()?, device)).as_ref()?)
    }
}

struct Mark(Handle<CUevent>);

impl Event for Mark {
    fn block(&self) -> Result<()> {
        // SAFETY: the event is live.
        unsafe { call!(cuEventSynchronize(self.0.0)) }
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        // SAFETY: the driver keeps the event for as long as a stream waits for it.
        let _ = unsafe { call!(cuEventDestroy_v2(self.0.0)) };
    }
}
