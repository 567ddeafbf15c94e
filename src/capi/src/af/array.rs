//! Making, reading, releasing and describing arrays.

use std::cell::Cell;
use std::ffi::{c_int, c_uint, c_void};

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Address, Array, Buffer, Shape, catch_up, ensure};
use ferrofire_ops::sparse::Matrix;

use super::defines::{af_array, af_dtype, af_err, af_source, dim_t};
use crate::arg::{self, Enum, Flag, Out, held, meanings};
use crate::call::{answer, entry, produce, publish};
use crate::process::check_reserve;
use crate::{matrix, registry};

meanings! {
    af_dtype as DType, else Type;
    f32 => F32, c32 => C32, f64 => F64, c64 => C64, b8 => B8, s32 => S32, u32 => U32,
    u8 => U8, s64 => S64, u64 => U64, s16 => S16, u16 => U16, f16 => F16, s8 => S8,
}
meanings!(af_source as af_source, else Argument; afDevice => af_source::afDevice, afHost => af_source::afHost);

/// In the order of [`DType::ALL`].
const DTYPES: [af_dtype; 14] = {
    use af_dtype::*;
    [f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8]
};

thread_local! {
    static MANUAL_EVAL: Cell<bool> = const { Cell::new(false) };
}

/// A question that the shape and the type answer.
fn ask<T>(name: &str, out: Out<T>, handle: af_array, question: fn(Shape, DType) -> T) -> af_err {
    answer(name, out, || matrix::describe("arr", handle).map(|(shape, dtype)| question(shape, dtype)))
}

/// An array with a copy of the column-major host elements at `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_create_array(
    arr: Out<af_array>,
    data: *const c_void,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_create_array", arr, || {
        // SAFETY: the caller passes `ndims` extents.
        let (shape, dtype) = (unsafe { arg::shape("dims", ndims, dims, 1)? }, r#type.get("type")?);
        let device = registry::device()?;
        Array::generate(device, dtype, shape, |buffer| {
            // SAFETY: the caller passes as many elements as `dims` counts.
            device.upload(buffer, 0, unsafe { arg::slice("data", data.cast(), shape.len() * dtype.size())? })
        })
    })
}

/// An array of zeros, which may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_create_handle(
    arr: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_create_handle", arr, || {
        // SAFETY: the caller passes `ndims` extents.
        let (shape, dtype) = (unsafe { arg::shape("dims", ndims, dims, 0)? }, r#type.get("type")?);
        let zeros = Array::zeros(registry::device()?, dtype, shape);
        if !shape.is_empty() {
            zeros.eval()?;
        }
        Ok(zeros)
    })
}

/// A copy with memory of its own.
#[unsafe(no_mangle)]
pub extern "C" fn af_copy_array(arr: Out<af_array>, r#in: af_array) -> af_err {
    answer("af_copy_array", arr, || match matrix::input("in", r#in)? {
        Matrix::Dense(array) => array.copy().map(publish),
        Matrix::Sparse(sparse) => sparse.copy().map(Matrix::Sparse).map(matrix::publish),
    })
}

/// Overwrites the first `bytes` of an array from host or device memory. Retained handles see the change; a view's
/// parent does not. More bytes than the array holds are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_write_array(
    arr: af_array,
    data: *const c_void,
    bytes: usize,
    src: Enum<af_source>,
) -> af_err {
    entry("af_write_array", || {
        let target = held("arr", arr)?;
        if bytes == 0 {
            return Ok(());
        }
        let (source, data) = (src.get("src")?, arg::non_null("data", data.cast_mut())?);
        ensure!(bytes <= target.bytes(), Size, "bytes is {bytes}, but arr holds {}", target.bytes());
        if target.is_view() || !target.layout().is_contiguous() {
            target.rebind(target.copy()?);
        }
        let (view, device) = (target.writable()?, target.device());
        let offset = view.layout.offset * target.dtype().size();
        match source {
            af_source::afHost => {
                // SAFETY: the caller passes that many bytes.
                device.upload(&view.buffer, offset, unsafe { arg::slice("data", data.cast(), bytes)? })
            }
            af_source::afDevice => {
                let lent = Buffer::borrowed(device, Address(data.expose_provenance()), bytes);
                device.copy(&view.buffer, offset, &lent, 0, bytes)
            }
        }
    })
}

/// Copies the elements, in column-major order, to host memory that has room for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_get_data_ptr(data: *mut c_void, arr: af_array) -> af_err {
    entry("af_get_data_ptr", || {
        let array = held("arr", arr)?;
        // SAFETY: the caller has room for the elements.
        array.read_into(unsafe { arg::slice_mut("data", data.cast(), array.bytes())? })
    })
}

/// Copies the first element to the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_get_scalar(output_value: *mut c_void, arr: af_array) -> af_err {
    entry("af_get_scalar", || {
        let array = held("arr", arr)?;
        ensure!(!array.is_empty(), Size, "arr is empty, so it has no first element");
        // SAFETY: the caller has room for one element.
        array.read_into(unsafe { arg::slice_mut("output_value", output_value.cast(), array.dtype().size())? })
    })
}

/// Ends a handle of any backend, from any thread. Releasing NULL succeeds.
#[unsafe(no_mangle)]
pub extern "C" fn af_release_array(arr: af_array) -> af_err {
    entry("af_release_array", || if arr.is_null() { Ok(()) } else { matrix::release("arr", arr) })
}

