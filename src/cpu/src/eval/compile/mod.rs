//! Machine code for a run of steps: one loop that keeps its values in vector registers.
//!
//! `lower` turns the steps into instructions on as many registers as they like, `allocate` gives those real ones, and
//! `assemble` encodes them. The values are the loops', bit for bit.

mod allocate;
mod assemble;
mod lower;
mod machine;
#[cfg(test)]
mod tests;

use ferrofire_core::DType::*;
use ferrofire_core::{BinaryOp, Code, DType, Op, UnaryOp, Value};
use ferrofire_loops::simd::Simd;
use memmap2::{Mmap, MmapMut};

use super::evaluator::Slot;

/// The code takes at least so many elements, and gathers from buffers that hold as many.
pub const MOST_LANES: usize = 16;

/// Whether a step can be part of a run.
pub fn takes(code: &Code, step: Value) -> bool {
    use {BinaryOp::*, UnaryOp::*};
    let (simd, dtype) = (Simd::active(), |value: Value| code.steps[value as usize].dtype);
    let is_number = |dtype: DType| match dtype {
        F16 | C32 | C64 => false,
        S64 | U64 => simd == Simd::Avx512,
        _ => true,
    };
    let own = dtype(step);
    simd != Simd::Baseline
        && match code.steps[step as usize].op {
            Op::Cast(a) if own == F16 || dtype(a) == F16 => true,
            Op::Cast(a) => is_number(dtype(a)) && is_number(own) && !(dtype(a).is_float() && matches!(own, U32 | U64)),
            Op::Unary(op, _) => matches!(op, Neg | Abs | Sqrt | Rsqrt | Floor | Ceil | Trunc | Round),
            Op::Binary(Div, ..) => own.is_real_float(),
            Op::Binary(Mod | Pow | Remainder | Atan2 | Hypot | Complex, ..) => false,
            Op::Binary(_, a, _) | Op::Gather { index: a, .. } => is_number(dtype(a)) && is_number(own),
            Op::Select(..) => is_number(own),
            Op::Scalar(_) | Op::Load { .. } | Op::Position { .. } | Op::Fold(..) | Op::Given => false,
        }
}

pub struct Compiled {
    memory: Mmap,
    entry: usize,
    lanes: usize,
    frame_lines: usize,
}

impl Compiled {
    /// Computes `steps`, and stores the `outputs` among them. `None` where the system lets no code be made.
    pub fn new(code: &Code, steps: &[Value], outputs: &[Value], is_single: &dyn Fn(Value) -> bool) -> Option<Self> {
        let routine = lower::lower(code, steps, outputs, is_single, Simd::active());
        let (bytes, entry, frame_lines) = allocate::emit(&routine);
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        Some(Self { memory: memory.make_exec().ok()?, entry, lanes: routine.lanes, frame_lines })
    }

    /// The cache lines in which it keeps what the registers cannot.
    pub fn frame_lines(&self) -> usize {
        self.frame_lines
    }

    /// # Safety
    /// The slots are those of its code's steps. Each input holds, and each target has room for, `len` elements and at
    /// least [`MOST_LANES`], and no target overlaps an input.
    #[inline]
    pub unsafe fn call(&self, slots: *const Slot, len: usize, frame: *mut u8) {
        type Entry = unsafe extern "sysv64" fn(*const Slot, usize, *mut u8);
        // SAFETY: the code has this signature, and the caller vouches for the memory that it touches.
        unsafe {
            let entry: Entry = std::mem::transmute(self.memory.as_ptr().add(self.entry));
            entry(slots, len.max(self.lanes) - self.lanes, frame);
        }
    }
}
