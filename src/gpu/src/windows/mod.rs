//! Functions of the window around each element, from tiles in shared memory.

use ferrofire_core::device::{Border, Layer, Memory, Outlet, Pass, Slide, Taps, Windows};
use ferrofire_core::{Buffer, DType, Result, Scalar, Shape};

use crate::Gpu;
use crate::kernel::{Call, Divisor, Source};

static FOLD: Source = Source {
    name: "fold",
    text: concat!(
        include_str!("../products/sum.h"),
        include_str!("../evaluator/outlet.h"),
        include_str!("tile.h"),
        include_str!("fold.cl")
    ),
};
static RANKED: Source = Source { name: "ranked", text: concat!(include_str!("tile.h"), include_str!("ranked.cl")) };

/// The longest side of a piece of a window, which is unrolled; and that of a piece with only one.
const PIECE_SIDE: usize = 9;
const PIECE_LINE: usize = 32;
/// With no longer a piece, a tile fits in the 32 KiB of shared memory that every device has.
const LINE_BYTES: usize = 256;
/// Patches of so many bytes stay in a large device's cache.
const CACHED_PATCHES: usize = 48 << 20;
/// Up to here, a library's repeatable gradients of a filter leave most of the device idle.
const FEW_CHANNELS: usize = 32;

impl Windows for Gpu {
    fn convolve(&'static self, slide: &Slide, filter: Taps, only_if: Option<&Buffer>, outlet: Outlet) -> Result<()> {
        self.groups.fit(|| {
            let mut call = self.kernel(&FOLD);
            call.define("CONVOLVE", true).define("CONDITIONAL", only_if.is_some());
            if let Some(flag) = only_if {
                call.arg(flag);
            }
            self.fold_windows(call, slide, filter, outlet)
        })
    }

    fn extreme(&'static self, slide: &Slide, mask: Option<Taps>, greatest: bool, output: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let mut call = self.kernel(&FOLD);
            call.define("CONVOLVE", false).define("CONDITIONAL", false);
            call.define("MASKED", mask.is_some()).define("GREATEST", greatest);
            let unread = Taps { buffer: &slide.input.buffer, offset: 0, batch_strides: [0; 3] };
            self.fold_windows(call, slide, mask.unwrap_or(unread), Outlet::Memory(output))
        })
    }

    fn largest_ranked(&self) -> usize {
        // Intel's compiler for CPUs crashes on the longer network.
        if self.info().is_accelerator { 7 * 7 } else { 5 * 5 }
    }

    fn ranked(&'static self, slide: &Slide, rank: usize, output: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let ([rows, columns, _], mut call) = (slide.window, self.kernel(&RANKED));
            call.define("RANK", rank).define("LEVELS", (rows * columns).next_power_of_two().ilog2() as usize);
            let tiles = self.tile(&mut call, slide, [rows, columns], false);
            call.arg(output).launch(tiles)
        })
    }

    fn layer(&'static self, layer: &Layer, pass: Pass, operands: [&Buffer; 2], output: &Buffer) -> Result<bool> {
        let library = (!suits_products(layer, pass)).then(|| self.driver.layers()).flatten();
        Ok(library.is_some_and(|layers| layers.run(layer, pass, operands, output)))
    }
}

/// Whether plain matrix products over its patches are faster than those of a library's algorithms that are repeatable.
fn suits_products(layer: &Layer, pass: Pass) -> bool {
    let (&Layer { dtype, signal, filter, output, stride, .. }, channels) = (layer, layer.filter[2]);
    let patches = |of: Shape| of.len().saturating_mul(filter[0] * filter[1]);
    let stay_cached = |elements: usize| elements <= CACHED_PATCHES / dtype.size();
    let unfolded = patches(output.shortened(2, 1)).saturating_mul(channels);
    dtype != DType::F16
        && match pass {
            Pass::Output => stay_cached(unfolded),
            Pass::SignalGradient => layer.has_few_channels() || stride == [1, 1] && stay_cached(patches(output)),
            Pass::FilterGradient => {
                channels <= FEW_CHANNELS || stay_cached(unfolded.saturating_add(filter.len() * signal[3]))
            }
        }
}

impl Gpu {
    fn fold_windows(&self, mut call: Call, slide: &Slide, taps: Taps, outlet: Outlet) -> Result<()> {
        let ([rows, columns, planes], dtype) = (slide.window, slide.dtype);
        let longest = if rows.min(columns) == 1 { PIECE_LINE.min(LINE_BYTES / dtype.size()) } else { PIECE_SIDE };
        let piece = [rows, columns].map(|side| side.div_ceil(side.div_ceil(longest)));
        call.define("SUM", dtype).define("REAL", dtype.real()).define("COMPLEX", dtype.is_complex());
        call.define("WHOLE", rows.is_multiple_of(piece[0]) && columns.is_multiple_of(piece[1]));
        call.define("SINGLE", piece == [rows, columns] && planes == 1);
        let tiles = self.tile(&mut call, slide, piece, taps.batch_strides[0] != 0);
        call.arg(rows as i64).arg(columns as i64).arg(planes as i64).arg(taps.buffer).arg(taps.offset as i64);
        for stride in taps.batch_strides {
            call.arg(stride as i64);
        }
        call.launch_to(outlet, tiles)
    }

    /// Gives the call what `tile.h` needs, and counts the tiles. Columns that are `separate` share none.
    fn tile(&self, call: &mut Call, slide: &Slide, piece: [usize; 2], separate: bool) -> usize {
        let (&Slide { dtype, border, shape, starts, .. }, layout) = (slide, &slide.input.layout);
        let (threads, is_linear) =
            (self.group_size(), separate || slide.window[1] == 1 && shape[1] < 4 && shape[0] > 64);
        let down = threads.min(if is_linear {
            threads
        } else if shape[0] > 32 {
            64
        } else {
            16
        });
        let has_room = if is_linear { shape[0] > 2 * down } else { shape[1] > 2 * threads / down };
        let run = if has_room { 8.min(32 / dtype.size()) } else { 1 };
        let [height, breadth] = if is_linear { [down * run, 1] } else { [down, threads / down * run] };
        call.define("T", dtype).define("FLOATING", dtype.is_float()).define("LINEAR", is_linear);
        call.define("DOWN", down).define("RUN", run).define("PIECE_ROWS", piece[0]).define("PIECE_COLUMNS", piece[1]);
        call.define("CLAMP", border == Border::Clamp).define("REFLECT", border == Border::Reflect);

        call.arg(&*slide.input.buffer).arg(layout.offset as i64);
        let extents = [0, 1, 2].map(|dim| layout.shape[dim] as isize);
        for &number in layout.strides[1..4].iter().chain(&extents).chain(&starts) {
            call.arg(number as i64);
        }
        let tiles = [shape[0].div_ceil(height), shape[1].div_ceil(breadth), shape[2]];
        call.arg(shape[0] as i64).arg(shape[1] as i64);
        for count in tiles {
            call.arg(Divisor::new(count));
        }
        call.arg(if let Border::Constant(value) = border { value } else { Scalar::from_integer(dtype, 0) });
        tiles.iter().product::<usize>() * shape[3]
    }
}
