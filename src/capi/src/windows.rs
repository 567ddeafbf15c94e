//! Windows as handles.

use std::sync::Arc;

use ferrofire_core::{ErrorKind, Lock, Result, ensure};
use ferrofire_plot::{Cell, Window};

use crate::af::graphics::window::af_cell;
use crate::arg::In;
use crate::handle::{Handle, Table};

pub static WINDOWS: Table<Arc<Shared>> = Table::new(8, "a window");

pub struct Shared(pub Lock<Window>);

// SAFETY: a window has a connection of its own to the display, which any thread may use while no other does.
unsafe impl Send for Shared {}
// SAFETY: the lock lets one thread use it at a time.
unsafe impl Sync for Shared {}

pub fn with_window<T>(wind: Handle, action: impl FnOnce(&mut Window) -> Result<T>) -> Result<T> {
    ensure!(!wind.is_null(), Internal, "wind is NULL, but must be a window");
    action(&mut WINDOWS.get("wind", wind)?.0.lock())
}

pub fn with_cell(wind: Handle, props: &In<af_cell>, action: impl FnOnce(&mut Cell) -> Result<()>) -> Result<()> {
    with_window(wind, |window| action(window.figure.cell(place(props.get("props")?).unwrap_or_default())?))
}

/// Changes a cell. If `props` names none, the window is one cell, and is shown at once where there is a display.
pub fn draw(wind: Handle, props: &In<af_cell>, change: impl FnOnce(&mut Cell) -> Result<()>) -> Result<()> {
    with_window(wind, |window| {
        let props = props.get("props")?;
        let cell = window.figure.cell(place(props).unwrap_or_default())?;
        change(cell)?;
        // Bindings pass a cell's title even where there is no cell.
        cell.title = place(props).map(|_| props.title.caption()).unwrap_or_default();
        window.figure.is_undivided = place(props).is_none();
        let shown = if window.figure.is_undivided { window.show() } else { Ok(()) };
        shown.or_else(|error| if error.kind() == ErrorKind::NoDisplay { Ok(()) } else { Err(error) })
    })
}

fn place(props: &af_cell) -> Option<[usize; 2]> {
    Some([props.row.try_into().ok()?, props.col.try_into().ok()?])
}
