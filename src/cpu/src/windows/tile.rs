//! Copies a tile of the input with its border, so that every window is a fixed pattern of offsets.

use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::device::{Border, Slide, Taps};
use ferrofire_core::{Buffer, Layout, Result, error, host};
use ferrofire_loops::runs::Runs;

use super::BLOCK_BYTES;
use crate::element::Elements;
use crate::parallel::{self, piece};

/// Lines are long enough to stream from memory, and tiles stay in the L2 cache.
const LINE_BYTES: usize = 8 << 10;
const TILE_BYTES: usize = 256 << 10;
/// Columns shorter than this are computed several at a time.
const SHORT_BYTES: usize = 4 * BLOCK_BYTES;
/// The bytes that a task's windows hold in all.
const TASK_BYTES: usize = 2 << 20;

/// A column of a tile's results; or several short ones, with gaps whose results are dropped.
pub struct Line<'a, T> {
    /// From its first window's corner on. A block can be read from any element of a window.
    pub staged: &'a [T],
    pub results: &'a mut [T],
    /// Its first coordinates along dimensions 1 to 3.
    pub place: [usize; 3],
    /// The addresses at which the next line will probably read and write.
    pub ahead: [usize; 2],
    /// The thread's own.
    pub scratch: &'a mut [T],
}

pub struct Tiling<'a> {
    slide: &'a Slide,
    /// The rows and columns of a tile's results.
    size: [usize; 2],
    /// The most columns in a line.
    together: usize,
    /// The distances between staged columns and planes.
    pub pitch: usize,
    plane: usize,
}

impl<'a> Tiling<'a> {
    /// Columns with `taps` of their own stay apart.
    pub fn new(slide: &'a Slide, taps: Option<Taps>) -> Self {
        let ([rows, columns, planes], size) = (slide.window, slide.dtype.size());
        let column_bytes = (TILE_BYTES / (4 * columns * planes)).clamp(BLOCK_BYTES, LINE_BYTES);
        let even = slide.shape[0].div_ceil(slide.shape[0].div_ceil(column_bytes / size));
        let (height, gapped) = (even.next_multiple_of(BLOCK_BYTES / size), even + rows - 1);
        let is_short = gapped * size < SHORT_BYTES.min(height * size + BLOCK_BYTES)
            && taps.is_none_or(|taps| taps.batch_strides[0] == 0);
        let (height, pitch, together) = match is_short {
            true => (even, gapped, LINE_BYTES / size / gapped),
            false => (height, (height + rows - 1).next_multiple_of(64 / size), 1),
        };
        let breadth = (TILE_BYTES / (pitch * size * planes)).max(columns).min(slide.shape[1]);
        let plane = pitch * (breadth + columns - 1);
        Self { slide, size: [height, breadth], together: together.min(breadth), pitch, plane }
    }

    /// The elements that a line spans, with its border and what its last block reads beyond that.
    pub fn line_room(&self) -> usize {
        self.together * self.pitch + BLOCK_BYTES
    }

