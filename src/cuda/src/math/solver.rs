//! cuSOLVER, and cuBLAS for triangular solves. The types in each call are those of their headers.

use std::ffi::{c_char, c_int};
use std::sync::Arc;

use ferrofire_core::device::{Stack, Triangular};
use ferrofire_core::{Array, Buffer, DType, DeviceRef, Layout, Result, Scalar, Shape, View, ensure};
use ferrofire_gpu::Lapack;

use super::blas::Number;
use super::{Cublas, Vendor, data_type, invoke};
use crate::driver::Cuda;

const LEFT: c_int = 0;
const LOWER: c_int = 0;
const NO_VECTORS: c_int = 0;
const PLAIN: c_int = 0;
const NO_PARAMETERS: usize = 0;
/// Singular vectors come several times faster than by QR iteration: from the polar method, or below this many columns
/// from Jacobi's. In double precision that leaves them too far from orthogonal.
const POLAR_COLUMNS: usize = 128;

pub struct Cusolver {
    vendor: Vendor,
    blas: &'static Cublas,
    device: DeviceRef,
}

/// A routine's name, with the letter of its type in the place of `?`.
fn named(pattern: &str, dtype: DType) -> String {
    let letter = if dtype.is_complex() { ["C", "Z"] } else { ["S", "D"] }[usize::from(dtype.is_double())];
    pattern.replace('?', letter)
}

fn adjoint_of(dtype: DType) -> c_int {
    if dtype.is_complex() { 2 } else { 1 }
}

/// The address of matrix number `n`.
fn nth(stack: &Stack, n: usize) -> usize {
    stack.buffer.address().0 + n * stack.matrix_bytes()
}

fn sizes(stack: &Stack) -> [c_int; 2] {
    [stack.rows as c_int, stack.columns as c_int]
}

fn convert(from: &Stack, to: &Stack) -> Result<()> {
    let layout = Layout::packed(Shape::new(&[from.rows * from.columns * from.count])?);
    let converted = Array::from_buffer(Arc::clone(&from.buffer), from.dtype, layout)?.convert(to.dtype)?;
    to.buffer.device().map(&Array::program(&[&converted])?, &[View { buffer: Arc::clone(&to.buffer), layout }])
}

impl Cusolver {
    pub fn open(cuda: &'static Cuda, blas: &'static Cublas, device: DeviceRef) -> Option<Self> {
        let vendor = Vendor::new(cuda, cuda.installed.cusolver()?, 2);
        Some(Self { vendor: vendor.started("cusolverDnCreate", "cusolverDnSetStream")?, blas, device })
    }

    /// Scratch memory for as many elements as `ask` answers, and that number.
    fn workspace(&self, dtype: DType, ask: impl FnOnce(usize, *mut c_int) -> Result<()>) -> Result<(Buffer, c_int)> {
        let mut len = 0;
        self.vendor.with_handle(|handle| ask(handle, &raw mut len))?;
        Ok((Buffer::scratch(self.device, len as usize * dtype.size())?, len))
    }

    /// Calls `routine` with the handle, each number below `count`, and a place for its `info`.
    fn each(&self, count: usize, routine: impl Fn(usize, usize, usize) -> Result<()>) -> Result<()> {
        let info = Buffer::scratch(self.device, size_of::<c_int>())?;
        self.vendor.with_handle(|handle| (0..count).try_for_each(|n| routine(handle, n, info.address().0)))
    }

    fn scratch_like(&self, stack: &Stack) -> Result<Stack> {
        Ok(Stack { buffer: Arc::new(Buffer::scratch(self.device, stack.matrix_bytes() * stack.count)?), ..*stack })
    }

    /// Returns whether it converged.
    fn jacobi_svd(&self, a: &Stack, [values, u, v]: [&Stack; 3]) -> Result<bool> {
        let (copy, [m, n], name) = (self.scratch_like(a)?, sizes(a), named("cusolverDn?gesvdj", a.dtype));
        self.device.copy(&copy.buffer, 0, &a.buffer, 0, a.matrix_bytes() * a.count)?;
        let (with_vectors, thin, mut settings) = (1 as c_int, c_int::from(u.columns < u.rows), NO_PARAMETERS);
        // SAFETY: see the top of the file.
        unsafe {
            invoke!(self.vendor, "cusolverDnCreateGesvdjInfo"; &raw mut settings)?;
            let workspace = self.workspace(a.dtype, |handle, len| {
                invoke!(self.vendor, format!("{name}_bufferSize"); handle, with_vectors, thin, m, n, nth(&copy, 0), m,
                    nth(values, 0), nth(u, 0), m, nth(v, 0), n, len, settings)
            });
            let outcome =
                workspace.and_then(|(work, len)| {
                    self.iterate(a.count, |_, _| Ok(()), |handle, k, _, info| {
                    invoke!(self.vendor, name; handle, with_vectors, thin, m, n, nth(&copy, k), m, nth(values, k),
                        nth(u, k), m, nth(v, k), n, work.address().0, len, info, settings)
                })
                });
            invoke!(self.vendor, "cusolverDnDestroyGesvdjInfo"; settings).and(outcome)
        }
    }

