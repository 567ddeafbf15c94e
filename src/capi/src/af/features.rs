//! Sets of features: the x, y, score, orientation and size of each, as five f32 columns.

use std::ffi::c_void;

use ferrofire_core::Result;
use ferrofire_ops::vision::Features;

use crate::af::defines::{af_array, af_err, dim_t};
use crate::arg::{self, Out};
use crate::call::{self, answer, entry};
use crate::handle::{self, ARRAYS, Table};
use crate::registry;

/// A handle to a set of features. Each is released once, with `af_release_features`.
pub type af_features = *mut c_void;

/// The handles of each set's columns, which it owns.
static FEATURES: Table<[usize; 5]> = Table::new(4, "a set of features");

pub(super) fn publish(features: Features) -> af_features {
    FEATURES.insert(features.0.map(|column| call::publish(column).addr()))
}

fn columns(feat: af_features) -> Result<[af_array; 5]> {
    Ok(FEATURES.get("feat", feat)?.map(std::ptr::without_provenance_mut))
}

fn lend(name: &str, out: Out<af_array>, feat: af_features, column: usize) -> af_err {
    answer(name, out, || Ok(handle::on_loan(columns(feat)?[column])))
}

/// A set of `num` features, all zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_create_features(feat: Out<af_features>, num: dim_t) -> af_err {
    answer("af_create_features", feat, || Features::zeros(registry::device()?, arg::count("num", num)?).map(publish))
}

/// A second set on the same memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_retain_features(out: Out<af_features>, feat: af_features) -> af_err {
    answer("af_retain_features", out, || {
        let [x, y, score, orientation, size] = columns(feat)?.map(|column| ARRAYS.get("feat", column));
        Ok(publish(Features([x?, y?, score?, orientation?, size?])))
    })
}

/// Ends a handle, and those that it has lent. Releasing NULL succeeds.
#[unsafe(no_mangle)]
pub extern "C" fn af_release_features(feat: af_features) -> af_err {
    entry("af_release_features", || {
        let columns = if feat.is_null() { None } else { Some(FEATURES.remove("feat", feat)?) };
        columns
            .into_iter()
            .flatten()
            .try_for_each(|column| ARRAYS.remove("feat", std::ptr::without_provenance_mut(column)).map(drop))
    })
}

/// How many features there are.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_features_num(num: Out<dim_t>, feat: af_features) -> af_err {
    answer("af_get_features_num", num, || Ok(ARRAYS.get("feat", columns(feat)?[0])?.len() as dim_t))
}

/// Lends the x coordinates. The handle lasts as long as `feat`; retain it to keep it longer. Releasing it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_features_xpos(out: Out<af_array>, feat: af_features) -> af_err {
    lend("af_get_features_xpos", out, feat, 0)
}

/// Lends the y coordinates, as `af_get_features_xpos` does.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_features_ypos(out: Out<af_array>, feat: af_features) -> af_err {
    lend("af_get_features_ypos", out, feat, 1)
}

/// Lends the scores, as `af_get_features_xpos` does.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_features_score(score: Out<af_array>, feat: af_features) -> af_err {
    lend("af_get_features_score", score, feat, 2)
}

/// Lends the orientations, as `af_get_features_xpos` does.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_features_orientation(orientation: Out<af_array>, feat: af_features) -> af_err {
    lend("af_get_features_orientation", orientation, feat, 3)
}

/// Lends the sizes, as `af_get_features_xpos` does.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_features_size(size: Out<af_array>, feat: af_features) -> af_err {
    lend("af_get_features_size", size, feat, 4)
}
