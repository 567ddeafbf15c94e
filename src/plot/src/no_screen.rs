//! Without the `display` feature no window opens, and figures are only saved.

use ferrofire_core::Result;

pub enum Screen {}

impl Screen {
    pub fn open(_: &str, _: [usize; 2]) -> Result<Self, String> {
        Err("this library was built without windows".into())
    }

    pub fn set_title(&mut self, _: &str) {}

    pub fn set_position(&mut self, _: [u32; 2]) {}

    pub fn size(&self) -> [usize; 2] {
        match *self {}
    }

    pub fn paint(&mut self, _: &[u8], _: [usize; 2]) -> Result<()> {
        match *self {}
    }

    pub fn take_events(&mut self) {}

    pub fn is_dismissed(&self) -> bool {
        match *self {}
    }
}
