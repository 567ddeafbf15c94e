//! Windows as files.

use ferrofire_core::DType;
use ferrofire_io::picture::{self, Raster};

use crate::af::defines::af_err;
use crate::af::graphics::window::af_window;
use crate::arg::Text;
use crate::call::entry;
use crate::windows::with_window;

/// Saves what was drawn in a window as an image file, in the extension's format. No display is needed.
#[unsafe(no_mangle)]
pub extern "C" fn afx_save_window(wind: af_window, filename: Text) -> af_err {
    entry("afx_save_window", || {
        picture::save(&filename.path("filename")?, || {
            let ([width, height], bytes) = with_window(wind, |window| Ok(window.snapshot()))?;
            Ok(Raster { width: width as u32, height: height as u32, channels: 4, dtype: DType::U8, bytes })
        })
    })
}
