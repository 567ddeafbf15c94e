//! Counts a program's values, or spreads its weights over bins.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ferrofire_core::{Buffer, Program, Result};

use crate::device::ensure_room;
use crate::element::Elements;
use crate::eval::Plan;
use crate::parallel::{piece, threads_for};

/// Neighbours are often equal. Counting them apart keeps one increment from waiting for the last.
const WAYS: usize = 4;
/// A task counts at least this many values for each bin, to pay for adding its counts.
const VALUES_PER_BIN: usize = 64;

/// Each task counts by itself, and adds its counts to the output.
pub fn histogram(program: &Program, rank: usize, bins: usize, output: &Buffer) -> Result<()> {
    let ([_, len, slices], plan) = (program.shape.split(0..rank), Plan::new(program));
    // SAFETY: the output is this call's to write, and an atomic is laid out as its number is.
    let totals = unsafe {
        let totals = Elements::<u32>::of(output).slice_mut(0..bins * slices);
        totals.fill(0);
        &*(std::ptr::from_mut(totals) as *const [AtomicU32])
    };
    let part_len = plan.task_len().max(bins * VALUES_PER_BIN).min(len);
    let (parts, per_task) = (len.div_ceil(part_len), plan.task_len().div_ceil(part_len));
    let way_stride = if part_len >= bins * VALUES_PER_BIN && bins <= 1 << 12 { bins + 1 } else { 0 };
    let tasks = (parts * slices).div_ceil(per_task);
    ensure_room(bins * size_of::<u32>() * threads_for(tasks))?;
    plan.for_each_task(tasks, |evaluator, task| {
        // Each way has a spare bin for values that are out of range.
        let mut counts = vec![0u32; (WAYS - 1) * way_stride + bins + 1];
        for n in piece(task, per_task, parts * slices) {
            let (slice, part) = (n / parts, piece(n % parts, part_len, len));
            evaluator.blocks(slice * len + part.start..slice * len + part.end, |_, values: &[u32]| {
                let (counts, (rounds, rest)) = (&mut counts[..], values.as_chunks::<WAYS>());
                let mut count = |way: usize, value: u32| {
                    // SAFETY: there are so many ways, each with a bin numbered `bins`.
                    unsafe { *counts.get_unchecked_mut(way * way_stride + bins.min(value as usize)) += 1 };
                };
                rounds.iter().for_each(|round| (0..WAYS).for_each(|way| count(way, round[way])));
                rest.iter().for_each(|&value| count(0, value));
            });
            for (bin, total) in totals[slice * bins..][..bins].iter().enumerate() {
                let count = (0..WAYS).map(|way| std::mem::take(&mut counts[way * way_stride + bin])).sum();
                if count > 0 {
                    total.fetch_add(count, Relaxed);
                }
            }
        }
    });
    Ok(())
}

pub fn spread(program: &Program, bins: [usize; 3], output: &Buffer) {
    let ([_, len, slices], plan) = (program.shape.split(0..2), Plan::new(program));
    // Two more bins in each dimension save wrapping round for each weight.
    let ([rows, columns, layers], count) = (bins.map(|count| count + 2), bins.iter().product::<usize>());
    let (per_task, output) = (plan.task_len().div_ceil(len), Elements::<f32>::of(output));
    plan.for_each_task(slices.div_ceil(per_task), |evaluator, task| {
        let mut sums = vec![0.0; rows * columns * layers];
        for slice in piece(task, per_task, slices) {
            for block in plan.blocks(slice * len..(slice + 1) * len) {
                let results = evaluator.run(block);
                let [weights, xs, ys, zs] = [0, 1, 2, 3].map(|n| results.result::<f32>(n));
                for (((&weight, &x), &y), &z) in weights.iter().zip(xs).zip(ys).zip(zs).filter(|own| *own.0.0.0 != 0.0)
                {
                    let split = |place: f32, count: usize| {
                        let bin = (place as i32).clamp(0, count as i32);
                        (bin as usize, place - bin as f32)
                    };
                    let ((i, x), (j, y), (k, z)) = (split(x, bins[0]), split(y, bins[1]), split(z, bins[2]));
                    for (k, weight) in [(k, weight - weight * z), (k + 1, weight * z)] {
                        for (j, weight) in [(j, weight - weight * y), (j + 1, weight * y)] {
                            let pair = &mut sums[(k * columns + j) * rows + i..][..2];
                            (pair[0], pair[1]) = (pair[0] + (weight - weight * x), pair[1] + weight * x);
                        }
                    }
                }
            }
            // SAFETY: each slice belongs to one task.
            let totals = unsafe { output.slice_mut(slice * count..(slice + 1) * count) };
            totals.fill(0.0);
            for (n, line) in sums.chunks_mut(rows).enumerate() {
                let first = (n / columns % bins[2] * bins[1] + n % columns % bins[1]) * bins[0];
                line.iter_mut().zip((0..bins[0]).cycle()).for_each(|(sum, i)| totals[first + i] += std::mem::take(sum));
            }
        }
    });
}
