//! Means, variances and covariances. Integers give f32, or f64 if they have 64 bits.

use ferrofire_core::Result;
use ferrofire_ops::statistics::{self, Bias, Moments};

use crate::af::algorithm::reduce::number;
use crate::af::defines::{af_array, af_err, af_var_bias, dim_t};
use crate::arg::{Enum, Flag, Out, array, meanings};
use crate::call::{produce, produce_all};

meanings! {
    af_var_bias as Bias, else Argument;
    AF_VARIANCE_DEFAULT => Bias::Population, AF_VARIANCE_SAMPLE => Bias::Sample,
    AF_VARIANCE_POPULATION => Bias::Population,
}

fn plain(input: af_array, dim: Option<dim_t>) -> Result<Moments> {
    Moments::new(&array("in", input)?, None, dim)
}

fn weighted(input: af_array, weights: af_array, dim: Option<dim_t>) -> Result<Moments> {
    Moments::new(&array("in", input)?, Some(&array("weights", weights)?), dim)
}

/// The flag of the older functions, which means the opposite of its name.
fn flagged(isbiased: Flag) -> Bias {
    if isbiased.get() { Bias::Sample } else { Bias::Population }
}

/// The mean along `dim`. Integers give f32, or f64 if they have 64 bits.
#[unsafe(no_mangle)]
pub extern "C" fn af_mean(out: Out<af_array>, r#in: af_array, dim: dim_t) -> af_err {
    produce("af_mean", out, || plain(r#in, Some(dim))?.mean())
}

/// `af_mean` with f32 or f64 weights, whose dimensions of 1 stretch.
#[unsafe(no_mangle)]
pub extern "C" fn af_mean_weighted(out: Out<af_array>, r#in: af_array, weights: af_array, dim: dim_t) -> af_err {
    produce("af_mean_weighted", out, || weighted(r#in, weights, Some(dim))?.mean())
}

/// `af_mean` of the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_mean_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    number("af_mean_all", real, imag, || plain(r#in, None)?.mean()?.first())
}

/// `af_mean_weighted` of the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_mean_all_weighted(real: Out<f64>, imag: Out<f64>, r#in: af_array, weights: af_array) -> af_err {
    number("af_mean_all_weighted", real, imag, || weighted(r#in, weights, None)?.mean()?.first())
}

/// The variance along `dim`, in the type that `af_mean` gives. `AF_VARIANCE_DEFAULT` is a population's. That of complex
/// numbers is the mean squared magnitude of their distances from the mean.
#[unsafe(no_mangle)]
pub extern "C" fn af_var_v2(out: Out<af_array>, r#in: af_array, bias: Enum<af_var_bias>, dim: dim_t) -> af_err {
    produce("af_var_v2", out, || plain(r#in, Some(dim))?.variance(bias.get("bias")?))
}

/// `af_var_v2`, of a sample if `isbiased`.
#[deprecated(note = "use af_var_v2")]
#[unsafe(no_mangle)]
pub extern "C" fn af_var(out: Out<af_array>, r#in: af_array, isbiased: Flag, dim: dim_t) -> af_err {
    produce("af_var", out, || plain(r#in, Some(dim))?.variance(flagged(isbiased)))
}

/// The weighted variance of a population along `dim`. Each squared distance from the weighted mean has its weight.
#[unsafe(no_mangle)]
pub extern "C" fn af_var_weighted(out: Out<af_array>, r#in: af_array, weights: af_array, dim: dim_t) -> af_err {
    produce("af_var_weighted", out, || weighted(r#in, weights, Some(dim))?.variance(Bias::Population))
}

/// `af_var_v2` of the whole array, on the host.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_var_all_v2(
    realVal: Out<f64>,
    imagVal: Out<f64>,
    r#in: af_array,
    bias: Enum<af_var_bias>,
) -> af_err {
    number("af_var_all_v2", realVal, imagVal, || plain(r#in, None)?.variance(bias.get("bias")?)?.first())
}

/// `af_var_all_v2`, of a sample if `isbiased`.
#[deprecated(note = "use af_var_all_v2")]
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_var_all(realVal: Out<f64>, imagVal: Out<f64>, r#in: af_array, isbiased: Flag) -> af_err {
    number("af_var_all", realVal, imagVal, || plain(r#in, None)?.variance(flagged(isbiased))?.first())
}

/// `af_var_weighted` of the whole array, on the host.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_var_all_weighted(
    realVal: Out<f64>,
    imagVal: Out<f64>,
    r#in: af_array,
    weights: af_array,
) -> af_err {
    number("af_var_all_weighted", realVal, imagVal, || {
        weighted(r#in, weights, None)?.variance(Bias::Population)?.first()
    })
}

/// The mean and the variance along `dim`, in one pass. `weights` may be NULL or empty.
#[unsafe(no_mangle)]
pub extern "C" fn af_meanvar(
    mean: Out<af_array>,
    var: Out<af_array>,
    r#in: af_array,
    weights: af_array,
    bias: Enum<af_var_bias>,
    dim: dim_t,
) -> af_err {
    produce_all("af_meanvar", [("mean", mean), ("var", var)], || {
        let has_weights = !weights.is_null() && !array("weights", weights)?.is_empty();
        let moments = if has_weights { weighted(r#in, weights, Some(dim)) } else { plain(r#in, Some(dim)) }?;
        Ok([moments.mean()?, moments.variance(bias.get("bias")?)?])
    })
}

/// The standard deviation of real numbers along `dim`.
#[unsafe(no_mangle)]
pub extern "C" fn af_stdev_v2(out: Out<af_array>, r#in: af_array, bias: Enum<af_var_bias>, dim: dim_t) -> af_err {
    produce("af_stdev_v2", out, || plain(r#in, Some(dim))?.deviation(bias.get("bias")?))
}

/// `af_stdev_v2` of a population.
#[deprecated(note = "use af_stdev_v2")]
#[unsafe(no_mangle)]
pub extern "C" fn af_stdev(out: Out<af_array>, r#in: af_array, dim: dim_t) -> af_err {
    produce("af_stdev", out, || plain(r#in, Some(dim))?.deviation(Bias::Population))
}

/// `af_stdev_v2` of the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_stdev_all_v2(real: Out<f64>, imag: Out<f64>, r#in: af_array, bias: Enum<af_var_bias>) -> af_err {
    number("af_stdev_all_v2", real, imag, || plain(r#in, None)?.deviation(bias.get("bias")?)?.first())
}

/// `af_stdev_all_v2` of a population.
#[deprecated(note = "use af_stdev_all_v2")]
#[unsafe(no_mangle)]
pub extern "C" fn af_stdev_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    number("af_stdev_all", real, imag, || plain(r#in, None)?.deviation(Bias::Population)?.first())
}

/// The covariance of each column of `X` with the same column of `Y`. Each column is centred on its own mean.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_cov_v2(out: Out<af_array>, X: af_array, Y: af_array, bias: Enum<af_var_bias>) -> af_err {
    produce("af_cov_v2", out, || statistics::covariance(&array("X", X)?, &array("Y", Y)?, bias.get("bias")?))
}

/// `af_cov_v2`, of a sample if `isbiased`.
#[deprecated(note = "use af_cov_v2")]
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_cov(out: Out<af_array>, X: af_array, Y: af_array, isbiased: Flag) -> af_err {
    produce("af_cov", out, || statistics::covariance(&array("X", X)?, &array("Y", Y)?, flagged(isbiased)))
}

/// Pearson's correlation coefficient of two whole arrays.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_corrcoef(realVal: Out<f64>, imagVal: Out<f64>, X: af_array, Y: af_array) -> af_err {
    number("af_corrcoef", realVal, imagVal, || statistics::correlation(&array("X", X)?, &array("Y", Y)?)?.first())
}
