//! Compiles one loop for each instruction set, and picks among them at run time.

use std::sync::LazyLock;

use bytemuck::{Pod, cast};

/// The instruction sets that loops are compiled for, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Simd {
    /// What every processor of the target has: SSE2 on x86-64, NEON on AArch64.
    Baseline,
    Avx2,
    Avx512,
}

static ACTIVE: LazyLock<Simd> = LazyLock::new(|| {
    let cap = std::env::var("AF_CPU_SIMD").unwrap_or_default().to_ascii_lowercase();
    let named = [Simd::Baseline, Simd::Avx2].into_iter().find(|level| level.name() == cap);
    named.unwrap_or(Simd::Avx512).min(Simd::widest())
});

impl Simd {
    /// The widest level that the processor has and `AF_CPU_SIMD` allows.
    #[inline]
    pub fn active() -> Self {
        *ACTIVE
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    /// Whether multiplying and adding with one rounding is a single instruction. Emulated, it is 100 times slower.
    #[inline(always)]
    pub fn has_fma(self) -> bool {
        self != Self::Baseline || cfg!(target_arch = "aarch64")
    }

    fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("f16c") && has!("bmi2") && has!("popcnt") {
                let wide = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return if wide { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Baseline
    }
}

/// Runs `body` compiled for the active level, which it receives as a constant.
///
/// Only inlined code gets the wider instructions: mark the closure and all that it calls `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(body: impl FnOnce(Simd) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,fma,f16c,bmi2,popcnt")]
        fn avx2<R>(body: impl FnOnce(Simd) -> R) -> R {
            body(Simd::Avx2)
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,f16c,bmi2,popcnt")]
        fn avx512<R>(body: impl FnOnce(Simd) -> R) -> R {
            body(Simd::Avx512)
        }
        match Simd::active() {
            // SAFETY: the active level is at most the one that `widest` detected.
            Simd::Avx512 => return unsafe { avx512(body) },
            // SAFETY: as above.
            Simd::Avx2 => return unsafe { avx2(body) },
            Simd::Baseline => {}
        }
    }
    body(Simd::Baseline)
}

/// Takes each pair of a value and a factor into its own sum: one step of a product whose block stays in registers.
#[inline(always)]
pub fn outer<T: Copy, const N: usize, const K: usize>(
    sums: &mut [[T; N]; K],
    values: &[T; N],
    factors: [T; K],
    simd: Simd,
    add: impl Fn(T, T, T, Simd) -> T,
) {
    // Sixteen registers have room for one factor at a time. The wider blocks vectorize only in the other order.
    if simd == Simd::Avx512 {
        for lane in 0..N {
            for (sums, factor) in sums.iter_mut().zip(factors) {
                sums[lane] = add(sums[lane], values[lane], factor, simd);
            }
        }
    } else {
        for (sums, factor) in sums.iter_mut().zip(factors) {
            for lane in 0..N {
                sums[lane] = add(sums[lane], values[lane], factor, simd);
            }
        }
    }
}

/// Hides from the compiler that a value may be the one which it replaces in memory. Else it is stored under a mask, which
/// takes ten times as long on AMD's processors before Zen 4.
#[derive(Clone, Copy)]
pub struct Veil(u64);

impl Veil {
    /// Make it outside the loop. One that is not needed costs nothing.
    #[inline(always)]
    pub fn new(is_needed: bool) -> Self {
        Self(if is_needed { std::hint::black_box(0) } else { 0 })
    }

    #[inline(always)]
    pub fn over<T: Pod>(self, value: T) -> T {
        match size_of::<T>() {
            4 => cast(cast::<T, u32>(value) ^ self.0 as u32),
            8 => cast(cast::<T, u64>(value) ^ self.0),
            _ => value,
        }
    }
}

/// Asks for the cache line at an address.
#[inline(always)]
pub fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address as *const i8);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    _ = address;
}
