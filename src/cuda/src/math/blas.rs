//! cuBLAS.

use std::ffi::c_int;

use ferrofire_core::device::{Gemm, Matrices, Transform};
use ferrofire_core::{Result, Scalar};
use ferrofire_gpu::Blas;

use super::{Vendor, at, data_type, invoke};
use crate::driver::Cuda;

const COMPUTE_32F: c_int = 68;
const COMPUTE_64F: c_int = 70;
const DEFAULT_ALGORITHM: c_int = -1;

pub struct Cublas(pub(super) Vendor);

/// A number on the host, aligned as the library reads it.
#[repr(align(16))]
pub struct Number([u8; 16]);

impl From<Scalar> for Number {
    fn from(scalar: Scalar) -> Self {
        Self(std::array::from_fn(|n| scalar.bytes().get(n).copied().unwrap_or(0)))
    }
}

impl Number {
    pub fn pointer(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

impl Cublas {
    pub fn open(cuda: &'static Cuda) -> Option<Self> {
        let vendor = Vendor::new(cuda, cuda.installed.cublas()?, 3);
        vendor.started("cublasCreate_v2", "cublasSetStream_v2").map(Self)
    }

    pub fn set_math_mode(&self, mode: c_int) -> Result<()> {
        // SAFETY: the types are those of cublas_api.h, and the library checks the mode.
        self.0.with_handle(|handle| unsafe { invoke!(self.0, "cublasSetMathMode"; handle, mode) })
    }
}

impl Blas for Cublas {
    fn gemm(&self, gemm: &Gemm) -> Result<()> {
        let &Gemm { dtype, sizes, batches: [near, far], a, b, c, .. } = gemm;
        let ([m, n, k], kind) = (sizes.map(|size| size as c_int), data_type(dtype));
        let (alpha, beta) = (Number::from(gemm.alpha), Number::from(gemm.beta));
        // One call covers both batch dimensions, unless an operand broadcasts along only one.
        let merges = [a, b, c].iter().all(|matrices| matrices.batch_strides[1] == matrices.batch_strides[0] * near);
        let (inner, count, calls) = match merges {
            true => (0, near * far, 1),
            false if near >= far => (0, near, far),
            false => (1, far, near),
        };
        let operation = |matrices: Matrices| match matrices.transform {
            Transform::Plain => 0 as c_int,
            Transform::Transposed => 1,
            Transform::Adjoint => 2,
        };
        self.0.with_handle(|handle| {
            (0..calls).try_for_each(|call| {
                let corner = if inner == 0 { [0, call] } else { [call, 0] };
                let [x, y, z] = [a, b, c].map(|matrices| {
                    (
                        at(matrices.buffer, matrices.start(corner), dtype),
                        matrices.leading as c_int,
                        matrices.batch_strides[inner] as i64,
                    )
                });
                // SAFETY: the types are those of cublas_api.h, and the matrices lie in their buffers.
                unsafe {
                    invoke!(self.0, "cublasGemmStridedBatchedEx"; handle, operation(a), operation(b), m, n, k,
                        alpha.pointer(), x.0, kind, x.1, x.2, y.0, kind, y.1, y.2, beta.pointer(), z.0, kind, z.1, z.2,
                        count as c_int, if dtype.is_double() { COMPUTE_64F } else { COMPUTE_32F }, DEFAULT_ALGORITHM)
                }
            })
        })
    }
}
