//! From a `DType` to a Rust type.

/// Evaluates an expression with `T` naming the Rust type of a dtype: `with_type!(dtype, T in real => sort::<T>(..))`.
///
/// The expression is compiled once for each type of the family, so name the smallest that will do: `bits` (any dtype,
/// as a type of its size), `unsigned` (an integer, as the unsigned type of its size), `index`, `integer`, `float`,
/// `real` or `complex`. `B8` is `i8`, and only `bits` takes `F16`. A dtype outside the family panics.
#[macro_export]
macro_rules! with_type {
    ($dtype:expr, $T:ident in bits => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 | U8 => u8, F16 | S16 | U16 => u16,
            F32 | S32 | U32 => u32, F64 | C32 | S64 | U64 => u64, C64 => [u64; 2])
    };
    ($dtype:expr, $T:ident in unsigned => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 | U8 => u8, S16 | U16 => u16, S32 | U32 => u32,
            S64 | U64 => u64)
    };
    ($dtype:expr, $T:ident in index => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; S32 => i32, S64 => i64)
    };
    ($dtype:expr, $T:ident in integer => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 => i8, U8 => u8, S16 => i16, U16 => u16, S32 => i32,
            U32 => u32, S64 => i64, U64 => u64)
    };
    ($dtype:expr, $T:ident in float => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; F32 => f32, F64 => f64)
    };
    ($dtype:expr, $T:ident in real => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 => i8, U8 => u8, S16 => i16, U16 => u16, S32 => i32,
            U32 => u32, S64 => i64, U64 => u64, F32 => f32, F64 => f64)
    };
    ($dtype:expr, $T:ident in complex => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; C32 => num_complex::Complex32, C64 => num_complex::Complex64)
    };
    (@match $dtype:expr, $T:ident, $body:expr; $($($name:ident)|+ => $type:ty),+) => {
        match $dtype {
            $($($crate::DType::$name)|+ => {
                type $T = $type;
                $body
            })+
            #[allow(unreachable_patterns)]
            other => unreachable!("no loop takes {other}"),
        }
    };
}
