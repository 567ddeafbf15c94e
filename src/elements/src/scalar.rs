//! One value of any element type.

use bytemuck::Pod;
use half::f16;

use crate::DType::{self, *};

/// An element, as the bytes that a buffer would hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    dtype: DType,
    bytes: [u8; 16],
}

impl Scalar {
    /// Takes one element from the front of `bytes`.
    pub fn from_bytes(dtype: DType, bytes: &[u8]) -> Self {
        let mut scalar = Self { dtype, bytes: [0; 16] };
        scalar.bytes[..dtype.size()].copy_from_slice(&bytes[..dtype.size()]);
        scalar
    }

    /// Unlike [`Self::from_bytes`], it copies a length that the compiler knows.
    fn of(dtype: DType, value: impl Pod) -> Self {
        let mut bytes = [0; 16];
        bytes[..size_of_val(&value)].copy_from_slice(bytemuck::bytes_of(&value));
        Self { dtype, bytes }
    }

    /// Rounds to a floating type. For an integer type it drops the fraction, and then wraps as C does; but where C's
    /// answer is undefined, it takes the nearest integer.
    pub fn from_f64(dtype: DType, value: f64) -> Self {
        Self::from_parts(dtype, value, 0.0)
    }

    /// As [`Self::from_f64`]; a real type ignores `imaginary`.
    pub fn from_parts(dtype: DType, real: f64, imaginary: f64) -> Self {
        match dtype {
            F16 => Self::of(dtype, f16::from_f64_const(real)),
            F32 => Self::of(dtype, real as f32),
            F64 => Self::of(dtype, real),
            C32 => Self::of(dtype, [real as f32, imaginary as f32]),
            C64 => Self::of(dtype, [real, imaginary]),
            B8 if real != 0.0 && real as i64 as i8 == 0 => Self::from_integer(dtype, 1),
            _ => {
                let via = if matches!(dtype, U32 | S64 | U64) { S64 } else { S32 };
                let [least, most] = [Self::lowest(via), Self::highest(if dtype == U64 { U64 } else { via })];
                match real {
                    _ if real <= least.parts()[0] => Self::lowest(dtype),
                    _ if real >= most.parts()[0] => Self::highest(dtype),
                    _ => Self::from_integer(dtype, real as i128),
                }
            }
        }
    }

    /// Wraps to an integer type, and rounds to a floating one.
    pub fn from_integer(dtype: DType, value: i128) -> Self {
        if dtype.is_float() {
            return Self::from_f64(dtype, value as f64);
        }
        Self::from_bytes(dtype, &value.to_le_bytes())
    }

    /// The greatest value of a real type.
    pub fn highest(dtype: DType) -> Self {
        let bits = 8 * dtype.size() - usize::from(!dtype.is_unsigned());
        if dtype.is_float() { Self::from_f64(dtype, f64::INFINITY) } else { Self::from_integer(dtype, (1 << bits) - 1) }
    }

    /// The least value of a real type.
    pub fn lowest(dtype: DType) -> Self {
        match Self::highest(dtype).integer() {
            // One more wraps around.
            Some(highest) => Self::from_integer(dtype, highest + 1),
            None => Self::from_f64(dtype, f64::NEG_INFINITY),
        }
    }

    pub fn dtype(&self) -> DType {
        self.dtype
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.dtype.size()]
    }

    /// The value as the Rust type that its dtype stands for.
    pub fn get<T: Pod>(&self) -> T {
        bytemuck::pod_read_unaligned(self.bytes())
    }

    /// The exact value of an integer or a truth value.
    pub fn integer(&self) -> Option<i128> {
        let unused = 128 - 8 * self.dtype.size();
        let bits = i128::from_le_bytes(self.bytes);
        (!self.dtype.is_float()).then(|| if self.dtype.is_unsigned() { bits } else { bits << unused >> unused })
    }

    /// The real and imaginary parts.
    pub fn parts(&self) -> [f64; 2] {
        match self.dtype {
            F16 => [self.get::<f16>().into(), 0.0],
            F32 | C32 => bytemuck::pod_read_unaligned::<[f32; 2]>(&self.bytes[..8]).map(f64::from),
            F64 | C64 => bytemuck::pod_read_unaligned(&self.bytes),
            _ => [self.integer().unwrap_or_default() as f64, 0.0],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_truncate_then_wrap() {
        assert_eq!(Scalar::from_f64(U8, -1.9).integer(), Some(255));
        assert_eq!(Scalar::from_f64(S16, -2.5).integer(), Some(-2));
        assert_eq!(Scalar::from_integer(U64, u64::MAX.into()).integer(), Some(u64::MAX.into()));
    }

    #[test]
    fn an_infinity_is_the_nearest_integer() {
        for dtype in DType::ALL.into_iter().filter(|dtype| dtype.is_integer()) {
            assert_eq!(Scalar::from_f64(dtype, f64::INFINITY), Scalar::highest(dtype));
            assert_eq!(Scalar::from_f64(dtype, f64::NEG_INFINITY), Scalar::lowest(dtype));
        }
    }

    #[test]
    fn every_type_holds_a_small_number() {
        for dtype in DType::ALL {
            let imaginary = if dtype.is_complex() { -2.0 } else { 0.0 };
            assert_eq!(Scalar::from_parts(dtype, 7.0, -2.0).parts(), [7.0, imaginary], "{dtype}");
        }
    }
}
