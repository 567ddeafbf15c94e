//! Our own dense products: in tiles, or else an element at a time. One with few elements is split along its terms.

use std::ops::RangeInclusive;

use ferrofire_core::device::{Gemm, Matrices, Transform};
use ferrofire_core::{Buffer, DType, Result, Scalar};

use crate::Gpu;
use crate::kernel::{Call, Divisor, Source};

static GEMM: Source =
    Source { name: "gemm", text: concat!(include_str!("sum.h"), include_str!("dense.h"), include_str!("gemm.cl")) };
static DOTS: Source =
    Source { name: "dots", text: concat!(include_str!("sum.h"), include_str!("dense.h"), include_str!("dots.cl")) };

/// A group's threads along a column of a tile.
const DOWN: usize = 16;
/// The longest side that is not worth a tile.
const THIN: usize = 4;
/// The fewest terms in a piece of a split product, and those that a member of a team takes.
const LEAST_SPAN: usize = 128;
const TERMS_PER_MEMBER: usize = 8;
/// The neighbouring elements that keep a read from memory whole.
const READ_ELEMENTS: usize = 32;
/// What a multiprocessor multiplies and moves in the 10 µs that a library takes to start a product, both in bytes.
const BRIEF_WORK: usize = 1 << 21;
const BRIEF_TRAFFIC: usize = 1 << 17;
/// Results with such sides and so many terms are too few tiles for a library.
const FEW_SIDES: RangeInclusive<usize> = DOWN..=128;
const MANY_TERMS: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Plan {
    /// Each thread keeps this many sums squared.
    Tiles(usize),
    Dots {
        team: usize,
        is_along: bool,
    },
}

impl Gpu {
    /// Whether a library would be slower: to start, or because its tiles do not fit.
    pub(super) fn outruns_blas(&self, gemm: &Gemm) -> bool {
        let (&Gemm { dtype, sizes: [m, n, k], batches: [near, far], .. }, sum) = (gemm, gemm.alpha.dtype());
        let each = |count: usize| count.saturating_mul(near * far * sum.size()) / self.capabilities.multiprocessors;
        let work = (m * n).saturating_mul(k << usize::from(sum.is_complex()));
        let is_brief = each(work) <= BRIEF_WORK && each(m * k + k * n + m * n) <= BRIEF_TRAFFIC;
        let is_tiny = k <= DOWN && (m.max(n) <= DOWN || m.min(n) <= THIN);
        is_brief
            || is_tiny
            || dtype == DType::F32
                && k >= MANY_TERMS
                && FEW_SIDES.contains(&m)
                && FEW_SIDES.contains(&n)
                && splits(gemm)
    }

    pub(super) fn own_gemm(&'static self, gemm: &Gemm) -> Result<()> {
        let (&Gemm { dtype, sizes: [m, n, k], batches: [near, far], a, b, .. }, plan) = (gemm, self.plan(gemm));
        let span = match plan {
            Plan::Tiles(_) => LEAST_SPAN,
            Plan::Dots { team, .. } => LEAST_SPAN.max(team * TERMS_PER_MEMBER),
        };
        let wanted = self.capabilities.multiprocessors * if matches!(plan, Plan::Tiles(_)) { 2 } else { 8 };
        let pieces = (wanted / self.groups(gemm, plan)).min(k / span);
        if pieces < 2 || !splits(gemm) {
            return self.multiply(gemm, plan, 0, false);
        }
        let span = k.div_ceil(pieces).next_multiple_of(LEAST_SPAN / 4);
        let (pieces, len) = (k.div_ceil(span), m * n * near * far);
        let sums = Buffer::scratch(self, len * pieces * dtype.size())?;
        let c =
            Matrices { buffer: &sums, offset: 0, leading: m, batch_strides: [m * n, len], transform: Transform::Plain };
        let [a, b] = [(a, 1), (b, 0)].map(|(matrices, dim)| Matrices {
            batch_strides: [matrices.batch_strides[0], span * matrices.strides()[dim]],
            ..matrices
        });
        let [alpha, beta] = [1.0, 0.0].map(|factor| Scalar::from_f64(dtype, factor));
        self.multiply(&Gemm { batches: [near, pieces], a, b, c, alpha, beta, ..*gemm }, plan, span, false)?;
        let team = self.team(pieces, len, false);
        self.multiply(&Gemm { sizes: [m, n, pieces], a: c, ..*gemm }, Plan::Dots { team, is_along: false }, 0, true)
    }

