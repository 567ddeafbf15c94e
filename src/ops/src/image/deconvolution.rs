//! Undoing a known blur, through spectra.

use ferrofire_core::DType::*;
use ferrofire_core::device::FftKind;
use ferrofire_core::{Array, EdgeRule, Result, Scalar, Shape, ensure};

use super::{check_matrix, check_type};
use crate::expr::{Expr, Formula};
use crate::signal::{fft, fft_to_real};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iteration {
    Landweber,
    RichardsonLucy,
}

/// `relaxation` is Landweber's step.
pub fn iterative(image: &Array, blur: &Array, iterations: u32, relaxation: f32, method: Iteration) -> Result<Array> {
    check_matrix("in", image)?;
    check_matrix("ker", blur)?;
    ensure!(iterations > 0, Argument, "iterations is 0, but must be positive");
    check_positive("relax_factor", relaxation)?;
    let problem = Problem::new(image, blur)?;
    match method {
        Iteration::Landweber => problem.landweber(iterations, relaxation.into()),
        Iteration::RichardsonLucy => problem.richardson_lucy(iterations),
    }
}

/// The least-squares answer under Tikhonov's penalty, `gamma`.
pub fn inverse(image: &Array, blur: &Array, gamma: f32) -> Result<Array> {
    check_matrix("in", image)?;
    check_matrix("psf", blur)?;
    check_positive("gamma", gamma)?;
    let problem = Problem::new(image, blur)?;
    problem.solve(&(problem.transfer.conj() * (1.0 / (power(&problem.transfer) + f64::from(gamma)))))
}

fn check_positive(name: &str, value: f32) -> Result<()> {
    ensure!(value > 0.0 && value.is_finite(), Argument, "{name} is {value}, but must be positive and finite");
    Ok(())
}

struct Problem {
    /// With its edges repeated, so that the blur does not wrap round.
    padded: Array,
    /// Where the image lies in it.
    corner: [usize; 2],
    shape: Shape,
    /// The blur's spectrum.
    transfer: Expr,
}

impl Problem {
    fn new(image: &Array, blur: &Array) -> Result<Self> {
        check_type(image, &[F32, S8, U8, S16, U16])?;
        let (shape, sides) = (image.shape(), blur.shape());
        let whole = Shape::new(&[0, 1].map(|dim| smooth_length(shape[dim] + sides[dim])))?;
        let corner = [0, 1].map(|dim| (whole[dim] - shape[dim]) / 2);
        let padded = image.window(whole, &corner.map(|margin| -(margin as isize)), EdgeRule::Clamp)?.convert(F32)?;
        let blur = blur.expr().cast(F32).done()?.window(whole, &[], EdgeRule::Zero)?;
        let centred = blur.window(whole, &[0, 1].map(|dim| (sides[dim] / 2) as isize), EdgeRule::Wrap)?;
        Ok(Self { padded, corner, shape, transfer: spectrum(&centred)?.expr() })
    }

    /// Each step is `x <- kept * x + step * conj(transfer) * image`, so doubling finds the sum of all in a few.
    fn landweber(&self, iterations: u32, step: f64) -> Result<Array> {
        let kept = 1.0 - power(&self.transfer) * step;
        let (mut power, mut series) = (kept.clone(), kept.scalar(Scalar::from_f64(F32, 1.0)));
        for bit in (0..iterations.ilog2()).rev() {
            (series, power) = (series * (&power + 1), power.square());
            if iterations >> bit & 1 == 1 {
                (series, power) = (series * &kept + 1, power * &kept);
            }
        }
        self.solve(&(self.transfer.conj() * (series * step) + power))
    }

    fn richardson_lucy(&self, iterations: u32) -> Result<Array> {
        let mut estimate = self.padded.clone();
        self.padded.eval()?;
        for _ in 0..iterations {
            let blurred = filtered(&estimate, &self.transfer)?.expr();
            let ratio = blurred.ne(0).select(&(self.padded.expr() / &blurred), 0).done()?;
            estimate = (estimate.expr() * &filtered(&ratio, &self.transfer.conj())?).done()?;
            estimate.eval()?;
        }
        self.cropped(&estimate)
    }

    fn solve(&self, response: &Expr) -> Result<Array> {
        self.cropped(&filtered(&self.padded, response)?)
    }

    fn cropped(&self, whole: &Array) -> Result<Array> {
        whole.rearranged(|layout| layout.sliced(self.shape, &self.corner, &[1, 1]))
    }
}

fn spectrum(image: &Array) -> Result<Array> {
    fft(image, FftKind::FromReal, &[0, 0], 1.0)
}

fn power(spectrum: &Expr) -> Expr {
    spectrum.real().square() + spectrum.imag().square()
}

/// Multiplies the image's spectrum by `response`.
fn filtered(image: &Array, response: &Expr) -> Result<Array> {
    let product = (response * &spectrum(image)?).done()?;
    fft_to_real(&product, 2, image.shape()[0] % 2 == 1, 1.0 / image.len() as f64)
}

/// The least length from `least` on with no prime factor above 13. Results depend on it, so it is ArrayFire's choice.
fn smooth_length(least: usize) -> usize {
    let without = |rest: usize, prime: usize| {
        std::iter::successors(Some(rest), |rest| rest.is_multiple_of(prime).then(|| rest / prime))
            .last()
            .unwrap_or(rest)
    };
    (least..).find(|&len| [2, 3, 5, 7, 11, 13].into_iter().fold(len, without) == 1).unwrap_or(least)
}
