//! The sizes, strides and scalars of a program, which reach its kernel as the fields of one struct.

use std::fmt;

use bytemuck::bytes_of;
use ferrofire_core::{DType, EdgeRule};
use smallvec::SmallVec;

use super::space::AXES;
use super::{Evaluator, Stride};
use crate::kernel::Divisor;

#[derive(Clone, Copy)]
enum Field<'a> {
    Index(isize),
    Divisor(usize),
    /// A real number. Compilers disagree on passing structs that hold vector types, so a complex one is two.
    Real(DType, &'a [u8]),
}

impl Evaluator<'_> {
    /// Lists the fields with their names. Both the struct's declaration and its bytes come from here.
    fn fields(&self, mut field: impl FnMut(fmt::Arguments<'_>, Field<'_>)) {
        for (axis, length) in AXES.iter().zip(self.space.lengths) {
            field(format_args!("{axis}"), Field::Index(length as isize));
        }
        for (d, dimension) in self.space.dimensions.iter().enumerate().filter(|&(d, _)| !self.space.ends_axis(d)) {
            field(format_args!("extent{d}"), Field::Divisor(dimension.extent));
        }
        for (a, access) in self.accesses().enumerate() {
            field(format_args!("offset{a}"), Field::Index(access.offset as isize));
            for (d, dimension) in self.space.dimensions.iter().enumerate() {
                if self.walk(access, d).stride == Stride::Any {
                    field(format_args!("stride{a}_{d}"), Field::Index(access.strides[dimension.first]));
                }
                let Some(edge) = access.edge(dimension.first) else { continue };
                // Kernels divide no negative number.
                let descent = edge.step.min(0) * (dimension.extent as isize - 1);
                let periodic = |period: usize| {
                    ((edge.start + descent).rem_euclid(period as isize) - descent, Field::Divisor(period))
                };
                let (start, bound) = match edge.rule {
                    EdgeRule::Wrap => periodic(edge.extent),
                    EdgeRule::Mirror => periodic(2 * edge.extent),
                    EdgeRule::Clamp | EdgeRule::Zero => (edge.start, Field::Index(edge.extent as isize)),
                };
                field(format_args!("start{a}_{d}"), Field::Index(start));
                field(format_args!("bound{a}_{d}"), bound);
                if edge.step != 1 {
                    field(format_args!("step{a}_{d}"), Field::Index(edge.step));
                }
            }
        }
        for (step, len) in self.gathers() {
            field(format_args!("last{step}"), Field::Index(len as isize - 1));
        }
        for (n, scalar) in self.program.scalars.iter().enumerate() {
            let real = scalar.dtype().real();
            for (part, bytes) in scalar.bytes().chunks(real.size()).enumerate() {
                field(format_args!("scalar{n}_{part}"), Field::Real(real, bytes));
            }
        }
    }

    /// Lays the fields out as C does, giving `place` each one's offset and bytes. Returns the struct's size.
    fn lay_out(&self, mut place: impl FnMut(usize, &[u8])) -> usize {
        let (mut end, mut widest) = (0usize, 1);
        let mut append = |alignment: usize, bytes: &[u8]| {
            let offset = end.next_multiple_of(alignment);
            place(offset, bytes);
            (end, widest) = (offset + bytes.len(), widest.max(alignment));
        };
        self.fields(|_, field| match field {
            Field::Index(index) if self.wide => append(8, bytes_of(&(index as i64))),
            Field::Index(index) => append(4, bytes_of(&(index as i32))),
            Field::Divisor(value) if self.wide => append(8, bytes_of(&(value as i64))),
            Field::Divisor(value) => append(4, bytes_of(&Divisor::new(value).0)),
            Field::Real(dtype, bytes) => append(dtype.size(), bytes),
        });
        end.next_multiple_of(widest)
    }

    pub(super) fn value_bytes(&self) -> usize {
        self.lay_out(|_, _| ())
    }

    pub(super) fn packed_values(&self) -> SmallVec<[u8; 256]> {
        let mut packed = SmallVec::new();
        let size = self.lay_out(|offset, bytes| {
            packed.resize(offset, 0);
            packed.extend_from_slice(bytes);
        });
        packed.resize(size, 0);
        packed
    }

    pub(super) fn declare_values(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = String::new();
        self.fields(|name, field| {
            fields += &match field {
                Field::Index(_) => format!("    Index {name};\n"),
                Field::Divisor(_) => format!("    Extent {name};\n"),
                Field::Real(dtype, _) => format!("    {dtype} {name};\n"),
            }
        });
        // Mesa 22 leaves the padding at a struct's end out of its size, and then refuses the argument.
        let mut end = 0;
        let size = self.lay_out(|offset, bytes| end = offset + bytes.len());
        fields.extend((end..size).map(|offset| format!("    u8 padding{offset};\n")));
        writeln!(f, "typedef struct {{\n{fields}}} Values;")
    }
}
