//! The loops of a scan, behind an interface of bytes.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice_mut};
use ferrofire_elements::{DType, ReduceOp};

use crate::monoid::{Monoid, with_monoid};
use crate::simd::{Veil, vectorized};

/// The most bytes of a row.
pub const STRIP_BYTES: usize = 16 << 10;
/// Neighbours in a single lane are scanned so many at a time, so that only every eighth addition waits for another.
const RUN: usize = 8;

pub fn running(op: ReduceOp, dtype: DType) -> &'static dyn Running {
    with_monoid!(op, dtype, M, T => &Loops::<M, T>(PhantomData))
}

/// `values` holds whole rows of as many lanes as there are totals, and `heads` has a byte for each value.
pub trait Running: Sync {
    fn reset(&self, totals: &mut [u8]);

    /// Replaces each value with its lane's total so far.
    fn run(&self, totals: &mut [u8], values: &mut [u8], heads: Option<&[u8]>, inclusive: bool);

    /// Puts each lane's carry in front of its values up to its first head, which ends the carry.
    fn prepend(&self, carry: &mut [u8], values: &mut [u8], heads: Option<&[u8]>);
}

struct Loops<M, T>(PhantomData<fn(M, T)>);

impl<M: Monoid<T, 1>, T: Pod> Loops<M, T> {
    const NOTHING: T = M::IDENTITY[0];

    #[inline(always)]
    fn join(a: T, b: T) -> T {
        M::combine([a], [b])[0]
    }

    #[inline(always)]
    fn step(total: &mut T, value: &mut T, head: u8, inclusive: bool) {
        let before = if head != 0 { Self::NOTHING } else { *total };
        *total = Self::join(before, *value);
        *value = if inclusive { *total } else { before };
    }

    #[inline(always)]
    fn run_one_lane(mut total: T, values: &mut [T], heads: Option<&[u8]>, inclusive: bool) -> T {
        let one_by_one = |mut total: T, values: &mut [T], first: usize| {
            let heads = heads.map_or(&NO_HEADS[..], |heads| &heads[first..]);
            values.iter_mut().zip(heads).for_each(|(value, &head)| Self::step(&mut total, value, head, inclusive));
            total
        };
        let (runs, rest) = values.as_chunks_mut::<RUN>();
        for (n, run) in runs.iter_mut().enumerate() {
            let heads = heads.map_or(0, |heads| u64::from_le_bytes(heads.as_chunks().0[n]));
            if heads > u8::MAX.into() {
                total = one_by_one(total, run, n * RUN);
                continue;
            }
            let (front, mut own) = (if heads == 0 { total } else { Self::NOTHING }, Self::NOTHING);
            for value in run {
                Self::step(&mut own, value, 0, inclusive);
                *value = Self::join(front, *value);
            }
            total = Self::join(front, own);
        }
        one_by_one(total, rest, runs.len() * RUN)
    }
}

impl<M: Monoid<T, 1>, T: Pod> Running for Loops<M, T> {
    fn reset(&self, totals: &mut [u8]) {
        cast_slice_mut(totals).fill(Self::NOTHING);
    }

    fn run(&self, totals: &mut [u8], values: &mut [u8], heads: Option<&[u8]>, inclusive: bool) {
        let (totals, values): (&mut [T], &mut [T]) = (cast_slice_mut(totals), cast_slice_mut(values));
        match (totals, heads) {
            // The commonest case gets a loop with no tests in it.
            ([total], None) if inclusive => *total = Self::run_one_lane(*total, values, None, true),
            ([total], _) if inclusive => *total = Self::run_one_lane(*total, values, heads, true),
            ([total], _) => *total = Self::run_one_lane(*total, values, heads, false),
            (totals, heads) => vectorized(
                #[inline(always)]
                move |_| {
                    let (lanes, veil) = (totals.len(), Veil::new(M::CHOOSES));
                    for (n, row) in values.chunks_exact_mut(lanes).enumerate() {
                        let heads = heads.map_or(&NO_HEADS[..], |heads| &heads[n * lanes..]);
                        for ((total, value), &head) in totals.iter_mut().zip(row).zip(heads) {
                            Self::step(total, value, head, inclusive);
                            *total = veil.over(*total);
                        }
                    }
                },
            ),
        }
    }

    fn prepend(&self, carry: &mut [u8], values: &mut [u8], heads: Option<&[u8]>) {
        let (carry, values): (&mut [T], &mut [T]) = (cast_slice_mut(carry), cast_slice_mut(values));
        vectorized(
            #[inline(always)]
            move |_| {
                let veil = Veil::new(M::CHOOSES);
                if let [carry] = carry {
                    let first_head = heads.and_then(|heads| heads.iter().position(|&head| head != 0));
                    let (open, front) = (first_head.unwrap_or(values.len()), *carry);
                    for value in &mut values[..open] {
                        *value = veil.over(Self::join(front, *value));
                    }
                    return first_head.into_iter().for_each(|_| *carry = Self::NOTHING);
                }
                let (lanes, always) = (carry.len(), Veil::new(true));
                for (n, row) in values.chunks_exact_mut(lanes).enumerate() {
                    for (carry, &head) in carry.iter_mut().zip(heads.map_or(&[][..], |heads| &heads[n * lanes..])) {
                        *carry = always.over(if head != 0 { Self::NOTHING } else { *carry });
                    }
                    for (&carry, value) in carry.iter().zip(row) {
                        *value = veil.over(Self::join(carry, *value));
                    }
                }
            },
        );
    }
}

static NO_HEADS: [u8; STRIP_BYTES] = [0; STRIP_BYTES];
