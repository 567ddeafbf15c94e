//! Connected components by union and find, over the runs down each column. A run's parent never comes after it, so a
//! root is its region's first.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use ferrofire_core::device::Regions;
use ferrofire_core::{Buffer, Result, Shape};

use crate::compact::pack;
use crate::device::Cpu;
use crate::element::Elements;
use crate::parallel::{self, piece};
use ferrofire_loops::simd::vectorized;

const WORD: usize = u64::BITS as usize;
/// The elements of one task.
const TASK: usize = 1 << 15;

/// Neighbours in a column that are not zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Run {
    start: u32,
    end: u32,
    parent: u32,
}

impl Regions for Cpu {
    fn find_regions(&'static self, mask: &Buffer, shape: Shape, diagonal: bool, firsts: &Buffer) -> Result<()> {
        let (rows, columns) = (shape[0], shape.len() / shape[0]);
        // SAFETY: the buffers differ, and the caller has given us the second to write.
        let (mask, firsts) = unsafe {
            (Elements::<u8>::of(mask).slice(0..shape.len()), Elements::<u32>::of(firsts).slice_mut(0..shape.len()))
        };
        let (per_task, column) = (TASK.div_ceil(rows), |n: usize| &mask[n * rows..][..rows]);

        // The runs before each column.
        let counted = Buffer::scratch(self, (columns + 1) * size_of::<u32>())?;
        // SAFETY: it is this call's own.
        let before = unsafe { Elements::<u32>::of(&counted).slice_mut(0..columns + 1) };
        parallel::chunks(&mut before[1..], per_task, |first, counts| {
            (first..).zip(counts).for_each(|(n, count)| *count = count_runs(column(n)));
        });
        before[0] = 0;
        (0..columns).for_each(|n| before[n + 1] += before[n]);
        let runs_of = |columns: Range<usize>| before[columns.start] as usize..before[columns.end] as usize;

        let found = Buffer::scratch(self, runs_of(0..columns).len().max(1) * size_of::<Run>())?;
        let runs = Elements::<Run>::of(&found);
        parallel::for_each(columns.div_ceil(per_task), |task| {
            for (n, own) in piece(task, per_task, columns).map(|n| (n, runs_of(n..n + 1))) {
                // SAFETY: each column belongs to one task.
                find_runs(column(n), n * rows, own.start, unsafe { runs.slice_mut(own) });
            }
        });
        // SAFETY: the tasks have ended.
        let runs = unsafe { runs.slice_mut(runs_of(0..columns)) };
        for n in (0..columns).filter(|n| n % shape[1] > 0) {
            join(runs, [runs_of(n - 1..n), runs_of(n..n + 1)], rows as u32, diagonal.into());
        }
        (0..runs.len()).for_each(|n| runs[n].parent = runs[runs[n].parent as usize].parent);

        parallel::chunks(firsts, per_task * rows, |top, firsts| {
            let (own, runs) = (runs_of(top / rows..(top + firsts.len()) / rows), &*runs);
            vectorized(
                #[inline(always)]
                move |_| {
                    for (n, alone) in firsts.iter_mut().enumerate() {
                        *alone = top as u32 + n as u32;
                    }
                    for &Run { start, end, parent } in &runs[own] {
                        firsts[start as usize - top..end as usize - top].fill(runs[parent as usize].start);
                    }
                },
            );
        });
        Ok(())
    }
}

fn count_runs(column: &[u8]) -> u32 {
    vectorized(
        #[inline(always)]
        move |_| {
            let mut count = u32::from(column[0] != 0);
            for (&above, &own) in column.iter().zip(&column[1..]) {
                count += u32::from((above == 0) & (own != 0));
            }
            count
        },
    )
}

/// The column's elements are numbered from `top`, and its runs from `number`. Each is its own parent.
fn find_runs(column: &[u8], top: usize, number: usize, runs: &mut [Run]) {
    let (mut seen, mut words) = (0, [0; WORD]);
    for (first, piece) in (top..).step_by(WORD * WORD).zip(column.chunks(WORD * WORD)) {
        let (whole, mut rest) = (piece.len() / WORD, [0; WORD]);
        rest[..piece.len() % WORD].copy_from_slice(&piece[whole * WORD..]);
        pack(piece, &mut words);
        pack(&rest, &mut words[whole..]);
        for (first, word) in (first..).step_by(WORD).zip(&words[..piece.len().div_ceil(WORD)]) {
            // Starts and ends take turns.
            let mut changes = word ^ (word << 1 | seen as u64 & 1);
            while changes != 0 {
                let (at, run) = (first as u32 + changes.trailing_zeros(), &mut runs[seen / 2]);
                *run = match seen % 2 {
                    0 => Run { start: at, end: (top + column.len()) as u32, parent: (number + seen / 2) as u32 },
                    _ => Run { end: at, ..*run },
                };
                (seen, changes) = (seen + 1, changes & (changes - 1));
            }
        }
    }
}

/// Joins the runs of two neighbouring columns where they overlap, or come within `reach` of that.
fn join(runs: &mut [Run], [mut left, mut right]: [Range<usize>; 2], rows: u32, reach: u32) {
    while !left.is_empty() && !right.is_empty() {
        let (a, b) = (runs[left.start], runs[right.start]);
        if a.start + rows < b.end + reach && b.start < a.end + rows + reach {
            let (a, b) = (root(runs, left.start), root(runs, right.start));
            runs[a.max(b)].parent = a.min(b) as u32;
        }
        if a.end + rows < b.end { left.start += 1 } else { right.start += 1 }
    }
}

/// Halves the path on the way.
fn root(runs: &mut [Run], mut n: usize) -> usize {
    while runs[n].parent as usize != n {
        runs[n].parent = runs[runs[n].parent as usize].parent;
        n = runs[n].parent as usize;
    }
    n
}
