//! Spreads numbered tasks over the calling thread and the library's own pool.
//!
//! A single task runs on the caller and touches no pool, so shared work should be worth waking a thread: some 20 µs.

use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use ferrofire_core::{Lock, Result, host};
use ferrofire_loops::bypass::Bypass;
use rayon::{ThreadPool, ThreadPoolBuilder};
use smallvec::SmallVec;

use crate::element::Elements;
use crate::platform::outruns_caches;

const MAX_THREADS: usize = 1024;
/// A thread's stack, and some more.
const THREAD_BYTES: usize = 3 << 20;
/// The bytes of a copy that are worth sharing.
const SHARED_COPY: usize = 256 << 10;
/// Work that is just worth sharing is cut into so many tasks, so that threads end together.
pub const CUTS: usize = 4;

/// How long a thread looks for more work, or for the others to finish, before it sleeps. Waking takes about as long.
const PATIENCE: Duration = Duration::from_micros(100);

/// Work that other threads may join, until it is withdrawn.
struct Offer {
    work: RwLock<Option<&'static (dyn Fn() + Sync)>>,
    seats: AtomicUsize,
}

/// A process's pool, and the latest offer for those of its threads that are still awake.
struct Team {
    process: u32,
    pool: Option<ThreadPool>,
    offer: Lock<Option<Arc<Offer>>>,
    postings: AtomicUsize,
    awake: AtomicUsize,
}

impl Team {
    fn post(&self, offer: Option<Arc<Offer>>) -> usize {
        self.offer.replace(offer);
        self.postings.fetch_add(1, AcqRel) + 1
    }

    /// Joins an offer, and each that soon follows.
    fn help(&self, first: Arc<Offer>, mut seen: usize) {
        let mut next = Some(first);
        while let Some(offer) = next {
            let has_seat = offer.seats.fetch_update(Relaxed, Relaxed, |seats| seats.checked_sub(1)).is_ok();
            if has_seat && let Ok(Some(work)) = offer.work.try_read().as_deref() {
                work();
            }
            self.awake.fetch_add(1, Relaxed);
            let is_posted = soon(|| (self.postings.load(Acquire) != seen).then_some(())).is_some();
            self.awake.fetch_sub(1, Relaxed);
            (seen, next) = (self.postings.load(Acquire), self.offer.lock().clone().filter(|_| is_posted));
        }
    }
}

/// What `attempt` gives within [`PATIENCE`].
fn soon<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            None if start.elapsed() < PATIENCE => (0..8).for_each(|_| std::hint::spin_loop()),
            outcome => return outcome,
        }
    }
}

/// `AF_NUM_THREADS`, else `OMP_NUM_THREADS`, else what the affinity mask and the cgroup's quota allow.
pub(crate) fn threads_wanted() -> usize {
    // OpenMP takes a list, whose first number is for the outermost level.
    let read = |name| std::env::var(name).ok()?.split(',').next()?.trim().parse().ok();
    let chosen = read("AF_NUM_THREADS").or_else(|| read("OMP_NUM_THREADS"));
    chosen.or_else(|| std::thread::available_parallelism().ok()).map_or(1, |count| count.get().min(MAX_THREADS))
}

/// This process's pool, with its threads free. There is none if one thread is wanted, or no more can be had.
pub fn pool() -> Option<&'static ThreadPool> {
    team().inspect(|team| _ = team.post(None))?.pool.as_ref()
}

