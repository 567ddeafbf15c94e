//! DLPack's structures, and arrays on either side of them.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::Backend;
use ferrofire_core::{Address, Array, Buffer, DeviceRef, Layout, Result, Shape, ensure, error};
use ferrofire_cuda::Cuda;
use ferrofire_gpu::Gpu;

use crate::{arg, registry};

const VERSION: [u32; 2] = [1, 0];
const READ_ONLY: u64 = 1;
/// Each type's code; its bits follow from its size.
const CODES: [(u8, &[DType]); 5] =
    [(0, &[S8, S16, S32, S64]), (1, &[U8, U16, U32, U64]), (2, &[F16, F32, F64]), (5, &[C32, C64]), (6, &[B8])];
const CPU: i32 = 1;
const CUDA: i32 = 2;
const CUDA_PINNED: i32 = 3;
const OPENCL: i32 = 4;
const CUDA_MANAGED: i32 = 13;

#[repr(C)]
pub struct Tensor {
    data: *mut c_void,
    /// Its type and its number.
    device: [i32; 2],
    ndim: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

type Deleter<M> = Option<unsafe extern "C" fn(*mut M)>;

#[repr(C)]
pub struct DLManagedTensorVersioned {
    version: [u32; 2],
    manager_ctx: *mut c_void,
    deleter: Deleter<Self>,
    flags: u64,
    tensor: Tensor,
}

#[repr(C)]
pub struct DLManagedTensor {
    tensor: Tensor,
    manager_ctx: *mut c_void,
    deleter: Deleter<Self>,
}

/// The two forms in which a tensor comes with its deleter.
pub trait Managed: Sized + 'static {
    fn new(tensor: Tensor, deleter: Deleter<Self>) -> Self;

    /// The tensor, its deleter, and whether it may be written.
    fn open(&self) -> Result<(&Tensor, Deleter<Self>, bool)>;
}

impl Managed for DLManagedTensorVersioned {
    fn new(tensor: Tensor, deleter: Deleter<Self>) -> Self {
        Self { version: VERSION, manager_ctx: null_mut(), deleter, flags: 0, tensor }
    }

    fn open(&self) -> Result<(&Tensor, Deleter<Self>, bool)> {
        let [major, minor] = self.version;
        ensure!(major == VERSION[0], NotSupported, "tensor is of DLPack {major}.{minor}, but must be of 1.x");
        Ok((&self.tensor, self.deleter, self.flags & READ_ONLY == 0))
    }
}

impl Managed for DLManagedTensor {
    fn new(tensor: Tensor, deleter: Deleter<Self>) -> Self {
        Self { tensor, manager_ctx: null_mut(), deleter }
    }

    fn open(&self) -> Result<(&Tensor, Deleter<Self>, bool)> {
        Ok((&self.tensor, self.deleter, true))
    }
}

fn identity(device: DeviceRef) -> [i32; 2] {
    match Gpu::driver_of::<Cuda>(device) {
        Some(cuda) => [CUDA, cuda.ordinal],
        None if device.info().backend == Backend::Cpu => [CPU, 0],
        None => [OPENCL, registry::number_of(device).map_or(-1, |number| number as i32)],
    }
}

/// A tensor and all that it points to.
#[repr(C)]
struct Exported<M> {
    managed: M,
    extents_and_strides: Vec<i64>,
    buffer: Arc<Buffer>,
    /// Whether the consumer's work is ordered with ours unasked.
    is_in_order: bool,
}

/// # Safety
/// `stream` is null or a live CUDA stream.
pub unsafe fn export<M: Managed>(array: &Array, stream: *mut c_void) -> Result<*mut M> {
    unsafe extern "C" fn delete<M>(managed: *mut M) {
        // SAFETY: this is the first field of the box that `export` leaked, and is deleted once.
        let exported = unsafe { Box::from_raw(managed.cast::<Exported<M>>()) };
        // The consumer's work may still be queued on a stream of its own, and the pool reuses memory at once.
        let cuda = Gpu::driver_of::<Cuda>(exported.buffer.device()).filter(|_| !exported.is_in_order);
        cuda.inspect(|cuda| _ = cuda.synchronize_context());
    }
    let (view, dtype, device) = (array.expose()?, array.dtype(), identity(array.device()));
    match Gpu::driver_of::<Cuda>(array.device()) {
        // SAFETY: the caller's promise.
        Some(cuda) => unsafe { cuda.hold_back(stream.cast()) }?,
        None => array.device().synchronize()?,
    }
    let (address, offset) = (view.buffer.address().0, view.layout.offset * dtype.size());
    // Not every consumer reads the offset, but a `cl_mem` cannot take one.
    let (data, byte_offset) = if device[0] == OPENCL { (address, offset) } else { (address + offset, 0) };
    let extents = array.shape()[..4].iter().map(|&extent| extent as i64).collect::<Vec<_>>();
    let extents_and_strides =
        [extents, view.layout.strides[..4].iter().map(|&stride| stride as i64).collect()].concat();
    let tensor = Tensor {
        data: data as *mut c_void,
        device,
        ndim: array.shape()[..4].iter().rposition(|&extent| extent != 1).map_or(1, |last| last as i32 + 1),
        code: CODES.iter().find(|(_, dtypes)| dtypes.contains(&dtype)).expect("every type has a code").0,
        bits: 8 * dtype.size() as u8,
        lanes: 1,
        shape: extents_and_strides.as_ptr(),
        strides: extents_and_strides[4..].as_ptr(),
        byte_offset: byte_offset as u64,
    };
    // NULL and 1 both name the default stream, with which ours takes turns.
    let (managed, is_in_order) = (M::new(tensor, Some(delete::<M>)), stream.addr() <= 1);
    Ok(Box::into_raw(Box::new(Exported { managed, extents_and_strides, buffer: view.buffer, is_in_order })).cast())
}

