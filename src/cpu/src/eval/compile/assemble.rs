//! Encodes instructions. Of those with one mnemonic, it takes the first that accepts the operands.

use std::collections::HashMap;
use std::sync::LazyLock;

use iced_x86::{Code, Encoder, Instruction, Mnemonic, OpKind, Register};

use super::machine::{ELEMENT, Operand, POINTER, Vector};

/// The prefix of the forms that are never meant.
const SIXTEEN_BITS: u8 = 0x66;

static ENCODINGS: LazyLock<HashMap<Mnemonic, Vec<Code>>> = LazyLock::new(|| {
    let mut encodings = HashMap::<_, Vec<_>>::new();
    Code::values().for_each(|code| encodings.entry(code.mnemonic()).or_default().push(code));
    encodings
});

pub struct Assembler {
    pub bytes: Vec<u8>,
    encoder: Encoder,
    /// The encoding that each mnemonic last had, which is tried first.
    recent: HashMap<Mnemonic, Code>,
}

impl Assembler {
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { bytes, encoder: Encoder::new(64), recent: HashMap::new() }
    }

    /// `place` gives the number of a vector's register. A jump goes to the start of the code until it is aimed.
    pub fn emit(&mut self, mnemonic: Mnemonic, operands: &[Operand], place: &dyn Fn(Vector) -> usize) {
        let (mut instruction, mut count) = (Instruction::default(), 0);
        let register = |vector: Vector| match vector.bytes {
            64 => Register::ZMM0,
            32 => Register::YMM0,
            _ => Register::XMM0,
        } + place(vector) as u32;
        for &operand in operands {
            let mut memory = |base, index, scale: usize, distance: usize| {
                instruction.set_memory_base(base);
                instruction.set_memory_index(index);
                instruction.set_memory_index_scale(scale as u32);
                instruction.set_memory_displacement64(distance as u64);
                instruction.set_memory_displ_size(if base == Register::RIP { 8 } else { (distance > 0).into() });
                OpKind::Memory
            };
            let kind = match operand {
                Operand::Field(base, distance) => memory(base, Register::None, 1, distance),
                Operand::Element(index, size) => memory(POINTER, index, size, 0),
                Operand::Ahead(size, distance) => memory(POINTER, ELEMENT, size, distance),
                Operand::Vector(vector) | Operand::Anywhere(vector) => {
                    instruction.set_op_register(count, register(vector));
                    OpKind::Register
                }
                Operand::Register(own) => {
                    instruction.set_op_register(count, own);
                    OpKind::Register
                }
                Operand::Byte(byte) => {
                    instruction.set_immediate8(byte);
                    OpKind::Immediate8
                }
                Operand::Label(_) => OpKind::NearBranch64,
                Operand::Masked => {
                    instruction.set_op_mask(Register::K1);
                    continue;
                }
            };
            instruction.set_op_kind(count, kind);
            count += 1;
        }
        let is_jump = matches!(operands, [Operand::Label(_)]);
        for code in self.recent.get(&mnemonic).copied().into_iter().chain(ENCODINGS[&mnemonic].iter().copied()) {
            instruction.set_code(code);
            let fits =
                instruction.op_count() == count && self.encoder.encode(&instruction, self.bytes.len() as u64).is_ok();
            let encoded = self.encoder.take_buffer();
            if fits && encoded[0] != SIXTEEN_BITS && !(is_jump && encoded.len() <= size_of::<i32>()) {
                self.recent.insert(mnemonic, code);
                return self.bytes.extend(encoded);
            }
        }
        unreachable!("no {mnemonic:?} takes these operands");
    }

    /// Makes the jump that ends at `end` go to `target`.
    pub fn aim(&mut self, end: usize, target: usize) {
        self.bytes[end - size_of::<i32>()..end].copy_from_slice(&(target as i32 - end as i32).to_le_bytes());
    }
}
