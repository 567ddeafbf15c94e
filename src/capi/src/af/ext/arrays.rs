//! What users of NumPy reach for.

use std::ffi::{c_int, c_uint};

use ferrofire_io::npy;
use ferrofire_ops::{index, linalg, sort, sparse};

use crate::af::defines::{af_array, af_binary_op, af_err};
use crate::af::sparse::{make, sparse};
use crate::arg::{self, Enum, Flag, Out, Text, array, held};
use crate::call::{entry, produce};
use crate::registry;

/// `in`, with each slice of `values` along `dim` combined by `op` with the slice that its index names.
///
/// Every value counts where indices repeat, and each run gives the same result. `indices` are read as `af_lookup` reads
/// them. `values` has the type of `in` and the shape of that lookup, or 1 in any dimension. A minimum or a maximum
/// passes over NaN.
#[unsafe(no_mangle)]
pub extern "C" fn afx_accumulate_at(
    out: Out<af_array>,
    r#in: af_array,
    indices: af_array,
    values: af_array,
    dim: c_int,
    op: Enum<af_binary_op>,
) -> af_err {
    produce("afx_accumulate_at", out, || {
        index::accumulate_at(
            &array("in", r#in)?,
            &array("indices", indices)?,
            &array("values", values)?,
            dim,
            op.get("op")?,
        )
    })
}

/// For each of `values`, how many elements of the ascending vector `sorted` are less, as u32.
///
/// With `after_equals`, equal elements count too. The two may be of any real types. NaN is the greatest value.
#[unsafe(no_mangle)]
pub extern "C" fn afx_search_sorted(
    out: Out<af_array>,
    sorted: af_array,
    values: af_array,
    after_equals: Flag,
) -> af_err {
    produce("afx_search_sorted", out, || {
        sort::search(&array("sorted", sorted)?, &array("values", values)?, after_equals.get())
    })
}

/// The quantiles along `dim` at `count` shares from 0 to 1, interpolated linearly between ranks.
///
/// They take the place of that dimension. Integers give f32. A line that holds NaN gives NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afx_quantile(
    out: Out<af_array>,
    r#in: af_array,
    count: c_uint,
    shares: *const f64,
    dim: c_int,
) -> af_err {
    produce("afx_quantile", out, || {
        // SAFETY: the caller passes `count` shares.
        sort::quantiles(&array("in", r#in)?, unsafe { arg::slice("shares", shares, count as usize) }?, dim)
    })
}

/// A sum of products in Einstein's notation, such as `"ijb,jkb->ikb"` or `"ii"`. `rhs` is NULL for one operand.
///
/// An operand's letters name its dimensions from 0 on, and there are at most four. With no arrow, the result has the
/// letters that stand once, in ASCII's order. The operands have one type; integers give that of `af_sum`.
#[unsafe(no_mangle)]
pub extern "C" fn afx_einsum(out: Out<af_array>, subscripts: Text, lhs: af_array, rhs: af_array) -> af_err {
    produce("afx_einsum", out, || {
        let (subscripts, lhs) = (subscripts.get("subscripts")?, array("lhs", lhs)?);
        if rhs.is_null() {
            linalg::einsum(subscripts, &[lhs])
        } else {
            linalg::einsum(subscripts, &[lhs, array("rhs", rhs)?])
        }
    })
}

/// The product of two sparse matrices of one type and any formats, in compressed rows.
///
/// It takes memory for every product of two entries, and those must number less than 2^31.
#[unsafe(no_mangle)]
pub extern "C" fn afx_sparse_matmul(out: Out<af_array>, lhs: af_array, rhs: af_array) -> af_err {
    make("afx_sparse_matmul", out, || sparse::multiply(&sparse("lhs", lhs)?, &sparse("rhs", rhs)?))
}

/// Writes a .npy file, which NumPy loads with the same element at `[i, j]`. Trailing dimensions of 1 are left out.
#[unsafe(no_mangle)]
pub extern "C" fn afx_save_npy(filename: Text, r#in: af_array) -> af_err {
    entry("afx_save_npy", || npy::save(&filename.path("filename")?, &held("in", r#in)?))
}

/// Reads a .npy file of numbers or truth values with at most four dimensions, in either order and either byte order.
#[unsafe(no_mangle)]
pub extern "C" fn afx_load_npy(out: Out<af_array>, filename: Text) -> af_err {
    produce("afx_load_npy", out, || npy::load(&filename.path("filename")?, registry::device()?))
}