/// The first call starts it.
fn team() -> Option<&'static Team> {
    // No lock, since a fork could catch it held. A child leaks its parent's pool, whose threads it does not have.
    static STARTED: AtomicPtr<Team> = AtomicPtr::new(std::ptr::null_mut());
    let process = std::process::id();
    loop {
        let known = STARTED.load(Acquire);
        // SAFETY: what was once published is never freed.
        if let Some(started) = unsafe { known.as_ref() }.filter(|started| started.process == process) {
            return Some(started);
        }
        let threads = threads_wanted();
        // A thread that starts with no memory left ends the process, so all start now. A later call may find room.
        host::ensure_room(threads * THREAD_BYTES).ok()?;
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|n| format!("ferrofire-{n}"));
        let pool = if threads > 1 { builder.build().ok() } else { None };
        pool.iter().for_each(|pool| _ = pool.broadcast(|_| ()));
        let (offer, postings, awake) = Default::default();
        let fresh = Box::into_raw(Box::new(Team { process, pool, offer, postings, awake }));
        if STARTED.compare_exchange(known, fresh, AcqRel, Acquire).is_err() {
            // SAFETY: it was never published.
            drop(unsafe { Box::from_raw(fresh) });
        }
    }
}

/// The most threads that share `count` tasks.
pub fn threads_for(count: usize) -> usize {
    (count > 1).then(|| team()?.pool.as_ref()).flatten().map_or(1, |pool| pool.current_num_threads().min(count))
}

/// Calls `task` with each number below `count`.
pub fn for_each(count: usize, task: impl Fn(usize) + Sync) {
    workers(count, &|tasks| tasks.for_each(&task));
}

/// [`workers`], for work that can fail. The others go on, and one of the failures is returned.
pub fn try_workers(count: usize, worker: &(dyn Fn(Tasks) -> Result<()> + Sync)) -> Result<()> {
    let outcome = Lock::new(Ok(()));
    workers(count, &|tasks| _ = worker(tasks).map_err(|error| outcome.replace(Err(error))));
    outcome.replace(Ok(()))
}

/// Calls `task` with each piece of `len` items, and the position of its first.
pub fn chunks<T: Send + Sync>(items: &mut [T], len: usize, task: impl Fn(usize, &mut [T]) + Sync) {
    let (total, items) = (items.len(), Elements::from(items));
    // SAFETY: the pieces are disjoint, and each is handed out once.
    for_each(total.div_ceil(len), |n| task(n * len, unsafe { items.slice_mut(piece(n, len, total)) }));
}

/// Copies between slices of one length.
#[inline]
pub fn copy(target: &mut [u8], source: &[u8]) {
    if source.len() <= SHARED_COPY {
        return target.copy_from_slice(source);
    }
    if !outruns_caches(source.len()) {
        return chunks(target, SHARED_COPY / CUTS, |start, part| part.copy_from_slice(&source[start..][..part.len()]));
    }
    // SAFETY: each part is this task's own, and the bypass ends with it.
    chunks(target, SHARED_COPY, |start, part| unsafe {
        Bypass::default().copy(part.as_mut_ptr(), &source[start..][..part.len()]);
    });
}

/// Piece number `n`, when `0..total` is cut every `len`.
#[inline]
pub fn piece(n: usize, len: usize, total: usize) -> Range<usize> {
    n * len..total.min((n + 1) * len)
}

/// The tasks of one thread's share that nobody has claimed. It has a cache line to itself.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

impl Share {
    /// Neighbours together, and fewer at a time as the end nears.
    fn claim(&self) -> Option<Range<usize>> {
        let after = |first: usize| first + (self.end - first).div_ceil(4);
        let claim = self.next.fetch_update(Relaxed, Relaxed, |first| (first < self.end).then(|| after(first)));
        claim.map(|first| first..after(first)).ok()
    }
}

/// The tasks that fall to one thread: its own share, then what is left of the others'.
///
/// A thread has the same share of each pass, so it finds in its own cache what it last read or wrote.
pub struct Tasks<'a> {
    claimed: Range<usize>,
    shares: &'a [Share],
    /// The shares that it has yet to exhaust, numbered round and round.
    turns: Range<usize>,
}

impl Iterator for Tasks<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        while self.claimed.is_empty() && !self.turns.is_empty() {
            match self.shares[self.turns.start % self.shares.len()].claim() {
                Some(claimed) => self.claimed = claimed,
                None => self.turns.start += 1,
            }
        }
        self.claimed.next()
    }
}