    /// In single precision most large matrices are too close to singular for the method, so it always runs in double.
    fn wide_polar_svd(&self, a: &Stack, outputs: [&Stack; 3]) -> Result<bool> {
        if a.dtype.is_double() {
            return self.polar_svd(a, outputs);
        }
        let widened = |stack: &Stack| {
            let dtype = if stack.dtype.is_complex() { DType::C64 } else { DType::F64 };
            self.scratch_like(&Stack { dtype, ..stack.clone() })
        };
        let (wide, wide_outputs) = (widened(a)?, [widened(outputs[0])?, widened(outputs[1])?, widened(outputs[2])?]);
        convert(a, &wide)?;
        let is_exact = self.polar_svd(&wide, wide_outputs.each_ref())?;
        wide_outputs.iter().zip(outputs).try_for_each(|(from, to)| convert(from, to)).map(|()| is_exact)
    }

    /// Returns whether the answer is exact: the method perturbs a matrix that is close to singular.
    fn polar_svd(&self, a: &Stack, [values, u, v]: [&Stack; 3]) -> Result<bool> {
        let (copy, [m, n]) = (self.scratch_like(a)?, sizes(a).map(i64::from));
        self.device.copy(&copy.buffer, 0, &a.buffer, 0, a.matrix_bytes() * a.count)?;
        let (kind, real, thin) = (data_type(a.dtype), data_type(values.dtype), c_int::from(u.columns < u.rows));
        let (with_vectors, mut on_device, mut on_host, mut exact) = (1 as c_int, 0usize, 0usize, true);
        // SAFETY: see the top of the file.
        self.vendor.with_handle(|handle| unsafe {
            invoke!(self.vendor, "cusolverDnXgesvdp_bufferSize"; handle, NO_PARAMETERS, with_vectors, thin, m, n, kind,
                nth(&copy, 0), m, real, nth(values, 0), kind, nth(u, 0), m, kind, nth(v, 0), n, kind, &raw mut on_device,
                &raw mut on_host)
        })?;
        let (work, info) =
            (Buffer::scratch(self.device, on_device)?, Buffer::scratch(self.device, size_of::<c_int>())?);
        let (mut host, mut error) = (vec![0u128; on_host.div_ceil(16)], 0.0f64);
        for k in 0..a.count {
            // SAFETY: see the top of the file. Reading `info` waits for the work that uses the host's memory.
            self.vendor.with_handle(|handle| unsafe {
                invoke!(self.vendor, "cusolverDnXgesvdp"; handle, NO_PARAMETERS, with_vectors, thin, m, n, kind,
                    nth(&copy, k), m, real, nth(values, k), kind, nth(u, k), m, kind, nth(v, k), n, kind, work.address().0,
                    on_device, host.as_mut_ptr(), on_host, info.address().0, &raw mut error)
            })?;
            exact &= self.succeeded(&info)? && error == 0.0;
        }
        Ok(exact)
    }

