//! Devices and their memory.

pub mod allocation;
pub mod cache;
pub mod choice;
pub mod memory;
pub mod pointers;