/// Calls `worker` once on each thread that takes part, for work that keeps some state from task to task.
pub fn workers(count: usize, worker: &(dyn Fn(Tasks) + Sync)) {
    thread_local!(static IS_SHARING: Cell<bool> = const { Cell::new(false) });
    // Work within a shared task finds every thread busy.
    let Some(team @ Team { pool: Some(pool), .. }) = (count > 1 && !IS_SHARING.get()).then(team).flatten() else {
        return worker(Tasks { claimed: 0..count, shares: &[], turns: 0..0 });
    };
    let (panic, threads) = (Lock::new(None), pool.current_num_threads().min(count));
    let start = |share: usize| share * (count / threads) + share.min(count % threads);
    let shares: SmallVec<[Share; 4]> =
        (0..threads).map(|n| Share { next: start(n).into(), end: start(n + 1) }).collect();
    let work: &(dyn Fn() + Sync) = &|| {
        let own = pool.current_thread_index().map_or(0, |helper| 1 + helper % (threads - 1));
        let tasks = Tasks { claimed: 0..0, shares: &shares, turns: own..own + threads };
        IS_SHARING.set(true);
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| worker(tasks))) {
            panic.replace(Some(payload));
        }
        IS_SHARING.set(false);
    };
    // Unlike a rayon scope, this does not wait for a thread that has yet to wake when the tasks run out.
    // SAFETY: helpers use `work` only under the read lock, and it is withdrawn under the write lock before we return.
    let lent = unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(work) };
    let offer = Arc::new(Offer { work: RwLock::new(Some(lent)), seats: AtomicUsize::new(threads - 1) });
    let asleep = (threads - 1).saturating_sub(team.awake.load(Relaxed));
    let posting = team.post(Some(Arc::clone(&offer)));
    for offer in std::iter::repeat_n(Arc::clone(&offer), asleep) {
        pool.spawn(move || team.help(offer, posting));
    }
    work();
    let withdrawal = soon(|| offer.work.try_write().ok());
    *withdrawal.unwrap_or_else(|| offer.work.write().unwrap_or_else(PoisonError::into_inner)) = None;
    if let Some(payload) = panic.replace(None) {
        resume_unwind(payload);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visits_each_item_once() -> bool {
        let mut items = vec![0; 10_007];
        chunks(&mut items, 13, |start, part| (start..).zip(part).for_each(|(n, item)| *item += n));
        items.into_iter().eq(0..10_007)
    }

    #[test]
    fn a_panic_reaches_the_caller_and_spares_the_pool() {
        assert!(catch_unwind(|| for_each(1000, |task| assert_ne!(task, 900))).is_err());
        assert!(visits_each_item_once());
    }

    #[test]
    fn an_exiting_thread_can_use_the_pool() {
        struct Late(std::sync::mpsc::Sender<bool>);
        impl Drop for Late {
            fn drop(&mut self) {
                self.0.send(visits_each_item_once()).unwrap();
            }
        }
        thread_local!(static LATE: std::cell::Cell<Option<Late>> = const { std::cell::Cell::new(None) });
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(|| (LATE.set(Some(Late(sender))), visits_each_item_once()));
        assert_eq!(receiver.recv(), Ok(true));
    }

    #[cfg(unix)]
    #[test]
    fn a_forked_child_starts_its_own_pool() {
        assert!(visits_each_item_once());
        let parents = pool().map(std::ptr::from_ref);
        let mut status = -1;
        // SAFETY: the child only computes, and leaves without unwinding.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::alarm(20);
                let fresh = parents.is_none() || pool().map(std::ptr::from_ref) != parents;
                libc::_exit(i32::from(!(fresh && visits_each_item_once())));
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert_eq!(status, 0);
    }
}
