//! Devices and their memory.

pub mod choice;
pub mod memory;
pub mod pointers;
