//! DLPack 1's structures, and arrays on either side of them.

use std::ffi::c_void;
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

#[repr(C)]
pub struct DLManagedTensorVersioned {
    version: [u32; 2],
    manager_ctx: *mut c_void,
    deleter: Option<unsafe extern "C" fn(*mut Self)>,
    flags: u64,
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

fn identity(device: DeviceRef) -> [i32; 2] {
    match Gpu::driver_of::<Cuda>(device) {
        Some(cuda) => [CUDA, cuda.ordinal],
        None if device.info().backend == Backend::Cpu => [CPU, 0],
        None => [OPENCL, registry::number_of(device).map_or(-1, |number| number as i32)],
    }
}

/// A tensor and all that it points to.
#[repr(C)]
struct Exported {
    tensor: DLManagedTensorVersioned,
    shape: [i64; 4],
    strides: [i64; 4],
    buffer: Arc<Buffer>,
}

pub fn export(array: &Array) -> Result<*mut DLManagedTensorVersioned> {
    unsafe extern "C" fn delete(tensor: *mut DLManagedTensorVersioned) {
        // SAFETY: the tensor is the first field of the box that `export` leaked, and is deleted once.
        let exported = unsafe { Box::from_raw(tensor.cast::<Exported>()) };
        // The consumer's work may still be queued on a stream of its own, and the pool reuses memory at once.
        Gpu::driver_of::<Cuda>(exported.buffer.device()).inspect(|cuda| _ = cuda.synchronize_context());
    }
    let (view, dtype, device) = (array.expose()?, array.dtype(), identity(array.device()));
    let (address, offset) = (view.buffer.address().0, view.layout.offset * dtype.size());
    // Not every consumer reads the offset, but a `cl_mem` cannot take one.
    let (data, byte_offset) = if device[0] == OPENCL { (address, offset) } else { (address + offset, 0) };
    let tensor = DLManagedTensorVersioned {
        version: VERSION,
        manager_ctx: std::ptr::null_mut(),
        deleter: Some(delete),
        flags: 0,
        data: data as *mut c_void,
        device,
        ndim: array.shape()[..4].iter().rposition(|&extent| extent != 1).map_or(1, |last| last as i32 + 1),
        code: CODES.iter().find(|(_, dtypes)| dtypes.contains(&dtype)).expect("every type has a code").0,
        bits: 8 * dtype.size() as u8,
        lanes: 1,
        shape: std::ptr::null(),
        strides: std::ptr::null(),
        byte_offset: byte_offset as u64,
    };
    let (shape, strides) =
        ([0, 1, 2, 3].map(|dim| array.shape()[dim] as i64), [0, 1, 2, 3].map(|dim| view.layout.strides[dim] as i64));
    let exported = Box::leak(Box::new(Exported { tensor, shape, strides, buffer: view.buffer }));
    (exported.tensor.shape, exported.tensor.strides) = (exported.shape.as_ptr(), exported.strides.as_ptr());
    Ok(std::ptr::from_mut(exported).cast())
}

/// Gives a tensor back to its producer when it is dropped. It holds none until the import has succeeded.
struct Loan {
    tensor: AtomicPtr<DLManagedTensorVersioned>,
    device: DeviceRef,
}

impl Drop for Loan {
    fn drop(&mut self) {
        let tensor = *self.tensor.get_mut();
        // SAFETY: a tensor lives until its deleter is called.
        if let Some(deleter) = unsafe { tensor.as_ref() }.and_then(|tensor| tensor.deleter) {
            // The producer may reuse the memory at once, on a stream of its own.
            _ = self.device.synchronize();
            // SAFETY: this is the only call.
            unsafe { deleter(tensor) };
        }
    }
}

/// # Safety
/// The tensor is null or valid. On success it is ours.
pub unsafe fn import(pointer: *mut DLManagedTensorVersioned) -> Result<Array> {
    // SAFETY: every version starts with its number.
    let [major, minor] = unsafe { arg::non_null("tensor", pointer)?.cast::<[u32; 2]>().read() };
    ensure!(major == VERSION[0], NotSupported, "tensor is of DLPack {major}.{minor}, but must be of 1.x");
    // SAFETY: the caller's promise.
    let (tensor, device) = (unsafe { &*pointer }, registry::device()?);
    let (theirs, ours) = (tensor.device, identity(device));
    let is_here = theirs == ours || ours[0] == CPU && matches!(theirs[0], CPU | CUDA_PINNED);
    ensure!(is_here, WrongDevice, "tensor is on the DLPack device {theirs:?}, but the active one is {ours:?}");
    let dtype = tensor.dtype()?;
    // SAFETY: the caller's promise.
    let (mut layout, len) = unsafe { tensor.layout()? };
    let loan = Arc::new(Loan { tensor: AtomicPtr::default(), device });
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
        if tensor.flags & READ_ONLY == 0 { array } else { array.copy()? }
    };
    loan.tensor.store(pointer, Relaxed);
    Ok(array)
}

impl DLManagedTensorVersioned {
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
