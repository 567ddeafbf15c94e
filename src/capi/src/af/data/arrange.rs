//! The same elements in other places.

use std::ffi::{c_int, c_uint};

use ferrofire_core::{EdgeRule, Result, ensure};
use ferrofire_ops::data;

use crate::af::defines::{af_array, af_border_type, af_err, dim_t};
use crate::arg::{self, Enum, Out, array, meanings};
use crate::call::produce;

meanings! {
    af_border_type as EdgeRule, else Argument;
    AF_PAD_ZERO => EdgeRule::Zero, AF_PAD_SYM => EdgeRule::Mirror, AF_PAD_CLAMP_TO_EDGE => EdgeRule::Clamp,
    AF_PAD_PERIODIC => EdgeRule::Wrap,
}

/// Repeats an array `x`, `y`, `z` and `w` times along its dimensions.
#[unsafe(no_mangle)]
pub extern "C" fn af_tile(out: Out<af_array>, r#in: af_array, x: c_uint, y: c_uint, z: c_uint, w: c_uint) -> af_err {
    produce("af_tile", out, || data::tile(&array("in", r#in)?, [x, y, z, w]))
}

/// The same elements under other dimensions. Contiguous memory is shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_moddims(out: Out<af_array>, r#in: af_array, ndims: c_uint, dims: *const dim_t) -> af_err {
    produce("af_moddims", out, || {
        let input = array("in", r#in)?;
        // SAFETY: the caller passes `ndims` extents.
        if ndims == 0 { Ok(input) } else { data::moddims(&input, unsafe { arg::shape("dims", ndims, dims, 0)? }) }
    })
}

/// All the elements as one column. Contiguous memory is shared.
#[unsafe(no_mangle)]
pub extern "C" fn af_flat(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_flat", out, || data::flat(&array("in", r#in)?))
}

/// The elements in reverse order along `dim`.
#[unsafe(no_mangle)]
pub extern "C" fn af_flip(out: Out<af_array>, r#in: af_array, dim: c_uint) -> af_err {
    produce("af_flip", out, || data::flip(&array("in", r#in)?, dim))
}

/// Moves the elements `x`, `y`, `z` and `w` places along the dimensions. Those that leave one end enter at the other.
#[unsafe(no_mangle)]
pub extern "C" fn af_shift(out: Out<af_array>, r#in: af_array, x: c_int, y: c_int, z: c_int, w: c_int) -> af_err {
    produce("af_shift", out, || data::shift(&array("in", r#in)?, [x, y, z, w]))
}

/// An array whose dimensions are dimensions `x`, `y`, `z` and `w` of the input.
#[unsafe(no_mangle)]
pub extern "C" fn af_reorder(out: Out<af_array>, r#in: af_array, x: c_uint, y: c_uint, z: c_uint, w: c_uint) -> af_err {
    produce("af_reorder", out, || data::reorder(&array("in", r#in)?, [x, y, z, w]))
}

/// Two arrays of one type, end to end along `dim`.
#[unsafe(no_mangle)]
pub extern "C" fn af_join(out: Out<af_array>, dim: c_int, first: af_array, second: af_array) -> af_err {
    produce("af_join", out, || data::join(dim, &[array("first", first)?, array("second", second)?]))
}

/// `af_join` for any number of arrays. Empty ones are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_join_many(
    out: Out<af_array>,
    dim: c_int,
    n_arrays: c_uint,
    inputs: *const af_array,
) -> af_err {
    produce("af_join_many", out, || {
        // SAFETY: the caller passes `n_arrays` handles.
        let handles = unsafe { arg::slice("inputs", inputs, n_arrays as usize)? };
        data::join(dim, &handles.iter().map(|&handle| array("inputs", handle)).collect::<Result<Vec<_>>>()?)
    })
}

/// Adds `begin_dims` elements before the array along each dimension, and `end_dims` after it. `AF_PAD_SYM` keeps
/// mirroring where the padding is wider than the array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_pad(
    out: Out<af_array>,
    r#in: af_array,
    begin_ndims: c_uint,
    begin_dims: *const dim_t,
    end_ndims: c_uint,
    end_dims: *const dim_t,
    pad_fill_type: Enum<af_border_type>,
) -> af_err {
    let margins = |name: &str, count: c_uint, extents: *const dim_t| {
        ensure!((1..=4).contains(&count), Size, "{name} has {count} dimensions, but must have 1 to 4");
        // SAFETY: the caller passes that many extents.
        let extents = unsafe { arg::slice(name, extents, count as usize)? };
        ensure!(extents.iter().all(|&extent| extent >= 0), Size, "{name} is {extents:?}, but none may be negative");
        Ok(std::array::from_fn(|dim| extents.get(dim).map_or(0, |&extent| extent as usize)))
    };
    produce("af_pad", out, || {
        let (before, after) =
            (margins("begin_dims", begin_ndims, begin_dims)?, margins("end_dims", end_ndims, end_dims)?);
        data::pad(&array("in", r#in)?, before, after, pad_fill_type.get("pad_fill_type")?)
    })
}
