//! Launching a kernel, which is compiled the first time.

mod arguments;
mod cache;
mod disk;
mod rehearsal;

use std::fmt;
use std::sync::LazyLock;

use ferrofire_core::device::{Memory, Outlet};
use ferrofire_core::{Buffer, DType, Error, MAX_RANK, Result, ensure, trace};
use smallvec::SmallVec;

pub use arguments::{Argument, Arguments, Divisor};
pub use cache::Cache;
use cache::Key;
pub use disk::{cache_folder, set_cache_folder};

use crate::evaluator::Evaluator;
use crate::{Dialect, Gpu, Kernel};

/// Waiting after each launch shows which call a failure belongs to.
static WAITS: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("AF_SYNCHRONOUS_CALLS").is_some_and(|value| value == "1"));

/// A kernel's name and the file that holds it. It is known by its address, so it must be a `static`.
pub struct Source {
    pub name: &'static str,
    pub text: &'static str,
}

/// The value of a macro. Each set of values is compiled apart, so sizes and clients' values belong in arguments.
#[derive(Clone, Copy, Hash)]
pub enum Define {
    Type(DType),
    Number(usize),
    Text(&'static str),
}

impl From<DType> for Define {
    fn from(dtype: DType) -> Self {
        Self::Type(dtype)
    }
}

impl From<usize> for Define {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Define {
    fn from(flag: bool) -> Self {
        Self::Number(flag.into())
    }
}

impl From<&'static str> for Define {
    fn from(text: &'static str) -> Self {
        Self::Text(text)
    }
}

/// A launch in the making. It prints as the text to compile.
pub struct Call<'a> {
    gpu: &'static Gpu,
    source: &'static Source,
    defines: SmallVec<[(&'static str, Define); 12]>,
    evaluator: Option<&'a Evaluator<'a>>,
    arguments: Arguments,
}

impl Gpu {
    pub(crate) fn kernel<'a>(&'static self, source: &'static Source) -> Call<'a> {
        Call { gpu: self, source, defines: SmallVec::new(), evaluator: None, arguments: Arguments::default() }
    }

    fn blame(&self, kernel: &str, failure: &Error) -> Error {
        Error::new(failure.kind(), format!("the {kernel} kernel failed on {}: {failure}", self.info().name))
    }

    fn load_or_build(&'static self, name: &str, text: &str) -> Result<Box<dyn Kernel>> {
        let extension = if self.capabilities.dialect == Dialect::Cuda { "cubin" } else { "bin" };
        let entry = self.driver.compiler().map(|compiler| disk::Entry::new(cache_folder(), &compiler, text, extension));
        let span = trace::span("compile", name);
        let image = entry.as_ref().and_then(disk::Entry::read);
        if let Some(kernel) = image.and_then(|image| self.driver.load(name, image).ok()) {
            drop(span.map(|span| span.with_text("from", "disk")));
            return Ok(kernel);
        }
        let _span = span.map(|span| span.with_text("from", "source"));
        let kernel = self.driver.build(name, text).map_err(|failure| self.blame(name, &failure))?;
        entry.inspect(|entry| _ = entry.write(|| kernel.image()));
        Ok(kernel)
    }
}

impl<'a> Call<'a> {
    pub fn define(&mut self, name: &'static str, value: impl Into<Define>) -> &mut Self {
        self.defines.push((name, value.into()));
        self
    }

    /// Gives the next parameter its value.
    pub fn arg(&mut self, value: impl Argument) -> &mut Self {
        value.push_to(&mut self.arguments);
        self
    }

    /// Compiles a program into the kernel, whose last parameters must be `PROGRAM_PARAMETERS`.
    pub fn program(&mut self, evaluator: &'a Evaluator<'a>) -> &mut Self {
        self.evaluator = Some(evaluator);
        self
    }

    /// [`Call::launch`] for a kernel whose last parameter is the `OUTLET` of `outlet.h`.
    pub fn launch_to(mut self, outlet: Outlet, groups: usize) -> Result<()> {
        self.define("MAPPED", matches!(outlet, Outlet::Map(..)));
        match outlet {
            Outlet::Memory(output) => self.arg(output).launch(groups),
            Outlet::Map(program, outputs) => {
                let evaluator = Evaluator::new(self.gpu, program, 0..MAX_RANK, 1, outputs);
                Call { evaluator: Some(&evaluator), ..self }.launch(groups)
            }
        }
    }

    /// Queues `groups` groups of [`Gpu::group_size`] threads.
    pub fn launch(&mut self, groups: usize) -> Result<()> {
        let Self { gpu, source, .. } = *self;
        ensure!(groups <= i32::MAX as usize, Size, "the {} kernel cannot run {groups} groups of threads", source.name);
        let (mut key, size) = (Key::default(), gpu.group_size());
        key.add((std::ptr::from_ref(source), size, self.evaluator));
        self.defines.iter().for_each(|(name, value)| key.add((name.as_ptr(), value)));
        let (slot, mut cache) = (gpu.kernels.slot(&key), "hit");
        if rehearsal::notes(slot, source.name, || self.to_string()) {
            return Ok(());
        }
        let kernel = gpu.kernels.fill(slot, || {
            cache = "miss";
            gpu.load_or_build(source.name, &self.to_string())
        })?;
        let _held_until_queued: Option<Buffer> = match self.evaluator {
            Some(evaluator) => evaluator.push_to(gpu, &mut self.arguments)?,
            None => None,
        };
        // A trace waits for each kernel, so that its time is the device's.
        let span = trace::span("kernel", source.name).map(|span| span.with("groups", groups).with_text("cache", cache));
        gpu.making_room(|| kernel.launch(groups, size, &self.arguments)).map_err(|failure| {
            kernel.largest_group().inspect(|&most| gpu.groups.limit(most));
            gpu.blame(source.name, &failure)
        })?;
        gpu.groups.note_launch();
        if *WAITS || span.is_some() { gpu.driver.synchronize() } else { Ok(()) }
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "#define GROUP_SIZE {}", self.gpu.group_size())?;
        writeln!(f, "#define SUBGROUP_SIZE {}", self.gpu.capabilities.subgroup_size)?;
        writeln!(f, "#define HAS_F64 {}", u8::from(self.gpu.info().has_f64))?;
        f.write_str(match self.gpu.capabilities.dialect {
            Dialect::Cuda => include_str!("cuda.h"),
            Dialect::OpenCl => include_str!("opencl.h"),
        })?;
        f.write_str(include_str!("numbers.h"))?;
        f.write_str(include_str!("group.h"))?;
        if let Some(evaluator) = self.evaluator {
            evaluator.fmt(f)?;
        }
        for (name, value) in &self.defines {
            match value {
                Define::Type(dtype) => writeln!(f, "#define {name} {dtype}"),
                Define::Number(number) => writeln!(f, "#define {name} {number}"),
                Define::Text(text) => writeln!(f, "#define {name} {text}"),
            }?;
        }
        write!(f, "#line 1 \"{}\"\n{}", self.source.name, self.source.text)
    }
}
