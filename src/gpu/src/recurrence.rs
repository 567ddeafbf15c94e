//! The feedback of a recursive filter.

use ferrofire_core::device::{Feedback, Recurrence};
use ferrofire_core::{Buffer, Result, Scalar};

use crate::Gpu;
use crate::kernel::Source;

static RECURRENCE: Source = Source { name: "recurrence", text: include_str!("recurrence.cl") };

/// The bytes of taps that a thread keeps in registers.
const MOST_HELD: usize = 128;

impl Recurrence for Gpu {
    fn feed_back(&'static self, Feedback { dtype, len, count, order, taps }: Feedback, values: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let is_short = order * dtype.size() <= MOST_HELD;
            let mut call = self.kernel(&RECURRENCE);
            call.define("T", dtype).define("TAPS", if is_short { order } else { 0 }).arg(values).arg(taps);
            call.arg(len as i64).arg(count as i64).arg(order as i64).arg(Scalar::from_f64(dtype, 0.0));
            call.launch(if is_short { count.div_ceil(self.group_size()) } else { count })
        })
    }
}
