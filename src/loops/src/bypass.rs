//! Copies that go straight to memory. An ordinary store first reads the line that it is about to replace, and then
//! pushes out of the cache something that might have been read again.

use std::marker::PhantomData;

/// One thread's copies. They are all visible once it is dropped, and nothing may touch their targets before.
#[derive(Default)]
pub struct Bypass(PhantomData<*mut u8>);

impl Bypass {
    /// # Safety
    /// `to` has room for the bytes, and nothing else uses that memory while `self` lives.
    #[cfg(target_arch = "x86_64")]
    pub unsafe fn copy(&self, to: *mut u8, bytes: &[u8]) {
        use std::arch::x86_64::*;

        use crate::simd::{Simd, vectorized};
        const LINE: usize = 64;
        let (head, rest) = bytes.split_at(to.align_offset(LINE).min(bytes.len()));
        let (lines, tail) = rest.as_chunks::<LINE>();
        // SAFETY: the caller's promise; each line is aligned, and each level has the instructions that it uses.
        unsafe {
            let first = to.add(head.len());
            to.copy_from_nonoverlapping(head.as_ptr(), head.len());
            vectorized(
                #[inline(always)]
                move |simd| {
                    for (n, line) in lines.iter().enumerate() {
                        let (from, to) = (line.as_ptr(), first.add(n * LINE));
                        match simd {
                            Simd::Avx512 => _mm512_stream_si512(to.cast(), _mm512_loadu_si512(from.cast())),
                            _ => {
                                for at in [0, 16, 32, 48] {
                                    _mm_stream_si128(to.add(at).cast(), _mm_loadu_si128(from.add(at).cast()));
                                }
                            }
                        }
                    }
                },
            );
            first.add(lines.len() * LINE).copy_from_nonoverlapping(tail.as_ptr(), tail.len());
        }
    }

    /// Arm's processors notice by themselves when whole lines are written.
    ///
    /// # Safety
    /// `to` has room for the bytes, and nothing else uses that memory.
    #[cfg(not(target_arch = "x86_64"))]
    pub unsafe fn copy(&self, to: *mut u8, bytes: &[u8]) {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }
}

#[cfg(target_arch = "x86_64")]
impl Drop for Bypass {
    fn drop(&mut self) {
        // SAFETY: every x86-64 processor has the instruction.
        unsafe { std::arch::x86_64::_mm_sfence() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_writes_only_its_bytes_at_any_alignment() {
        let bytes: Vec<u8> = (1..=255).collect();
        for (start, len) in (0..64).flat_map(|start| [0, 1, 63, 64, 65, 128, 255].map(|len| (start, len))) {
            let (mut found, mut wanted) = ([0; 320], [0; 320]);
            wanted[start..start + len].copy_from_slice(&bytes[..len]);
            // SAFETY: the bytes fit, and the bypass ends with the statement.
            unsafe { Bypass::default().copy(found[start..].as_mut_ptr(), &bytes[..len]) };
            assert_eq!(found, wanted);
        }
    }
}
