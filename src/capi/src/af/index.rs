//! Reading and writing parts of arrays.

use std::ffi::c_uint;

use ferrofire_core::{Array, Result, ensure};
use ferrofire_ops::index::{self, Index};
use smallvec::SmallVec;

use super::defines::{af_array, af_err, dim_t};
use super::seq::af_seq;
use crate::arg::{self, Byte, Out, array, array_beside};
use crate::call::produce;

/// The part of `af_index_t` that `isSeq` chooses from.
#[repr(C)]
#[derive(Clone, Copy)]
pub union af_index_value {
    pub arr: af_array,
    pub seq: af_seq,
}

/// What picks along one dimension: a sequence, or an array of coordinates.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(non_snake_case)]
pub struct af_index_t {
    pub idx: af_index_value,
    pub isSeq: Byte,
    /// Whether the sequence is a `gfor` loop's. Only the C++ layer reads it.
    pub isBatch: Byte,
}

type Indices = SmallVec<[Index; 4]>;

fn rank(ndims: dim_t) -> Result<usize> {
    ensure!((1..=4).contains(&ndims), Argument, "ndims is {ndims}, but must be from 1 to 4");
    Ok(ndims as usize)
}

/// # Safety
/// `indices` is null or addresses `ndims` elements.
unsafe fn sequences(ndims: c_uint, indices: *const af_seq) -> Result<Indices> {
    // SAFETY: the caller's promise.
    Ok(unsafe { arg::slice("indices", indices, rank(ndims.into())?)? }.iter().map(|&seq| seq.into()).collect())
}

/// # Safety
/// As for [`sequences`], and each `isSeq` tells the truth.
unsafe fn indexers(ndims: dim_t, indices: *const af_index_t, source: &Array) -> Result<Indices> {
    // SAFETY: the caller's promise.
    unsafe {
        let convert = |index: &af_index_t| match index.isSeq {
            0 => array_beside("an index", index.idx.arr, source).map(Index::Array),
            _ => Ok(index.idx.seq.into()),
        };
        arg::slice("indices", indices, rank(ndims)?)?.iter().map(convert).collect()
    }
}

/// The part that `ndims` sequences pick; one sequence counts through the whole array.
///
/// It is a view of the same memory if the first step is 1 and none is negative, else a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_index(out: Out<af_array>, r#in: af_array, ndims: c_uint, index: *const af_seq) -> af_err {
    // SAFETY: the caller passes `ndims` sequences.
    produce("af_index", out, || index::index(&array("in", r#in)?, &unsafe { sequences(ndims, index)? }))
}

/// `af_index` with arrays of coordinates as well as sequences. Coordinates outside the array are reflected into it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_index_gen(
    out: Out<af_array>,
    r#in: af_array,
    ndims: dim_t,
    indices: *const af_index_t,
) -> af_err {
    produce("af_index_gen", out, || {
        let input = array("in", r#in)?;
        // SAFETY: the caller passes `ndims` indexers.
        index::index(&input, &unsafe { indexers(ndims, indices, &input)? })
    })
}
