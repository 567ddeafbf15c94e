//! The transform of one line.
//!
//! A real line of even length is read as half as many complex numbers. The spectrum of those and its own are each a
//! mix of the other with its mirror image.

use std::any::Any;
use std::f64::consts::TAU;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use ferrofire_core::device::{FftKind, Lines, Plans};
use ferrofire_core::{DType, Result};
use ferrofire_fft::{Fft, Precision};
use num_complex::Complex;

use super::long::{self, Long};
use crate::device::ensure_room;
use ferrofire_loops::simd::vectorized;

/// The elements that are worth a task.
pub const TASK_LEN: usize = 8 << 10;
/// More lines than this are shared out whole, however long, which is less work.
const FEW: usize = 4;

static PLANS: Plans<(FftKind, DType, usize, bool), Arc<dyn Any + Send + Sync>> = Plans::new();

pub fn trim_plans() {
    PLANS.trim();
}

enum Method<T> {
    Whole(Arc<dyn Fft<T>>),
    Long(Long<T>),
}

pub struct Plan<T> {
    len: usize,
    /// Whether it is real and of odd length, and so goes as that many complex numbers.
    is_widened: bool,
    method: Method<T>,
    /// For a real line of even length: one for each pair of mirrored frequencies, from the first on.
    twiddles: Vec<Complex<T>>,
}

impl<T: Precision + Pod> Plan<T> {
    pub fn get(kind: FftKind, dtype: DType, Lines { before, len, after }: Lines) -> Result<Arc<Self>> {
        let may_split = before == 1 && after <= FEW && len * dtype.size() >= long::LEAST_BYTES;
        let without =
            |rest: usize, prime| std::iter::successors(Some(rest), |n| (n % prime == 0).then(|| n / prime)).last();
        let is_smooth = [2, 3, 5, 7, 11].into_iter().try_fold(len, without) == Some(1);
        // Other lengths become convolutions, up to four times as long and with tables of their own.
        let bytes = len * dtype.size() * if is_smooth { 2 } else { 8 };
        let make = || ensure_room(2 * bytes).map(|()| Arc::new(Self::new(kind, len, may_split)) as _);
        let plan = PLANS.get((kind, dtype, len, may_split), bytes, make)?;
        Ok(Arc::clone(&*plan).downcast().expect("a plan of its key's type"))
    }

    fn new(kind: FftKind, len: usize, may_split: bool) -> Self {
        let is_inverse = matches!(kind, FftKind::Inverse | FftKind::ToReal);
        let is_real = matches!(kind, FftKind::FromReal | FftKind::ToReal);
        let is_halved = is_real && len.is_multiple_of(2);
        let twiddle = |k: usize| {
            let (sin, cos) = (TAU * k as f64 / len as f64).sin_cos();
            Complex::new(number(-sin), number(if is_inverse { cos } else { -cos }))
        };
        let (complex_len, pairs) = if is_halved { (len / 2, (len / 2 - 1) / 2) } else { (len, 0) };
        let whole = || Method::Whole(T::plan(complex_len, is_inverse));
        let method = may_split.then(|| Long::new(complex_len, is_inverse)).flatten().map_or_else(whole, Method::Long);
        Self { len, is_widened: is_real && !is_halved, method, twiddles: (1..=pairs).map(twiddle).collect() }
    }

    /// How many lines make a task. Threads share each long line instead.
    pub fn per_task(&self) -> usize {
        match self.method {
            Method::Whole(_) => TASK_LEN.div_ceil(self.len),
            Method::Long(_) => FEW,
        }
    }

    pub fn scratch_len(&self) -> usize {
        let widened = if self.is_widened { self.len } else { 0 };
        match &self.method {
            Method::Whole(plan) => widened + plan.get_inplace_scratch_len(),
            Method::Long(plan) => widened + plan.scratch_len(),
        }
    }

    /// The complex transform of the lines in `source`, or else of `lines` themselves.
    #[inline]
    pub fn apply(&self, source: Option<&[Complex<T>]>, lines: &mut [Complex<T>], scale: T, scratch: &mut [Complex<T>]) {
        let plan = match &self.method {
            Method::Whole(plan) => plan,
            Method::Long(plan) => return plan.apply(source, lines, scale, scratch),
        };
        source.into_iter().for_each(|source| lines.copy_from_slice(source));
        plan.process_with_scratch(lines, scratch);
        if scale != T::one() {
            let parts: &mut [T] = cast_slice_mut(lines);
            vectorized(
                #[inline(always)]
                move |_| parts.iter_mut().for_each(|part| *part = *part * scale),
            );
        }
    }

    /// From a real line to the first half of its spectrum.
    pub fn analyze(&self, line: &[T], spectrum: &mut [Complex<T>], scale: T, scratch: &mut [Complex<T>]) {
        if self.is_widened {
            let (whole, scratch) = scratch.split_at_mut(self.len);
            whole.iter_mut().zip(line).for_each(|(value, &real)| *value = real.into());
            self.apply(None, whole, T::one(), scratch);
            return spectrum.iter_mut().zip(whole).for_each(|(kept, value)| *kept = *value * scale);
        }
        let (last, packed) = spectrum.split_last_mut().expect("two frequencies");
        self.apply(Some(cast_slice(line)), packed, T::one(), scratch);
        let Complex { re, im } = packed[0] * scale;
        (packed[0], *last) = ((re + im).into(), (re - im).into());
        self.mix(&mut packed[1..], scale * number(0.5));
    }

    /// The inverse of [`Self::analyze`].
    pub fn synthesize(&self, spectrum: &[Complex<T>], line: &mut [T], scale: T, scratch: &mut [Complex<T>]) {
        if self.is_widened {
            let (whole, scratch) = scratch.split_at_mut(self.len);
            whole[..spectrum.len()].copy_from_slice(spectrum);
            whole[0].im = T::zero();
            whole.iter_mut().rev().zip(&spectrum[1..]).for_each(|(mirrored, value)| *mirrored = value.conj());
            self.apply(None, whole, T::one(), scratch);
            return line.iter_mut().zip(whole).for_each(|(real, value)| *real = value.re * scale);
        }
        let (packed, (last, spectrum)) = (cast_slice_mut(line), spectrum.split_last().expect("two frequencies"));
        packed.copy_from_slice(spectrum);
        packed[0] = Complex::new(spectrum[0].re + last.re, spectrum[0].re - last.re) * scale;
        self.mix(&mut packed[1..], scale);
        self.apply(None, packed, T::one(), scratch);
    }

    fn mix(&self, values: &mut [Complex<T>], scale: T) {
        let (low, rest) = values.split_at_mut(self.twiddles.len());
        let (middle, high) = rest.split_at_mut(rest.len() - low.len());
        middle.iter_mut().for_each(|value| *value = value.conj() * (scale + scale));
        vectorized(
            #[inline(always)]
            move |_| mix_pairs(low, high, &self.twiddles, scale),
        );
    }
}

#[inline(always)]
fn mix_pairs<T: Precision>(low: &mut [Complex<T>], high: &mut [Complex<T>], twiddles: &[Complex<T>], scale: T) {
    for ((low, high), twiddle) in low.iter_mut().zip(high.iter_mut().rev()).zip(twiddles) {
        let (even, odd) = (*low + high.conj(), (*low - high.conj()) * twiddle);
        (*low, *high) = ((even + odd) * scale, (even - odd).conj() * scale);
    }
}

pub fn number<T: Precision>(value: f64) -> T {
    T::from_f64(value).expect("a float")
}
