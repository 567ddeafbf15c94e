//! Writes the functions `evaluate` and `store`.
//!
//! In them, `cD` is the coordinate along dimension D, `atA` the position of access A, and `vN` the value of step N.

use std::fmt::{self, Formatter};

use ferrofire_core::{Access, BinaryOp, DType, EdgeRule, Op, Step, UnaryOp, Value};

use super::space::AXES;
use super::{Evaluator, Nudge, Stride};

const INDICES: &str = "Index before, Index within, Index after";
const EACH_LANE: &str = "UNROLLED for (int lane = 0; lane < WIDTH; lane++)";

impl fmt::Display for Evaluator<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "#define WIDTH {}\n#define WIDE {}", self.width, u8::from(self.wide))?;
        f.write_str(include_str!("evaluator.h"))?;
        self.declare_values(f)?;
        self.declare_parameters(f)?;
        self.declare_results(f)?;
        self.declare_folds(f)?;
        self.define_evaluate(f)?;
        self.define_store(f)
    }
}

impl Evaluator<'_> {
    fn declare_parameters(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inputs = (0..self.program.buffers.len()).map(|n| ("GLOBAL const u8 *RESTRICT", format!("input{n}")));
        let outputs = (0..self.outputs.len()).map(|n| ("GLOBAL u8 *RESTRICT", format!("output{n}")));
        let (holder, values) =
            if self.spilled { ("GLOBAL const Values *RESTRICT", "(*values)") } else { ("const Values", "values") };
        let all = inputs.chain(outputs).chain([(holder, "values".into())]);
        let (parameters, names): (Vec<_>, Vec<_>) = all.map(|(kind, name)| (format!("{kind} {name}"), name)).unzip();
        writeln!(f, "#define VALUES {values}")?;
        writeln!(f, "#define PROGRAM_PARAMETERS {}", parameters.join(", "))?;
        writeln!(f, "#define PROGRAM_ARGUMENTS {}", names.join(", "))
    }

    fn declare_results(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut fields = String::new();
        for (n, &result) in self.program.results.iter().enumerate() {
            writeln!(f, "#define R{n} {}", self.program.dtype(result))?;
            fields += &format!("R{n} r{n}[WIDTH]; ");
        }
        let copies: String =
            (0..self.program.results.len()).map(|n| format!(" to.r{n}[lane] = from.r{n}[lane];")).collect();
        writeln!(f, "#define COPY_RESULTS(to, from) {EACH_LANE} {{{copies} }}")?;
        for (n, _, values) in self.folds() {
            let [value, label] = values.map(|value| self.program.dtype(value));
            fields += &format!("{value} value{n}[WIDTH]; {label} label{n}[WIDTH]; ");
        }
        writeln!(f, "typedef struct {{ {fields}}} Results;")
    }

    /// Every load comes before any arithmetic, so that they all wait for memory together.
    fn define_evaluate(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let known = self.program.steps.iter().find_map(|step| match step.op {
            Op::Fold(..) => Some(", Known known".into()),
            Op::Given => Some(format!(", {} given", step.dtype)),
            _ => None,
        });
        let known = known.unwrap_or_default();
        writeln!(f, "INLINE Results evaluate(PROGRAM_PARAMETERS, {INDICES}{known}) {{")?;
        self.find_coordinates(f)?;
        for (a, access) in self.program.accesses.iter().enumerate() {
            self.find_position(f, a, access)?;
        }
        for (n, &Step { dtype, op }) in self.program.steps.iter().enumerate() {
            let Op::Load { buffer, access } = op else { continue };
            let mut load = |suffix: &str, count: usize| {
                let (whole, name) = (whole(count * dtype.size()), format!("loaded{n}{suffix}"));
                let address = format!("(GLOBAL const {dtype} *)input{buffer} + at{access}{suffix}");
                writeln!(f, "    VECTOR({dtype}, {whole}, {count}) {name} = {{0}};")?;
                writeln!(f, "    if (inside{access}{suffix}) {name}.whole = *(GLOBAL const {whole} *)({address});")
            };
            load("", self.lanes_of(access))?;
            if self.lane_nudge(access).is_some() {
                load("_beyond", 1)?;
            }
        }
        writeln!(f, "    Results results;\n    {EACH_LANE} {{")?;
        for (n, step) in self.program.steps.iter().enumerate() {
            writeln!(f, "        const {} v{n} = {};", step.dtype, self.expression(n, step))?;
        }
        for (n, result) in self.program.results.iter().enumerate() {
            writeln!(f, "        results.r{n}[lane] = v{result};")?;
        }
        for (n, _, [value, label]) in self.folds() {
            writeln!(f, "        results.value{n}[lane] = v{value}, results.label{n}[lane] = v{label};")?;
        }
        writeln!(f, "    }}\n    return results;\n}}")
    }

    fn define_store(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let axis = AXES[self.space.dimensions.first().map_or(1, |first| first.axis)];
        writeln!(f, "INLINE void store(PROGRAM_PARAMETERS, Results results, {INDICES}) {{")?;
        writeln!(f, "    const Index left = VALUES.{axis} - {axis};")?;
        self.find_coordinates(f)?;
        for (a, &(n, ref access)) in (self.program.accesses.len()..).zip(&self.stores) {
            let whole = whole(self.width * self.program.dtype(self.program.results[n]).size());
            let target = format!("((GLOBAL R{n} *)output{n} + at{a})");
            self.find_position(f, a, access)?;
            writeln!(f, "    if (WIDTH == 1 || left >= WIDTH) {{")?;
            writeln!(f, "        VECTOR(R{n}, {whole}, WIDTH) stored;")?;
            writeln!(f, "        {EACH_LANE} stored.lanes[lane] = results.r{n}[lane];")?;
            writeln!(f, "        *(GLOBAL {whole} *){target} = stored.whole;")?;
            writeln!(f, "    }} else {EACH_LANE} if (lane < left) {target}[lane] = results.r{n}[lane];")?;
        }
        writeln!(f, "}}")
    }

    fn find_coordinates(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (d, dimension) in self.space.dimensions.iter().enumerate() {
            let axis = AXES[dimension.axis];
            if self.space.ends_axis(d) {
                writeln!(f, "    const Index c{d} = {axis};")?;
            } else {
                writeln!(f, "    const Index c{d} = wrapped({axis}, VALUES.extent{d});")?;
                writeln!(f, "    {axis} = divided({axis}, VALUES.extent{d});")?;
            }
        }
        Ok(())
    }

    /// Also defines `insideA`, which is false where the access gives a zero. The position is then junk.
    ///
    /// For a nudged access that is the vector's. `atA_beyond` and `insideA_beyond` are for the neighbour that it lacks.
    fn find_position(&self, f: &mut Formatter<'_>, a: usize, access: &Access) -> fmt::Result {
        let mut define = |suffix: &str, lane: Option<usize>| {
            let [position, inside] = self.position(a, access, lane);
            writeln!(f, "    const Index at{a}{suffix} = {position};\n    const bool inside{a}{suffix} = {inside};")
        };
        let Some(nudge) = self.nudge(access, self.width) else { return define("", Some(0)) };
        define("", None)?;
        define("_beyond", Some(if nudge == Nudge::Back { 0 } else { self.width - 1 }))
    }

    /// Of one of the neighbours, and whether it is inside; or with no lane, of the first as if it were not nudged.
    fn position(&self, a: usize, access: &Access, lane: Option<usize>) -> [String; 2] {
        let (mut position, mut inside) = (format!("VALUES.offset{a}"), String::from("true"));
        for d in 0..self.space.dimensions.len() {
            let (walk, lane) = (self.walk(access, d), if d == 0 { lane } else { Some(0) });
            let edge = lane.and(walk.edge);
            let step = if walk.is_stepped { format!(" * VALUES.step{a}_{d}") } else { String::new() };
            let at = format!("(c{d} + {}){step} + VALUES.start{a}_{d}", lane.unwrap_or(0));
            let bound = format!("VALUES.bound{a}_{d}");
            let coordinate = match edge {
                None => format!("c{d}"),
                Some(EdgeRule::Wrap) => format!("wrapped({at}, {bound})"),
                Some(EdgeRule::Mirror) => format!("mirrored({at}, {bound})"),
                Some(EdgeRule::Clamp) => format!("clamped({at}, {bound})"),
                Some(EdgeRule::Zero) => format!("(Unsigned)({at})"),
            };
            if edge == Some(EdgeRule::Zero) {
                inside += &format!(" && {coordinate} < (Unsigned){bound}");
            }
            match walk.stride {
                Stride::Zero => {}
                Stride::One => position += &format!(" + {coordinate}"),
                Stride::Any => position += &format!(" + {coordinate} * VALUES.stride{a}_{d}"),
            }
        }
        [position, inside]
    }

    fn lane_nudge(&self, access: u16) -> Option<Nudge> {
        self.nudge(&self.program.accesses[access as usize], self.width)
    }

    /// How an access moves from one of an evaluation's neighbours to the next.
    fn lane_stride(&self, access: u16) -> Stride {
        if self.width == 1 { Stride::Zero } else { self.walk(&self.program.accesses[access as usize], 0).stride }
    }

    fn lanes_of(&self, access: u16) -> usize {
        if self.lane_stride(access) == Stride::Zero { 1 } else { self.width }
    }

    fn expression(&self, n: usize, &Step { dtype, op }: &Step) -> String {
        match op {
            Op::Scalar(s) if dtype.is_complex() => format!("make_{dtype}(VALUES.scalar{s}_0, VALUES.scalar{s}_1)"),
            Op::Scalar(s) => format!("VALUES.scalar{s}_0"),
            Op::Load { access, .. } if self.lanes_of(access) == 1 => format!("loaded{n}.lanes[0]"),
            Op::Load { access, .. } => match self.lane_nudge(access).map(|nudge| format!("(lane + {})", nudge as i8)) {
                None => format!("loaded{n}.lanes[lane]"),
                Some(at) => {
                    format!("(u32){at} < WIDTH ? loaded{n}.lanes[{at} & (WIDTH - 1)] : loaded{n}_beyond.lanes[0]")
                }
            },
            Op::Position { access: a } => match self.lane_stride(a) {
                Stride::Zero => format!("inside{a} ? at{a} : 0"),
                Stride::One => format!("inside{a} ? at{a} + lane : 0"),
                Stride::Any => format!("inside{a} ? at{a} + (s64)lane * VALUES.stride{a}_0 : 0"),
            },
            Op::Gather { buffer, index } => {
                format!("((GLOBAL const {dtype} *)input{buffer})[v{index} < 0 ? 0 : LESSER(v{index}, VALUES.last{n})]")
            }
            Op::Cast(a) => cast(self.program.dtype(a), dtype, a),
            Op::Unary(op, a) => unary(op, dtype, a),
            Op::Binary(op, a, b) => binary(op, dtype, a, b),
            Op::Select(condition, a, b) => format!("v{condition} ? v{a} : v{b}"),
            Op::Fold(..) => format!("known.total{n}[lane]"),
            Op::Given => "given".into(),
        }
    }
}

