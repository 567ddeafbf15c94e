//! Detectors and descriptors.

use std::ffi::{c_int, c_uint};

use ferrofire_core::{Array, Result};
use ferrofire_ops::vision::{self, Descriptor, Fast, Features, Harris, Orb, Sift, Susan};

use crate::af::defines::{af_array, af_err};
use crate::af::features::{self, af_features};
use crate::arg::{Flag, Out, array};
use crate::call::{answer, entry, produce, publish};

/// An export that makes features and their descriptors.
fn describe(
    name: &str,
    feat: Out<af_features>,
    desc: Out<af_array>,
    body: impl Fn() -> Result<(Features, Array)>,
) -> af_err {
    entry(name, || {
        let (feat, desc) = (feat.require("feat")?, desc.require("desc")?);
        let (features, descriptors) = body()?;
        feat.set(features::publish(features));
        desc.set(publish(descriptors));
        Ok(())
    })
}

fn extract(sift: &Sift, descriptor: Descriptor, image: af_array) -> Result<(Features, Array)> {
    sift.extract(&array("in", image)?, descriptor)
}

/// FAST corners: pixels that differ by more than `thr`, all one way, from `arc_length` (9 to 16) neighbours in a row on
/// a ring of 16. x is the column. With `non_max`, each scores higher than those beside it. None lies within `edge` of
/// the border, and they number at most `feature_ratio` of the pixels.
///
/// That limit counts the corners that suppression leaves. Here and in the other detectors, an image smaller than the
/// window has no features.
#[unsafe(no_mangle)]
pub extern "C" fn af_fast(
    out: Out<af_features>,
    r#in: af_array,
    thr: f32,
    arc_length: c_uint,
    non_max: Flag,
    feature_ratio: f32,
    edge: c_uint,
) -> af_err {
    let fast = Fast { threshold: thr, arc_length, only_peaks: non_max.get(), ratio: feature_ratio, edge };
    answer("af_fast", out, || fast.detect(&array("in", r#in)?).map(features::publish))
}

/// Harris corners of an f32 or f64 image: the `max_corners` strongest, or if that is 0 those that reach `min_response`.
/// x is the column. The window is Gaussian, or flat if `sigma` is below 0.5. Its side is `block_size` (at most 32), or
/// if that is 0 about six times `sigma`. The response is the determinant less `k_thr` times the squared trace.
#[unsafe(no_mangle)]
pub extern "C" fn af_harris(
    out: Out<af_features>,
    r#in: af_array,
    max_corners: c_uint,
    min_response: f32,
    sigma: f32,
    block_size: c_uint,
    k_thr: f32,
) -> af_err {
    let harris = Harris { max_corners, min_response, sigma, block_size, k: k_thr };
    answer("af_harris", out, || harris.detect(&array("in", r#in)?).map(features::publish))
}

/// SUSAN corners: pixels that have fewer than `geom_thr` within `diff_thr` of their own value, in a disc of `radius`
/// (below 10, and at most `edge`). Here x is the row. `feature_ratio` and `edge` are as for `af_fast`.
#[unsafe(no_mangle)]
pub extern "C" fn af_susan(
    out: Out<af_features>,
    r#in: af_array,
    radius: c_uint,
    diff_thr: f32,
    geom_thr: f32,
    feature_ratio: f32,
    edge: c_uint,
) -> af_err {
    let susan = Susan { radius, difference: diff_thr, area: geom_thr, ratio: feature_ratio, edge };
    answer("af_susan", out, || susan.detect(&array("in", r#in)?).map(features::publish))
}

/// Up to `max_feat` ORB features of an f32 or f64 image, and a column of eight u32 for each, for `af_hamming_matcher`.
/// The pyramid has up to `levels`, each `scl_fctr` times smaller than the last. `blur_img` smooths each before it is
/// described. x is the column, and orientations are in radians.
///
/// The image itself is always searched, however large `scl_fctr` is.
#[unsafe(no_mangle)]
pub extern "C" fn af_orb(
    feat: Out<af_features>,
    desc: Out<af_array>,
    r#in: af_array,
    fast_thr: f32,
    max_feat: c_uint,
    scl_fctr: f32,
    levels: c_uint,
    blur_img: Flag,
) -> af_err {
    let orb = Orb { threshold: fast_thr, max_features: max_feat, factor: scl_fctr, levels, blurs: blur_img.get() };
    describe("af_orb", feat, desc, || orb.extract(&array("in", r#in)?))
}

/// SIFT features of an f32 or f64 image, and a column of 128 f32 for each, for `af_nearest_neighbour`. Each octave has
/// `n_layers`, from the blur `init_sigma`; with `double_input` the first is twice as large as the image. A higher
/// `contrast_thr` or a lower `edge_thr` keeps fewer. `intensity_scale` brings the pixels to at most 1, and
/// `feature_ratio` bounds the candidates as a share of them. x is the column, and orientations are in degrees.
///
/// `n_layers` is at most 1024. Where two neighbours tie for an extreme, the first counts. A keypoint's place is
/// refined, but not its scale.
#[unsafe(no_mangle)]
pub extern "C" fn af_sift(
    feat: Out<af_features>,
    desc: Out<af_array>,
    r#in: af_array,
    n_layers: c_uint,
    contrast_thr: f32,
    edge_thr: f32,
    init_sigma: f32,
    double_input: Flag,
    intensity_scale: f32,
    feature_ratio: f32,
) -> af_err {
    let sift = Sift {
        n_layers,
        contrast_thr,
        edge_thr,
        init_sigma,
        double_input: double_input.get(),
        intensity_scale,
        feature_ratio,
    };
    describe("af_sift", feat, desc, || extract(&sift, Descriptor::Grid, r#in))
}

/// The features of `af_sift`, each with a GLOH descriptor of 272 f32. The descriptors are not reduced.
#[unsafe(no_mangle)]
pub extern "C" fn af_gloh(
    feat: Out<af_features>,
    desc: Out<af_array>,
    r#in: af_array,
    n_layers: c_uint,
    contrast_thr: f32,
    edge_thr: f32,
    init_sigma: f32,
    double_input: Flag,
    intensity_scale: f32,
    feature_ratio: f32,
) -> af_err {
    let sift = Sift {
        n_layers,
        contrast_thr,
        edge_thr,
        init_sigma,
        double_input: double_input.get(),
        intensity_scale,
        feature_ratio,
    };
    describe("af_gloh", feat, desc, || extract(&sift, Descriptor::Polar, r#in))
}

/// The difference of Gaussians: the image smoothed over `radius1`, less the image smoothed over `radius2`. Each sigma
/// is a quarter of its window's side, and zeros surround the image. The radii are from 0 to 2^20.
#[unsafe(no_mangle)]
pub extern "C" fn af_dog(out: Out<af_array>, r#in: af_array, radius1: c_int, radius2: c_int) -> af_err {
    produce("af_dog", out, || vision::difference_of_gaussians(&array("in", r#in)?, radius1, radius2))
}
