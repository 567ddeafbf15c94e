//! Windows, and what is drawn in them.

pub mod axes;
pub mod draw;
pub mod window;
