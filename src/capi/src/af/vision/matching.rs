//! Comparing descriptors and patches, and the transform between matched points.

use std::ffi::{c_int, c_uint};

use ferrofire_ops::vision::Lighting::{Fixed, Offset, Scaled};
use ferrofire_ops::vision::Measure::{self, Absolute, Hamming, Squared};
use ferrofire_ops::vision::{self, Estimator, Homography};

use crate::af::defines::{af_array, af_dtype, af_err, af_homography_type, af_match_type, dim_t};
use crate::arg::{Enum, Out, array, meanings};
use crate::call::{produce, produce_all};
use crate::engines;

meanings! {
    af_match_type as Measure, else Argument;
    AF_SAD => Absolute(Fixed), AF_ZSAD => Absolute(Offset), AF_LSAD => Absolute(Scaled),
    AF_SSD => Squared(Fixed), AF_ZSSD => Squared(Offset), AF_LSSD => Squared(Scaled), AF_SHD => Hamming,
}
meanings! {
    af_homography_type as Estimator, else Argument;
    AF_HOMOGRAPHY_RANSAC => Estimator::Consensus, AF_HOMOGRAPHY_LMEDS => Estimator::LeastMedian,
}

/// For each descriptor of `query`, a column with the numbers of the `n_dist` (at most 256) nearest in `train`, and one
/// with their distances. Descriptors lie along `dist_dim`. `dist_type` is `AF_SAD`, `AF_SSD`, or for unsigned integers
/// `AF_SHD`. Of two that are equally near, the earlier comes first.
///
/// No queries give no matches.
#[unsafe(no_mangle)]
pub extern "C" fn af_nearest_neighbour(
    idx: Out<af_array>,
    dist: Out<af_array>,
    query: af_array,
    train: af_array,
    dist_dim: dim_t,
    n_dist: c_uint,
    dist_type: Enum<af_match_type>,
) -> af_err {
    produce_all("af_nearest_neighbour", [("idx", idx), ("dist", dist)], || {
        let (query, train) = (array("query", query)?, array("train", train)?);
        vision::nearest_neighbours(&query, &train, dist_dim, n_dist, dist_type.get("dist_type")?)
    })
}

/// `af_nearest_neighbour` by the number of bits that differ.
#[unsafe(no_mangle)]
pub extern "C" fn af_hamming_matcher(
    idx: Out<af_array>,
    dist: Out<af_array>,
    query: af_array,
    train: af_array,
    dist_dim: dim_t,
    n_dist: c_uint,
) -> af_err {
    produce_all("af_hamming_matcher", [("idx", idx), ("dist", dist)], || {
        vision::nearest_neighbours(&array("query", query)?, &array("train", train)?, dist_dim, n_dist, Hamming)
    })
}

/// For each pixel, how unlike the template the patch is that has it as its top left corner. Zeros lie beyond the image.
/// `m_type` is one of the six sums of absolute or squared differences.
#[unsafe(no_mangle)]
pub extern "C" fn af_match_template(
    out: Out<af_array>,
    search_img: af_array,
    template_img: af_array,
    m_type: Enum<af_match_type>,
) -> af_err {
    produce("af_match_template", out, || {
        let measure = m_type.get("m_type")?;
        vision::match_template(&array("search_img", search_img)?, &array("template_img", template_img)?, measure)
    })
}

/// The perspective transform that takes most f32 source points to their destinations: the row `(x, y, 1)` times the 3
/// by 3 `H` is a multiple of its destination's. `inliers` counts those that it fits, for RANSAC within `inlier_thr`. At
/// most `iterations` samples are tried, seeded by the default random engine. Both are zero if no transform is
/// determined.
///
/// The result is fitted to all the inliers, and scaled so that its last element is 1. The four arrays must have equally
/// many elements.
#[unsafe(no_mangle)]
#[allow(non_snake_case)]
pub extern "C" fn af_homography(
    H: Out<af_array>,
    inliers: Out<c_int>,
    x_src: af_array,
    y_src: af_array,
    x_dst: af_array,
    y_dst: af_array,
    htype: Enum<af_homography_type>,
    inlier_thr: f32,
    iterations: c_uint,
    otype: Enum<af_dtype>,
) -> af_err {
    produce("af_homography", H, || {
        inliers.require("inliers")?;
        let points = [array("x_src", x_src)?, array("y_src", y_src)?, array("x_dst", x_dst)?, array("y_dst", y_dst)?];
        let search = Homography {
            estimator: htype.get("htype")?,
            threshold: inlier_thr,
            iterations,
            dtype: otype.get("otype")?,
        };
        let (matrix, count) = search.estimate(&points, &engines::default()?)?;
        inliers.set(count.try_into().unwrap_or(c_int::MAX));
        Ok(matrix)
    })
}
