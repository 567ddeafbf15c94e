//! Arrays as DLPack tensors, and tensors as arrays, with no copy.

use std::ffi::c_void;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, held};
use crate::call::{answer, produce};
use crate::dlpack::{self, DLManagedTensor, DLManagedTensorVersioned};

/// A tensor on the array's memory, with its dimensions in the same order. The memory lives until both are released.
///
/// On CUDA, `stream` is the consumer's, or NULL for the default one; it is made to wait for the array's values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afx_to_dlpack(
    out: Out<*mut DLManagedTensorVersioned>,
    r#in: af_array,
    stream: *mut c_void,
) -> af_err {
    // SAFETY: the caller's stream is live.
    answer("afx_to_dlpack", out, || unsafe { dlpack::export(&held("in", r#in)?, stream) })
}

/// `afx_to_dlpack` for a consumer that speaks only DLPack's unversioned form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afx_to_dlpack_unversioned(
    out: Out<*mut DLManagedTensor>,
    r#in: af_array,
    stream: *mut c_void,
) -> af_err {
    // SAFETY: the caller's stream is live.
    answer("afx_to_dlpack_unversioned", out, || unsafe { dlpack::export(&held("in", r#in)?, stream) })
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

/// `afx_from_dlpack` for a producer that speaks only DLPack's unversioned form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afx_from_dlpack_unversioned(out: Out<af_array>, tensor: *mut DLManagedTensor) -> af_err {
    // SAFETY: the caller passes a valid tensor.
    produce("afx_from_dlpack_unversioned", out, || unsafe { dlpack::import(tensor) })
}