/// A second handle on the same memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_retain_array(out: Out<af_array>, r#in: af_array) -> af_err {
    answer("af_retain_array", out, || check_reserve().and_then(|()| matrix::held("in", r#in)).map(matrix::publish))
}

/// How many handles, views and lazy expressions hold the array's memory; 0 while it is lazy.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_data_ref_count(use_count: Out<c_int>, r#in: af_array) -> af_err {
    answer("af_get_data_ref_count", use_count, || {
        let matrix = matrix::held("in", r#in)?;
        catch_up(matrix.values().device()).map(|()| matrix.values().holders() as c_int)
    })
}

/// Computes and stores a lazy array. Results never depend on calling this.
#[unsafe(no_mangle)]
pub extern "C" fn af_eval(r#in: af_array) -> af_err {
    entry("af_eval", || matrix::held("in", r#in)?.values().eval())
}

/// Stores `num` lazy arrays of one type and shape in one pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_eval_multiple(num: c_int, arrays: *mut af_array) -> af_err {
    entry("af_eval_multiple", || {
        // SAFETY: the caller passes `num` handles.
        let handles = unsafe { arg::slice("arrays", arrays, arg::count("num", num)?)? };
        let arrays = handles.iter().map(|&handle| held("arrays", handle)).collect::<Result<Vec<_>, _>>()?;
        for pair in arrays.windows(2) {
            let (a, b) = (&pair[0], &pair[1]);
            ensure!(a.dtype() == b.dtype(), Type, "arrays holds both {} and {}", a.dtype(), b.dtype());
            ensure!(a.shape() == b.shape(), Size, "arrays holds both {} and {}", a.shape(), b.shape());
        }
        arrays.chunk_by(|a, b| ferrofire_core::device::same(a.device(), b.device())).try_for_each(Array::eval_all)
    })
}

/// Sets this thread's flag, which changes nothing else: long expressions are always cut.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_manual_eval_flag(flag: Flag) -> af_err {
    MANUAL_EVAL.set(flag.get());
    af_err::AF_SUCCESS
}

/// What `af_set_manual_eval_flag` last set on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_manual_eval_flag(flag: Out<bool>) -> af_err {
    answer("af_get_manual_eval_flag", flag, || Ok(MANUAL_EVAL.get()))
}

/// The number of elements.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_elements(elems: Out<dim_t>, arr: af_array) -> af_err {
    ask("af_get_elements", elems, arr, |shape, _| shape.len() as dim_t)
}

/// The type of the elements.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_type(r#type: Out<af_dtype>, arr: af_array) -> af_err {
    ask("af_get_type", r#type, arr, |_, dtype| DTYPES[dtype as usize])
}

/// The four extents.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_dims(d0: Out<dim_t>, d1: Out<dim_t>, d2: Out<dim_t>, d3: Out<dim_t>, arr: af_array) -> af_err {
    entry("af_get_dims", || {
        let outs = [d0.require("d0")?, d1.require("d1")?, d2.require("d2")?, d3.require("d3")?];
        let (shape, _) = matrix::describe("arr", arr)?;
        outs.iter().zip(&*shape).for_each(|(out, &extent)| out.set(extent as dim_t));
        Ok(())
    })
}

/// The dimensions up to the last that is not 1; 0 for an empty array.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_numdims(result: Out<c_uint>, arr: af_array) -> af_err {
    ask("af_get_numdims", result, arr, |shape, _| shape.rank() as c_uint)
}

/// Whether it has no elements.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_empty(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_empty", result, arr, |shape, _| shape.is_empty())
}

/// Whether it has one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_scalar(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_scalar", result, arr, |shape, _| shape.len() == 1)
}

/// Whether only dimension 1 is longer than 1.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_row(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_row", result, arr, |shape, _| shape.is_vector() && shape[1] > 1)
}

/// Whether only dimension 0 is longer than 1.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_column(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_column", result, arr, |shape, _| shape.is_vector() && shape[0] > 1)
}

/// Whether exactly one dimension is longer than 1.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_vector(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_vector", result, arr, |shape, _| shape.is_vector())
}

/// Whether it is c32 or c64.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_complex(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_complex", result, arr, |_, dtype| dtype.is_complex())
}

/// Whether it is not complex.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_real(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_real", result, arr, |_, dtype| !dtype.is_complex())
}

/// Whether it is f64 or c64.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_double(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_double", result, arr, |_, dtype| dtype.is_double())
}

/// Whether it is f32 or c32.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_single(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_single", result, arr, |_, dtype| dtype.real() == F32)
}

/// Whether it is f16.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_half(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_half", result, arr, |_, dtype| dtype == F16)
}

/// Whether it is f16, f32 or f64.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_realfloating(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_realfloating", result, arr, |_, dtype| dtype.is_real_float())
}

/// Whether it is a real or complex float.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_floating(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_floating", result, arr, |_, dtype| dtype.is_float())
}

/// Whether it is an integer type, which b8 is not.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_integer(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_integer", result, arr, |_, dtype| dtype.is_integer())
}

/// Whether it is b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_bool(result: Out<bool>, arr: af_array) -> af_err {
    ask("af_is_bool", result, arr, |_, dtype| dtype == B8)
}

/// Whether it is a sparse matrix.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_sparse(result: Out<bool>, arr: af_array) -> af_err {
    answer("af_is_sparse", result, || Ok(matches!(matrix::held("arr", arr)?, Matrix::Sparse(_))))
}
