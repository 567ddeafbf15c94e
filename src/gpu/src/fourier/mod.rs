//! Fourier transforms: by the vendor's library where there is one, else by our own kernels.

mod plan;
mod stockham;

use ferrofire_core::device::{Fft, FftKind, Fourier, Memory, Place};
use ferrofire_core::{Buffer, Result, Scalar};
pub use stockham::LinePlans;

use crate::kernel::{Divisor, Source};
use crate::{FftLibrary, Gpu};

static SYMMETRIZE: Source = Source { name: "symmetrize", text: include_str!("symmetrize.cl") };
static RESCALE: Source = Source { name: "rescale", text: include_str!("rescale.cl") };

const RESCALED_PER_THREAD: usize = 4;

impl Fourier for Gpu {
    fn fft(&'static self, fft: Fft, scale: f64, input: Place, output: Place) -> Result<()> {
        self.groups.fit_in_place(|| {
            let is_degenerate = if fft.is_real() { fft.lengths[0] == 1 } else { fft.lengths == [1; 3] };
            let fits = fft.kind != FftKind::ToReal || fft.spectra_len() <= i32::MAX as usize;
            match (fits && !is_degenerate).then(|| self.driver.fft_library()).flatten() {
                Some(library) if fft.kind == FftKind::ToReal => {
                    self.library_to_real(library, fft, scale, input, output)
                }
                Some(library) => self.library_to_complex(library, fft, scale, input, output),
                None => stockham::fft(self, fft, scale, input, output),
            }
        })
    }
}

impl Gpu {
    /// The library destroys its input, and takes on trust that it is a real array's spectrum.
    fn library_to_real(
        &'static self,
        library: &dyn FftLibrary,
        fft: Fft,
        scale: f64,
        input: Place,
        output: Place,
    ) -> Result<()> {
        let (count, real) = (fft.spectra_len(), fft.dtype.real());
        let copy = Buffer::scratch(self, count * fft.dtype.size())?;
        let mut call = self.kernel(&SYMMETRIZE);
        call.define("C", fft.dtype).define("REAL", real).arg(&copy).arg(input.buffer).arg(input.offset as u64);
        call.arg(count as u32).arg(fft.lengths[0] as u32);
        let [rows, columns, slices] = fft.spectrum_lengths().map(Divisor::new);
        call.arg(rows)
            .arg(columns)
            .arg(slices)
            .arg(Scalar::from_f64(real, scale))
            .launch(count.div_ceil(self.group_size()))?;
        library.fft(fft, (&copy).into(), output)
    }

    fn library_to_complex(
        &'static self,
        library: &dyn FftLibrary,
        fft: Fft,
        scale: f64,
        input: Place,
        output: Place,
    ) -> Result<()> {
        let (count, real) = (fft.spectra_len(), fft.dtype.real());
        let start = input.offset * real.size();
        if fft.is_real() && !(input.buffer.address().0 + start).is_multiple_of(fft.dtype.size()) {
            let bytes = fft.lengths.iter().product::<usize>() * fft.batches * real.size();
            let aligned = Buffer::scratch(self, bytes)?;
            self.copy(&aligned, 0, input.buffer, start, bytes)?;
            library.fft(fft, (&aligned).into(), output)?;
        } else {
            library.fft(fft, input, output)?;
        }
        if scale == 1.0 {
            return Ok(());
        }
        let mut call = self.kernel(&RESCALE);
        call.define("C", fft.dtype).define("REAL", real).define("PER_THREAD", RESCALED_PER_THREAD);
        call.arg(output.buffer).arg(output.offset as u64).arg(count as u64).arg(Scalar::from_f64(real, scale));
        call.launch(count.div_ceil(self.group_size() * RESCALED_PER_THREAD))
    }
}
