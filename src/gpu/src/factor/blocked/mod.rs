//! Factorizations in blocks: narrow panels have kernels of their own, and the rest is products.
//!
//! Every launch covers the whole stack, and none waits for the host.

use std::ops::Range;
use std::sync::Arc;

use ferrofire_core::device::{Gemm, Memory, Products, SMALL_SIDE, Stack};
use ferrofire_core::{Buffer, Result, Scalar};

use super::block::Block;
use super::flag;
use crate::Gpu;
use crate::kernel::{Call, Divisor, Source};

macro_rules! source {
    ($name:literal) => {
        Source {
            name: $name,
            text: concat!(include_str!("../scalars.h"), include_str!("block.h"), include_str!(concat!($name, ".cl"))),
        }
    };
}
static SUBSTITUTE: Source = source!("substitute");
static CHOLESKY: Source = source!("cholesky");
static ELIMINATE: Source = source!("eliminate");
static EXCHANGE: Source = source!("exchange");
static HOUSEHOLDER: Source = source!("householder");
static REFLECTORS: Source = source!("reflectors");
static PERMUTE: Source = Source { name: "permute", text: concat!(include_str!("block.h"), include_str!("permute.cl")) };

/// The side of a triangle that one launch takes, and the columns of a panel.
const LEAF: usize = SMALL_SIDE;
const PANEL: usize = LEAF / 2;
/// A product with this many terms runs at full speed.
const WIDE: usize = 128;
/// The most memory for a copy of [`WIDE`] reflectors.
const REFLECTOR_BYTES: usize = 1 << 28;
/// The columns for which a thread follows its row through the swaps once.
const PERMUTED_COLUMNS: usize = 32;

/// What substitution does at each element of the diagonal.
#[derive(Clone, Copy)]
enum Diagonal<'a> {
    Divides,
    Unit,
    Multiplies(Block<'a>),
}

/// `range` in pieces that are [`WIDE`] if it is wider, and otherwise `narrow`.
fn pieces(range: Range<usize>, narrow: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let width = if range.len() > WIDE { WIDE } else { narrow };
    range.clone().step_by(width).map(move |start| start..range.end.min(start + width))
}

