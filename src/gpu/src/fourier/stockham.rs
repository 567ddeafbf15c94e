//! Our own transform: a dimension at a time, in passes through shared memory.

use ferrofire_core::device::{Fft, FftKind, Lines, Place, Plans};
use ferrofire_core::{Buffer, DType, Result, Scalar, ensure, host};

use super::plan::{self, Pass, Plan};
use crate::Gpu;
use crate::kernel::{Divisor, Source};

static PASS: Source = Source { name: "fft_pass", text: concat!(include_str!("butterfly.h"), include_str!("pass.cl")) };

/// Kernels number a line's values, padding included, in 31 bits.
const LONGEST: usize = 1 << 30;

/// By type and length, whether the lines are contiguous, and whether it is a chirp's inverse.
pub type LinePlans = Plans<(DType, usize, bool, bool, usize), Plan>;

/// How a line is kept, as the kernel names it.
#[derive(Clone, Copy)]
enum Form {
    Complexes,
    Reals,
    Halved,
}

/// What a transform reads or writes.
#[derive(Clone, Copy)]
struct End<'a> {
    place: Place<'a>,
    form: Form,
    /// Less than the transform's length only if there are factors. The rest is zeros, or is dropped.
    len: usize,
    factors: Option<&'a Buffer>,
}

impl<'a> End<'a> {
    fn plain(place: impl Into<Place<'a>>, len: usize) -> Self {
        Self { place: place.into(), form: Form::Complexes, len, factors: None }
    }
}

#[derive(Clone, Copy)]
struct Transform {
    gpu: &'static Gpu,
    dtype: DType,
    is_inverse: bool,
    scale: f64,
}

pub fn fft(gpu: &'static Gpu, fft: Fft, scale: f64, input: Place, output: Place) -> Result<()> {
    let scaled = Transform { gpu, dtype: fft.dtype, is_inverse: fft.is_inverse(), scale };
    let (first, mut others) = (fft.first_lines(), fft.other_lines().peekable());
    let end = |place, form| End { form, ..End::plain(place, first.len) };
    let other = |lines: Lines, source: Place, target: Place| {
        Transform { scale: 1.0, ..scaled }.lines(lines, End::plain(source, lines.len), End::plain(target, lines.len))
    };
    if fft.kind == FftKind::ToReal {
        let bytes = if others.peek().is_some() { fft.spectra_len() * fft.dtype.size() } else { 0 };
        let (scratch, mut source) = (Buffer::scratch(gpu, bytes)?, input);
        for lines in others {
            other(lines, source, (&scratch).into())?;
            source = (&scratch).into();
        }
        return scaled.lines(
            first,
            End { form: Form::Halved, ..End::plain(source, first.len) },
            end(output, Form::Reals),
        );
    }
    let [reads, writes] = if fft.is_real() { [Form::Reals, Form::Halved] } else { [Form::Complexes; 2] };
    scaled.lines(first, end(input, reads), end(output, writes))?;
    others.try_for_each(|lines| other(lines, output, output))
}

impl Transform {
    fn lines(self, lines: Lines, source: End, target: End) -> Result<()> {
        let (len, is_contiguous, is_smooth) = (lines.len, lines.before == 1, plan::is_smooth(lines.len));
        let longest = if is_smooth { LONGEST } else { LONGEST / 2 };
        ensure!(len <= longest, Size, "a transform has the length {len}, but the device takes at most {longest}");
        let make = || match is_smooth {
            true => plan::passes(self.gpu, self.dtype, len, is_contiguous).map(Plan::Passes),
            false => self.chirp_plan(len, is_contiguous),
        };
        let key = (self.dtype, len, is_contiguous, self.is_inverse && !is_smooth, self.gpu.group_size());
        match &*self.gpu.fft_plans.get(key, if is_smooth { 0 } else { 4 * len * self.dtype.size() }, make)? {
            Plan::Passes(passes) => self.passes(passes, lines, source, target),
            Plan::Chirp { padded, passes, chirp, response } => {
                let lines = Lines { len: *padded, ..lines };
                let scratch = self.scratch(lines)?;
                let (spectra, chirp) = (End::plain(&scratch, *padded), Some(chirp));
                let (there, back) = (Self { is_inverse: false, scale: 1.0, ..self }, Self { is_inverse: true, ..self });
                there.passes(
                    passes,
                    lines,
                    End { factors: chirp, ..source },
                    End { factors: Some(response), ..spectra },
                )?;
                back.passes(passes, lines, spectra, End { factors: chirp, ..target })
            }
        }
    }

