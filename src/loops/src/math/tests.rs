//! Compares every loop with the C library, at the instruction set that is active.

use std::f64::consts::FRAC_PI_2;
use std::fmt::Debug;

use super::*;

const SAMPLES: usize = 60_000;

fn random(seed: u64) -> impl FnMut() -> u64 {
    let mut state = seed;
    move || {
        state = state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(0x1405_7B7E_F767_814F);
        (state ^ state >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

fn special<T: Float>() -> Vec<T> {
    let neighbours = |x: T| [x, T::with_bits(x.bits() + T::int(1)), T::with_bits(x.bits() - T::int(1))];
    let round = [0.25, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 8.25, 88.5, 89.0, 103.0, 171.5, 709.5, 710.2, 745.0, 1e19, 1e30];
    let ends = [T::MIN_POSITIVE, T::WHOLE, T::with_bits(T::int(1)), T::with_bits(T::INFINITY.bits() - T::int(1))];
    let positive = round.map(T::of).into_iter().chain(ends).flat_map(neighbours).chain([T::NAN]);
    positive.flat_map(|x| [x, -x]).collect()
}

/// Any bits at all, then ever wider ranges around 0, numbers near 1, whole numbers, and the multiples of π/2.
fn arguments<T: Float>(seed: u64) -> Vec<T> {
    let mut next = random(seed);
    let mut all: Vec<_> = (0..SAMPLES).map(|_| T::with_bits(T::int(next() >> (64 - 8 * size_of::<T>())))).collect();
    let mut signed = || next() as i64 as f64 / i64::MAX as f64;
    for reach in [0.01, 0.6, 1.0, 2.0, 6.0, 12.0, 30.0, 110.0, 760.0, 6e3, 1e5, 1e6, 1e12] {
        all.extend((0..SAMPLES).map(|_| T::of(signed() * reach)));
    }
    all.extend((0..SAMPLES).map(|_| T::of(1.0 + signed().powi(9))));
    all.extend((0..SAMPLES).map(|_| T::of((signed() * 20.0).round())));
    all.extend((0..SAMPLES).map(|n| T::of(n as f64 * FRAC_PI_2)));
    all
}

fn run<T: Float>(kernel: Kernel, a: &[T], b: &[T]) -> Vec<T> {
    let mut out = vec![T::ZERO; a.len().min(b.len())];
    // SAFETY: both operands are at least as long as the output.
    unsafe { kernel(out.as_mut_ptr().cast(), a.as_ptr().cast(), b.as_ptr().cast(), std::ptr::null(), out.len()) };
    out
}

/// Infinite unless signs, infinities and NaNs agree.
fn ulps<T: Float>(got: T, wanted: f64) -> f64 {
    let (rounded, got): (f64, f64) = (T::of(wanted).into(), got.into());
    if got.to_bits() == rounded.to_bits() || got.is_nan() && wanted.is_nan() {
        return 0.0;
    }
    if !got.is_finite() || !rounded.is_finite() || got.is_sign_negative() != wanted.is_sign_negative() {
        return f64::INFINITY;
    }
    let binade = f64::from_bits(wanted.to_bits() & f64::INFINITY.to_bits()).max(T::MIN_POSITIVE.into());
    (got - wanted).abs() / (binade / T::WHOLE.into())
}

/// Prints the worst error, and returns the complaint if it is too large.
fn check<T: Float>(op: impl Debug, kernel: Kernel, sure: fn(f64, f64) -> f64, a: &[T], b: &[T]) -> Option<String> {
    let cases = run(kernel, a, b).into_iter().zip(a.iter().zip(b)).map(|(got, (&a, &b))| (got, a.into(), b.into()));
    let errors = cases.map(|(got, a, b)| (ulps(got, sure(a, b)), a, b));
    let (error, a, b) = errors.max_by(|x, y| x.0.total_cmp(&y.0))?;
    let name = format!("{op:?}");
    let exact = ["Floor", "Ceil", "Trunc", "Round", "Mod", "Remainder"].contains(&name.as_str());
    let report = format!("{name} of {}: {error:.2} ulp at {a:e}, {b:e}", std::any::type_name::<T>());
    println!("{report}");
    (error > if exact { 0.0 } else { 4.0 }).then_some(report)
}

fn all_are_within_4_ulp<T: Float>() {
    let x = [special::<T>(), arguments(1)].concat();
    let mut faults: Vec<_> = UNARY.iter().filter_map(|&(op, sure)| check(op, unary::<T>(op), sure, &x, &x)).collect();

    let (mut a, mut b): (Vec<T>, Vec<T>) = (arguments(2), arguments(3));
    let mut next = random(4);
    for n in 0..a.len() {
        // Unlike ranges, and the exponents that take a power to either end of the finite numbers.
        let reach = T::either(100.0, 740.0).into() * (next() as i64 as f64 / i64::MAX as f64);
        b.extend([b[next() as usize % x.len().min(b.len())], T::of(reach / a[n].abs().into().ln())]);
        a.extend([a[n], a[n].abs()]);
    }
    for &first in &special() {
        b.extend(special::<T>());
        a.resize(b.len(), first);
    }
    faults.extend(BINARY.iter().filter_map(|&(op, sure)| check(op, binary::<T>(op), sure, &a, &b)));
    assert!(faults.is_empty(), "{faults:#?}");
}

fn whole_answers_are_exact<T: Float + Debug>() {
    let limit: f64 = 2.0 * T::WHOLE.into();
    let exact = |name, kernel, cases: Vec<[f64; 3]>| {
        let [a, b, wanted] = [0, 1, 2].map(|n| cases.iter().map(|case| T::of(case[n])).collect::<Vec<_>>());
        for ((got, wanted), case) in run(kernel, &a, &b).into_iter().zip(wanted).zip(cases) {
            assert_eq!(got, wanted, "{name} of {case:?}");
        }
    };
    let powers = |base: f64| (0..60).map(move |n| [base, n.into(), base.powi(n)]).filter(|case| case[2].abs() <= limit);
    exact("pow", binary::<T>(BinaryOp::Pow), (-3000..3000).flat_map(|base| powers(base.into())).collect());
    exact("pow", binary::<T>(BinaryOp::Pow), (0..4000).map(f64::from).map(|n| [n * n, 0.5, n]).collect());
    exact("exp2", unary::<T>(UnaryOp::Exp2), powers(2.0).map(|[_, n, power]| [n, n, power]).collect());
    exact("log2", unary::<T>(UnaryOp::Log2), powers(2.0).map(|[_, n, power]| [power, power, n]).collect());
    exact("log10", unary::<T>(UnaryOp::Log10), powers(10.0).map(|[_, n, power]| [power, power, n]).collect());
    exact("cbrt", unary::<T>(UnaryOp::Cbrt), (-255..256).map(f64::from).map(|n| [n * n * n, n * n * n, n]).collect());
    let factorial = |n: u32| [(n + 1).into(), (n + 1).into(), (1..=n).map(f64::from).product()];
    exact("tgamma", unary::<T>(UnaryOp::Tgamma), (0..=22).map(factorial).collect());
}

#[test]
fn single_precision_is_within_4_ulp() {
    all_are_within_4_ulp::<f32>();
}

#[test]
fn double_precision_is_within_4_ulp() {
    all_are_within_4_ulp::<f64>();
}

#[test]
fn powers_roots_and_factorials_of_whole_numbers_are_exact() {
    whole_answers_are_exact::<f32>();
    whole_answers_are_exact::<f64>();
}