    /// Where each element of a window is staged, in column-major order.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        self.column_offsets().flat_map(|start| start..start + self.slide.window[0])
    }

    /// Where each column of a window is staged.
    pub fn column_offsets(&self) -> impl Iterator<Item = usize> {
        let [_, columns, planes] = self.slide.window;
        (0..columns * planes).map(move |n| n % columns * self.pitch + n / columns * self.plane)
    }

    pub fn for_each_line<T: Pod + Send + Sync>(
        &self,
        output: &Buffer,
        scratch: usize,
        compute: &(dyn Fn(Line<T>) + Sync),
    ) -> Result<()> {
        let (&Slide { window, starts, shape, .. }, [height, breadth]) = (self.slide, self.size);
        let (down, across, output) = (shape[0].div_ceil(height), shape[1].div_ceil(breadth), Elements::<T>::of(output));
        let tiles = down * across * shape[2] * shape[3];
        let per_task = (TASK_BYTES / (height * breadth * size_of::<T>()) / window.iter().product::<usize>()).max(1);
        let staged_len = self.plane * window[2] + BLOCK_BYTES;
        let gapped_len = if self.together > 1 { self.line_room() } else { 0 };
        parallel::try_workers(tiles.div_ceil(per_task), &|tasks| {
            let lens = [staged_len, gapped_len].map(|len| len.next_multiple_of(64));
            let mut memory = host::zeroed::<T>(lens[0] + lens[1] + scratch + 64)
                .map_err(|_| error!(NoMemory, "no memory for a window of {window:?}"))?;
            let aligned = memory.as_ptr().align_offset(64).min(64);
            let (staged, rest) = memory[aligned..].split_at_mut(lens[0]);
            let (gapped, scratch) = rest.split_at_mut(lens[1]);
            for tile in tasks.flat_map(|task| piece(task, per_task, tiles)) {
                let (rows, columns) =
                    (piece(tile % down, height, shape[0]), piece(tile / down % across, breadth, shape[1]));
                let sheet = tile / down / across;
                let (z, w) = (sheet % shape[2], sheet / shape[2]);
                for first in (0..columns.len()).step_by(self.together) {
                    let count = self.together.min(columns.len() - first);
                    // Each column is staged just before its first use, which finds it in the L1 cache.
                    let fresh = if first == 0 { 0 } else { first + window[1] - 1 }..first + count + window[1] - 1;
                    let mut next = 0;
                    for k in 0..window[2] {
                        let corner = [rows.start, columns.start + fresh.start, z + k];
                        let corner = [0, 1, 2].map(|dim| starts[dim] + corner[dim] as isize);
                        let target = &mut staged[k * self.plane + fresh.start * self.pitch..];
                        next = self.stage(target, [rows.len() + window[0] - 1, fresh.len()], corner, w);
                    }
                    let start = (sheet * shape[1] + columns.start + first) * shape[0] + rows.start;
                    let to = output.first().wrapping_add(start);
                    compute(Line {
                        staged: &staged[first * self.pitch..],
                        results: match count {
                            // SAFETY: each result belongs to one tile.
                            1 => unsafe { output.slice_mut(start..start + rows.len()) },
                            _ => &mut gapped[..(count - 1) * self.pitch + rows.len()],
                        },
                        place: [columns.start + first, z, w],
                        ahead: [next, to.wrapping_add(count * shape[0]).addr()],
                        scratch,
                    });
                    if count > 1 {
                        let [from_pitch, to_pitch] = [self.pitch, shape[0]].map(|pitch| pitch as isize);
                        // SAFETY: these are the tile's own results.
                        unsafe { Runs { from: gapped.as_ptr(), from_pitch, to, to_pitch }.copy(rows.len(), count) };
                    }
                }
            }
            Ok(())
        })
    }

    /// Stages so many rows and columns from a corner on. Returns the address of the same rows of the next column.
    fn stage<T: Pod>(
        &self,
        target: &mut [T],
        [height, count]: [usize; 2],
        [top, left, z]: [isize; 3],
        w: usize,
    ) -> usize {
        let (Slide { input, border, .. }, Layout { shape, strides, offset }) = (self.slide, &self.slide.input.layout);
        let constant = if let Border::Constant(value) = border { value.get() } else { T::zeroed() };
        let (inside, target) = (within(top, height, shape[0]), &mut target[..count * self.pitch]);
        let (mut done, mut next) = (0, target.as_ptr());
        while done < count {
            // The columns inside the input go together.
            let even = within(left + done as isize, count - done, shape[1]);
            let (y, len) = (left + done as isize, if even.start == 0 { even.len().max(1) } else { 1 });
            let columns = &mut target[done * self.pitch..][..len * self.pitch];
            done += len;
            let (Some(y), Some(z)) = (border.source(y, shape[1]), border.source(z, shape[2])) else {
                columns.fill(constant);
                continue;
            };
            let distance = y as isize * strides[1] + z as isize * strides[2] + w as isize * strides[3];
            let first = Elements::<T>::of(&input.buffer).first().wrapping_add(offset.wrapping_add_signed(distance));
            let from = first.wrapping_offset(top + inside.start as isize);
            let to = columns[inside.start..].as_mut_ptr();
            // SAFETY: these rows and columns lie in the input, which nothing writes, and `columns` has room for them.
            unsafe { Runs { from, from_pitch: strides[1], to, to_pitch: self.pitch as isize }.copy(inside.len(), len) };
            for n in (0..inside.start).chain(inside.end..height) {
                let row = border.source(top + n as isize, shape[0]);
                for column in 0..len {
                    // SAFETY: as above.
                    let read = |row: usize| unsafe { *first.offset(column as isize * strides[1]).add(row) };
                    columns[column * self.pitch + n] = row.map_or(constant, read);
                }
            }
            next = first.wrapping_offset(top + len as isize * strides[1]);
        }
        next.addr()
    }
}

/// Which of `len` places from `start` on lie in a dimension that is `extent` long.
fn within(start: isize, len: usize, extent: usize) -> Range<usize> {
    let [first, end] = [0, extent as isize].map(|edge| (edge - start).clamp(0, len as isize) as usize);
    first..end
}