    fn chirp_plan(self, len: usize, is_contiguous: bool) -> Result<Plan> {
        let (gpu, dtype, padded) = (self.gpu, self.dtype, (2 * len - 1).next_power_of_two());
        host::ensure_room(3 * padded * size_of::<[f64; 2]>())?;
        let (passes, line) =
            (plan::passes(gpu, dtype, padded, is_contiguous)?, Lines { before: 1, len: padded, after: 1 });
        let (response, sign) = (Buffer::lasting(gpu, padded * dtype.size())?, if self.is_inverse { -1.0 } else { 1.0 });
        let chirp: Vec<_> =
            (0..len).map(|n| plan::root(n * n % (2 * len), 2 * len)).map(|[x, y]| [x, sign * y]).collect();
        let tap = |n: usize| chirp.get(n.min(padded - n)).map_or([0.0; 2], |&[x, y]| [x, -y]);
        let taps = plan::upload(gpu, dtype, &(0..padded).map(tap).collect::<Vec<_>>())?;
        let normalized = Self { is_inverse: false, scale: 1.0 / padded as f64, ..self };
        normalized.passes(&passes, line, End::plain(&taps, padded), End::plain(&response, padded))?;
        Ok(Plan::Chirp { padded, passes, chirp: plan::upload(gpu, dtype, &chirp)?, response })
    }

    fn scratch(self, Lines { before, len, after }: Lines) -> Result<Buffer> {
        Buffer::scratch(self.gpu, (before * after).saturating_mul(len * self.dtype.size()))
    }

    /// The two ends may be the same memory: a sole pass stores where it loaded, and others go through scratch memory.
    fn passes(self, passes: &[Pass], lines: Lines, source: End, target: End) -> Result<()> {
        let (last, earlier) = passes.split_last().expect("a pass");
        let scratch = earlier.iter().take(2).map(|_| self.scratch(lines)).collect::<Result<Vec<_>>>()?;
        let mut source = source;
        for (pass, scratch) in earlier.iter().zip(scratch.iter().cycle()) {
            let between = End::plain(scratch, lines.len);
            Self { scale: 1.0, ..self }.pass(pass, lines, source, between)?;
            source = between;
        }
        self.pass(last, lines, source, target)
    }

    fn pass(self, pass: &Pass, Lines { before, len, after }: Lines, source: End, target: End) -> Result<()> {
        let (gpu, real, parts) = (self.gpu, self.dtype.real(), len / pass.len);
        let count = before * parts * after;
        ensure!(
            count <= i32::MAX as usize,
            Size,
            "a transform has {count} columns, but the device takes fewer than 2^31"
        );
        // A small array is better spread over more groups.
        let tile = plan::tile_len(gpu, self.dtype);
        let room = if count * pass.len >= tile * gpu.capabilities.multiprocessors * 8 { tile } else { tile / 4 };
        let columns: usize = 1 << (room / pass.len).clamp(1, gpu.group_size()).ilog2();

        let mut call = gpu.kernel(&PASS);
        call.define("C", self.dtype).define("REAL", real).define("LENGTH", pass.len).define("COLUMNS", columns);
        call.define("RADICES", pass.radices).define("ONLY", parts == 1).define("TWIDDLES", pass.done > 1);
        call.define("LOADS_ALONG", before * parts == 1).define("STORES_ALONG", before * pass.done == 1);
        for (end, form, chirp) in [(source, "READS", "CHIRP_IN"), (target, "WRITES", "CHIRP_OUT")] {
            call.define(form, end.form as usize).define(chirp, end.factors.is_some());
            call.arg(end.place.buffer).arg(end.place.offset as u64).arg(end.len as u32);
            call.arg(end.factors.unwrap_or(&pass.table));
        }
        call.arg(&pass.table).arg(pass.span_start as u32).arg(pass.fine_bits).arg(count as u32);
        call.arg(Divisor::new(before)).arg(Divisor::new(parts)).arg(Divisor::new(pass.done));
        call.arg(Scalar::from_f64(real, if self.is_inverse { -1.0 } else { 1.0 }))
            .arg(Scalar::from_f64(real, self.scale));
        call.launch(count.div_ceil(columns))
    }
}
