//! Sorting and selection. Keys of every type become unsigned words, for one vectorized quicksort.

mod key;
mod quick;
mod search;
mod stable;
mod team;

use std::ops::Range;

use bytemuck::{Pod, cast, cast_slice_mut};
use ferrofire_core::device::{Coding, Packed, Payload, Runs, Sort};
use ferrofire_core::{Buffer, Result};
use key::Key;
use quick::Sorter;
use team::{Team, for_each_batch};

use crate::device::Cpu;
use crate::element::Elements;
use ferrofire_loops::with_type;

/// With fewer keys for each possible code, quicksort is faster than counting them.
const KEYS_PER_CODE: usize = 16;

macro_rules! with_key {
    ($runs:expr, $K:ident => $body:expr) => {
        with_type!(@match $runs.keys.dtype, $K, $body; B8 | S8 | U8 => u8, F16 | S16 | U16 => u16,
            F32 | S32 | U32 => u32, F64 | S64 | U64 => u64)
    };
}

impl Sort for Cpu {
    fn sort(&'static self, runs: Runs, output: &Buffer, payload: Payload) -> Result<()> {
        match payload {
            Payload::None => with_key!(runs, K => sort_keys::<K>(runs, output)),
            _ => sort_stably(runs, output, payload),
        }
    }

    fn select(&'static self, runs: Runs, ranks: Range<usize>, output: &Buffer) -> Result<()> {
        with_key!(runs, K => select::<K>(runs, ranks, output))
    }

    fn search(&'static self, run: Runs, values: Packed, len: usize, after_equals: bool, output: &Buffer) -> Result<()> {
        // SAFETY: the output is this call's to write, and nothing writes the inputs.
        with_key!(run, K => unsafe {
            let counts = Elements::of(output).slice_mut(0..len);
            search::search(read::<K>(run.keys, 0..run.len), read(values, 0..len), run.coding(), after_equals, counts);
        });
        Ok(())
    }
}

fn sort_keys<K: Key>(runs: Runs, output: &Buffer) -> Result<()> {
    let (coding, is_narrow) = (runs.coding(), size_of::<K>() < size_of::<K::Word>());
    let counted = K::CODES.filter(|&codes| runs.len >= KEYS_PER_CODE * codes);
    for_each_batch(runs, usize::from(is_narrow && counted.is_none()), |team, batch, scratch: &mut [K::Word]| {
        // SAFETY: each batch of the output belongs to one task, and an input in the same buffer is not borrowed apart.
        let (keys, apart) = unsafe {
            let apart = (!runs.keys.is_in(output)).then(|| read::<K>(runs.keys, batch.clone()));
            (Elements::<K>::of(output).slice_mut(batch), apart)
        };
        let sorter = Sorter::new(team.0);
        if let Some(codes) = counted {
            apart.inspect(|source| keys.copy_from_slice(source));
            keys.chunks_mut(runs.len).for_each(|run| count(run, codes, coding));
        } else if is_narrow {
            team.map(scratch, apart.unwrap_or(keys), move |key, _| key.encode(coding));
            scratch.chunks_mut(runs.len).for_each(|run| sorter.sort(run));
            team.map(keys, scratch, move |code, _| K::decode(code.into(), coding));
        } else {
            let words: &mut [K::Word] = cast_slice_mut(keys);
            match apart {
                Some(source) => team.map(words, source, move |key, _| key.encode(coding)),
                None => team.update(words, move |key| cast::<_, K>(key).encode(coding)),
            }
            words.chunks_mut(runs.len).for_each(|run| sorter.sort(run));
            team.update(words, move |code| cast(K::decode(code.into(), coding)));
        }
    })
}

/// A counting sort.
fn count<K: Key>(mut keys: &mut [K], codes: usize, coding: Coding) {
    let mut counts = vec![0; codes];
    keys.iter().for_each(|key| counts[key.encode(coding).into() as usize] += 1);
    for (count, code) in counts.into_iter().zip(0..) {
        keys.split_off_mut(..count).expect("the counts add up").fill(K::decode(code, coding));
    }
}

fn sort_stably(runs: Runs, output: &Buffer, payload: Payload) -> Result<()> {
    let (coding, len) = (runs.coding(), runs.len);
    let values = if let Payload::Values(values, output) = payload { Some((values, output)) } else { None };
    let moves = [Some((runs.keys, output)), values].into_iter().flatten();
    let in_place = moves.clone().filter(|(source, output)| source.is_in(output));
    let spare_words = in_place.map(|(source, _)| source.dtype.size().div_ceil(8)).max().unwrap_or(0);
    for_each_batch(runs, 1 + spare_words, |team, batch, scratch: &mut [u64]| {
        let (words, spare) = scratch.split_at_mut(batch.len());
        // SAFETY: only this task writes the batch, and it has not begun.
        with_key!(runs, K => stable::order::<K>(team, unsafe { read(runs.keys, batch.clone()) }, len, coding, words));
        for (source, output) in moves.clone() {
            with_type!(source.dtype, T in bits => {
                // SAFETY: each batch of the output belongs to one task. Where it is also the input, a copy is read.
                let (from, to) = unsafe {
                    let mut from = read::<T>(source, batch.clone());
                    if source.is_in(output) {
                        let copy = &mut cast_slice_mut(spare)[..batch.len()];
                        copy.copy_from_slice(from);
                        from = copy;
                    }
                    (from, Elements::<T>::of(output).slice_mut(batch.clone()))
                };
                gather(team, to, from, words, len);
            });
        }
        if let Payload::Positions(output) = payload {
            // SAFETY: each batch of the output belongs to one task.
            let (positions, mask) = (unsafe { Elements::of(output).slice_mut(batch) }, stable::position_mask(len));
            team.map(positions, words, move |word, _| (word & mask) as u32);
        }
    })
}

fn gather<T: Pod + Send + Sync>(team: Team, target: &mut [T], source: &[T], words: &[u64], len: usize) {
    let mask = stable::position_mask(len);
    for ((target, source), words) in target.chunks_mut(len).zip(source.chunks(len)).zip(words.chunks(len)) {
        team.map(target, words, move |word, _| source[(word & mask) as usize]);
    }
}

fn select<K: Key>(runs: Runs, ranks: Range<usize>, output: &Buffer) -> Result<()> {
    let coding = runs.coding();
    for_each_batch(runs, 1, |team, batch, words: &mut [K::Word]| {
        let part = batch.start / runs.len * ranks.len()..batch.end / runs.len * ranks.len();
        // SAFETY: the input is only read, and each batch has its own part of the output.
        let (keys, output) = unsafe { (read::<K>(runs.keys, batch), Elements::<K>::of(output).slice_mut(part)) };
        team.map(words, keys, move |key, _| key.encode(coding));
        let sorter = Sorter::new(team.0);
        for (run, chosen) in words.chunks_mut(runs.len).zip(output.chunks_mut(ranks.len())) {
            sorter.settle(run, ranks.clone());
            chosen.iter_mut().zip(&run[ranks.clone()]).for_each(|(key, &code)| *key = K::decode(code.into(), coding));
        }
    })
}

/// # Safety
/// Nothing writes the range while the slice lives.
unsafe fn read<'a, T: Pod>(source: Packed<'a>, range: Range<usize>) -> &'a [T] {
    // SAFETY: the caller's promise.
    unsafe { Elements::of(source.buffer).slice(source.offset + range.start..source.offset + range.end) }
}
