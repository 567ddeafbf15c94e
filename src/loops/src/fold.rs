//! The loops of a reduction, behind an interface of bytes so that the code which drives them is compiled once.

use std::array::from_fn;
use std::hint::{black_box, select_unpredictable};
use std::marker::PhantomData;
use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use ferrofire_elements::{DType, ReduceOp};

use crate::monoid::{Least, Monoid, with_monoid};
use crate::simd::{Veil, prefetch, vectorized};
use crate::transpose::Matrices;
use crate::with_type;

/// How many accumulators a long run is spread over. The same for every instruction set, and so is the result.
pub const LANES: usize = 32;
/// The lines whose lanes are halved together, so that no step waits for the last.
const BATCH: usize = 16;
/// The bytes by which a long run is fetched early. The processor's own prefetcher stops at each page.
const AHEAD: usize = 2 << 10;

/// The bytes of some values, and of their labels, which are empty for all but [`ReduceOp::Least`].
pub type Planes<'a> = [&'a [u8]; 2];
pub type PlanesMut<'a> = [&'a mut [u8]; 2];

#[inline(always)]
pub fn part<'a>(planes: Planes<'a>, bytes: Range<usize>) -> Planes<'a> {
    planes.map(|plane| plane.get(bytes.clone()).unwrap_or_default())
}

/// The first values, with zeros for any that are missing.
#[inline(always)]
fn first_round<T: Pod>(values: &[T]) -> [T; LANES] {
    values.first_chunk().copied().unwrap_or_else(|| {
        let mut round = [T::zeroed(); LANES];
        round[..values.len()].copy_from_slice(values);
        round
    })
}

pub trait Fold: Sync {
    /// Whether a tie makes the order of the elements matter.
    fn is_ordered(&self) -> bool;

    /// Sets accumulators to the value of an empty fold.
    fn reset(&self, totals: &mut PlanesMut);

    /// Folds each value into the next accumulator, beginning `phase` bytes in and going round.
    fn accumulate(&self, totals: &mut PlanesMut, phase: usize, values: Planes);

    /// Folds rows of accumulators, a power of two of them, by halves into one; and resets them.
    fn collapse(&self, rows: &mut PlanesMut, output: &mut PlanesMut);

    /// Folds each `count` neighbouring values as [`Self::accumulate`] and [`Self::collapse`] do with [`LANES`] totals.
    fn lines(&self, count: usize, values: Planes, output: &mut PlanesMut);

    /// Folds each `count` neighbouring values, keeping their order. `spare` has room for as many values.
    fn groups(&self, count: usize, values: &Planes, spare: &mut PlanesMut, output: &mut PlanesMut);
}

struct Loops<M, T, const N: usize>(PhantomData<fn(M, T)>);

pub fn fold(op: ReduceOp, dtype: DType) -> &'static dyn Fold {
    fn of<M: Monoid<T, N> + 'static, T: Pod, const N: usize>() -> &'static dyn Fold {
        &Loops::<M, T, N>(PhantomData)
    }
    match op {
        ReduceOp::Least => with_type!(@match dtype, T, of::<Least, T, 2>();
            S32 => i32, U32 => u32, S64 => i64, U64 => u64, F32 => f32, F64 => f64),
        _ => with_monoid!(op, dtype, M, T => of::<M, T, 1>()),
    }
}

