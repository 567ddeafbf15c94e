//! Statistics.

mod covariance;
mod histogram;
mod moments;
mod spread;

pub use covariance::{correlation, covariance};
pub use histogram::histogram;
pub use moments::{Bias, Moments};
pub(crate) use spread::{most_spread, spread};
