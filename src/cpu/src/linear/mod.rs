//! Linear algebra. A large matrix gets every thread; a batch of small ones gives each thread some.

mod distances;
mod factorizations;
mod products;
mod small;
mod sparse;
mod vector;

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub use distances::distances;
use ferrofire_core::{DType, Lock, Result};
use ferrofire_linalg::{self as linalg, Routines, Threads};
pub use small::Small;
pub use sparse::sum as sparse_sum;

use crate::device::ensure_room;
use crate::parallel::{self, piece};
use crate::platform;

/// The multiplications that are worth a task, and those that are worth sharing among threads.
const TASK_WORK: usize = 1 << 20;
const SHARED_WORK: usize = 1 << 21;

/// The addresses that the C library may set aside for a thread at any of its allocations.
const THREAD_HEAP: usize = 64 << 20;

fn routines(dtype: DType) -> &'static dyn Routines {
    match dtype {
        DType::F32 => linalg::F32,
        DType::F64 => linalg::F64,
        DType::C32 => linalg::C32,
        DType::C64 => linalg::C64,
        _ => unreachable!("a matrix of {dtype}"),
    }
}

/// Calls `job` with each number below `count`, and the threads that it may use. Each takes `scratch` bytes unasked.
fn for_each_matrix(count: usize, work: usize, scratch: usize, job: impl Fn(usize, Threads) + Sync) -> Result<()> {
    let threads = if work >= SHARED_WORK { parallel::threads_for(usize::MAX) } else { 1 };
    if threads == 1 || count >= 4 * threads {
        return for_each_on_one_thread(count, work, scratch, |n| job(n, Threads::ONE));
    }
    ready_pool().and_then(|()| ready_thread()).and_then(|()| ensure_room(scratch))?;
    let threads = Threads { count: threads, for_each: |count, task| parallel::for_each(count, task) };
    (0..count).for_each(|n| job(n, threads));
    Ok(())
}

fn for_each_on_one_thread(count: usize, work: usize, scratch: usize, job: impl Fn(usize) + Sync) -> Result<()> {
    let per_task = TASK_WORK.div_ceil(work.max(1 << 10));
    let tasks = count.div_ceil(per_task);
    parallel::try_workers(tasks, &|own| {
        ready_thread().and_then(|()| ensure_room(scratch * parallel::threads_for(tasks)))?;
        own.flat_map(|task| piece(task, per_task, count)).for_each(&job);
        Ok(())
    })
}

fn ready_pool() -> Result<()> {
    static READY_IN: AtomicU32 = AtomicU32::new(0);
    // A forked child has a pool of its own.
    let process = std::process::id();
    if let Some(pool) = (READY_IN.load(Relaxed) != process).then(parallel::pool).flatten() {
        pool.broadcast(|_| ready_thread()).into_iter().collect::<Result<()>>()?;
        READY_IN.store(process, Relaxed);
    }
    Ok(())
}

/// faer's first product on a thread sets aside twice the last-level cache, and cannot fail gracefully.
fn ready_thread() -> Result<()> {
    static ONE_AT_A_TIME: Lock<()> = Lock::new(());
    thread_local!(static IS_READY: Cell<bool> = const { Cell::new(false) });
    if !IS_READY.get() {
        let _turn = ONE_AT_A_TIME.lock();
        ensure_room(2 * platform::LAST_LEVEL_CACHE.max(4 << 20) + THREAD_HEAP)?;
        linalg::claim_thread_memory();
        IS_READY.set(true);
    }
    Ok(())
}
