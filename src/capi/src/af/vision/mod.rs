//! Finding features in gray images, describing them, and matching them.

mod detect;
mod matching;
