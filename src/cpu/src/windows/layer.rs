//! A layer's output, with no matrix of patches.
//!
//! A strip of an image is staged as one plane for each channel and phase of the stride. Each weight then multiplies a
//! contiguous run of it, at a fixed offset from the results, whose columns are computed as one line with gaps.

use ferrofire_core::device::Layer;
use ferrofire_core::{Buffer, Result, host};

use super::fold::Term;
use super::{BLOCK_BYTES, block};
use crate::element::Elements;
use crate::parallel::{self, piece};
use ferrofire_loops::simd::{Simd, outer, vectorized};

/// The filters that share each load. Their sums fill most of the registers.
const FILTERS: usize = 6;
/// A strip should stay in the L2 cache, and one that cannot even stay in the last is left to matrix products.
const STRIP_BYTES: usize = 384 << 10;
const MAX_STRIP_BYTES: usize = 32 << 20;
/// With fewer strips, tasks take some of the filters each, as long as that leaves them `TASK_WORK` products.
const TASKS: usize = 64;
const TASK_WORK: usize = 1 << 24;

pub struct Strips<'a> {
    layer: &'a Layer,
    /// The output's columns in each.
    pub breadth: usize,
    /// The distances between staged columns and planes, and the number of planes.
    pub pitch: usize,
    pub plane: usize,
    pub planes: usize,
}

impl<'a> Strips<'a> {
    pub fn new(layer: &'a Layer) -> Option<Self> {
        let &Layer { dtype, filter, output, stride, dilation, .. } = layer;
        let [below, beside] = [0, 1].map(|dim| (filter[dim] - 1) * dilation[dim] / stride[dim]);
        let (pitch, planes) = (output[0] + below, filter[2].checked_mul(stride[0] * stride[1])?);
        let column_bytes = (pitch * dtype.size()).checked_mul(planes)?;
        let least = (4 * BLOCK_BYTES).div_ceil(pitch * dtype.size());
        let breadth = output[1].div_ceil(output[1].div_ceil((STRIP_BYTES / column_bytes).max(least)));
        let fits = column_bytes.checked_mul(breadth + beside)? <= MAX_STRIP_BYTES;
        fits.then(|| Self { layer, breadth, pitch, plane: pitch * (breadth + beside), planes })
    }

    /// Of each weight of a filter.
    pub fn offsets(&self) -> Vec<usize> {
        let &Layer { filter, stride, dilation, .. } = self.layer;
        let offset = |n: usize| {
            let (x, y) = (n % filter[0] * dilation[0], n / filter[0] % filter[1] * dilation[1]);
            let plane = (n / filter[0] / filter[1] * stride[1] + y % stride[1]) * stride[0] + x % stride[0];
            plane * self.plane + y / stride[1] * self.pitch + x / stride[0]
        };
        (0..filter.len() / filter[3]).map(offset).collect()
    }

    pub fn stage<T: Term>(&self, staged: &mut [T], image: &[T], first_column: usize) {
        let &Layer { signal, stride: [down, across], padding, .. } = self.layer;
        for (number, plane) in staged.chunks_exact_mut(self.plane).take(self.planes).enumerate() {
            let (x, y, channel) = (number % down, number / down % across, number / down / across);
            let skipped = padding[0].saturating_sub(x).div_ceil(down).min(self.pitch);
            let top = (x + skipped * down).saturating_sub(padding[0]).min(signal[0]);
            for (n, target) in plane.chunks_exact_mut(self.pitch).enumerate() {
                target.fill(T::zeroed());
                let column = ((first_column + n) * across + y).checked_sub(padding[1]);
                let Some(column) = column.filter(|&column| column < signal[1]) else { continue };
                let source = &image[(channel * signal[1] + column) * signal[0]..][top..signal[0]];
                let pairs = target[skipped..].iter_mut();
                match down {
                    1 => pairs.zip(source).for_each(|(target, &value)| *target = value),
                    _ => pairs.zip(source.iter().step_by(down)).for_each(|(target, &value)| *target = value),
                }
            }
        }
    }
}

