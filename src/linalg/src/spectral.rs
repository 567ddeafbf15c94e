//! Singular values.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::svd::{self, ComputeSvdVectors};
use faer::traits::ext::ComplexFieldExt;
use faer::{MatMut, MatRef, Par};

use crate::Field;

pub fn svd<T: Field>(a: MatRef<T>, values: &mut [T::Real], vectors: Option<[MatMut<T>; 2]>, par: Par) -> bool {
    let (mut u, v) = vectors.map(|[u, v]| (u, v)).unzip();
    // For a tall matrix, faer leaves a corner of a square `u` unwritten before it multiplies by it.
    u.iter_mut().for_each(|u| u.fill(T::zero_impl()));
    let [wants_u, wants_v] = [&u, &v].map(|vectors| match vectors {
        None => ComputeSvdVectors::No,
        Some(square) if square.nrows() == square.ncols() => ComputeSvdVectors::Full,
        Some(_) => ComputeSvdVectors::Thin,
    });
    let mut memory =
        MemBuffer::new(svd::svd_scratch::<T>(a.nrows(), a.ncols(), wants_u, wants_v, par, Default::default()));
    let mut diagonal = Diag::<T>::zeros(values.len());
    let outcome = svd::svd(a, diagonal.as_mut(), u, v, par, MemStack::new(&mut memory), Default::default());
    values.iter_mut().zip(diagonal.column_vector().iter()).for_each(|(value, found)| *value = found.real());
    outcome.is_ok()
}
