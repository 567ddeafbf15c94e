//! The instructions that load, store and gather. Each finds its address in a step's slot.

use std::mem::offset_of;

use ferrofire_core::DType::{self, *};
use ferrofire_core::{BinaryOp, Value};
use iced_x86::Mnemonic::{self, *};
use iced_x86::Register::{K1, R8, R8D};

use super::super::machine::Operand::{Anywhere, Element, Elements, Field, Label, Masked};
use super::super::machine::*;
use super::{Lowering, sized};
use crate::eval::evaluator::Slot;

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
            return self.group(dtype, |[result]| instructions![Mov POINTER, address; read result, elements]);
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
        self.group(dtype, |[]| instructions![Mov POINTER, address; write Element(ELEMENT, dtype.size()), value]);
    }

    pub(super) fn gather(&mut self, step: Value, index: Value) -> Vector {
        let (dtype, numbers, table) = (self.dtype(step), self.dtype(index), field(step, offset_of!(Slot, table)));
        let (spread, size) = (sized(numbers, [Vpbroadcastd, Vpbroadcastq]), dtype.size());
        let last = self.apply(numbers, spread, [field(step, offset_of!(Slot, last))]);
        let (wanted, zero) = (self.value(index), self.bits(numbers, 0));
        let wanted = self.binary(BinaryOp::Max, numbers, wanted, zero);
        let wanted = self.binary(BinaryOp::Min, numbers, wanted, last);

        // A narrow element is read with those after it, or near the end with some before it.
        let spare = self.bits(numbers, (4 / size).max(1) as i64 - 1);
        let last_word = self.binary(BinaryOp::Sub, numbers, last, spare);
        let word = if size < 4 { self.binary(BinaryOp::Min, numbers, wanted, last_word) } else { wanted };
        let read = sized(dtype, if numbers == S64 { [Vpgatherqd, Vpgatherqq] } else { [Vpgatherdd, Vpgatherdq] });
        let (is_wide, words) = (self.routine.is_wide, Elements(word, size));
        let scattered = move |result: Vector, mask: Vector| {
            let mut all = match is_wide {
                true => instructions![Kxnorw K1, K1, K1; Vxorps result, result, result; read result, Masked, words],
                false => {
                    instructions![Vpcmpeqd mask, mask, mask; Vxorps result, result, result; read result, words, mask]
                }
            };
            if size < 4 {
                let (shift, spare) = (sized(numbers, [Vpsubd, Vpsubq]), 32 - 8 * size as u8);
                let (extend, distance) = (if dtype.is_unsigned() { Vpsrld } else { Vpsrad }, mask.cut(wanted.bytes));
                all.extend(instructions![shift distance, wanted, word]);
                all.extend(instructions![Vpmovqd mask, distance].into_iter().filter(|_| numbers == S64));
                all.extend(instructions![
                    Vpslld mask, mask, 2 + size as u8;
                    Vpsrlvd result, result, mask;
                    Vpslld result, result, spare;
                    extend result, result, spare;
                ]);
            }
            all
        };
        if size == 8 || numbers == S64 {
            return self
                .group(dtype, |[result, mask]| [instructions![Mov POINTER, table], scattered(result, mask)].concat());
        }

        // Neighbours often want elements that lie close together. One load and a shuffle are then far quicker.
        let lanes = self.routine.lanes as i64;
        let (reach, beyond) = (self.bits(S32, lanes - 1), Anywhere(self.bits(S32, -lanes)));
        let last_start = self.binary(BinaryOp::Sub, S32, last, reach);
        let first = self.apply(S32, Vpbroadcastd, [wanted.cut(16).into()]);
        let start = self.binary(BinaryOp::Min, S32, first, last_start);
        let (places, load) = (self.binary(BinaryOp::Sub, S32, wanted, start), self.reading(dtype));
        self.group(dtype, |[result, mask]| {
            let mut all = instructions![Mov POINTER, table];
            all.extend(match is_wide {
                true => instructions![Vptestmd K1, places, beyond; Kortestw K1, K1],
                false => instructions![Vptest places, beyond],
            });
            let (slow, apart) = (all.len() + 5, scattered(result, mask));
            all.extend(instructions![Jne Label(slow); Vmovd R8D, start.cut(16); load result, Element(R8, size)]);
            all.extend(match lanes {
                4 => instructions![Vpermilps result, result, places; Jmp Label(slow + apart.len())],
                _ => instructions![Vpermd result, places, result; Jmp Label(slow + apart.len())],
            });
            [all, apart].concat()
        })
    }
}
