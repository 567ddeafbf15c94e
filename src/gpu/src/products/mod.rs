//! Products of matrices: by the vendor's BLAS where there is one, else by our own kernels.

use ferrofire_core::device::{Csr, Gemm, Matrices, Products, Transform};
use ferrofire_core::{Buffer, DType, Result};

use crate::Gpu;
use crate::kernel::{Call, Divisor, Source};

static GEMM: Source = Source { name: "gemm", text: concat!(include_str!("sum.h"), include_str!("gemm.cl")) };
static SPARSE: Source = Source { name: "sparse", text: concat!(include_str!("sum.h"), include_str!("sparse.cl")) };

/// A group's threads along a column of the product.
const DOWN: usize = 16;
/// The terms that a thread of a sparse product takes from a row of the average length.
const TERMS_PER_THREAD: usize = 4;

impl Products for Gpu {
    fn multiplies_halves(&self) -> bool {
        true
    }

    fn gemm(&'static self, gemm: &Gemm) -> Result<()> {
        // A library's tiles are far larger than such matrices.
        let is_tiny = gemm.sizes.iter().all(|&size| size <= DOWN);
        let leadings = [gemm.a.leading, gemm.b.leading, gemm.c.leading];
        let fits = gemm
            .sizes
            .iter()
            .chain(&leadings)
            .chain(&[gemm.batches[0] * gemm.batches[1]])
            .all(|&n| n <= i32::MAX as usize);
        match (fits && !is_tiny).then(|| self.driver.blas()).flatten() {
            Some(blas) => blas.gemm(gemm),
            None => self.tiled_gemm(gemm),
        }
    }

    fn sparse_product(&'static self, sparse: &Csr, dense: Matrices, count: usize, output: &Buffer) -> Result<()> {
        let [rows, width] = sparse.sizes;
        let team = (sparse.stored / rows / TERMS_PER_THREAD).next_power_of_two().min(32).min(self.group_size());
        let mut call = self.summing(&SPARSE, sparse.dtype);
        call.define("TEAM", team).arg(output).arg(sparse.starts).arg(sparse.columns).arg(sparse.values);
        call.arg(dense.buffer).arg(width as u32).arg(rows as u32).arg(sparse.stored as u32);
        call.arg(dense.offset as i64).arg(dense.leading as i64).arg(Divisor::new(count));
        call.launch(rows.div_ceil(self.group_size() / team) * count)
    }
}

impl Gpu {
    /// A call of a kernel that begins with `sum.h`.
    fn summing<'a>(&'static self, source: &'static Source, sum: DType) -> Call<'a> {
        let mut call = self.kernel(source);
        call.define("SUM", sum).define("REAL", sum.real()).define("COMPLEX", sum.is_complex());
        call
    }

    fn tiled_gemm(&'static self, gemm: &Gemm) -> Result<()> {
        let (&Gemm { sizes: [m, n, k], batches: [near, far], a, b, c, .. }, sum) = (gemm, gemm.alpha.dtype());
        let tiles = |reach: usize| [m.div_ceil(DOWN * reach), n.div_ceil(self.group_size() / DOWN * reach)];
        // Larger tiles read less, as long as they are full and there is one for each processor.
        let suits = |&reach: &usize| {
            let [down, across] = tiles(reach);
            let fills = down * across * near * far >= self.capabilities.multiprocessors;
            reach * sum.size() <= 32 && 2 * m.min(n) > DOWN * reach && fills
        };
        let reach = [8, 4, 2].into_iter().find(suits).unwrap_or(1);
        let mut call = self.summing(&GEMM, sum);
        call.define("T", gemm.dtype).define("HALF", gemm.dtype == DType::F16).define("REACH", reach);
        call.define("DEPTH", if reach * sum.size() == 32 { 8usize } else { 16 });
        call.define("A_PLAIN", a.transform == Transform::Plain).define("A_ADJOINT", a.transform == Transform::Adjoint);
        call.define("B_PLAIN", b.transform == Transform::Plain).define("B_ADJOINT", b.transform == Transform::Adjoint);
        for Matrices { buffer, offset, leading, batch_strides: [near, far], .. } in [a, b, c] {
            call.arg(buffer).arg(offset as i64).arg(leading as i64).arg(near as i64).arg(far as i64);
        }
        let [down, across] = tiles(reach);
        call.arg(m as i64).arg(n as i64).arg(k as i64).arg(Divisor::new(down)).arg(Divisor::new(across));
        call.arg(Divisor::new(near)).arg(gemm.alpha).arg(gemm.beta).arg(i32::from(gemm.beta.parts() != [0.0; 2]));
        call.launch(down * across * near * far)
    }
}
