//! Functions of the window around each element, from tiles in shared memory.

mod tile;

use ferrofire_core::device::{Coding, Layer, Memory, Outlet, Pass, Slide, Taps, Windows};
use ferrofire_core::{Buffer, DType, Result, Shape};
use tile::Tile;

use crate::Gpu;
use crate::kernel::{Call, Source};
use crate::sort::unsigned;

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
static BISECT: Source = Source {
    name: "bisect",
    text: concat!(include_str!("../sort/code.h"), include_str!("tile.h"), include_str!("bisect.cl")),
};

/// A row of a bisected window is held in registers. A loop over short ones is unrolled to so many comparisons.
const WIDEST_BISECTED: usize = 64;
const COMPARISONS_AT_ONCE: usize = 64;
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

    fn can_rank(&self, slide: &Slide) -> bool {
        let ([rows, columns, _], size) = (slide.window, slide.dtype.size());
        let [height, breadth] = Tile::new(self, slide, false).sides();
        // A bisection is long work for each thread, and reads a value for each of its bits unless columns share that.
        let repays =
            slide.shape.len() >= self.capabilities.multiprocessors * height * breadth && (columns > 1 || size < 4);
        let fits = (height + rows - 1) * (breadth + columns - 1) * size <= self.capabilities.shared_memory;
        self.has_network_for(slide) || repays && fits && columns <= WIDEST_BISECTED
    }

    fn ranked(&'static self, slide: &Slide, rank: usize, output: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let ([rows, columns, _], tile, size) = (slide.window, Tile::new(self, slide, false), slide.dtype.size());
            if self.has_network_for(slide) {
                let mut call = self.kernel(&RANKED);
                call.define("T", slide.dtype).define("RANK", rank);
                call.define("LEVELS", (rows * columns).next_power_of_two().ilog2() as usize);
                let tiles = tile.describe(&mut call, slide, [rows, columns]);
                return call.arg(output).launch(tiles);
            }
            let mut call = self.kernel(&BISECT);
            call.define("T", unsigned(size)).define("K", unsigned(size)).define("Word", unsigned(size.max(4)));
            call.define("TIES", false).define("ROWS_AT_ONCE", (COMPARISONS_AT_ONCE / (columns * tile.run)).max(1));
            let tiles = tile.describe(&mut call, slide, [rows, columns]);
            call.arg(Coding::new(slide.dtype, false)).arg(rank as u32).arg(output).launch(tiles)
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
        call.define("T", dtype);
        let tiles = Tile::new(self, slide, taps.batch_strides[0] != 0).describe(&mut call, slide, piece);
        call.arg(rows as i64).arg(columns as i64).arg(planes as i64).arg(taps.buffer).arg(taps.offset as i64);
        for stride in taps.batch_strides {
            call.arg(stride as i64);
        }
        call.launch_to(outlet, tiles)
    }

    fn has_network_for(&self, slide: &Slide) -> bool {
        // Intel's compiler for CPUs crashes on the longer network.
        slide.window[0] * slide.window[1] <= if self.info().is_accelerator { 7 * 7 } else { 5 * 5 }
    }
}
