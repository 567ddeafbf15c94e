//! Ranges of indices.

use ferrofire_ops::index::{Index, Seq};

/// The indices from `begin` to `end` inclusive. Negative ones count from the end, so -1 is the last.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct af_seq {
    pub begin: f64,
    pub end: f64,
    pub step: f64,
}

impl From<af_seq> for Index {
    fn from(af_seq { begin, end, step }: af_seq) -> Self {
        Self::Seq(Seq { begin, end, step })
    }
}

/// An `af_seq` from its fields.
#[unsafe(no_mangle)]
pub extern "C" fn af_make_seq(begin: f64, end: f64, step: f64) -> af_seq {
    af_seq { begin, end, step }
}
