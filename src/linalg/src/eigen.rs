//! Eigenvalues and eigenvectors. Each function returns whether it converged.

use faer::diag::{Diag, DiagMut};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::reborrow::ReborrowMut;
use faer::traits::ext::ComplexFieldExt;
use faer::traits::math_utils::zero;
use faer::{MatMut, MatRef, Par};
use num_complex::Complex;

use crate::lu::column;
use crate::{Field, Real};

fn wanted(vectors: bool) -> ComputeEigenvectors {
    if vectors { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No }
}

fn general_scratch<T: Field>(side: usize, vectors: bool, par: Par) -> MemBuffer {
    MemBuffer::new(evd::evd_scratch::<T>(side, wanted(false), wanted(vectors), par, Default::default()))
}

pub fn hermitian<T: Field>(mut a: MatMut<T>, values: &mut [T::Real], vectors: bool, par: Par) -> bool {
    let room = evd::self_adjoint_evd_scratch::<T>(values.len(), wanted(vectors), par, Default::default());
    let (input, mut memory, mut diagonal) = (a.to_owned(), MemBuffer::new(room), Diag::<T>::zeros(values.len()));
    let (output, stack) = (vectors.then_some(a.rb_mut()), MemStack::new(&mut memory));
    let outcome = evd::self_adjoint_evd(input.as_ref(), diagonal.as_mut(), output, par, stack, Default::default());
    values.iter_mut().zip(diagonal.column_vector().iter()).for_each(|(value, found)| *value = found.real());
    outcome.is_ok()
}

pub fn complex<R: Real>(
    a: MatRef<Complex<R>>,
    values: &mut [Complex<R>],
    vectors: Option<MatMut<Complex<R>>>,
    par: Par,
) -> bool {
    let mut memory = general_scratch::<Complex<R>>(values.len(), vectors.is_some(), par);
    let values = DiagMut::from_slice_mut(values);
    evd::evd_cplx(a, values, None, vectors, par, MemStack::new(&mut memory), Default::default()).is_ok()
}

pub fn real<R: Real>(a: MatRef<R>, values: &mut [Complex<R>], mut vectors: Option<MatMut<R>>, par: Par) -> bool {
    let mut memory = general_scratch::<R>(values.len(), vectors.is_some(), par);
    let ([mut re, mut im], stack) = ([(); 2].map(|()| Diag::<R>::zeros(values.len())), MemStack::new(&mut memory));
    let outcome = evd::evd_real(a, re.as_mut(), im.as_mut(), None, vectors.rb_mut(), par, stack, Default::default());
    let mut j = 0;
    while outcome.is_ok() && j < values.len() {
        values[j] = Complex::new(re[j], im[j].abs());
        if im[j] != zero() {
            // LAPACK puts the value with the positive imaginary part first.
            values[j + 1] = Complex::new(re[j], -im[j].abs());
            if let Some(vectors) = vectors.rb_mut().filter(|_| im[j] < zero()) {
                column(vectors, j + 1).iter_mut().for_each(|element| *element = -*element);
            }
            j += 1;
        }
        j += 1;
    }
    outcome.is_ok()
}
