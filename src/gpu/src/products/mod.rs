//! Products of matrices: by the vendor's BLAS where there is one, else by our own kernels.

mod dense;

use ferrofire_core::device::{Csr, Gemm, Matrices, Products};
use ferrofire_core::{Buffer, DType, Result};

use crate::Gpu;
use crate::kernel::{Call, Divisor, Source};

static SPARSE: Source = Source { name: "sparse", text: concat!(include_str!("sum.h"), include_str!("sparse.cl")) };

/// The terms that a thread of a sparse product takes from a row of the average length.
const TERMS_PER_THREAD: usize = 4;
/// The entries of a very long row that one group sums.
const STRETCH: usize = 1 << 11;
/// With fewer stretches than this, no row is long enough to repay a launch.
const FEW_STRETCHES: usize = 16;

impl Products for Gpu {
    fn multiplies_halves(&self) -> bool {
        true
    }

    fn gemm(&'static self, gemm: &Gemm) -> Result<()> {
        let others = [gemm.a.leading, gemm.b.leading, gemm.c.leading, gemm.batches[0] * gemm.batches[1]];
        let fits = gemm.sizes.iter().chain(&others).all(|&n| n <= i32::MAX as usize);
        match (fits && !self.outruns_blas(gemm)).then(|| self.driver.blas()).flatten() {
            Some(blas) => blas.gemm(gemm),
            None => self.groups.fit(|| self.own_gemm(gemm)),
        }
    }

    fn sparse_product(&'static self, sparse: &Csr, dense: Matrices, count: usize, output: &Buffer) -> Result<()> {
        self.groups.fit(|| {
            let [rows, width] = sparse.sizes;
            let team = (sparse.stored / rows / TERMS_PER_THREAD).next_power_of_two().min(32).min(self.group_size());
            let stretches = Some(sparse.stored / STRETCH).filter(|&some| some >= FEW_STRETCHES && width > STRETCH);
            let sums = stretches.map(|some| Buffer::scratch(self, some * count * sparse.dtype.size())).transpose()?;
            let launch = |by_stretches: bool, blocks: usize| {
                let mut call = self.summing(&SPARSE, sparse.dtype);
                call.define("TEAM", if by_stretches { 1 } else { team });
                call.define("STRETCH", STRETCH).define("BY_STRETCHES", by_stretches);
                call.arg(output).arg(sums.as_ref().unwrap_or(output)).arg(stretches.unwrap_or(0) as u32);
                call.arg(sparse.starts).arg(sparse.columns).arg(sparse.values).arg(dense.buffer);
                call.arg(width as u32).arg(rows as u32).arg(sparse.stored as u32);
                call.arg(dense.offset as i64).arg(dense.leading as i64).arg(Divisor::new(count));
                call.arg(blocks as u32).launch(blocks * count)
            };
            if let Some(some) = stretches {
                launch(true, some.min(4 * self.capabilities.multiprocessors).max(some.div_ceil(self.group_size())))?;
            }
            launch(false, rows.div_ceil(self.group_size() / team))
        })
    }
}

impl Gpu {
    /// A call of a kernel that begins with `sum.h`.
    fn summing<'a>(&'static self, source: &'static Source, sum: DType) -> Call<'a> {
        let mut call = self.kernel(source);
        call.define("SUM", sum).define("REAL", sum.real()).define("COMPLEX", sum.is_complex());
        call
    }
}
