//! Making and showing windows.

use std::ffi::{c_int, c_uint, c_void};
use std::sync::Arc;

use ferrofire_core::Lock;
use ferrofire_plot::Window;

use crate::af::defines::{af_colormap, af_err};
use crate::arg::{Enum, Flag, Out, Text};
use crate::call::{answer, entry};
use crate::windows::{Shared, WINDOWS, with_window};

/// A handle to a window.
pub type af_window = *mut c_void;

/// Where to draw: a cell of the grid, shown by `af_show`; or, with a negative row or column, the whole window, at once.
#[repr(C)]
pub struct af_cell {
    pub row: c_int,
    pub col: c_int,
    /// Shown above a cell of a grid. May be NULL.
    pub title: Text,
    /// For gray images.
    pub cmap: Enum<af_colormap>,
}

/// A window, which appears when it is first shown. Until then, no display is needed.
#[unsafe(no_mangle)]
pub extern "C" fn af_create_window(out: Out<af_window>, width: c_int, height: c_int, title: Text) -> af_err {
    answer("af_create_window", out, || {
        let window = Window::new(width.into(), height.into(), title.caption())?;
        Ok(WINDOWS.insert(Arc::new(Shared(Lock::new(window)))))
    })
}

/// Moves a window's top left corner.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_position(wind: af_window, x: c_uint, y: c_uint) -> af_err {
    entry("af_set_position", || {
        with_window(wind, |window| {
            window.set_position(x, y);
            Ok(())
        })
    })
}

/// Changes the text in a window's title bar.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_title(wind: af_window, title: Text) -> af_err {
    entry("af_set_title", || {
        with_window(wind, |window| {
            window.set_title(title.caption());
            Ok(())
        })
    })
}

/// Changes a window's size, in pixels.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_size(wind: af_window, w: c_uint, h: c_uint) -> af_err {
    entry("af_set_size", || with_window(wind, |window| window.set_size(w.into(), h.into())))
}

/// Divides a window into cells.
#[unsafe(no_mangle)]
pub extern "C" fn af_grid(wind: af_window, rows: c_int, cols: c_int) -> af_err {
    entry("af_grid", || with_window(wind, |window| window.figure.set_grid(rows, cols)))
}

/// Shows what was drawn in the cells. With no display, the error is `AF_ERR_NO_GFX`.
#[unsafe(no_mangle)]
pub extern "C" fn af_show(wind: af_window) -> af_err {
    entry("af_show", || with_window(wind, Window::show))
}

/// Whether the user has closed a window or pressed Escape. With no display, the error is `AF_ERR_NO_GFX`.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_window_closed(out: Out<bool>, wind: af_window) -> af_err {
    answer("af_is_window_closed", out, || with_window(wind, Window::is_closed))
}

/// Hides a window or brings it back. A hidden one needs no display.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_visibility(wind: af_window, is_visible: Flag) -> af_err {
    entry("af_set_visibility", || with_window(wind, |window| window.set_visible(is_visible.get())))
}

/// Closes a window and ends its handle.
#[unsafe(no_mangle)]
pub extern "C" fn af_destroy_window(wind: af_window) -> af_err {
    entry("af_destroy_window", || with_window(wind, |_| WINDOWS.remove("wind", wind)).map(drop))
}