pub fn output<T: Term>(layer: &Layer, [signals, filters]: [&Buffer; 2], results: &Buffer) -> Result<bool> {
    let Some(strips) = Strips::new(layer) else { return Ok(false) };
    let (&Layer { signal, filter, output, .. }, results) = (layer, Elements::<T>::of(results));
    // SAFETY: nothing writes the inputs.
    let (signals, filters) = unsafe {
        (Elements::<T>::of(signals).slice(0..signal.len()), Elements::<T>::of(filters).slice(0..filter.len()))
    };
    let (offsets, image_len) = (strips.offsets(), signal.len() / signal[3]);
    let (per_image, groups) = (output[1].div_ceil(strips.breadth), filter[3].div_ceil(FILTERS));
    let line_len = (strips.breadth * strips.pitch).next_multiple_of(BLOCK_BYTES);
    let least = TASK_WORK.div_ceil(line_len * offsets.len() * FILTERS);
    let per_task = groups.div_ceil(TASKS.div_ceil(per_image * output[3])).max(least);
    let shares = groups.div_ceil(per_task);
    let outcome = parallel::try_workers(shares * per_image * output[3], &|tasks| {
        let mut staged = host::zeroed(strips.planes * strips.plane + BLOCK_BYTES)?;
        let mut lines = host::zeroed(FILTERS * line_len)?;
        for task in tasks {
            let (columns, image) =
                (piece(task / shares % per_image, strips.breadth, output[1]), task / shares / per_image);
            strips.stage(&mut staged, &signals[image * image_len..][..image_len], columns.start);
            for group in piece(task % shares, per_task, groups) {
                let own = piece(group, FILTERS, filter[3]);
                let weights = std::array::from_fn(|n| &filters[(own.start + n).min(own.end - 1) * offsets.len()..]);
                multiply(&mut lines, (columns.len() - 1) * strips.pitch + output[0], &staged, &offsets, weights);
                for (number, line) in own.zip(lines.chunks(line_len)) {
                    let first = ((image * output[2] + number) * output[1] + columns.start) * output[0];
                    // SAFETY: a filter's results in a strip belong to one task.
                    let part = unsafe { results.slice_mut(first..first + columns.len() * output[0]) };
                    for (target, sums) in part.chunks_mut(output[0]).zip(line.chunks(strips.pitch)) {
                        target.copy_from_slice(&sums[..output[0]]);
                    }
                }
            }
        }
        Ok(())
    });
    outcome.map(|()| true)
}

/// Computes the first `len` sums of each filter's line, in blocks of as many as the registers hold.
fn multiply<T: Term>(lines: &mut [T], len: usize, staged: &[T], offsets: &[usize], weights: [&[T]; FILTERS]) {
    vectorized(
        #[inline(always)]
        move |simd| {
            let blocks = Blocks { lines, len, staged, offsets, weights, simd };
            match (simd, size_of::<T>()) {
                (Simd::Avx512, 4) => blocks.sum::<64>(),
                (Simd::Avx512, _) => blocks.sum::<32>(),
                (Simd::Avx2, 4) => blocks.sum::<16>(),
                (Simd::Avx2, _) | (Simd::Baseline, 4) => blocks.sum::<8>(),
                (Simd::Baseline, _) => blocks.sum::<4>(),
            }
        },
    );
}

struct Blocks<'a, T> {
    lines: &'a mut [T],
    len: usize,
    staged: &'a [T],
    offsets: &'a [usize],
    weights: [&'a [T]; FILTERS],
    simd: Simd,
}

impl<T: Term> Blocks<'_, T> {
    #[inline(always)]
    fn sum<const N: usize>(self) {
        let (line_len, terms) = (self.lines.len() / FILTERS, self.offsets.len());
        let [u, v, w, x, y, z] = self.weights;
        let (u, v, w, x, y, z) = (&u[..terms], &v[..terms], &w[..terms], &x[..terms], &y[..terms], &z[..terms]);
        for start in (0..self.len).step_by(N) {
            let mut sums = [[T::zeroed(); N]; FILTERS];
            for (n, &offset) in self.offsets.iter().enumerate() {
                let weights = [u[n], v[n], w[n], x[n], y[n], z[n]];
                outer(&mut sums, block(self.staged, start + offset), weights, self.simd, T::plus_product);
            }
            for (line, sums) in self.lines.chunks_mut(line_len).zip(&sums) {
                line[start..start + N].copy_from_slice(sums);
            }
        }
    }
}