/// The type that moves so many bytes in one instruction.
fn whole(bytes: usize) -> &'static str {
    ["u8", "u16", "u32", "uint2", "uint4"][bytes.ilog2() as usize]
}

fn cast(from: DType, to: DType, a: Value) -> String {
    match (from, to) {
        _ if from == to => format!("v{a}"),
        (DType::F16, _) => format!("widen_f16(v{a})"),
        (_, DType::F16) => format!("narrow_f16(v{a})"),
        _ if to.is_complex() => format!("make_{to}(({real})v{a}.x, ({real})v{a}.y)", real = to.real()),
        _ if from.is_float() && !to.is_float() => format!("SATURATED({to}, v{a})"),
        _ => format!("({to})v{a}"),
    }
}

fn unary(op: UnaryOp, result: DType, a: Value) -> String {
    match op {
        UnaryOp::Real => format!("v{a}.x"),
        UnaryOp::Imag => format!("v{a}.y"),
        UnaryOp::SignBit => format!("signbit(v{a}) != 0"),
        UnaryOp::Neg => format!("-v{a}"),
        UnaryOp::Abs => format!("fabs(v{a})"),
        UnaryOp::Tgamma => format!("gamma_{result}(v{a})"),
        UnaryOp::Sigmoid => format!("1 / (1 + exp(-v{a}))"),
        _ => format!("{}(v{a})", c_name(op)),
    }
}

fn binary(op: BinaryOp, result: DType, a: Value, b: Value) -> String {
    use BinaryOp::*;
    let infix = |operator: &str| format!("v{a} {operator} v{b}");
    match op {
        Add | Sub | Mul | Div | Mod | Pow | Min | Max | Shl | Shr => format!("{}_{result}(v{a}, v{b})", c_name(op)),
        Remainder | Atan2 | Hypot => format!("{}(v{a}, v{b})", c_name(op)),
        Complex => format!("make_{result}(v{a}, v{b})"),
        And => infix("&"),
        Or => infix("|"),
        Xor => infix("^"),
        Eq => infix("=="),
        Ne => infix("!="),
        Lt => infix("<"),
        Le => infix("<="),
    }
}

/// Operations are named after the functions of C and of `numbers.h`.
fn c_name(op: impl fmt::Debug) -> String {
    format!("{op:?}").to_ascii_lowercase()
}