/// Gives a tensor back to its producer when it is dropped. It holds none until the import has succeeded.
struct Loan<M> {
    managed: AtomicPtr<M>,
    deleter: Deleter<M>,
    device: DeviceRef,
}

impl<M> Drop for Loan<M> {
    fn drop(&mut self) {
        let managed = *self.managed.get_mut();
        if let Some(deleter) = self.deleter.filter(|_| !managed.is_null()) {
            // The producer may reuse the memory at once, on a stream of its own.
            _ = self.device.synchronize();
            // SAFETY: a tensor lives until this, the only call.
            unsafe { deleter(managed) };
        }
    }
}

/// # Safety
/// The tensor is null or valid. On success it is ours.
pub unsafe fn import<M: Managed>(pointer: *mut M) -> Result<Array> {
    // SAFETY: the caller's promise.
    let (tensor, deleter, is_writable) = unsafe { &*arg::non_null("tensor", pointer)? }.open()?;
    let device = registry::device()?;
    let (theirs, ours) = (tensor.device, identity(device));
    let is_here = match (ours[0], theirs[0]) {
        (CPU, CPU | CUDA_PINNED | CUDA_MANAGED) | (CUDA, CUDA_MANAGED) => true,
        _ => theirs == ours,
    };
    ensure!(is_here, WrongDevice, "tensor is on the DLPack device {theirs:?}, but the active one is {ours:?}");
    let dtype = tensor.dtype()?;
    // SAFETY: the caller's promise.
    let (mut layout, len) = unsafe { tensor.layout()? };
    let loan = Arc::new(Loan { managed: AtomicPtr::default(), deleter, device });
    let array = if layout.shape.is_empty() {
        Array::zeros(device, dtype, layout.shape)
    } else {
        let (data, offset, size) = (
            arg::non_null("the tensor's data", tensor.data)?.expose_provenance(),
            tensor.byte_offset as usize,
            dtype.size(),
        );
        let is_handle = ours[0] == OPENCL;
        let first = if is_handle { offset } else { data.wrapping_add(offset) };
        let alignment = if ours[0] == CPU { dtype.real().size() } else { size };
        let lowest = first.checked_sub(layout.offset * size).filter(|lowest| lowest.is_multiple_of(alignment));
        let lowest = lowest.ok_or_else(|| error!(Argument, "the tensor's data is not aligned for {dtype}"))?;
        let (address, skipped) = if is_handle { (data, lowest) } else { (lowest, 0) };
        layout.offset += skipped / size;
        let (address, bytes) = (Address(address), skipped.saturating_add(len * size));
        device.check_foreign(address, bytes)?;
        let array =
            Array::from_buffer(Buffer::lent(device, address, bytes, Box::new(Arc::clone(&loan))), dtype, layout)?;
        // Any array can be written to.
        if is_writable { array } else { array.copy()? }
    };
    loan.managed.store(pointer, Relaxed);
    Ok(array)
}

impl Tensor {
    fn dtype(&self) -> Result<DType> {
        let Self { code, bits, lanes, .. } = *self;
        let kin = CODES.iter().filter(|(known, _)| *known == code && lanes == 1).flat_map(|(_, dtypes)| *dtypes);
        let found = kin.copied().find(|dtype| 8 * dtype.size() == usize::from(bits));
        found.ok_or_else(|| {
            error!(Type, "tensor has the DLPack type code {code}, {bits} bits and {lanes} lanes, which no array has")
        })
    }

    /// From the lowest element that it reaches; and how many it spans.
    ///
    /// # Safety
    /// Its lists are null, or as long as it says.
    unsafe fn layout(&self) -> Result<(Layout, usize)> {
        let rank = self.ndim;
        ensure!((0..=4).contains(&rank), Size, "tensor has {rank} dimensions, but an array has at most 4");
        let shape = if rank == 0 {
            Shape::SCALAR
        } else {
            // SAFETY: the caller's promise.
            unsafe { arg::shape("the tensor's shape", rank as u32, self.shape, 0)? }
        };
        // SAFETY: the same.
        let given =
            unsafe { arg::slice("strides", self.strides, if self.strides.is_null() { 0 } else { rank as usize })? };
        let (mut layout, mut reach) = (Layout::packed(shape), [0i128; 2]);
        for dim in (0..rank as usize).filter(|&dim| shape[dim] > 1) {
            let row_major = shape[dim + 1..].iter().product::<usize>() as isize;
            layout.strides[dim] = given.get(dim).map_or(row_major, |&stride| stride as isize);
            let distance = (shape[dim] as i128 - 1) * layout.strides[dim] as i128;
            reach[usize::from(distance > 0)] += distance.abs();
        }
        let len = reach[0] + reach[1] + 1;
        ensure!(len <= isize::MAX as i128 / 16, Size, "the tensor's strides {given:?} reach past any memory");
        Ok((Layout { offset: reach[0] as usize, ..layout }, len as usize))
    }
}
