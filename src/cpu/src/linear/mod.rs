//! Linear algebra. A large matrix gets every thread; a batch of small ones gives each thread some.

mod factorizations;
mod products;
mod small;

use ferrofire_core::DType;
use ferrofire_linalg::{self as linalg, Routines};
pub use small::Small;

use crate::parallel::{self, piece};

/// The multiplications that are worth a task, and those that are worth sharing among threads.
const TASK_WORK: usize = 1 << 20;
const SHARED_WORK: usize = 1 << 22;

fn routines(dtype: DType) -> &'static dyn Routines {
    match dtype {
        DType::F32 => linalg::F32,
        DType::F64 => linalg::F64,
        DType::C32 => linalg::C32,
        DType::C64 => linalg::C64,
        _ => unreachable!("a matrix of {dtype}"),
    }
}

/// Calls `job` with each number below `count`, and the threads that it may use.
fn for_each_matrix(count: usize, work: usize, job: impl Fn(usize, usize) + Sync) {
    let pool = (work >= SHARED_WORK).then(parallel::pool).flatten();
    match pool.filter(|pool| count < 4 * pool.current_num_threads()) {
        Some(pool) => pool.install(|| (0..count).for_each(|n| job(n, pool.current_num_threads()))),
        None => {
            let per_task = TASK_WORK.div_ceil(work.max(1 << 10));
            parallel::for_each(count.div_ceil(per_task), |task| piece(task, per_task, count).for_each(|n| job(n, 1)));
        }
    }
}