    fn plan(&self, gemm: &Gemm) -> Plan {
        let &Gemm { sizes: [m, n, k], batches: [near, far], a, b, .. } = gemm;
        if m.min(n) <= THIN || m.max(n) < DOWN || self.group_size() < DOWN * DOWN / 2 {
            let is_along = if m >= n { a.strides()[1] == 1 } else { b.strides()[0] == 1 };
            return Plan::Dots { team: self.team(k, m * n * near * far, is_along), is_along };
        }
        // Larger tiles read less, as long as they are full and there is one for each processor.
        let pieces = if splits(gemm) { (k / (4 * LEAST_SPAN)).max(1) } else { 1 };
        let suits = |&reach: &usize| {
            let fills = self.groups(gemm, Plan::Tiles(reach)) * pieces >= self.capabilities.multiprocessors;
            reach * gemm.alpha.dtype().size() <= 32 && 2 * m.min(n) > DOWN * reach && fills
        };
        Plan::Tiles([8, 4, 2].into_iter().find(suits).unwrap_or(1))
    }

    fn team(&self, terms: usize, elements: usize, is_along: bool) -> usize {
        let teams = if is_along { 1 } else { elements.min(READ_ELEMENTS).next_power_of_two() };
        1 << (terms / TERMS_PER_MEMBER).min(self.group_size() / teams).max(1).ilog2()
    }

    fn tiles(&self, [m, n, _]: [usize; 3], reach: usize) -> [usize; 2] {
        [m.div_ceil(DOWN * reach), n.div_ceil(self.group_size() / DOWN * reach)]
    }

    fn groups(&self, &Gemm { sizes, batches: [near, far], .. }: &Gemm, plan: Plan) -> usize {
        match plan {
            Plan::Tiles(reach) => self.tiles(sizes, reach).iter().product::<usize>() * near * far,
            Plan::Dots { team, .. } => (sizes[0] * sizes[1] * near * far).div_ceil(self.group_size() / team),
        }
    }

    fn multiply(&'static self, gemm: &Gemm, plan: Plan, span: usize, gathers: bool) -> Result<()> {
        let &Gemm { sizes: [m, n, _], batches: [near, far], .. } = gemm;
        match plan {
            Plan::Tiles(reach) => {
                let (mut call, [down, across]) = (self.product(&GEMM, gemm, span), self.tiles(gemm.sizes, reach));
                call.define("REACH", reach);
                call.define("DEPTH", if reach * gemm.alpha.dtype().size() == 32 { 8usize } else { 16 });
                call.arg(Divisor::new(down)).arg(Divisor::new(across)).arg(Divisor::new(near));
                call.launch(self.groups(gemm, plan))
            }
            Plan::Dots { team, is_along } => {
                let (mut call, count) = (self.product(&DOTS, gemm, span), m * n * near * far);
                let index = if count <= i32::MAX as usize { DType::U32 } else { DType::U64 };
                call.define("INDEX", index).define("GATHERS", gathers);
                call.arg(Scalar::from_f64(index, count as f64)).arg(Scalar::from_f64(index, near as f64));
                call.arg(team.ilog2()).arg(u32::from(is_along)).launch(self.groups(gemm, plan))
            }
        }
    }

    /// A call with the parameters that `dense.h` calls `PRODUCT`.
    fn product<'a>(&'static self, source: &'static Source, gemm: &Gemm, span: usize) -> Call<'a> {
        let (&Gemm { sizes: [m, n, k], a, b, c, .. }, sum) = (gemm, gemm.alpha.dtype());
        let conjugates = |matrices: Matrices| matrices.transform == Transform::Adjoint && sum.is_complex();
        let mut call = self.summing(source, sum);
        call.define("T", gemm.dtype).define("HALF", gemm.dtype == DType::F16);
        call.define("A_PLAIN", a.transform == Transform::Plain).define("A_ADJOINT", conjugates(a));
        call.define("B_PLAIN", b.transform == Transform::Plain).define("B_ADJOINT", conjugates(b));
        for Matrices { buffer, offset, leading, batch_strides: [near, far], .. } in [a, b, c] {
            call.arg(buffer).arg(offset as i64).arg(leading as i64).arg(near as i64).arg(far as i64);
        }
        call.arg(m as i64).arg(n as i64).arg(k as i64).arg(span as i64).arg(gemm.alpha).arg(gemm.beta);
        call
    }
}

/// The pieces take the batch's far dimension, and are kept in the product's own type.
fn splits(gemm: &Gemm) -> bool {
    gemm.batches[1] == 1 && gemm.dtype != DType::F16
}
