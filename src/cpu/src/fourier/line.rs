//! The transform of one line.
//!
//! A real line of even length is read as half as many complex numbers. The spectrum of those and its own are each a
//! mix of the other with its mirror image.

use std::any::Any;
use std::f64::consts::TAU;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use ferrofire_core::device::{FftKind, Plans};
use ferrofire_core::{DType, Result};
use ferrofire_fft::{Fft, Precision};
use num_complex::Complex;

use crate::device::ensure_room;
use ferrofire_loops::simd::vectorized;

static PLANS: Plans<(FftKind, DType, usize), Arc<dyn Any + Send + Sync>> = Plans::new();

pub fn trim_plans() {
    PLANS.trim();
}

pub struct Plan<T> {
    len: usize,
    pub complex: Arc<dyn Fft<T>>,
    /// For a real line of even length: one for each pair of mirrored frequencies, from the first on.
    twiddles: Vec<Complex<T>>,
}

impl<T: Precision + Pod> Plan<T> {
    pub fn get(kind: FftKind, dtype: DType, len: usize) -> Result<Arc<Self>> {
        let without =
            |rest: usize, prime| std::iter::successors(Some(rest), |n| (n % prime == 0).then(|| n / prime)).last();
        let is_smooth = [2, 3, 5, 7, 11].into_iter().try_fold(len, without) == Some(1);
        // Other lengths become convolutions, up to four times as long and with tables of their own.
        let bytes = len * dtype.size() * if is_smooth { 2 } else { 8 };
        let make = || ensure_room(2 * bytes).map(|()| Arc::new(Self::new(kind, len)) as _);
        let plan = PLANS.get((kind, dtype, len), bytes, make)?;
        Ok(Arc::clone(&*plan).downcast().expect("a plan of its key's type"))
    }

    fn new(kind: FftKind, len: usize) -> Self {
        let is_inverse = matches!(kind, FftKind::Inverse | FftKind::ToReal);
        let is_halved = matches!(kind, FftKind::FromReal | FftKind::ToReal) && len.is_multiple_of(2);
        let twiddle = |k: usize| {
            let (sin, cos) = (TAU * k as f64 / len as f64).sin_cos();
            Complex::new(number(-sin), number(if is_inverse { cos } else { -cos }))
        };
        let (complex_len, pairs) = if is_halved { (len / 2, (len / 2 - 1) / 2) } else { (len, 0) };
        Self { len, complex: T::plan(complex_len, is_inverse), twiddles: (1..=pairs).map(twiddle).collect() }
    }

    /// What a real transform needs.
    pub fn scratch_len(&self) -> usize {
        self.complex.get_inplace_scratch_len() + if self.len.is_multiple_of(2) { 0 } else { self.len }
    }

    /// From a real line to the first half of its spectrum.
    pub fn analyze(&self, line: &[T], spectrum: &mut [Complex<T>], scale: T, scratch: &mut [Complex<T>]) {
        if !self.len.is_multiple_of(2) {
            let (whole, scratch) = scratch.split_at_mut(self.len);
            whole.iter_mut().zip(line).for_each(|(value, &real)| *value = real.into());
            self.complex.process_with_scratch(whole, scratch);
            return spectrum.iter_mut().zip(whole).for_each(|(kept, value)| *kept = *value * scale);
        }
        let (last, packed) = spectrum.split_last_mut().expect("two frequencies");
        packed.copy_from_slice(cast_slice(line));
        self.complex.process_with_scratch(packed, scratch);
        let Complex { re, im } = packed[0] * scale;
        (packed[0], *last) = ((re + im).into(), (re - im).into());
        self.mix(&mut packed[1..], scale * number(0.5));
    }

    /// The inverse of [`Self::analyze`].
    pub fn synthesize(&self, spectrum: &[Complex<T>], line: &mut [T], scale: T, scratch: &mut [Complex<T>]) {
        if !self.len.is_multiple_of(2) {
            let (whole, scratch) = scratch.split_at_mut(self.len);
            whole[..spectrum.len()].copy_from_slice(spectrum);
            whole[0].im = T::zero();
            whole.iter_mut().rev().zip(&spectrum[1..]).for_each(|(mirrored, value)| *mirrored = value.conj());
            self.complex.process_with_scratch(whole, scratch);
            return line.iter_mut().zip(whole).for_each(|(real, value)| *real = value.re * scale);
        }
        let (packed, (last, spectrum)) = (cast_slice_mut(line), spectrum.split_last().expect("two frequencies"));
        packed.copy_from_slice(spectrum);
        packed[0] = Complex::new(spectrum[0].re + last.re, spectrum[0].re - last.re) * scale;
        self.mix(&mut packed[1..], scale);
        self.complex.process_with_scratch(packed, scratch);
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

fn number<T: Precision>(value: f64) -> T {
    T::from_f64(value).expect("a float")
}
