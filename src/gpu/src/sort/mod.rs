//! Sorting and selection: a network for runs that fit shared memory, and digit by digit for longer ones.

/// A kernel whose file follows `code.h`.
macro_rules! source {
    ($name:literal) => {
        crate::kernel::Source {
            name: $name,
            text: concat!(include_str!("code.h"), include_str!(concat!($name, ".cl"))),
        }
    };
}

mod network;
mod radix;

use std::ops::Range;

use bytemuck::bytes_of;
use ferrofire_core::device::{Coding, Packed, Payload, Runs, Sort};
use ferrofire_core::{Buffer, DType, Result};
use network::Network;
use radix::Radix;

use crate::Gpu;
use crate::kernel::{Argument, Arguments, Call, Source};

static SEARCH: Source = source!("search");

/// The searches that a thread makes side by side.
const SEARCHES: usize = 2;

impl Sort for Gpu {
    fn sort(&'static self, runs: Runs, output: &Buffer, payload: Payload) -> Result<()> {
        self.groups.fit_in_place(|| {
            let job = Job { gpu: self, runs, payload };
            match Network::new(job) {
                Some(network) => network.sort(0..runs.len, output),
                None => Radix::new(job)?.sort(output),
            }
        })
    }

    fn select(&'static self, runs: Runs, ranks: Range<usize>, output: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let job = Job { gpu: self, runs, payload: Payload::None };
            match Network::new(job) {
                Some(network) => network.sort(ranks.clone(), output),
                None => Radix::new(job)?.select(ranks.clone(), output),
            }
        })
    }

    fn search(&'static self, run: Runs, values: Packed, len: usize, after_equals: bool, output: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let mut call = self.kernel(&SEARCH);
            call.define("K", unsigned(run.keys.dtype.size())).define("TIES", run.keys.dtype.is_float());
            call.define("BEFORE", if after_equals { "<=" } else { "<" }).define("ITEMS", SEARCHES);
            call.arg(output).arg(run.keys).arg(run.len as u32).arg(values).arg(len as u64).arg(run.coding());
            call.launch(len.div_ceil(SEARCHES * self.group_size()))
        })
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    gpu: &'static Gpu,
    runs: Runs<'a>,
    payload: Payload<'a>,
}

impl<'a> Job<'a> {
    /// A kernel that knows keys by their size alone.
    fn kernel(&self, source: &'static Source) -> Call<'a> {
        let mut call = self.gpu.kernel(source);
        let has_ties = self.runs.keys.dtype.is_float() && self.values().is_some();
        call.define("K", unsigned(self.key_size())).define("TIES", has_ties);
        call
    }

    /// One that moves the payload too.
    fn moving_kernel(&self, source: &'static Source) -> Call<'a> {
        let mut call = self.kernel(source);
        call.define("V", unsigned(self.value_size().max(1)))
            .define("PAYLOAD", self.values().is_some())
            .define("NUMBERED", matches!(self.payload, Payload::Positions(_)));
        call
    }

    fn key_size(&self) -> usize {
        self.runs.keys.dtype.size()
    }

    fn value_size(&self) -> usize {
        self.values().map_or(0, |(source, _)| source.dtype.size())
    }

    /// The payload's input and output. Positions have no input, so the keys' buffer stands in, and is never read.
    fn values(&self) -> Option<(Packed<'a>, &'a Buffer)> {
        match self.payload {
            Payload::None => None,
            Payload::Positions(output) => Some((Packed { dtype: DType::U32, ..self.runs.keys }, output)),
            Payload::Values(values, output) => Some((values, output)),
        }
    }
}

pub(crate) fn unsigned(size: usize) -> &'static str {
    ["u8", "u16", "u32", "u64", "u128"][size.ilog2() as usize]
}

impl Argument for Coding {
    fn push_to(self, arguments: &mut Arguments) {
        arguments.push(bytes_of(&[self.flip, self.spread, self.shift, self.zero, self.nan]));
    }
}

/// Two parameters: the buffer and the offset.
impl Argument for Packed<'_> {
    fn push_to(self, arguments: &mut Arguments) {
        self.buffer.push_to(arguments);
        (self.offset as u64).push_to(arguments);
    }
}
