//! Keys as the codes that core's `Coding` describes.

use bytemuck::Pod;
use ferrofire_core::device::Coding;

use ferrofire_loops::sort::Word;

/// The bits of a key of any real type.
pub trait Key: Pod + Send + Sync {
    /// The narrowest word that holds its code.
    type Word: Word;
    /// How many codes there are, if that is few enough to count each.
    const CODES: Option<usize> = if size_of::<Self>() <= 2 { Some(1 << (8 * size_of::<Self>())) } else { None };

    fn encode(self, coding: Coding) -> Self::Word;
    fn decode(code: u64, coding: Coding) -> Self;
    fn tied(self, coding: Coding) -> u64;
    /// The least and the greatest code of the keys that equal it.
    fn equals(self, coding: Coding) -> [Self::Word; 2];
}

macro_rules! keys {
    ($($key:ty: $signed:ty, $word:ty;)+) => {$(
        impl Key for $key {
            type Word = $word;

            #[inline(always)]
            fn encode(self, Coding { flip, spread, shift, .. }: Coding) -> $word {
                let spread = if (self as $signed) < 0 { spread as Self } else { 0 };
                (self ^ spread ^ flip as Self).wrapping_sub(shift as Self).into()
            }

            #[inline(always)]
            fn decode(code: u64, Coding { flip, spread, shift, .. }: Coding) -> Self {
                let key = (code as Self).wrapping_add(shift as Self) ^ flip as Self;
                key ^ if (key as $signed) < 0 { spread as Self } else { 0 }
            }

            #[inline(always)]
            fn tied(self, coding: Coding) -> u64 {
                let code = self.encode(coding) as Self;
                let (is_nan, is_zero) = (code >= coding.nan as Self, code == coding.zero as Self);
                if is_nan { Self::MAX } else { code + Self::from(is_zero) }.into()
            }

            #[inline(always)]
            fn equals(self, coding: Coding) -> [$word; 2] {
                let greatest = self.tied(coding) as Self;
                let is_zero = greatest.checked_sub(1) == Some(coding.zero as Self);
                [greatest.min(coding.nan as Self) - Self::from(is_zero), greatest].map(Into::into)
            }
        }
    )+};
}

keys! {
    u8: i8, u32;
    u16: i16, u32;
    u32: i32, u32;
    u64: i64, u64;
}
