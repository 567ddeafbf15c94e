//! The instructions that load, store and gather. Each finds its address in a step's slot.

use std::mem::offset_of;

use ferrofire_core::DType::{self, *};
use ferrofire_core::{BinaryOp, Op, Value};
use iced_x86::Mnemonic::{self, *};
use iced_x86::Register::{K1, R8, R8D};

use super::super::machine::Operand::{Anywhere, Element, Field, Label};
use super::super::machine::*;
use super::{Lowering, sized};
use crate::eval::evaluator::Slot;

/// The bytes by which buffers are fetched early. The processor's own prefetcher stops at each page.
const AHEAD: usize = 2 << 10;

fn field(step: Value, offset: usize) -> Operand {
    Field(SLOTS, step as usize * size_of::<Slot>() + offset)
}

fn moving(bytes: usize) -> Mnemonic {
    match bytes {
        4 => Vmovd,
        8 => Vmovq,
        _ => Vmovups,
    }
}

impl Lowering<'_> {
    /// What reads a lane's worth of elements.
    fn reading(&self, dtype: DType) -> Mnemonic {
        match dtype {
            B8 | S8 => Vpmovsxbd,
            U8 => Vpmovzxbd,
            S16 => Vpmovsxwd,
            U16 => Vpmovzxwd,
            _ => moving(self.routine.lanes * dtype.size()),
        }
    }

    pub(super) fn load(&mut self, step: Value) -> Vector {
        let (dtype, address) = (self.dtype(step), field(step, offset_of!(Slot, values)));
        if !(self.is_single)(step) {
            let (read, elements) = (self.reading(dtype), Element(ELEMENT, dtype.size()));
            let ahead = self.prefetch(step, matches!(self.code.steps[step as usize].op, Op::Load { .. }));
            return self
                .group(dtype, |[result]| [instructions![Mov POINTER, address; read result, elements], ahead].concat());
        }
        let spread = [Vpbroadcastb, Vpbroadcastw, Vpbroadcastd, Vpbroadcastq][dtype.size().ilog2() as usize];
        let copies =
            self.group(dtype, |[result]| instructions![Mov POINTER, address; spread result, Field(POINTER, 0)]);
        if dtype == F16 { copies } else { self.wrap(dtype, copies) }
    }

    pub(super) fn store(&mut self, step: Value, mut value: Vector) {
        let (dtype, address) = (self.dtype(step), field(step, offset_of!(Slot, target)));
        let mut write = moving(self.routine.lanes * dtype.size());
        if dtype.size() < 4 && dtype != F16 && self.routine.is_wide {
            write = if dtype.size() == 1 { Vpmovdb } else { Vpmovdw };
        } else if dtype.size() < 4 && dtype != F16 {
            let [words, bytes] = if dtype.is_unsigned() { [Vpackusdw, Vpackuswb] } else { [Vpackssdw, Vpacksswb] };
            let lanes = value;
            value = self.group(S32, |[result, high]| {
                let [result, high, low] = [result, high, lanes].map(|vector| vector.cut(16));
                let mut packing = instructions![Vextractf128 high, lanes.cut(32), 1; words result, low, high];
                packing.extend(instructions![bytes result, result, result].into_iter().filter(|_| dtype.size() == 1));
                packing
            });
            value = value.cut(16);
        }
        let (elements, ahead) =
            (Element(ELEMENT, dtype.size()), self.prefetch(step, self.code.results.contains(&step)));
        self.group(dtype, |[]| [instructions![Mov POINTER, address; write elements, value], ahead].concat());
    }

    /// Asks for later elements of a step whose values may lie in a buffer.
    fn prefetch(&self, step: Value, is_in_buffer: bool) -> Vec<Instruction> {
        if is_in_buffer { instructions![Prefetcht0 Operand::Ahead(self.dtype(step).size(), AHEAD)] } else { Vec::new() }
    }

    pub(super) fn gather(&mut self, step: Value, index: Value) -> Vector {
        let (dtype, numbers, table) = (self.dtype(step), self.dtype(index), field(step, offset_of!(Slot, table)));
        let (spread, size) = (sized(numbers, [Vpbroadcastd, Vpbroadcastq]), dtype.size());
        let last = self.apply(numbers, spread, [field(step, offset_of!(Slot, last))]);
        let (wanted, zero) = (self.value(index), self.bits(numbers, 0));
        let wanted = self.binary(BinaryOp::Max, numbers, wanted, zero);
        let wanted = self.binary(BinaryOp::Min, numbers, wanted, last);

        if size == 8 || numbers == S64 {
            let apart = self.lane_by_lane(dtype, wanted);
            return self.group(dtype, |vectors| [instructions![Mov POINTER, table], apart(vectors)].concat());
        }

        // Neighbours often want elements that lie close together. One load and a shuffle are then far quicker.
        let (lanes, is_wide, apart) =
            (self.routine.lanes as i64, self.routine.is_wide, self.lane_by_lane(dtype, wanted));
        let (reach, beyond) = (self.bits(S32, lanes - 1), Anywhere(self.bits(S32, -lanes)));
        let last_start = self.binary(BinaryOp::Sub, S32, last, reach);
        let first = self.apply(S32, Vpbroadcastd, [wanted.cut(16).into()]);
        let start = self.binary(BinaryOp::Min, S32, first, last_start);
        let (places, load) = (self.binary(BinaryOp::Sub, S32, wanted, start), self.reading(dtype));
        self.group(dtype, |[result, part]| {
            let mut all = instructions![Mov POINTER, table];
            all.extend(match is_wide {
                true => instructions![Vptestmd K1, places, beyond; Kortestw K1, K1],
                false => instructions![Vptest places, beyond],
            });
            let (slow, apart) = (all.len() + 5, apart([result, part]));
            all.extend(instructions![Jne Label(slow); Vmovd R8D, start.cut(16); load result, Element(R8, size)]);
            all.extend(match lanes {
                4 => instructions![Vpermilps result, result, places; Jmp Label(slow + apart.len())],
                _ => instructions![Vpermd result, places, result; Jmp Label(slow + apart.len())],
            });
            [all, apart].concat()
        })
    }

    /// What reads the elements at [`POINTER`] that `indices` number into the first of two vectors.
    ///
    /// The gather instructions take several times as long on AMD's processors, and on Intel's that mitigate Downfall.
    fn lane_by_lane(&self, dtype: DType, indices: Vector) -> impl Fn([Vector; 2]) -> Vec<Instruction> + use<> {
        let (lanes, size, extend) = (self.routine.lanes, dtype.size(), self.reading(dtype));
        let (index_size, insert) = (indices.bytes / lanes, [Vpinsrb, Vpinsrw, Vpinsrd, Vpinsrq][size.ilog2() as usize]);
        let (index, element) = (if index_size == 8 { R8 } else { R8D }, Element(R8, size));
        let join = if self.routine.is_wide { Vinsertf32x4 } else { Vinsertf128 };
        move |[result, spare]| {
            let (mut all, packed) = (instructions![Vmovups Field(FRAME, 0), indices], result.cut(lanes * size));
            for lane in 0..lanes {
                let (number, place) = ((lane * size / 16) as u8, (lane % (16 / size)) as u8);
                let (part, begin) = (if number == 0 { result } else { spare }.cut(16), moving(size));
                all.extend(instructions![Mov index, Field(FRAME, lane * index_size)]);
                all.extend(match (place, size) {
                    (0, 4..) => instructions![begin part, element],
                    (0, _) => instructions![Vxorps part, part, part; insert part, part, element, place],
                    _ => instructions![insert part, part, element, place],
                });
                if number > 0 && ((lane + 1) * size).is_multiple_of(16) {
                    all.extend(instructions![join packed, packed, part, number]);
                }
            }
            all.extend(instructions![extend result, packed].into_iter().filter(|_| size < 4));
            all
        }
    }
}