impl<M: Monoid<T, N>, T: Pod, const N: usize> Loops<M, T, N> {
    #[inline(always)]
    fn typed<'a>(planes: Planes<'a>) -> [&'a [T]; N] {
        from_fn(|plane| cast_slice(planes[plane]))
    }

    #[inline(always)]
    fn typed_mut<'a>(planes: &'a mut PlanesMut) -> [&'a mut [T]; N] {
        let mut planes = planes.iter_mut();
        from_fn(|_| planes.next().map_or(&mut [][..], |plane| cast_slice_mut(plane)))
    }

    /// A constant `count` lets the loop vectorize across groups.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "one index walks every plane")]
    fn groups_of(count: usize, values: [&[T]; N], output: [&mut [T]; N]) {
        let len = output[0].len();
        let (values, output) = (values.map(|plane| &plane[..len * count]), output.map(|plane| &mut plane[..len]));
        for n in 0..len {
            // SAFETY: each plane was just cut to `len` groups.
            let value = |member: usize| from_fn(|plane| unsafe { *values[plane].get_unchecked(n * count + member) });
            let mut total = if M::PICKS { M::combine(M::IDENTITY, value(0)) } else { value(0) };
            for member in 1..count {
                total = M::combine(total, value(member));
            }
            (0..N).for_each(|plane| output[plane][n] = total[plane]);
        }
    }

    /// Takes a member of every group at a time, once `spare` has each member's values side by side.
    fn by_members(count: usize, values: [&[T]; N], spare: [&mut [T]; N], mut output: [&mut [T]; N]) {
        let (len, mut sources) = (output[0].len(), values.into_iter());
        let members = spare.map(|spare| {
            let (from, to) = (sources.next().expect("a plane")[..len * count].as_ptr(), &mut spare[..len * count]);
            let turn = Matrices { from, from_stride: count as isize, to: to.as_mut_ptr(), to_stride: len as isize };
            // SAFETY: both were just cut to so many.
            unsafe { turn.tile(len, count) };
            &*to
        });
        vectorized(
            #[inline(always)]
            move |_| {
                for (plane, output) in output.iter_mut().enumerate() {
                    if M::PICKS {
                        output.fill(M::IDENTITY[plane])
                    } else {
                        output.copy_from_slice(&members[plane][..len])
                    }
                }
                for member in usize::from(!M::PICKS)..count {
                    Self::elementwise(
                        output.each_mut().map(|plane| &mut **plane),
                        members.map(|plane| &plane[member * len..]),
                    );
                }
            },
        );
    }

    /// The slices come by reference: copying them just after they were written would stall each short pass.
    fn pairs(values: &[&[T]; N], output: &mut [&mut [T]; N]) {
        vectorized(
            #[inline(always)]
            move |_| Self::groups_of(2, from_fn(|plane| values[plane]), output.each_mut().map(|plane| &mut **plane)),
        );
    }

    #[inline(always)]
    fn elementwise(totals: [&mut [T]; N], values: [&[T]; N]) {
        let len = totals[0].len().min(values[0].len());
        let (totals, values) = (totals.map(|plane| &mut plane[..len]), values.map(|plane| &plane[..len]));
        let veil = Veil::new(M::CHOOSES);
        for n in 0..len {
            let total = M::combine(from_fn(|plane| totals[plane][n]), from_fn(|plane| values[plane][n]));
            (0..N).for_each(|plane| totals[plane][n] = veil.over(total[plane]));
        }
    }

    /// Folds the first `count` of `values` into as many lanes.
    #[inline(always)]
    fn round(lanes: &mut [[T; LANES]; N], values: [&[T; LANES]; N], count: u32) {
        for n in 0..LANES {
            let old = from_fn(|plane| lanes[plane][n]);
            let new = M::combine(old, from_fn(|plane| values[plane][n]));
            (0..N).for_each(|plane| lanes[plane][n] = select_unpredictable((n as u32) < count, new[plane], old[plane]));
        }
    }

    /// Folds the second `HALF` lanes of each line into the first.
    #[inline(always)]
    fn halve<const HALF: usize>(lines: &mut [[[T; LANES]; N]]) {
        let veil = Veil::new(M::CHOOSES);
        for lanes in lines {
            // Hidden, or the compiler vectorizes across lines, with gathers.
            let lanes = black_box(lanes);
            for n in 0..HALF {
                let total = M::combine(from_fn(|plane| lanes[plane][n]), from_fn(|plane| lanes[plane][HALF + n]));
                (0..N).for_each(|plane| lanes[plane][n] = veil.over(total[plane]));
            }
        }
    }

    /// Folds whole rounds of [`LANES`] values in registers, and returns the rest.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "one index walks every plane")]
    fn rounds<'a>(lanes: &mut [[T; LANES]; N], values: [&'a [T]; N]) -> [&'a [T]; N] {
        let (rounds, count) = (values.map(|plane| plane.as_chunks::<LANES>().0), values[0].len() / LANES);
        for round in 0..count {
            // Hidden, or the compiler vectorizes integers across rounds, with gathers.
            let round: [&[T; LANES]; N] = from_fn(|plane| black_box(&rounds[plane][round]));
            (0..size_of::<[T; LANES]>()).step_by(64).for_each(|at| prefetch(round[0].as_ptr().addr() + AHEAD + at));
            Self::round(lanes, round, LANES as u32);
        }
        values.map(|plane| &plane[count * LANES..])
    }
}

impl<M: Monoid<T, N>, T: Pod, const N: usize> Fold for Loops<M, T, N> {
    fn is_ordered(&self) -> bool {
        M::ORDERED
    }

    fn reset(&self, totals: &mut PlanesMut) {
        Self::typed_mut(totals).into_iter().zip(M::IDENTITY).for_each(|(plane, identity)| plane.fill(identity));
    }

