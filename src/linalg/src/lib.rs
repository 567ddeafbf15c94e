//! Dense products and factorizations on the host, with LAPACK's conventions.
//!
//! faer compiles slowly, so this crate depends on none of ours, and nothing generic leaves it. With more than one
//! thread, call from inside the rayon pool that is to do the work.

mod eigen;
mod lu;
mod qr;
mod routines;
mod spectral;

pub use routines::{C32, C64, F32, F64, Matrix, Product, Routines, Strided, Triangle, claim_thread_memory};

trait Field: faer::traits::ComplexField<Real: Real> + bytemuck::Pod + Send + Sync {}
trait Real: faer::traits::RealField + bytemuck::Pod + Send + Sync {}

impl<T: faer::traits::ComplexField<Real: Real> + bytemuck::Pod + Send + Sync> Field for T {}
impl Real for f32 {}
impl Real for f64 {}
