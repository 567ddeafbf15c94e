//! Launches wait here until their call ends, or something else needs the stream. A series of kernels that comes again
//! and again then goes as one graph, which takes the driver a fraction of the time and leaves shorter gaps on the device.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use cudarc::driver::sys::CUstream;
use ferrofire_core::{Error, Lock, Mixing, Result};
use smallvec::SmallVec;

use crate::driver::Cuda;
use crate::launch::{Graph, Launch, is_captured};

/// A call's first batch is short, so that the device starts soon. Each further one may be twice as long.
const SHORTEST: usize = 4;
const LONGEST: usize = 32;
/// Making a graph costs about as much as so many replays save.
const PLAIN_TIMES: usize = 8;
const MAX_SERIES: usize = 1024;

#[derive(Default)]
pub struct Batch {
    /// Whether there is anything to do before the stream is used, or a call ends.
    is_open: AtomicBool,
    state: Lock<State>,
}

#[derive(Default)]
struct State {
    launches: Vec<Launch>,
    doublings: u32,
    has_had_long: bool,
    /// By their kernels.
    known: HashMap<Box<[usize]>, Series, Mixing>,
    /// At the end of a call, where nobody could be told.
    failure: Option<Error>,
}

#[derive(Default)]
struct Series {
    times: usize,
    graph: Option<Graph>,
}

impl Batch {
    pub fn add(&self, cuda: &Cuda, launch: Launch) -> Result<()> {
        cuda.note_user();
        let state = &mut *self.state.lock();
        self.is_open.store(true, Release);
        let is_first_long = launch.is_long() && !std::mem::replace(&mut state.has_had_long, true);
        state.launches.push(launch);
        let room = SHORTEST << state.doublings;
        if state.launches.len() < room {
            // The rest of the call then goes on beside it.
            return if is_first_long { state.submit(cuda) } else { Ok(()) };
        }
        state.doublings += u32::from(room < LONGEST);
        state.submit(cuda)
    }

    /// Hands the driver what is waiting, and reports any failure to do so since the last time.
    #[inline]
    pub fn flush(&self, cuda: &Cuda) -> Result<()> {
        if !self.is_open.load(Acquire) {
            return Ok(());
        }
        let state = &mut *self.state.lock();
        let outcome = state.submit(cuda);
        (state.doublings, state.has_had_long) = (0, false);
        self.is_open.store(false, Release);
        state.failure.take().map_or(outcome, Err)
    }

    /// The same, but a failure is kept for the next use of the stream.
    #[inline]
    pub fn close(&self, cuda: &Cuda) {
        if let Err(failure) = self.flush(cuda) {
            let state = &mut *self.state.lock();
            state.failure = Some(failure);
            self.is_open.store(true, Release);
        }
    }
}

impl State {
    fn submit(&mut self, cuda: &Cuda) -> Result<()> {
        if self.launches.is_empty() {
            return Ok(());
        }
        let outcome = cuda.ahead_of_batch(|stream| match !is_captured(stream) && self.replay(stream) {
            true => Ok(()),
            false => self.launches.iter().try_for_each(|launch| launch.queue(stream)),
        });
        self.launches.clear();
        outcome
    }

    /// False if the series is still rare, or the driver refuses its graph, as it may for want of memory.
    fn replay(&mut self, stream: CUstream) -> bool {
        let kernels: SmallVec<[usize; LONGEST]> = self.launches.iter().map(Launch::kernel).collect();
        if self.known.len() > MAX_SERIES {
            self.known.clear();
        }
        let series = match self.known.get_mut(&kernels[..]) {
            Some(series) => series,
            None => self.known.entry(kernels[..].into()).or_default(),
        };
        series.times += 1;
        if series.times == PLAIN_TIMES {
            series.graph = Graph::new(&self.launches).ok();
        }
        series.graph.as_mut().is_some_and(|graph| graph.queue(&self.launches, stream).is_ok())
    }
}
