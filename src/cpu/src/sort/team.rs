//! Shares runs among threads: many short runs are dealt out in batches, and a few long ones are each taken by all.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Pod;
use ferrofire_core::device::Runs;
use ferrofire_core::{Buffer, Result};

use crate::element::Elements;
use crate::parallel;
use ferrofire_loops::simd::vectorized;

/// The keys of a batch, which stay in the cache from one step to the next.
const BATCH: usize = 1 << 13;
/// The elements that one task of a plain pass takes.
const PIECE: usize = 1 << 16;

/// The threads that work on one batch.
#[derive(Clone, Copy)]
pub struct Team(pub usize);

/// Calls `task` with the elements of each batch of whole runs, and `room` items of scratch memory for each element.
pub fn for_each_batch<S: Pod + Send + Sync>(
    runs: Runs,
    room: usize,
    task: impl Fn(Team, Range<usize>, &mut [S]) + Sync,
) -> Result<()> {
    let total = runs.len * runs.count;
    let batch = (BATCH / runs.len).clamp(1, runs.count) * runs.len;
    let threads = (total > BATCH).then(parallel::pool).flatten().map_or(1, |pool| pool.current_num_threads());
    let (batches, share) = (total.div_ceil(batch), batch * room);
    let together = runs.len > PIECE && runs.count < 4 * threads && !runs.count.is_multiple_of(threads);
    let (team, workers) = if together { (Team(threads), 1) } else { (Team(1), threads.min(batches)) };
    let scratch = Buffer::scratch(runs.keys.buffer.device(), workers * share * size_of::<S>())?;
    let (scratch, arrivals) = (Elements::<S>::of(&scratch), AtomicUsize::new(0));
    let work = |tasks: &mut dyn Iterator<Item = usize>| {
        let start = arrivals.fetch_add(1, Relaxed) * share;
        // SAFETY: each worker has its own share.
        let own = unsafe { scratch.slice_mut(start..start + share) };
        for elements in tasks.map(|n| parallel::piece(n, batch, total)) {
            task(team, elements.clone(), &mut own[..elements.len() * room]);
        }
    };
    if together {
        work(&mut (0..batches))
    } else {
        parallel::workers(batches, &|mut tasks| work(&mut tasks))
    }
    Ok(())
}

impl Team {
    /// Runs a vectorized loop over pieces of `items`, with the position of each one's first.
    #[inline(always)]
    pub fn pass<T: Send + Sync>(self, items: &mut [T], body: impl Fn(usize, &mut [T]) + Copy + Sync) {
        let run = |start, piece: &mut [T]| {
            vectorized(
                #[inline(always)]
                move |_| body(start, piece),
            );
        };
        if self.0 == 1 { run(0, items) } else { parallel::chunks(items, PIECE, run) }
    }

    /// Sets each element of `target` from that of `source`, and from its position.
    pub fn map<S: Copy + Sync, T: Send + Sync>(
        self,
        target: &mut [T],
        source: &[S],
        function: impl Fn(S, usize) -> T + Copy + Sync,
    ) {
        self.pass(
            target,
            #[inline(always)]
            move |start, piece| {
                for (n, (to, &from)) in piece.iter_mut().zip(&source[start..]).enumerate() {
                    *to = function(from, start + n);
                }
            },
        );
    }

    pub fn update<T: Copy + Send + Sync>(self, items: &mut [T], function: impl Fn(T) -> T + Copy + Sync) {
        self.pass(
            items,
            #[inline(always)]
            move |_, piece| {
                for item in piece {
                    *item = function(*item);
                }
            },
        );
    }
}
