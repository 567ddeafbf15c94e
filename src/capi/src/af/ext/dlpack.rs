//! Arrays as DLPack tensors, and tensors as arrays, with no copy.

use std::ffi::c_void;

use ferrofire_cuda::Cuda;
use ferrofire_gpu::Gpu;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, held};
use crate::call::{answer, produce};
use crate::dlpack::{self, DLManagedTensorVersioned};

/// A tensor on the array's memory, with its dimensions in the same order. The memory lives until both are released.
///
/// On CUDA, `stream` is the consumer's, or NULL for the default one; it is made to wait for the array's values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afx_to_dlpack(
    out: Out<*mut DLManagedTensorVersioned>,
    r#in: af_array,
    stream: *mut c_void,
) -> af_err {
    answer("afx_to_dlpack", out, || {
        let array = held("in", r#in)?;
        array.expose()?;
        match Gpu::driver_of::<Cuda>(array.device()) {
            // SAFETY: the caller's stream is live.
            Some(cuda) => unsafe { cuda.hold_back(stream.cast()) }?,
            None => array.device().synchronize()?,
        }
        dlpack::export(&array)
    })
}

/// An array on the memory of a tensor of the active device. A read-only tensor is copied.
///
/// On success the tensor is ours, and its deleter is called when no array needs it; on failure it is still the caller's.
/// On CUDA, ask the producer to order its work before the stream from `afcu_get_stream`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afx_from_dlpack(out: Out<af_array>, tensor: *mut DLManagedTensorVersioned) -> af_err {
    // SAFETY: the caller passes a valid tensor.
    produce("afx_from_dlpack", out, || unsafe { dlpack::import(tensor) })
}