    fn accumulate(&self, totals: &mut PlanesMut, phase: usize, values: Planes) {
        let (mut totals, mut values, mut phase) =
            (Self::typed_mut(totals), Self::typed(values), phase / size_of::<T>());
        vectorized(
            #[inline(always)]
            move |_| {
                let len = totals[0].len();
                if len == 1 {
                    let value = |n: usize| from_fn(|plane| values[plane][n]);
                    let total = (0..values[0].len()).map(value).fold(from_fn(|plane| totals[plane][0]), M::combine);
                    return (0..N).for_each(|plane| totals[plane][0] = total[plane]);
                }
                while !values[0].is_empty() {
                    if len == LANES && phase == 0 && !M::ORDERED {
                        let mut lanes = from_fn(|plane| totals[plane].as_chunks().0[0]);
                        values = Self::rounds(&mut lanes, values);
                        (0..N).for_each(|plane| totals[plane].copy_from_slice(&lanes[plane]));
                    }
                    Self::elementwise(totals.each_mut().map(|plane| &mut plane[phase..]), values);
                    values = values.map(|plane| plane.get(len - phase..).unwrap_or_default());
                    phase = 0;
                }
            },
        );
    }

    fn collapse(&self, rows: &mut PlanesMut, output: &mut PlanesMut) {
        let (mut totals, output) = (Self::typed_mut(rows), Self::typed_mut(output));
        let (width, mut half) = (output[0].len(), totals[0].len() / 2);
        vectorized(
            #[inline(always)]
            move |_| {
                while half >= width {
                    let mut highs: [&[T]; N] = [&[]; N];
                    let mut next = highs.iter_mut();
                    let lows = totals.each_mut().map(|plane| {
                        let (low, high) = plane.split_at_mut(half);
                        next.next().into_iter().for_each(|slot| *slot = high);
                        low
                    });
                    Self::elementwise(lows, highs);
                    half /= 2;
                }
                output.into_iter().zip(totals).for_each(|(output, plane)| output.copy_from_slice(&plane[..width]));
            },
        );
        self.reset(rows);
    }

    fn lines(&self, count: usize, values: Planes, output: &mut PlanesMut) {
        assert!(!M::ORDERED, "lanes lose the order");
        let (values, output) = (Self::typed(values), Self::typed_mut(output));
        vectorized(
            #[inline(always)]
            move |_| {
                let empty = black_box(M::IDENTITY.map(|identity| [identity; LANES]));
                let mut batch = ArrayVec::<_, BATCH>::new();
                for first in (0..output[0].len()).step_by(BATCH) {
                    for line in first..output[0].len().min(first + BATCH) {
                        let (mut lanes, own) = (empty, values.map(|plane| &plane[line * count..][..count]));
                        let left = Self::rounds(&mut lanes, own)[0].len();
                        if left > 0 {
                            let last = values.map(|plane| first_round(&plane[(line + 1) * count - left..]));
                            Self::round(&mut lanes, last.each_ref(), left as u32);
                        }
                        batch.push(lanes);
                    }
                    Self::halve::<16>(&mut batch);
                    Self::halve::<8>(&mut batch);
                    Self::halve::<4>(&mut batch);
                    Self::halve::<2>(&mut batch);
                    Self::halve::<1>(&mut batch);
                    for (line, lanes) in (first..).zip(&batch) {
                        (0..N).for_each(|plane| output[plane][line] = lanes[plane][0]);
                    }
                    batch.clear();
                }
            },
        );
    }

    fn groups(&self, mut count: usize, values: &Planes, spare: &mut PlanesMut, output: &mut PlanesMut) {
        let (mut values, mut spare, mut output) =
            (Self::typed(*values), Self::typed_mut(spare), Self::typed_mut(output));
        // Folding pairs vectorizes however short the groups are.
        while count > 2 && count.is_multiple_of(2) {
            let mut halved =
                spare.each_mut().map(|plane| plane.split_off_mut(..values[0].len() / 2).unwrap_or_default());
            Self::pairs(&values, &mut halved);
            (values, count) = (halved.map(|plane| &*plane), count / 2);
        }
        match count {
            2 => Self::pairs(&values, &mut output),
            3 | 5 => vectorized(
                #[inline(always)]
                move |_| {
                    if count == 3 { Self::groups_of(3, values, output) } else { Self::groups_of(5, values, output) }
                },
            ),
            _ => Self::by_members(count, values, spare, output),
        }
    }
}
