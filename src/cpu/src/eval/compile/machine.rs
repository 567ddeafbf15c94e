//! Instructions whose vector registers are not yet chosen.

use iced_x86::{Mnemonic, Register};

/// The parameters of the code: the slots, where its last vector begins, and its frame. Then what it uses itself.
pub const SLOTS: Register = Register::RDI;
pub const LAST: Register = Register::RSI;
pub const FRAME: Register = Register::RDX;
pub const ELEMENT: Register = Register::RCX;
pub const POINTER: Register = Register::RAX;
/// The bytes of the widest vector.
pub const LINE: usize = 64;

/// So many bytes of the value with this number.
#[derive(Clone, Copy)]
pub struct Vector {
    pub number: usize,
    pub bytes: usize,
}

impl Vector {
    pub fn cut(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Operand {
    Vector(Vector),
    /// One that may be read from memory instead.
    Anywhere(Vector),
    Register(Register),
    /// A base, and a distance from it.
    Field(Register, usize),
    /// An element of this size at [`POINTER`], which a register numbers.
    Element(Register, usize),
    /// The element of this size at [`POINTER`] that the loop comes to so many bytes later.
    Ahead(usize, usize),
    Byte(u8),
    /// The place before an instruction, by its number within the group.
    Label(usize),
    /// Not an operand: AVX-512 writes only the lanes that `k1` marks.
    Masked,
}

impl Operand {
    pub fn vector(&self) -> Option<Vector> {
        match *self {
            Self::Vector(vector) | Self::Anywhere(vector) => Some(vector),
            _ => None,
        }
    }
}

impl From<Vector> for Operand {
    fn from(vector: Vector) -> Self {
        Self::Vector(vector)
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<u8> for Operand {
    fn from(byte: u8) -> Self {
        Self::Byte(byte)
    }
}

pub type Instruction = (Mnemonic, Vec<Operand>);

/// Writes instructions as an assembler would: `instructions![Vaddps sum, a, b; Vsqrtps root, sum]`.
macro_rules! instructions {
    ($($mnemonic:tt $($operand:expr),*);* $(;)?) => {
        vec![$(($mnemonic, vec![$(Operand::from($operand)),*])),*]
    };
}
pub(super) use instructions;

/// Instructions that stay together. All their vectors have registers at once.
pub struct Group {
    pub instructions: Vec<Instruction>,
    /// The numbers from here on are new, and the group writes them.
    pub first_new: usize,
    /// Whether it writes them before it has read all the others.
    pub writes_early: bool,
}

impl Group {
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.instructions.iter().flat_map(|(_, operands)| operands)
    }

    pub fn vectors(&self) -> impl Iterator<Item = usize> {
        self.operands().filter_map(Operand::vector).map(|vector| vector.number)
    }
}

/// When a value is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It lies in the code, at this line.
    Constant(usize),
    Prologue,
    Body,
}

#[derive(Default)]
pub struct Routine {
    pub lanes: usize,
    pub is_wide: bool,
    /// The word that fills each line of constants.
    pub constants: Vec<u64>,
    pub origins: Vec<Origin>,
    /// What is the same for all elements, and what is not.
    pub prologue: Vec<Group>,
    pub body: Vec<Group>,
}