#[derive(Clone, Copy)]
pub struct Blocked(pub &'static Gpu);

impl Blocked {
    fn call<'a>(self, source: &'static Source, a: Block) -> Call<'a> {
        let mut call = self.0.factoring(source, a.stack.dtype);
        call.define("LEAF", LEAF).define("PANEL", PANEL).arg(a).arg(a.size[0] as u32).arg(a.size[1] as u32);
        call
    }

    fn scratch(self, like: &Stack, [rows, columns]: [usize; 2]) -> Result<Stack> {
        let buffer = Buffer::scratch(self.0, rows * columns * like.count * like.dtype.size())?;
        Ok(Stack { buffer: Arc::new(buffer), rows, columns, ..*like })
    }

    /// `c = alpha * a * b + beta * c`.
    fn multiply(self, c: Block, factors: [f64; 2], a: Block, b: Block) -> Result<()> {
        if c.is_empty() {
            return Ok(());
        }
        let (&Stack { dtype, count, .. }, sizes) = (c.stack, [c.size[0], c.size[1], a.size[1]]);
        let [alpha, beta] = factors.map(|factor| Scalar::from_f64(dtype, factor));
        let [a, b, c] = [a, b, c].map(Block::matrices);
        self.0.gemm(&Gemm { dtype, sizes, batches: [count, 1], a, b, c, alpha, beta })
    }

    fn subtract(self, c: Block, a: Block, b: Block) -> Result<()> {
        self.multiply(c, [-1.0, 1.0], a, b)
    }

    /// Divides `b` by a triangle of `a`, from the left.
    pub fn solve(self, a: Block, upper: bool, unit: bool, b: Block) -> Result<()> {
        self.substitute(a, upper, if unit { Diagonal::Unit } else { Diagonal::Divides }, b)
    }

    fn substitute(self, a: Block, upper: bool, diagonal: Diagonal, b: Block) -> Result<()> {
        let side = a.size[0];
        if b.is_empty() {
            return Ok(());
        }
        if side <= LEAF {
            let scales = if let Diagonal::Multiplies(scales) = diagonal { Some(scales) } else { None };
            let conjugates = scales.is_some_and(|scales| scales.is_conjugate);
            let choices = [upper, a.is_conjugate, matches!(diagonal, Diagonal::Unit), scales.is_some(), conjugates];
            let flags: u32 = choices.into_iter().enumerate().map(|(bit, is_set)| flag(is_set, 1 << bit)).sum();
            let (strips, mut call) = (b.size[1].div_ceil(self.0.group_size() / LEAF), self.call(&SUBSTITUTE, b));
            call.arg(a).arg(scales.unwrap_or(a)).arg(Divisor::new(strips)).arg(flags);
            return call.launch(strips * a.stack.count);
        }
        let half = (side / 2).next_multiple_of(LEAF);
        let (first, second) = if upper { (half..side, 0..half) } else { (0..half, half..side) };
        let solve = |own: &Range<usize>| {
            let diagonal = match diagonal {
                Diagonal::Multiplies(scales) => Diagonal::Multiplies(scales.rows(own.clone())),
                other => other,
            };
            self.substitute(a.rows(own.clone()).columns(own.clone()), upper, diagonal, b.rows(own.clone()))
        };
        solve(&first)?;
        self.subtract(b.rows(second.clone()), a.rows(second.clone()).columns(first.clone()), b.rows(first))?;
        solve(&second)
    }

    /// The columns of the lower factor from number `first` on, which `a` holds from the diagonal down.
    pub fn cholesky(self, a: Block, failures: Block, first: usize) -> Result<()> {
        let width = a.size[1];
        if width <= LEAF {
            let top = a.rows(0..width);
            self.call(&CHOLESKY, top).arg(failures).arg(first as u32).launch(a.stack.count)?;
            return self.solve(top.conjugate(), false, false, a.below(width).transposed());
        }
        // Halves, since a product also computes what lies above the diagonal of its columns.
        let half = (width / 2).next_multiple_of(LEAF);
        let (left, right) = (a.columns(0..half), a.right_of(half).below(half));
        self.cholesky(left, failures, first)?;
        self.subtract(right, left.below(half), left.rows(half..width).adjoint())?;
        self.cholesky(right, failures, first + half)
    }

    pub fn lu(self, a: Block, swaps: Block) -> Result<()> {
        self.eliminate(a, swaps, 0..swaps.size[0], a.size[1])
    }

    /// Factors `columns`, and updates those after them up to `end`. Rows are exchanged in all.
    fn eliminate(self, a: Block, swaps: Block, columns: Range<usize>, end: usize) -> Result<()> {
        for own in pieces(columns, PANEL) {
            let (width, lower, own_swaps) = (own.len(), a.below(own.start), swaps.rows(own.clone()));
            let (panel, rest) = (lower.columns(own.clone()), lower.columns(own.end..end));
            if width > PANEL {
                self.eliminate(a, swaps, own.clone(), own.end)?;
            } else {
                self.call(&ELIMINATE, panel).arg(own_swaps).arg(own.start as u32).launch(a.stack.count)?;
                let (strips, mut call) = (a.size[1].div_ceil(self.0.group_size() / LEAF), self.call(&EXCHANGE, a));
                call.arg(own_swaps).arg(own.start as u32).arg(width as u32).arg(Divisor::new(strips));
                call.launch(strips * a.stack.count)?;
            }
            self.solve(panel.rows(0..width), false, true, rest.rows(0..width))?;
            self.subtract(rest.below(width), panel.below(width), rest.rows(0..width))?;
        }
        Ok(())
    }

    /// `laswp`.
    pub fn permute(self, swaps: Block, target: &Stack) -> Result<()> {
        let (size, source) = ([target.rows, target.columns], self.scratch(target, [target.rows, target.columns])?);
        self.0.copy(&source.buffer, 0, &target.buffer, 0, target.matrix_bytes() * target.count)?;
        let (bands, strips) = (size[0].div_ceil(self.0.group_size()), size[1].div_ceil(PERMUTED_COLUMNS));
        let mut call = self.call(&PERMUTE, Block::of(target));
        call.define("STRIP", PERMUTED_COLUMNS).arg(Block::of(&source)).arg(swaps).arg(swaps.size[0] as u32);
        call.arg(Divisor::new(bands)).arg(Divisor::new(strips)).launch(bands * strips * target.count)
    }

    pub fn qr(self, a: Block, taus: Block) -> Result<()> {
        for own in pieces(0..taus.size[0], PANEL) {
            let (lower, taus) = (a.below(own.start), taus.rows(own.clone()));
            let panel = lower.columns(own.clone());
            if own.len() > PANEL { self.qr(panel, taus) } else { self.householder(panel, taus) }?;
            self.apply_q(panel, taus, true, lower.right_of(own.end))?;
        }
        Ok(())
    }

    /// One launch for each column of a panel, which leaves for the next what `householder.cl` calls a report.
    fn householder(self, panel: Block, taus: Block) -> Result<()> {
        let (count, [rows, width]) = (panel.stack.count, panel.size);
        let bands = rows.div_ceil(self.0.group_size()).min((3 * self.0.capabilities.multiprocessors).div_ceil(count));
        let reports = self.scratch(panel.stack, [PANEL + 1, 2 * (bands + 1)])?;
        let report = |step: usize| Block::of(&reports).right_of(step % 2 * (bands + 1));
        (0..=width).try_for_each(|step| {
            let mut call = self.call(&HOUSEHOLDER, panel);
            call.arg(taus).arg(report(step)).arg(report(step + 1)).arg(step as u32).arg(Divisor::new(bands));
            call.launch(bands * count)
        })
    }

    /// Takes the reflectors `v` of a block together. The multiples of them that it subtracts solve a triangle of
    /// their inner products (Puglisi, 1992).
    pub fn apply_q(self, qr: Block, taus: Block, adjoint: bool, target: Block) -> Result<()> {
        let (&Stack { dtype, count, .. }, len) = (qr.stack, taus.size[0]);
        let width = if qr.size[0] * WIDE * count * dtype.size() <= REFLECTOR_BYTES { WIDE } else { LEAF };
        let blocks = if target.is_empty() { 0 } else { len.div_ceil(width) };
        for start in (0..blocks).map(|n| width * if adjoint { n } else { blocks - 1 - n }) {
            let own = start..len.min(start + width);
            let (packed, part) = (qr.below(start).columns(own.clone()), target.below(start));
            let scratch = |size| self.scratch(qr.stack, size);
            let stacks = [scratch(packed.size)?, scratch([own.len(); 2])?, scratch([own.len(), part.size[1]])?];
            let [v, gram, along] = stacks.each_ref().map(Block::of);
            let bands = v.size[0].div_ceil(self.0.group_size());
            self.call(&REFLECTORS, v).arg(packed).arg(Divisor::new(bands)).launch(bands * own.len() * count)?;
            self.multiply(gram, [1.0, 0.0], v.adjoint(), v)?;
            self.multiply(along, [1.0, 0.0], v.adjoint(), part)?;
            let scales = if adjoint { taus.conjugate() } else { taus }.rows(own);
            self.substitute(gram, !adjoint, Diagonal::Multiplies(scales), along)?;
            self.subtract(part, v, along)?;
        }
        Ok(())
    }
}
