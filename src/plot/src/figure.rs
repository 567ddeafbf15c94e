//! A grid of cells, each with a picture or a chart.

use ferrofire_core::{Result, ensure};
use tiny_skia::Color;

use crate::canvas::{Canvas, TEXT_SIZE};
use crate::{Chart, Layer, Picture};

const MAX_CELLS_EACH_WAY: i32 = 256;

#[derive(Default)]
pub struct Cell {
    pub title: String,
    pub chart: Chart,
    picture: Option<Picture>,
}

impl Cell {
    pub fn add(&mut self, layer: Layer) {
        self.picture = None;
        self.chart.add(layer);
    }

    pub fn set_picture(&mut self, picture: Picture) {
        self.chart.clear();
        self.picture = Some(picture);
    }
}

pub struct Figure {
    columns: usize,
    /// Row by row.
    cells: Vec<Cell>,
    /// Whether the first cell fills the window, whatever the grid.
    pub is_undivided: bool,
}

impl Default for Figure {
    fn default() -> Self {
        Self { columns: 1, cells: vec![Cell::default()], is_undivided: false }
    }
}

impl Figure {
    /// Another grid starts empty.
    pub fn set_grid(&mut self, rows: i32, columns: i32) -> Result<()> {
        let is_valid = [rows, columns].iter().all(|count| (1..=MAX_CELLS_EACH_WAY).contains(count));
        ensure!(
            is_valid,
            Argument,
            "rows and cols are {rows} and {columns}, but must be from 1 to {MAX_CELLS_EACH_WAY}"
        );
        let (columns, count) = (columns as usize, (rows * columns) as usize);
        if (columns, count) != (self.columns, self.cells.len()) {
            *self = Self { columns, cells: (0..count).map(|_| Cell::default()).collect(), is_undivided: false };
        }
        Ok(())
    }

    pub fn cell(&mut self, [row, column]: [usize; 2]) -> Result<&mut Cell> {
        let (rows, columns) = (self.cells.len() / self.columns, self.columns);
        ensure!(
            row < rows && column < columns,
            Argument,
            "the cell is ({row}, {column}), but the grid is {rows} by {columns}"
        );
        Ok(&mut self.cells[row * columns + column])
    }

    pub(crate) fn mark_shown(&mut self) {
        self.cells.iter_mut().for_each(|cell| cell.chart.mark_shown());
    }

    /// Opaque RGBA pixels, row by row.
    pub(crate) fn render(&self, size: [usize; 2]) -> Vec<u8> {
        let mut whole = Canvas::new(size.map(|side| side as f32));
        whole.0.fill(Color::WHITE);
        let (cells, columns) = if self.is_undivided { (&self.cells[..1], 1) } else { (&self.cells[..], self.columns) };
        let [width, height] = [size[0] / columns, size[1] * columns / cells.len()].map(|side| side as f32);
        for (number, cell) in cells.iter().enumerate() {
            let [left, top] = [(number % columns) as f32 * width, (number / columns) as f32 * height];
            let heading = if cell.title.is_empty() { 0.0 } else { 2.0 * TEXT_SIZE };
            let mut canvas = Canvas::new([width, height - heading]);
            match &cell.picture {
                Some(picture) => picture.draw(&mut canvas),
                None => cell.chart.draw(&mut canvas),
            }
            whole.paste(&canvas, [left, top + heading]);
            whole.text(&cell.title, [left + width / 2.0, top + heading / 2.0], [0.5; 2]);
        }
        whole.0.take()
    }
}
