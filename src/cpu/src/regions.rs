//! Connected components by union and find. An element's parent never comes after it, so a root is its region's first.

use ferrofire_core::device::Regions;
use ferrofire_core::{Buffer, Result, Shape};

use crate::device::Cpu;
use crate::element::Elements;
use crate::parallel;

impl Regions for Cpu {
    fn find_regions(&'static self, mask: &Buffer, shape: Shape, diagonal: bool, firsts: &Buffer) -> Result<()> {
        // SAFETY: the buffers differ, and the caller has given us the second to write.
        let (mask, firsts) = unsafe {
            (Elements::<u8>::of(mask).slice(0..shape.len()), Elements::<u32>::of(firsts).slice_mut(0..shape.len()))
        };
        parallel::chunks(firsts, shape[0] * shape[1], |start, parents| {
            join_runs(&mask[start..][..parents.len()], shape[0], diagonal, parents);
            for n in 0..parents.len() {
                let parent = parents[n] as usize;
                parents[n] = if parent == n { (start + n) as u32 } else { parents[parent] };
            }
        });
        Ok(())
    }
}

/// Makes a tree of each run down a column, and joins it to the runs that it touches in the column before.
fn join_runs(mask: &[u8], rows: usize, diagonal: bool, parents: &mut [u32]) {
    (0..).zip(&mut *parents).for_each(|(n, parent)| *parent = n);
    for (top, column) in (0..).step_by(rows).zip(mask.chunks(rows)) {
        let mut end = 0;
        for run in column.chunk_by(|&a, &b| (a == 0) == (b == 0)) {
            let start = end;
            end += run.len();
            if run[0] == 0 {
                continue;
            }
            parents[top + start..top + end].fill((top + start) as u32);
            let Some(left) = top.checked_sub(rows) else { continue };
            let beside = left + start.saturating_sub(diagonal.into())..left + rows.min(end + usize::from(diagonal));
            for n in beside.clone().filter(|&n| mask[n] != 0 && (n == beside.start || mask[n - 1] == 0)) {
                let (a, b) = (root(parents, n), root(parents, top + start));
                parents[a.max(b)] = a.min(b) as u32;
            }
        }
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
