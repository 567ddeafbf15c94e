//! Connected regions.

use std::ffi::{c_int, c_uint};

use ferrofire_ops::image::regions;

use crate::af::defines::{af_array, af_connectivity, af_dtype, af_err};
use crate::arg::{Enum, Out, array, count, meanings};
use crate::call::produce;

meanings!(af_connectivity as bool, else Argument; AF_CONNECTIVITY_4 => false, AF_CONNECTIVITY_8 => true);

/// Numbers the connected regions of a b8 matrix from 1, in the order of their first elements. The rest is 0.
#[unsafe(no_mangle)]
pub extern "C" fn af_regions(
    out: Out<af_array>,
    r#in: af_array,
    connectivity: Enum<af_connectivity>,
    ty: Enum<af_dtype>,
) -> af_err {
    produce("af_regions", out, || regions::label(&array("in", r#in)?, connectivity.get("connectivity")?, ty.get("ty")?))
}

/// `segmented_value` in the pixels that are connected to a seed and lie within `multiplier` deviations of a mean.
///
/// The seeds are u32 columns of rows and of columns. The first mean is of the pixels within `radius` of them, and each
/// of `iter` more is of the region before. A seed outside the image is refused, and so is a negative `iter`.
#[unsafe(no_mangle)]
pub extern "C" fn af_confidence_cc(
    out: Out<af_array>,
    r#in: af_array,
    seedx: af_array,
    seedy: af_array,
    radius: c_uint,
    multiplier: c_uint,
    iter: c_int,
    segmented_value: f64,
) -> af_err {
    produce("af_confidence_cc", out, || {
        let (x, y) = (array("seedx", seedx)?, array("seedy", seedy)?);
        regions::grow(&array("in", r#in)?, [&x, &y], radius, multiplier, count("iter", iter)?, segmented_value)
    })
}
