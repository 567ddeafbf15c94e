//! The loops that convert between types.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use ferrofire_elements::DType::{self, *};
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::kernel::{Kernel, unary};
use crate::with_type;

#[allow(clippy::unnecessary_cast, reason = "each expression stands for every pair of types")]
pub fn cast(from: DType, to: DType) -> Kernel {
    match (from, to) {
        // SAFETY: the contract of `Kernel`.
        (F16, F32) => |out, a, _, _, len| unsafe {
            from_raw_parts(a.cast::<f16>(), len).convert_to_f32_slice(from_raw_parts_mut(out.cast(), len));
        },
        // SAFETY: the contract of `Kernel`.
        (F32, F16) => |out, a, _, _, len| unsafe {
            from_raw_parts_mut(out.cast::<f16>(), len).convert_from_f32_slice(from_raw_parts(a.cast(), len));
        },
        (C32, C64) => unary(|[re, im]: [f32; 2], _| [re as f64, im as f64]),
        (C64, C32) => unary(|[re, im]: [f64; 2], _| [re as f32, im as f32]),
        (_, F32 | F64) => with_type!(from, A in real => with_type!(to, R in float => unary(|a: A, _| a as R))),
        // `as` means the same, but does not vectorize.
        (F32 | F64, _) => with_type!(from, A in float => with_type!(to, R in integer => unary(|a: A, _| {
            let (low, high) = (R::MIN as A, R::MAX as A);
            let inside = if a > low && a < high { a } else { 0.0 };
            // SAFETY: it lies strictly between the ends of the type.
            let whole: R = unsafe { inside.to_int_unchecked() };
            if a >= high { R::MAX } else if a <= low { R::MIN } else { whole }
        }))),
        _ => with_type!(from, A in integer => with_type!(to, R in unsigned => unary(|a: A, _| a as R))),
    }
}
