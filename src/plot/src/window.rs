//! A figure on the screen. Only showing it needs a display.

use ferrofire_core::{Result, ensure, error};

use crate::Figure;
use crate::screen::Screen;

const MAX_SIDE: i64 = 16384;

pub struct Window {
    pub figure: Figure,
    title: String,
    size: [usize; 2],
    position: Option<[u32; 2]>,
    is_visible: bool,
    is_closed: bool,
    screen: Option<Screen>,
}

impl Window {
    /// It appears when it is first shown.
    pub fn new(width: i64, height: i64, title: String) -> Result<Self> {
        let (figure, position, is_closed, screen) = Default::default();
        Ok(Self { figure, title, size: checked_size(width, height)?, position, is_visible: true, is_closed, screen })
    }

    pub fn set_title(&mut self, title: String) {
        self.screen.iter_mut().for_each(|screen| screen.set_title(&title));
        self.title = title;
    }

    pub fn set_position(&mut self, x: u32, y: u32) {
        self.screen.iter_mut().for_each(|screen| screen.set_position([x, y]));
        self.position = Some([x, y]);
    }

    pub fn set_size(&mut self, width: i64, height: i64) -> Result<()> {
        let size = checked_size(width, height)?;
        // The toolkit cannot resize a window, so it is opened again.
        if std::mem::replace(&mut self.size, size) != size && self.screen.take().is_some() {
            self.paint()?;
        }
        Ok(())
    }

    pub fn set_visible(&mut self, is_visible: bool) -> Result<()> {
        self.is_visible = is_visible;
        if is_visible {
            self.is_closed = false;
            return self.paint();
        }
        self.screen = None;
        Ok(())
    }

    pub fn show(&mut self) -> Result<()> {
        self.figure.mark_shown();
        self.paint()
    }

    /// Whether the user has closed it, or pressed Escape.
    pub fn is_closed(&mut self) -> Result<bool> {
        match &mut self.screen {
            Some(screen) => screen.take_events(),
            None => self.paint()?,
        }
        self.notice_closing();
        Ok(self.is_closed)
    }

    /// Its size, and its RGBA pixels row by row. For what is drawn next, this counts as showing it.
    pub fn snapshot(&mut self) -> ([usize; 2], Vec<u8>) {
        self.figure.mark_shown();
        (self.size, self.figure.render(self.size))
    }

    fn paint(&mut self) -> Result<()> {
        if !self.is_visible || self.is_closed {
            return Ok(());
        }
        let screen = match &mut self.screen {
            Some(screen) => screen,
            None => self.screen.insert(self.open()?),
        };
        self.size = screen.size().map(|side| side.clamp(1, MAX_SIDE as usize));
        let painted = screen.paint(&self.figure.render(self.size), self.size);
        self.notice_closing();
        painted
    }

    fn open(&self) -> Result<Screen> {
        let is_disabled = std::env::var_os("AF_DISABLE_GRAPHICS").is_some_and(|value| !value.is_empty());
        ensure!(!is_disabled, NoDisplay, "AF_DISABLE_GRAPHICS is set; afx_save_window needs no display");
        let mut screen = Screen::open(&self.title, self.size).map_err(|cause| {
            error!(NoDisplay, "no display can show the window ({cause}); afx_save_window needs none")
        })?;
        self.position.inspect(|&position| screen.set_position(position));
        Ok(screen)
    }

    fn notice_closing(&mut self) {
        self.is_closed |= self.screen.take_if(|screen| screen.is_dismissed()).is_some();
    }
}

fn checked_size(width: i64, height: i64) -> Result<[usize; 2]> {
    let is_valid = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    ensure!(is_valid, Argument, "the size is {width} by {height}, but each must be from 1 to {MAX_SIDE}");
    Ok([width as usize, height as usize])
}
