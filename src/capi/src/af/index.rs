//! Reading and writing parts of arrays.

use std::ffi::c_uint;

use ferrofire_core::{Array, Result, ensure};
use ferrofire_ops::index::{self, Index};
use smallvec::SmallVec;

use super::defines::{af_array, af_err, dim_t};
use super::seq::{af_make_seq, af_seq};
use crate::arg::{self, Byte, Flag, Out, array, array_beside, held, non_null};
use crate::call::{answer, entry, produce, publish};
use crate::host;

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
#[inline(always)]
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

/// The slices along `dim` that the vector `indices` numbers. Numbers outside the array are reflected into it.
#[unsafe(no_mangle)]
pub extern "C" fn af_lookup(out: Out<af_array>, r#in: af_array, indices: af_array, dim: c_uint) -> af_err {
    produce("af_lookup", out, || index::lookup(&array("in", r#in)?, &array("indices", indices)?, dim))
}

fn assign(
    name: &str,
    out: Out<af_array>,
    lhs: af_array,
    rhs: af_array,
    indices: impl Fn(&Array) -> Result<Indices>,
) -> af_err {
    entry(name, || {
        let (in_place, target) = (out.require("out")?.get() == lhs, held("lhs", lhs)?);
        let result = index::assign(&target, &indices(&target)?, &array_beside("rhs", rhs, &target)?, in_place)?;
        if !in_place {
            out.set(publish(result));
        }
        Ok(())
    })
}

/// `lhs` with `rhs`, converted to its type, in the part that `ndims` sequences pick.
///
/// If `*out` is `lhs` on entry, the write is in place and every array on that memory sees it. Otherwise `*out` is a new
/// handle: on the memory of `lhs`, which changes, if nothing shares that; else on a copy. A sequence may name a
/// dimension of extent 1, and `rhs` may be a part of `lhs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_assign_seq(
    out: Out<af_array>,
    lhs: af_array,
    ndims: c_uint,
    indices: *const af_seq,
    rhs: af_array,
) -> af_err {
    // SAFETY: the caller passes `ndims` sequences.
    assign("af_assign_seq", out, lhs, rhs, |_| unsafe { sequences(ndims, indices) })
}

/// `af_assign_seq` with arrays of coordinates as well as sequences. With an array among them, the types must match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_assign_gen(
    out: Out<af_array>,
    lhs: af_array,
    ndims: dim_t,
    indices: *const af_index_t,
    rhs: af_array,
) -> af_err {
    // SAFETY: the caller passes `ndims` indexers.
    assign("af_assign_gen", out, lhs, rhs, |target| unsafe { indexers(ndims, indices, target) })
}

fn sequence(seq: af_seq, is_batch: bool) -> af_index_t {
    af_index_t { idx: af_index_value { seq }, isSeq: 1, isBatch: is_batch.into() }
}

/// # Safety
/// `indexer` is null or addresses more than `dim` elements.
unsafe fn set_indexer(indexer: *mut af_index_t, dim: dim_t, value: af_index_t) -> Result<()> {
    ensure!((0..4).contains(&dim), Argument, "dim is {dim}, but must be 0, 1, 2 or 3");
    // SAFETY: the caller's promise.
    unsafe { non_null("indexer", indexer)?.add(dim as usize).write(value) };
    Ok(())
}

/// Four indexers that each take a whole dimension, to be freed with `af_release_indexers`.
#[unsafe(no_mangle)]
pub extern "C" fn af_create_indexers(indexers: Out<*mut af_index_t>) -> af_err {
    answer("af_create_indexers", indexers, || {
        let four = host::allocate(size_of::<[af_index_t; 4]>())?.cast::<[af_index_t; 4]>();
        // SAFETY: it was just allocated.
        unsafe { four.write([sequence(af_make_seq(1.0, 1.0, 0.0), false); 4]) };
        Ok(four.cast())
    })
}

/// Makes indexer number `dim` an array of coordinates, which it borrows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_set_array_indexer(indexer: *mut af_index_t, idx: af_array, dim: dim_t) -> af_err {
    entry("af_set_array_indexer", || {
        let value = af_index_t { idx: af_index_value { arr: non_null("idx", idx)? }, isSeq: 0, isBatch: 0 };
        // SAFETY: the caller passes that many indexers.
        unsafe { set_indexer(indexer, dim, value) }
    })
}

/// Makes indexer number `dim` a sequence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_set_seq_indexer(
    indexer: *mut af_index_t,
    idx: *const af_seq,
    dim: dim_t,
    is_batch: Flag,
) -> af_err {
    // SAFETY: the caller passes one sequence, and that many indexers.
    entry("af_set_seq_indexer", || unsafe {
        set_indexer(indexer, dim, sequence(arg::slice("idx", idx, 1)?[0], is_batch.get()))
    })
}

/// `af_set_seq_indexer` with the sequence's fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_set_seq_param_indexer(
    indexer: *mut af_index_t,
    begin: f64,
    end: f64,
    step: f64,
    dim: dim_t,
    is_batch: Flag,
) -> af_err {
    let value = sequence(af_make_seq(begin, end, step), is_batch.get());
    // SAFETY: the caller passes that many indexers.
    entry("af_set_seq_param_indexer", || unsafe { set_indexer(indexer, dim, value) })
}

/// Frees what `af_create_indexers` made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_release_indexers(indexers: *mut af_index_t) -> af_err {
    // SAFETY: the caller passes null or what `af_create_indexers` allocated.
    unsafe { libc::free(indexers.cast()) };
    af_err::AF_SUCCESS
}
