//! Connected components by union and find, over the runs down each column. Only a run's first element has a parent,
//! which never comes after it, so a root is its region's first.

use std::ops::Range;

use ferrofire_core::device::Regions;
use ferrofire_core::{Buffer, Result, Shape};

use crate::compact::pack;
use crate::device::{Cpu, ensure_room};
use crate::element::Elements;
use crate::parallel;

const WORD: usize = u64::BITS as usize;

impl Regions for Cpu {
    fn find_regions(&'static self, mask: &Buffer, shape: Shape, diagonal: bool, firsts: &Buffer) -> Result<()> {
        // SAFETY: the buffers differ, and the caller has given us the second to write.
        let (mask, firsts) = unsafe {
            (Elements::<u8>::of(mask).slice(0..shape.len()), Elements::<u32>::of(firsts).slice_mut(0..shape.len()))
        };
        ensure_room(shape[0] * 4 * size_of::<Range<usize>>() * parallel::threads_for(shape[2] * shape[3]))?;
        parallel::chunks(firsts, shape[0] * shape[1], |start, parents| {
            let mask = &mask[start..][..parents.len()];
            join_runs(mask, shape[0], diagonal, parents);
            let (mut done, mut runs) = (0, Vec::new());
            for (top, column) in (0..).step_by(shape[0]).zip(mask.chunks(shape[0])) {
                find_runs(column, top, &mut runs);
                for run in runs.iter().cloned().chain(std::iter::once(top + shape[0]..top + shape[0])) {
                    ((start + done) as u32..).zip(&mut parents[done..run.start]).for_each(|(n, alone)| *alone = n);
                    if !run.is_empty() {
                        let parent = parents[run.start] as usize;
                        let first = if parent == run.start { (start + parent) as u32 } else { parents[parent] };
                        parents[run.clone()].fill(first);
                    }
                    done = run.end;
                }
            }
        });
        Ok(())
    }
}

/// The stretches of a column that are not zero, numbered from `top`.
fn find_runs(column: &[u8], top: usize, runs: &mut Vec<Range<usize>>) {
    let (mut open, mut words) = (None, [0; WORD]);
    runs.clear();
    for (first, piece) in (top..).step_by(WORD * WORD).zip(column.chunks(WORD * WORD)) {
        let (whole, mut rest) = (piece.len() / WORD, [0; WORD]);
        rest[..piece.len() % WORD].copy_from_slice(&piece[whole * WORD..]);
        pack(piece, &mut words);
        pack(&rest, &mut words[whole..]);
        for (first, word) in (first..).step_by(WORD).zip(&words[..piece.len().div_ceil(WORD)]) {
            let mut changes = word ^ (word << 1 | u64::from(open.is_some()));
            while changes != 0 {
                let at = first + changes.trailing_zeros() as usize;
                match open.take() {
                    Some(start) => runs.push(start..at),
                    None => open = Some(at),
                }
                changes &= changes - 1;
            }
        }
    }
    runs.extend(open.map(|start| start..top + column.len()));
}

/// Joins each run to those that it touches in the column before.
fn join_runs(mask: &[u8], rows: usize, diagonal: bool, parents: &mut [u32]) {
    let (mut runs, mut before, reach) = (Vec::new(), Vec::<Range<usize>>::new(), usize::from(diagonal));
    for (top, column) in (0..).step_by(rows).zip(mask.chunks(rows)) {
        find_runs(column, top, &mut runs);
        let mut others = &before[..];
        for run in &runs {
            parents[run.start] = run.start as u32;
            others = &others[others.iter().take_while(|other| other.end + rows + reach <= run.start).count()..];
            for other in others.iter().take_while(|other| other.start + rows < run.end + reach) {
                let (a, b) = (root(parents, other.start), root(parents, run.start));
                parents[a.max(b)] = a.min(b) as u32;
            }
        }
        std::mem::swap(&mut runs, &mut before);
    }
}

/// Halves the path on the way.
fn root(parents: &mut [u32], mut n: usize) -> usize {
    while parents[n] as usize != n {
        parents[n] = parents[parents[n] as usize];
        n = parents[n] as usize;
    }
    n
}
