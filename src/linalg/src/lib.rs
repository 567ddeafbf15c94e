//! Dense products and factorizations on the host, with LAPACK's conventions.
//!
//! faer compiles slowly, so this crate depends on none of ours, and nothing generic leaves it. Give the iterative
//! methods more than one thread only from inside the rayon pool that is to do the work.

mod cholesky;
mod eigen;
mod lu;
mod panels;
mod qr;
mod routines;
mod spectral;
mod threads;
mod triangular;

pub use routines::{C32, C64, F32, F64, Factor, Matrix, Product, Routines, Strided, claim_thread_memory};
pub use threads::Threads;
pub use triangular::Triangle;

trait Field: faer::traits::ComplexField<Real: Real> + bytemuck::Pod + Send + Sync {}
trait Real: faer::traits::RealField + bytemuck::Pod + Send + Sync {}

impl<T: faer::traits::ComplexField<Real: Real> + bytemuck::Pod + Send + Sync> Field for T {}
impl Real for f32 {}
impl Real for f64 {}
