//! A window of the system's.

use ferrofire_core::{Result, error};
use minifb::{Key, WindowOptions};

/// A loop that only draws is held to a common refresh rate.
const FRAMES_PER_SECOND: usize = 60;

pub struct Screen(minifb::Window);

impl Screen {
    pub fn open(title: &str, [width, height]: [usize; 2]) -> Result<Self, String> {
        let options = WindowOptions { resize: true, ..WindowOptions::default() };
        minifb::Window::new(title, width, height, options).map(Self).map_err(|cause| format!("{cause:?}"))
    }

    pub fn set_title(&mut self, title: &str) {
        self.0.set_title(title);
    }

    pub fn set_position(&mut self, [x, y]: [u32; 2]) {
        self.0.set_position(x as isize, y as isize);
    }

    pub fn size(&self) -> [usize; 2] {
        self.0.get_size().into()
    }

    /// Shows RGBA pixels, row by row.
    pub fn paint(&mut self, rgba: &[u8], [width, height]: [usize; 2]) -> Result<()> {
        let pixels: Vec<u32> = rgba.as_chunks().0.iter().map(|&pixel| u32::from_be_bytes(pixel) >> 8).collect();
        self.0.set_target_fps(FRAMES_PER_SECOND);
        let painted = self.0.update_with_buffer(&pixels, width, height);
        painted.map_err(|cause| error!(Runtime, "the window cannot be painted: {cause:?}"))
    }

    pub fn take_events(&mut self) {
        self.0.set_target_fps(0);
        self.0.update();
    }

    /// Whether the user has closed it, or pressed Escape.
    pub fn is_dismissed(&self) -> bool {
        !self.0.is_open() || self.0.is_key_down(Key::Escape)
    }
}
