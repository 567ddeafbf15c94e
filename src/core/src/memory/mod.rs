//! Device memory: buffers, who shares them, and the pool they come from.

mod buffer;
mod lending;
mod manager;
mod pool;
mod storage;

pub use buffer::{Address, Buffer, View};
pub use manager::{Holder, Manager, Seat};
pub use pool::{Pool, Usage};
pub(crate) use storage::{Claim, Storage};
