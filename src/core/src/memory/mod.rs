//! Device memory: buffers, and the pool they come from.

mod buffer;
pub mod host;
mod lending;
mod manager;
mod pool;

pub use buffer::{Address, Buffer, View};
pub use manager::{Holder, Manager, Seat};
pub(crate) use pool::check_capacity;
pub use pool::{Pool, Usage};
