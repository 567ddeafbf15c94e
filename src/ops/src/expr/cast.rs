//! Conversion between any two types, and the type that two operands meet in.

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, Scalar, UnaryOp};

use super::Expr;

pub fn promote(a: DType, b: DType) -> DType {
    const ASCENDING: [DType; 14] = [B8, S8, U8, S16, U16, S32, U32, S64, U64, F16, F32, F64, C32, C64];
    match (a, b) {
        _ if a == b => a,
        (C32, F64) | (F64, C32) => C64,
        _ => ASCENDING.into_iter().rfind(|&dtype| dtype == a || dtype == b).unwrap_or(a),
    }
}

/// The type in which a mathematical function of `dtype` is computed and returned.
pub fn floating(dtype: DType) -> DType {
    if dtype.is_float() { dtype } else { F32 }
}

/// The gap above 1, in a float of 4 bytes or more.
pub fn epsilon(dtype: DType) -> f64 {
    if dtype.is_double() { f64::EPSILON } else { f32::EPSILON.into() }
}

/// `F64`, unless the array's device lacks it.
pub fn widest(like: &Array) -> DType {
    if like.device().info().has_f64 { F64 } else { F32 }
}

/// The narrowest real float of 4 bytes or more that keeps the array's values apart.
pub fn holding(array: &Array) -> DType {
    if matches!(array.dtype(), S32 | U32 | S64 | U64 | F64 | C64) { widest(array) } else { F32 }
}

impl Expr {
    /// Converts as C does on x86-64, on every device: a float loses its fraction and then wraps into a narrow or
    /// unsigned type. Where C's answer is undefined, it is the nearest. A complex number becomes real by its magnitude.
    pub fn cast(&self, to: DType) -> Self {
        let convert = |value: &Self, to| value.then(|array| array.convert(to));
        match (self.dtype(), to) {
            (from, _) if from == to => self.clone(),
            (F16, _) => convert(self, F32).cast(to),
            (_, B8) => self.ne(0),
            (C32 | C64, C32 | C64) => convert(self, to),
            (C32 | C64, _) => self.abs().cast(to),
            (_, C32 | C64) => self.cast(to.real()).complex(0),
            (_, F16) => convert(&self.cast(F32), F16),
            (F32 | F64, U8 | U16) => convert(&convert(self, S32), to),
            (F32 | F64, S8 | S16) => {
                self.abs().lt(f64::from(i32::MAX)).select(&convert(&convert(self, S32), to), convert(self, to))
            }
            (F32 | F64, U32) => convert(&convert(self, S64), to),
            (F32 | F64, U64) => {
                (self.lt(0) & self.gt(i64::MIN)).select(&convert(&convert(self, S64), U64), convert(self, U64))
            }
            _ => convert(self, to),
        }
    }

    /// The value of the type `to` that is nearest to a computed one. Those of `B8` are bytes, not truth values, so a
    /// mask's sum is a count.
    pub fn nearest(&self, to: DType) -> Self {
        let from = self.dtype();
        if to.is_float() || from == to {
            return self.cast(to);
        }
        let whole = if from.is_float() {
            self.unary(UnaryOp::Round)
        } else {
            let [least, most] =
                [Scalar::lowest, Scalar::highest].map(|end| [from, to].map(|dtype| end(dtype).integer()));
            let end = |value: Option<i128>| self.scalar(Scalar::from_integer(from, value.unwrap_or_default()));
            self.clamp(end(least[0].max(least[1])), end(most[0].min(most[1])))
        };
        whole.then(|whole| whole.convert(to))
    }
}
