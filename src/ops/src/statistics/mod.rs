//! Statistics.

mod covariance;
mod histogram;
mod moments;

pub use covariance::{correlation, covariance};
pub use histogram::histogram;
pub use moments::{Bias, Moments};
