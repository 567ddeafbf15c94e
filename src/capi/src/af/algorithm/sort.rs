//! Sorting.

use std::ffi::c_uint;

use ferrofire_ops::sort;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Flag, Out, array};
use crate::call::{produce, produce_all};

/// Sorts each line of a real array along `dim`. NaN comes last in either direction. The two zeros may be ordered by
/// their sign.
#[unsafe(no_mangle)]
#[allow(non_snake_case)]
pub extern "C" fn af_sort(out: Out<af_array>, r#in: af_array, dim: c_uint, isAscending: Flag) -> af_err {
    produce("af_sort", out, || sort::sort(&array("in", r#in)?, dim, !isAscending.get()))
}

/// `af_sort`, with the position that each element had, as u32. Equal elements keep their order.
#[unsafe(no_mangle)]
#[allow(non_snake_case)]
pub extern "C" fn af_sort_index(
    out: Out<af_array>,
    indices: Out<af_array>,
    r#in: af_array,
    dim: c_uint,
    isAscending: Flag,
) -> af_err {
    produce_all("af_sort_index", [("out", out), ("indices", indices)], || {
        sort::sort_index(&array("in", r#in)?, dim, !isAscending.get())
    })
}

/// `af_sort` of the keys, which values of any type follow. Equal keys keep their order.
#[unsafe(no_mangle)]
#[allow(non_snake_case)]
pub extern "C" fn af_sort_by_key(
    out_keys: Out<af_array>,
    out_values: Out<af_array>,
    keys: af_array,
    values: af_array,
    dim: c_uint,
    isAscending: Flag,
) -> af_err {
    produce_all("af_sort_by_key", [("out_keys", out_keys), ("out_values", out_values)], || {
        sort::sort_by_key(&array("keys", keys)?, &array("values", values)?, dim, !isAscending.get())
    })
}

/// The distinct elements of a real vector, as an ascending column. With `is_sorted`, only neighbours are compared.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_unique(out: Out<af_array>, r#in: af_array, is_sorted: Flag) -> af_err {
    produce("af_set_unique", out, || sort::set::unique(&array("in", r#in)?, is_sorted.get()))
}

/// The distinct elements of two vectors, as an ascending column. `is_unique` promises that neither repeats one.
#[unsafe(no_mangle)]
#[allow(unused_variables)]
pub extern "C" fn af_set_union(out: Out<af_array>, first: af_array, second: af_array, is_unique: Flag) -> af_err {
    produce("af_set_union", out, || sort::set::union(&array("first", first)?, &array("second", second)?))
}

/// The elements that two vectors share, as an ascending column. `is_unique` promises that neither repeats one.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_intersect(out: Out<af_array>, first: af_array, second: af_array, is_unique: Flag) -> af_err {
    produce("af_set_intersect", out, || {
        sort::set::intersection(&array("first", first)?, &array("second", second)?, is_unique.get())
    })
}
