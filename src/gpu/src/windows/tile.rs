//! The results that one group computes. See `tile.h`.

use ferrofire_core::Scalar;
use ferrofire_core::device::{Border, Slide};

use crate::Gpu;
use crate::kernel::{Call, Divisor};

pub struct Tile {
    threads: usize,
    /// The threads along a column, and the results of each.
    down: usize,
    pub run: usize,
    is_linear: bool,
}

impl Tile {
    /// Columns that are `separate` share none.
    pub fn new(gpu: &Gpu, slide: &Slide, separate: bool) -> Self {
        let (threads, shape) = (gpu.group_size(), slide.shape);
        let is_linear = separate || slide.window[1] == 1 && shape[1] < 4 && shape[0] > 64;
        let down = if is_linear { threads } else { threads.min(if shape[0] > 32 { 64 } else { 16 }) };
        let has_room = if is_linear { shape[0] > 2 * down } else { shape[1] > 2 * threads / down };
        Self { threads, down, run: if has_room { 8.min(32 / slide.dtype.size()) } else { 1 }, is_linear }
    }

    pub fn sides(&self) -> [usize; 2] {
        let Self { threads, down, run, is_linear } = *self;
        if is_linear { [down * run, 1] } else { [down, threads / down * run] }
    }

    /// Gives the call all that `tile.h` needs but `T`, and counts the tiles.
    pub fn describe(&self, call: &mut Call, slide: &Slide, piece: [usize; 2]) -> usize {
        let (&Slide { dtype, border, shape, starts, .. }, layout) = (slide, &slide.input.layout);
        call.define("FLOATING", dtype.is_float()).define("LINEAR", self.is_linear);
        call.define("DOWN", self.down).define("RUN", self.run);
        call.define("PIECE_ROWS", piece[0]).define("PIECE_COLUMNS", piece[1]);
        call.define("CLAMP", border == Border::Clamp).define("REFLECT", border == Border::Reflect);

        call.arg(&*slide.input.buffer).arg(layout.offset as i64);
        let extents = [0, 1, 2].map(|dim| layout.shape[dim] as isize);
        for &number in layout.strides[1..4].iter().chain(&extents).chain(&starts) {
            call.arg(number as i64);
        }
        let [height, breadth] = self.sides();
        let tiles = [shape[0].div_ceil(height), shape[1].div_ceil(breadth), shape[2]];
        call.arg(shape[0] as i64).arg(shape[1] as i64);
        for count in tiles {
            call.arg(Divisor::new(count));
        }
        call.arg(if let Border::Constant(value) = border { value } else { Scalar::from_integer(dtype, 0) });
        tiles.iter().product::<usize>() * shape[3]
    }
}
