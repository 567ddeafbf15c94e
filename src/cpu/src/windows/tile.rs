//! Copies a tile of the input with its border, so that every window is a fixed pattern of offsets.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;
use ferrofire_core::device::{Border, Slide};
use ferrofire_core::{Buffer, Result, ensure};

use super::BLOCK_BYTES;
use crate::element::Elements;
use crate::parallel::{self, piece};

/// Columns are long enough to stream from memory, and tiles stay in the L2 cache.
const COLUMN_BYTES: usize = 8 << 10;
const TILE_BYTES: usize = 256 << 10;
/// The bytes that a task's windows hold in all.
const TASK_BYTES: usize = 2 << 20;

/// One column of a tile's results.
pub struct Column<'a, T> {
    /// From its first window's corner on. A block can be read from any element of a window.
    pub staged: &'a [T],
    pub results: &'a mut [T],
    /// Its coordinates along dimensions 1 to 3.
    pub place: [usize; 3],
    /// The addresses at which the next column will probably read and write.
    pub ahead: [usize; 2],
    /// The thread's own.
    pub scratch: &'a mut [T],
}

pub struct Tiling<'a> {
    slide: &'a Slide,
    /// The rows and columns of a tile's results.
    size: [usize; 2],
    /// The distances between staged columns and planes.
    pub pitch: usize,
    plane: usize,
}

impl<'a> Tiling<'a> {
    pub fn new(slide: &'a Slide) -> Self {
        let ([rows, columns, planes], size) = (slide.window, slide.dtype.size());
        let column_bytes = (TILE_BYTES / (4 * columns * planes)).clamp(BLOCK_BYTES, COLUMN_BYTES);
        let even = slide.shape[0].div_ceil(slide.shape[0].div_ceil(column_bytes / size));
        let height = even.next_multiple_of(BLOCK_BYTES / size);
        let pitch = (height + rows - 1).next_multiple_of(64 / size);
        let breadth = (TILE_BYTES / (pitch * size * planes)).max(columns).min(slide.shape[1]);
        Self { slide, size: [height, breadth], pitch, plane: pitch * (breadth + columns - 1) }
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

    pub fn for_each_column<T: Pod + Send + Sync>(
        &self,
        output: &Buffer,
        scratch: usize,
        compute: &(dyn Fn(Column<T>) + Sync),
    ) -> Result<()> {
        let (&Slide { window, starts, shape, .. }, [height, breadth]) = (self.slide, self.size);
        let (down, across, output) = (shape[0].div_ceil(height), shape[1].div_ceil(breadth), Elements::<T>::of(output));
        let tiles = down * across * shape[2] * shape[3];
        let per_task = (TASK_BYTES / (height * breadth * size_of::<T>()) / window.iter().product::<usize>()).max(1);
        let (staged_len, starved) = (self.plane * window[2] + BLOCK_BYTES, AtomicBool::new(false));
        parallel::workers(tiles.div_ceil(per_task), &|tasks| {
            let (mut memory, len) = (Vec::<T>::new(), staged_len + scratch + 64);
            if memory.try_reserve_exact(len).is_err() {
                return starved.store(true, Relaxed);
            }
            memory.resize(len, T::zeroed());
            let aligned = memory.as_ptr().align_offset(64).min(64);
            let (staged, scratch) = memory[aligned..].split_at_mut(staged_len);
            for tile in tasks.flat_map(|task| piece(task, per_task, tiles)) {
                let (rows, columns) =
                    (piece(tile % down, height, shape[0]), piece(tile / down % across, breadth, shape[1]));
                let sheet = tile / down / across;
                let (z, w) = (sheet % shape[2], sheet / shape[2]);
                // Each column is staged just before its first use, which finds it in the L1 cache.
                for n in 0..columns.len() + window[1] - 1 {
                    let mut next = 0;
                    for k in 0..window[2] {
                        let corner = [rows.start, columns.start + n, z + k];
                        let target = &mut staged[k * self.plane + n * self.pitch..][..rows.len() + window[0] - 1];
                        next = self.stage(target, [0, 1, 2].map(|dim| starts[dim] + corner[dim] as isize), w);
                    }
                    let Some(ready) = (n + 1).checked_sub(window[1]) else { continue };
                    let first = (sheet * shape[1] + columns.start + ready) * shape[0];
                    // SAFETY: each result belongs to one tile.
                    let results = unsafe { output.slice_mut(first + rows.start..first + rows.end) };
                    compute(Column {
                        staged: &staged[ready * self.pitch..],
                        ahead: [next, results.as_ptr().wrapping_add(shape[0]).addr()],
                        results,
                        place: [columns.start + ready, z, w],
                        scratch,
                    });
                }
            }
        });
        ensure!(!starved.into_inner(), NoMemory, "no memory for a window of {window:?}");
        Ok(())
    }

    /// Returns the address of the same rows of the next column.
    fn stage<T: Pod>(&self, target: &mut [T], [top, y, z]: [isize; 3], w: usize) -> usize {
        let (Slide { input, border, .. }, layout) = (self.slide, &self.slide.input.layout);
        let constant = if let Border::Constant(value) = border { value.get() } else { T::zeroed() };
        let (Some(y), Some(z)) = (border.source(y, layout.shape[1]), border.source(z, layout.shape[2])) else {
            target.fill(constant);
            return target.as_ptr().addr();
        };
        let distance = y as isize * layout.strides[1] + z as isize * layout.strides[2] + w as isize * layout.strides[3];
        let (first, rows) = (layout.offset.wrapping_add_signed(distance), layout.shape[0]);
        // SAFETY: nothing writes the input.
        let column = unsafe { Elements::<T>::of(&input.buffer).slice(first..first + rows) };
        let [start, end] = [0, rows as isize].map(|row| (row - top).clamp(0, target.len() as isize) as usize);
        target[start..end].copy_from_slice(&column[top.clamp(0, rows as isize) as usize..][..end - start]);
        for n in (0..start).chain(end..target.len()) {
            target[n] = border.source(top + n as isize, rows).map_or(constant, |row| column[row]);
        }
        column.as_ptr().wrapping_offset(top + layout.strides[1]).addr()
    }
}
