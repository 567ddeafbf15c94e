//! The instructions of each operation, as `core` defines it.

use ferrofire_core::DType::{self, *};
use ferrofire_core::{BinaryOp, Scalar, UnaryOp};
use iced_x86::Mnemonic::*;
use iced_x86::Register::K1;

use super::super::machine::{Operand, Vector, instructions};
use super::{Lowering, Test, lane, sized};

/// The least and the greatest of an integer type.
fn ends(dtype: DType) -> [i128; 2] {
    let dtype = if dtype == B8 { S8 } else { dtype };
    [Scalar::lowest(dtype), Scalar::highest(dtype)].map(|end| end.integer().expect("an integer"))
}

impl Lowering<'_> {
    fn sign_bit(&mut self, dtype: DType) -> Vector {
        self.bits(dtype, 1 << (8 * lane(dtype) - 1))
    }

    pub(super) fn unary(&mut self, op: UnaryOp, dtype: DType, a: Vector) -> Vector {
        let rounding =
            sized(dtype, if self.routine.is_wide { [Vrndscaleps, Vrndscalepd] } else { [Vroundps, Vroundpd] });
        match op {
            UnaryOp::Neg | UnaryOp::Abs => {
                let sign = self.sign_bit(dtype);
                self.combine(dtype, if op == UnaryOp::Neg { Vxorps } else { Vandnps }, sign, a)
            }
            UnaryOp::Sqrt => self.apply(dtype, sized(dtype, [Vsqrtps, Vsqrtpd]), [a.into()]),
            UnaryOp::Rsqrt => {
                let (one, root) = (self.float(dtype, 1.0), self.unary(UnaryOp::Sqrt, dtype, a));
                self.binary(BinaryOp::Div, dtype, one, root)
            }
            UnaryOp::Floor => self.apply(dtype, rounding, [a.into(), 9.into()]),
            UnaryOp::Ceil => self.apply(dtype, rounding, [a.into(), 10.into()]),
            UnaryOp::Trunc => self.apply(dtype, rounding, [a.into(), 11.into()]),
            UnaryOp::Round => {
                // With a half itself, the sum would round up the number just below a half.
                let half = self.float(dtype, if dtype == F64 { 0.5f64.next_down() } else { 0.5f32.next_down().into() });
                let sign = self.sign_bit(dtype);
                let sign = self.combine(dtype, Vandps, a, sign);
                let half = self.combine(dtype, Vorps, sign, half);
                let sum = self.binary(BinaryOp::Add, dtype, a, half);
                self.unary(UnaryOp::Trunc, dtype, sum)
            }
            _ => unreachable!("{op:?} in a run"),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, dtype: DType, a: Vector, b: Vector) -> Vector {
        use BinaryOp as B;
        let mnemonics = match (op, dtype.is_float(), dtype.is_unsigned()) {
            (B::Add, true, _) => [Vaddps, Vaddpd],
            (B::Sub, true, _) => [Vsubps, Vsubpd],
            (B::Mul, true, _) => [Vmulps, Vmulpd],
            (B::Div, true, _) => [Vdivps, Vdivpd],
            // With a NaN, or two zeros, these give their second operand.
            (B::Min, true, _) => return self.combine(dtype, sized(dtype, [Vminps, Vminpd]), b, a),
            (B::Max, true, _) => return self.combine(dtype, sized(dtype, [Vmaxps, Vmaxpd]), b, a),
            (B::Add, ..) => [Vpaddd, Vpaddq],
            (B::Sub, ..) => [Vpsubd, Vpsubq],
            (B::Mul, ..) => [Vpmulld, Vpmullq],
            (B::Min, _, true) => [Vpminud, Vpminuq],
            (B::Min, ..) => [Vpminsd, Vpminsq],
            (B::Max, _, true) => [Vpmaxud, Vpmaxuq],
            (B::Max, ..) => [Vpmaxsd, Vpmaxsq],
            (B::And, ..) => [Vandps; 2],
            (B::Or, ..) => [Vorps; 2],
            (B::Xor, ..) => [Vxorps; 2],
            (B::Shl, ..) => [Vpsllvd, Vpsllvq],
            (B::Shr, _, true) => [Vpsrlvd, Vpsrlvq],
            (B::Shr, ..) => [Vpsravd, Vpsravq],
            _ => unreachable!("{op:?} in a run"),
        };
        let result = self.combine(dtype, sized(dtype, mnemonics), a, b);
        if matches!(op, B::Add | B::Sub | B::Mul | B::Shl) { self.wrap(dtype, result) } else { result }
    }

    /// The low bits of each lane, extended as a narrow type is.
    pub(super) fn wrap(&mut self, dtype: DType, a: Vector) -> Vector {
        if dtype.size() >= 4 {
            return a;
        }
        if dtype.is_unsigned() {
            let mask = self.bits(dtype, ends(dtype)[1] as i64);
            return self.combine(dtype, Vandps, a, mask);
        }
        let spare = 32 - 8 * dtype.size() as u8;
        self.group(dtype, |[result]| instructions![Vpslld result, a, spare; Vpsrad result, result, spare])
    }

    pub(super) fn select(&mut self, test: Test, dtype: DType, chosen: Vector, otherwise: Vector) -> Vector {
        let Test(op, operands, mut a, mut b) = test;
        // The instructions' numbers for each comparison, of integers and of floats.
        let [of_integers, of_floats]: [u8; 2] = match op {
            BinaryOp::Eq => [0, 0],
            BinaryOp::Ne => [4, 4],
            BinaryOp::Lt => [1, 0x11],
            _ => [2, 0x12],
        };
        let (comparison, predicate) = match operands {
            F32 | F64 => (sized(operands, [Vcmpps, Vcmppd]), of_floats),
            U32 | U64 => (sized(operands, [Vpcmpud, Vpcmpuq]), of_integers),
            _ => (sized(operands, [Vpcmpd, Vpcmpq]), of_integers),
        };
        if self.routine.is_wide {
            let (blend, b) = (sized(dtype, [Vblendmps, Vblendmpd]), Operand::Anywhere(b));
            return self.group(dtype, |[result]| {
                instructions![
                    comparison K1, a, b, predicate;
                    blend result, Operand::Masked, otherwise, Operand::Anywhere(chosen);
                ]
            });
        }
        if operands == U32 {
            let sign = self.sign_bit(U32);
            [a, b] = [a, b].map(|operand| self.combine(U32, Vxorps, operand, sign));
        }
        let (mask, is_inverted) = match op {
            _ if operands.is_float() => {
                (self.apply(operands, comparison, [a.into(), b.into(), predicate.into()]), false)
            }
            BinaryOp::Eq | BinaryOp::Ne => (self.combine(S32, Vpcmpeqd, a, b), op == BinaryOp::Ne),
            BinaryOp::Lt => (self.combine(S32, Vpcmpgtd, b, a), false),
            _ => (self.combine(S32, Vpcmpgtd, a, b), true),
        };
        let mask = match (lane(operands), lane(dtype)) {
            (4, 8) => self.apply(dtype, Vpmovsxdq, [mask.into()]),
            (8, 4) => self.group(
                dtype,
                |[result, high]| instructions![Vextractf128 high, mask, 1; Vshufps result, mask.cut(16), high, 0x88],
            ),
            _ => mask,
        };
        let [unset, set] = if is_inverted { [chosen, otherwise] } else { [otherwise, chosen] };
        self.apply(dtype, Vblendvps, [unset.into(), Operand::Anywhere(set), mask.into()])
    }

    pub(super) fn cast(&mut self, from: DType, to: DType, a: Vector) -> Vector {
        let mnemonic = match (from, to) {
            (F16, _) => Vcvtph2ps,
            (_, F16) => return self.apply(to, Vcvtps2ph, [a.into(), 0.into()]),
            (F32, F64) => Vcvtps2pd,
            (F64, F32) => Vcvtpd2ps,
            (F32 | F64, _) => return self.saturate(from, to, a),
            (U32, F32 | F64) => {
                // Both halves convert exactly, so only their sum rounds.
                let halves = [self.apply(S32, Vpsrld, [a.into(), 16.into()]), self.wrap(U16, a)];
                let ([high, low], unit) = (halves.map(|half| self.cast(S32, to, half)), self.float(to, 65536.0));
                let high = self.binary(BinaryOp::Mul, to, high, unit);
                return self.binary(BinaryOp::Add, to, high, low);
            }
            (S64, F32 | F64) => sized(to, [Vcvtqq2ps, Vcvtqq2pd]),
            (U64, F32 | F64) => sized(to, [Vcvtuqq2ps, Vcvtuqq2pd]),
            (_, F32 | F64) => sized(to, [Vcvtdq2ps, Vcvtdq2pd]),
            (S64 | U64, S64 | U64) => return a,
            (U32, S64 | U64) => Vpmovzxdq,
            (_, S64 | U64) => Vpmovsxdq,
            (S64 | U64, _) => {
                let low = self.apply(to, Vpmovqd, [a.into()]);
                return self.wrap(to, low);
            }
            _ if ends(to)[0] <= ends(from)[0] && ends(from)[1] <= ends(to)[1] => return a,
            _ => return self.wrap(to, a),
        };
        self.apply(to, mnemonic, [a.into()])
    }

    /// A float as an integer. The instruction gives the least integer for whatever does not fit.
    fn saturate(&mut self, from: DType, to: DType, a: Vector) -> Vector {
        let truncate = sized(from, if to == S64 { [Vcvttps2qq, Vcvttpd2qq] } else { [Vcvttps2dq, Vcvttpd2dq] });
        let [low, high] = ends(to).map(|end| self.float(from, end as f64));
        let whole = if to.size() < 4 {
            let above = self.binary(BinaryOp::Max, from, low, a);
            let inside = self.binary(BinaryOp::Min, from, above, high);
            self.apply(to, truncate, [inside.into()])
        } else {
            let (whole, greatest) = (self.apply(to, truncate, [a.into()]), self.bits(to, ends(to)[1] as i64));
            self.select(Test(BinaryOp::Le, from, high, a), to, greatest, whole)
        };
        let zero = self.bits(to, 0);
        if to.is_unsigned() { whole } else { self.select(Test(BinaryOp::Eq, from, a, a), to, whole, zero) }
    }
}
