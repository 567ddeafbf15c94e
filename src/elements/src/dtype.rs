//! Element types.

use std::fmt;

/// The type of an array's elements. The discriminants are those of `af_dtype` and of array files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DType {
    F32,
    C32,
    F64,
    C64,
    /// A truth value. Arithmetic treats it as a signed byte, so it can hold more than 0 and 1.
    B8,
    S32,
    U32,
    U8,
    S64,
    U64,
    S16,
    U16,
    /// For storage only: programs move and convert it, and compute in `F32`.
    F16,
    S8,
}

use DType::*;

impl DType {
    /// In the order of the discriminants.
    pub const ALL: [Self; 14] = [F32, C32, F64, C64, B8, S32, U32, U8, S64, U64, S16, U16, F16, S8];

    /// Bytes an element.
    pub const fn size(self) -> usize {
        match self {
            B8 | S8 | U8 => 1,
            F16 | S16 | U16 => 2,
            F32 | S32 | U32 => 4,
            F64 | C32 | S64 | U64 => 8,
            C64 => 16,
        }
    }

    pub const fn is_complex(self) -> bool {
        matches!(self, C32 | C64)
    }

    pub const fn is_real_float(self) -> bool {
        matches!(self, F16 | F32 | F64)
    }

    /// Real or complex.
    pub const fn is_float(self) -> bool {
        self.is_real_float() || self.is_complex()
    }

    /// `B8` is not one.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, B8)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, U8 | U16 | U32 | U64)
    }

    pub const fn is_double(self) -> bool {
        matches!(self, F64 | C64)
    }

    /// The type of a complex number's parts; any other type is its own.
    pub const fn real(self) -> Self {
        match self {
            C32 => F32,
            C64 => F64,
            other => other,
        }
    }

    /// The complex type of the same precision.
    pub const fn complex(self) -> Self {
        if self.is_double() { C64 } else { C32 }
    }

    /// The narrower signed type that can number `count` elements.
    pub const fn index_for(count: usize) -> Self {
        if count <= i32::MAX as usize { S32 } else { S64 }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_lowercase())
    }
}
