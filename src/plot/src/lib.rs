//! Charts and images, drawn on the host, and the windows that show them.
//!
//! A [`Figure`] keeps what was drawn and renders it at any size. A [`Window`] shows one, if there is a display.
#![forbid(unsafe_code)]

mod axis;
mod canvas;
mod chart;
mod figure;
mod frame;
mod layer;
mod picture;
#[cfg_attr(not(feature = "display"), path = "no_screen.rs")]
mod screen;
mod window;

pub use axis::{Axis, LabelFormat, Span};
pub use canvas::Marker;
pub use chart::Chart;
pub use figure::{Cell, Figure};
pub use layer::{Layer, Points, span};
pub use picture::{ColourMap, Picture};
pub use window::Window;
