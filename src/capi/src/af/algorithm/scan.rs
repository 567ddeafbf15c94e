//! Running totals.

use std::ffi::c_int;

use ferrofire_core::ReduceOp;
use ferrofire_ops::reduce;

use crate::af::defines::{af_array, af_binary_op, af_err};
use crate::arg::{Enum, Flag, Out, array, meanings};
use crate::call::produce;

meanings! {
    af_binary_op as ReduceOp, else Argument;
    AF_BINARY_ADD => ReduceOp::Sum, AF_BINARY_MUL => ReduceOp::Product, AF_BINARY_MIN => ReduceOp::Min,
    AF_BINARY_MAX => ReduceOp::Max,
}

/// Running sums along `dim`, in the type that `af_sum` gives.
#[unsafe(no_mangle)]
pub extern "C" fn af_accum(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    produce("af_accum", out, || reduce::accumulate(&array("in", r#in)?, dim))
}

/// Running totals along `dim`. Unless the scan is inclusive, each leaves out its own element.
#[unsafe(no_mangle)]
pub extern "C" fn af_scan(
    out: Out<af_array>,
    r#in: af_array,
    dim: c_int,
    op: Enum<af_binary_op>,
    inclusive_scan: Flag,
) -> af_err {
    produce("af_scan", out, || reduce::scan(&array("in", r#in)?, dim, op.get("op")?, inclusive_scan.get()))
}

/// `af_scan`, beginning anew wherever `key` changes.
#[unsafe(no_mangle)]
pub extern "C" fn af_scan_by_key(
    out: Out<af_array>,
    key: af_array,
    r#in: af_array,
    dim: c_int,
    op: Enum<af_binary_op>,
    inclusive_scan: Flag,
) -> af_err {
    produce("af_scan_by_key", out, || {
        reduce::scan_by_key(&array("key", key)?, &array("in", r#in)?, dim, op.get("op")?, inclusive_scan.get())
    })
}