    /// Calls `routine` with the handle, each number below `count`, the memory that `ask` wants on the device and on the
    /// host, and a place for its `info`. Returns whether all converged.
    fn iterate(
        &self,
        count: usize,
        ask: impl FnOnce(usize, [*mut usize; 2]) -> Result<()>,
        routine: impl Fn(usize, usize, [(usize, usize); 2], usize) -> Result<()>,
    ) -> Result<bool> {
        let (mut on_device, mut on_host) = (0, 0);
        self.vendor.with_handle(|handle| ask(handle, [&raw mut on_device, &raw mut on_host]))?;
        let (work, info) =
            (Buffer::scratch(self.device, on_device)?, Buffer::scratch(self.device, size_of::<c_int>())?);
        let mut host = vec![0u128; on_host.div_ceil(16)];
        let memory = [(work.address().0, on_device), (host.as_mut_ptr() as usize, on_host)];
        for k in 0..count {
            self.vendor.with_handle(|handle| routine(handle, k, memory, info.address().0))?;
            // Reading `info` waits for the work that uses the host's memory.
            if !self.succeeded(&info)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn succeeded(&self, info: &Buffer) -> Result<bool> {
        let mut status = [0; size_of::<c_int>()];
        self.device.download(&mut status, info, 0).map(|()| status == [0; _])
    }
}

impl Lapack for Cusolver {
    fn lu(&self, a: &Stack, swaps: &Stack) -> Result<()> {
        let [m, n] = sizes(a);
        // SAFETY: see the top of the file.
        unsafe {
            let (work, _) = self.workspace(a.dtype, |handle, len| {
                invoke!(self.vendor, named("cusolverDn?getrf_bufferSize", a.dtype); handle, m, n, nth(a, 0), m, len)
            })?;
            self.each(a.count, |handle, k, info| {
                invoke!(self.vendor, named("cusolverDn?getrf", a.dtype); handle, m, n, nth(a, k), m, work.address().0,
                    nth(swaps, k), info)
            })
        }
    }

    fn solve_triangular(&self, a: &Stack, Triangular { upper, unit, adjoint }: Triangular, b: &Stack) -> Result<()> {
        let ([a_rows, n], [b_rows, width], blas) = (sizes(a), sizes(b), &self.blas.0);
        let (upper, unit, one) = (c_int::from(upper), c_int::from(unit), Number::from(Scalar::from_f64(a.dtype, 1.0)));
        let operation = if adjoint { adjoint_of(a.dtype) } else { PLAIN };
        // SAFETY: see the top of the file.
        blas.with_handle(|handle| unsafe {
            (0..a.count).try_for_each(|k| {
                invoke!(blas, named("cublas?trsm_v2", a.dtype); handle, LEFT, upper, operation, unit, n, width,
                    one.pointer(), nth(a, k), a_rows, nth(b, k), b_rows)
            })
        })
    }

    fn qr(&self, a: &Stack, taus: &Stack) -> Result<()> {
        let [m, n] = sizes(a);
        // SAFETY: see the top of the file.
        unsafe {
            let (work, len) = self.workspace(a.dtype, |handle, len| {
                invoke!(self.vendor, named("cusolverDn?geqrf_bufferSize", a.dtype); handle, m, n, nth(a, 0), m, len)
            })?;
            self.each(a.count, |handle, k, info| {
                invoke!(self.vendor, named("cusolverDn?geqrf", a.dtype); handle, m, n, nth(a, k), m, nth(taus, k),
                    work.address().0, len, info)
            })
        }
    }

    fn apply_q(&self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()> {
        let name = named(if qr.dtype.is_complex() { "cusolverDn?unmqr" } else { "cusolverDn?ormqr" }, qr.dtype);
        let ([m, n], reflectors) = (sizes(target), taus.rows as c_int);
        let operation = if adjoint { adjoint_of(qr.dtype) } else { PLAIN };
        // SAFETY: see the top of the file.
        unsafe {
            let (work, len) = self.workspace(qr.dtype, |handle, len| {
                invoke!(self.vendor, format!("{name}_bufferSize"); handle, LEFT, operation, m, n, reflectors, nth(qr, 0), m,
                    nth(taus, 0), nth(target, 0), m, len)
            })?;
            self.each(qr.count, |handle, k, info| {
                invoke!(self.vendor, name; handle, LEFT, operation, m, n, reflectors, nth(qr, k), m, nth(taus, k),
                    nth(target, k), m, work.address().0, len, info)
            })
        }
    }

    fn cholesky(&self, a: &Stack, failures: &Stack) -> Result<()> {
        let n = a.rows as c_int;
        // SAFETY: see the top of the file.
        unsafe {
            let (work, len) = self.workspace(a.dtype, |handle, len| {
                invoke!(self.vendor, named("cusolverDn?potrf_bufferSize", a.dtype); handle, LOWER, n, nth(a, 0), n, len)
            })?;
            self.each(a.count, |handle, k, _| {
                invoke!(self.vendor, named("cusolverDn?potrf", a.dtype); handle, LOWER, n, nth(a, k), n, work.address().0,
                    len, nth(failures, k))
            })
        }
    }

    fn svd(&self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<()> {
        if let Some([u, v]) = vectors
            && match a.columns {
                POLAR_COLUMNS.. => self.wide_polar_svd(a, [values, u, v])?,
                _ => !a.dtype.is_double() && self.jacobi_svd(a, [values, u, v])?,
            }
        {
            return Ok(());
        }
        let ([m, n], blas) = (sizes(a), &self.blas.0);
        let [u_job, v_job] =
            vectors.map_or(*b"NN", |[u, _]| if u.columns < u.rows { *b"SA" } else { *b"AA" }).map(|job| job as c_char);
        let adjoint = self.scratch_like(vectors.map_or(values, |[_, v]| v))?;
        let (leftover, info) = (self.scratch_like(values)?, Buffer::scratch(self.device, size_of::<c_int>())?);
        let [one, zero] = [1.0, 0.0].map(|value| Number::from(Scalar::from_f64(a.dtype, value)));
        // SAFETY: see the top of the file.
        unsafe {
            let (work, len) = self.workspace(
                a.dtype,
                |handle, len| invoke!(self.vendor, named("cusolverDn?gesvd_bufferSize", a.dtype); handle, m, n, len),
            )?;
            for k in 0..a.count {
                self.vendor.with_handle(|handle| {
                    invoke!(self.vendor, named("cusolverDn?gesvd", a.dtype); handle, u_job, v_job, m, n, nth(a, k), m,
                        nth(values, k), vectors.map_or(0, |[u, _]| nth(u, k)), m, nth(&adjoint, 0), n, work.address().0, len,
                        nth(&leftover, 0), info.address().0)
                })?;
                ensure!(self.succeeded(&info)?, Runtime, "the singular values did not converge");
                let Some([_, v]) = vectors else { continue };
                blas.with_handle(|handle| {
                    invoke!(blas, named("cublas?geam", a.dtype); handle, adjoint_of(a.dtype), PLAIN, n, n, one.pointer(),
                        nth(&adjoint, 0), n, zero.pointer(), nth(v, k), n, nth(v, k), n)
                })?;
            }
        }
        Ok(())
    }

    fn eigh(&self, a: &Stack, values: &Stack, wants_vectors: bool) -> Result<bool> {
        let (job, n) = (c_int::from(wants_vectors), a.rows as i64);
        let (kind, real) = (data_type(a.dtype), data_type(values.dtype));
        // SAFETY: see the top of the file.
        unsafe {
            self.iterate(
                a.count,
                |handle, [on_device, on_host]| {
                    invoke!(self.vendor, "cusolverDnXsyevd_bufferSize"; handle, NO_PARAMETERS, job, LOWER, n, kind,
                        nth(a, 0), n, real, nth(values, 0), kind, on_device, on_host)
                },
                |handle, k, [device, host], info| {
                    invoke!(self.vendor, "cusolverDnXsyevd"; handle, NO_PARAMETERS, job, LOWER, n, kind, nth(a, k), n,
                        real, nth(values, k), kind, device.0, device.1, host.0, host.1, info)
                },
            )
        }
    }

    fn eig(&self, a: &Stack, values: &Stack, vectors: Option<&Stack>) -> Result<bool> {
        // It came with CUDA 12.6.
        if self.vendor.function("cusolverDnXgeev").is_err() {
            return Ok(false);
        }
        let (job, n, no_left) = (c_int::from(vectors.is_some()), a.rows as i64, 0usize);
        let (kind, complex) = (data_type(a.dtype), data_type(values.dtype));
        let right = |k| vectors.map_or(0, |vectors| nth(vectors, k));
        let mut parameters = NO_PARAMETERS;
        // SAFETY: see the top of the file.
        unsafe {
            invoke!(self.vendor, "cusolverDnCreateParams"; &raw mut parameters)?;
            let outcome = self.iterate(
                a.count,
                |handle, [on_device, on_host]| {
                    invoke!(self.vendor, "cusolverDnXgeev_bufferSize"; handle, parameters, NO_VECTORS, job, n, kind,
                        nth(a, 0), n, complex, nth(values, 0), kind, no_left, n, kind, right(0), n, kind, on_device, on_host)
                },
                |handle, k, [device, host], info| {
                    invoke!(self.vendor, "cusolverDnXgeev"; handle, parameters, NO_VECTORS, job, n, kind, nth(a, k), n,
                        complex, nth(values, k), kind, no_left, n, kind, right(k), n, kind, device.0, device.1, host.0,
                        host.1, info)
                },
            );
            invoke!(self.vendor, "cusolverDnDestroyParams"; parameters).and(outcome)
        }
    }
}
