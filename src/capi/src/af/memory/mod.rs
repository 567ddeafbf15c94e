//! Clients' own memory managers.

pub mod callbacks;
pub mod manager;
