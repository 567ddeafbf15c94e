//! The feedback of a recursive filter. Each column is one chain of dependent values, so threads share the columns.

use std::ops::{Add, Mul, Sub};

use bytemuck::Pod;
use ferrofire_core::device::{Feedback, Recurrence};
use ferrofire_core::{Buffer, Result};

use crate::device::Cpu;
use crate::element::Elements;
use crate::parallel;
use ferrofire_loops::simd::vectorized;
use ferrofire_loops::with_type;

const LANES: usize = 8;
/// The multiplications that are worth a task.
const TASK_WORK: usize = 1 << 15;

trait Number: Pod + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}

impl<T: Pod + Send + Sync + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Number for T {}

impl Recurrence for Cpu {
    fn feed_back(&'static self, feedback: Feedback, values: &Buffer) -> Result<()> {
        match feedback.dtype.is_complex() {
            true => with_type!(feedback.dtype, T in complex => columns::<T>(feedback, values)),
            false => with_type!(feedback.dtype, T in float => columns::<T>(feedback, values)),
        }
        Ok(())
    }
}

fn columns<T: Number>(Feedback { len, count, order, taps, .. }: Feedback, values: &Buffer) {
    // SAFETY: the buffers differ, and the caller has given us the values to write.
    let (taps, values) = unsafe {
        (Elements::<T>::of(taps).slice(0..order * count), Elements::<T>::of(values).slice_mut(0..len * count))
    };
    parallel::chunks(values, TASK_WORK.div_ceil(len.saturating_mul(order)) * len, |start, part| {
        for (values, taps) in part.chunks_mut(len).zip(taps[start / len * order..].chunks(order)) {
            match order {
                1 => short_column::<T, 1>(values, taps),
                2 => short_column::<T, 2>(values, taps),
                3 => short_column::<T, 3>(values, taps),
                4 => short_column::<T, 4>(values, taps),
                _ => vectorized(
                    #[inline(always)]
                    move |_| column(values, taps),
                ),
            }
        }
    });
}

/// Keeps the past in registers.
fn short_column<T: Number, const ORDER: usize>(values: &mut [T], taps: &[T]) {
    let (mut past, taps) = ([T::zeroed(); ORDER], &taps[..ORDER]);
    for value in values {
        *value = past.iter().zip(taps).fold(*value, |value, (&past, &tap)| value - past * tap);
        past = std::array::from_fn(|k| past.get(k + 1).copied().unwrap_or(*value));
    }
}

#[inline(always)]
fn column<T: Number>(values: &mut [T], taps: &[T]) {
    for n in 1..values.len() {
        let known = n.min(taps.len());
        let (past, taps, mut value) = (&values[n - known..n], &taps[taps.len() - known..], values[n]);
        // A vector load of the newest values would wait for their stores, so those go one by one.
        let old = known.saturating_sub(LANES) / LANES * LANES;
        if old > 0 {
            let mut sums = [T::zeroed(); LANES];
            for (past, taps) in past[..old].as_chunks::<LANES>().0.iter().zip(taps.as_chunks::<LANES>().0) {
                sums = std::array::from_fn(|lane| sums[lane] + past[lane] * taps[lane]);
            }
            value = sums.into_iter().fold(value, T::sub);
        }
        values[n] = past[old..].iter().zip(&taps[old..]).fold(value, |value, (&past, &tap)| value - past * tap);
    }
}
