//! Files of named arrays, in ArrayFire's format.
//!
//! Little-endian and unpadded: the version (`u8`, 1) and the number of arrays (`i32`); then for each the length of its
//! key (`i32`), the key, the bytes that follow (`i64`), the dtype (`u8`), four extents (`i64`), and the elements.

mod read;
mod write;

pub use read::Reader;
pub use write::{append, save};

const VERSION: u8 = 1;
/// The bytes of a dtype and its extents.
const DESCRIPTION: u64 = 33;
