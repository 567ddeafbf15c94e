//! Products of dense matrices and vectors.

use std::sync::Arc;

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::{Gemm, Matrices, Transform};
use ferrofire_core::{Array, Layout, Result, Scalar, Shape, View, ensure};

use crate::check;
use crate::expr::{Expr, Formula, promote, widest};
use crate::reduce::{Reduction, whole};

/// A product with so few terms is plain arithmetic, once it has enough elements to pay for recording that.
const FEW_TERMS: usize = 4;
const MANY_ELEMENTS: usize = 1 << 20;

/// The distances between columns and along the batch, if BLAS can take the layout.
fn pitches(layout: &Layout) -> Option<(usize, [usize; 2])> {
    let stride = |dim: usize| usize::try_from(if layout.shape[dim] == 1 { 0 } else { layout.strides[dim] }).ok();
    let leading = if layout.shape[1] == 1 { layout.shape[0] } else { stride(1)? };
    let is_dense = layout.shape[0] == 1 || layout.strides[0] == 1;
    (is_dense && leading >= layout.shape[0]).then_some((leading, [stride(2)?, stride(3)?]))
}

/// The view as BLAS takes it, if its columns lie apart.
pub(crate) fn matrices(View { buffer, layout }: &View, transform: Transform) -> Option<Matrices<'_>> {
    let (leading, batch_strides) = pitches(layout)?;
    Some(Matrices { buffer, offset: layout.offset, leading, batch_strides, transform })
}

/// Its own memory where BLAS can take that, else a copy.
pub(crate) fn operand(array: &Array) -> Result<View> {
    let view = array.stored_as(|layout| pitches(layout).is_some())?;
    if pitches(&view.layout).is_some() { Ok(view) } else { array.copy()?.stored() }
}

/// [`operand`], or with the opposite transform, the memory that it is a transposition of.
fn operand_either_way(array: &Array, transform: Transform) -> Result<(View, Transform)> {
    let opposite = match transform {
        Transform::Plain => Transform::Transposed,
        Transform::Adjoint if array.dtype().is_complex() => return Ok((operand(array)?, transform)),
        _ => Transform::Plain,
    };
    let turned = |layout: &Layout| Some(layout.permuted(&[1, 0])).filter(|turned| pitches(turned).is_some());
    let view = array.stored_as(|layout| pitches(layout).is_some() || turned(layout).is_some())?;
    if pitches(&view.layout).is_some() {
        return Ok((view, transform));
    }
    turned(&view.layout)
        .map_or_else(|| Ok((operand(array)?, transform)), |layout| Ok((View { layout, ..view }, opposite)))
}

/// Two operands that can be multiplied.
struct Product<'a> {
    operands: [&'a Array; 2],
    transforms: [Transform; 2],
    terms: usize,
    shape: Shape,
    dtype: DType,
}

impl<'a> Product<'a> {
    fn new(lhs: &'a Array, rhs: &'a Array, transforms: [Transform; 2]) -> Result<Self> {
        let seen = |array: &Array, n: usize| {
            if transforms[n] == Transform::Plain { array.shape() } else { array.shape().permuted(&[1, 0]) }
        };
        let (a, b, own) = (seen(lhs, 0), seen(rhs, 1), (lhs.shape(), rhs.shape()));
        let ranks = [own.0.rank(), own.1.rank()];
        ensure!(
            ranks[0] == ranks[1] || ranks[0].min(ranks[1]) <= 2,
            Size,
            "lhs is {} and rhs is {}, but batches must have as many dimensions",
            own.0,
            own.1
        );
        let stretch = (2..4).all(|dim| a[dim] == b[dim] || a[dim] == 1 || b[dim] == 1);
        ensure!(stretch, Batch, "lhs is {} and rhs is {}, but each batch dimension must match or be 1", own.0, own.1);
        check::same_type(("lhs", lhs), ("rhs", rhs))?;
        ensure!(a[1] == b[0], Size, "lhs has {} columns and rhs has {} rows, but they must match", a[1], b[0]);
        check::dtype("lhs", lhs, |dtype| dtype.is_float() || dtype == S8, "a float or s8")?;
        let shape = a.collapsed(1..2).broadcast(&b.collapsed(0..1))?;
        Ok(Self {
            operands: [lhs, rhs],
            transforms,
            terms: a[1],
            shape,
            dtype: if lhs.dtype() == S8 { F32 } else { lhs.dtype() },
        })
    }

    /// `target = alpha * product + beta * target`.
    fn write(&self, target: &Array, alpha: Scalar, beta: Scalar) -> Result<()> {
        let (device, sum, beta) = (target.device(), self.sum(), self.factor(beta));
        if self.shape.is_empty() {
            return Ok(());
        }
        if self.terms == 0 {
            let kept = if beta.parts() == [0.0; 2] { Array::zeros(device, sum, self.shape) } else { target.clone() };
            return target.assign(|whole| *whole, &(kept.expr().scalar(beta) * &kept).cast(self.dtype).done()?);
        }
        if pitches(&target.layout()).is_none() || target.dtype() != sum && !device.multiplies_halves() {
            let wide = target.expr().cast(sum).done()?.copy()?;
            self.write(&wide, alpha, beta)?;
            return target.assign(|whole| *whole, &wide.expr().cast(target.dtype()).done()?);
        }
        let (mut views, output) = (self.views(target.dtype())?, target.writable()?);
        for (view, _) in views.iter_mut().filter(|(view, _)| Arc::ptr_eq(&view.buffer, &output.buffer)) {
            *view = Array::from_buffer(Arc::clone(&view.buffer), target.dtype(), view.layout)?.copy()?.stored()?;
        }
        self.multiply(
            &views,
            target.dtype(),
            matrices(&output, Transform::Plain).expect("a target for BLAS"),
            [alpha, beta],
        )
    }

    /// The type of its sums.
    fn sum(&self) -> DType {
        if self.dtype == F16 { F32 } else { self.dtype }
    }

    fn factor(&self, given: Scalar) -> Scalar {
        if given.dtype() == self.sum() {
            given
        } else {
            Scalar::from_parts(self.sum(), given.parts()[0], given.parts()[1])
        }
    }

    fn views(&self, dtype: DType) -> Result<[(View, Transform); 2]> {
        let view = |n: usize| match self.operands[n] {
            own if own.dtype() == dtype => operand_either_way(own, self.transforms[n]),
            other => operand_either_way(&other.expr().cast(dtype).done()?, self.transforms[n]),
        };
        Ok([view(0)?, view(1)?])
    }

    fn multiply(&self, views: &[(View, Transform); 2], dtype: DType, c: Matrices, factors: [Scalar; 2]) -> Result<()> {
        let [a, b] = views.each_ref().map(|(view, transform)| matrices(view, *transform).expect("an operand for BLAS"));
        let ([m, n, near, far, ..], [alpha, beta]) = (*self.shape, factors.map(|factor| self.factor(factor)));
        c.buffer.device().gemm(&Gemm { dtype, sizes: [m, n, self.terms], batches: [near, far], a, b, c, alpha, beta })
    }

    /// A batch of rows times columns. They share no element, so a fold serves them better than a product's blocks.
    fn dots(&self, alpha: Scalar) -> Result<Array> {
        let column = |n: usize| {
            let (own, shape) = (self.operands[n], self.operands[n].shape());
            Ok(self.conjugated(n, own.reshape(shape.with(0, self.terms)?.collapsed(1..2)).into()))
        };
        self.finished((column(0)? * column(1)?).sum(0..1), alpha)
    }

    /// A few columns, each times a row. A GPU computes that as fast as it can write it, and may never have to.
    fn outer_products(&self, alpha: Scalar) -> Result<Array> {
        let line = |n: usize, term: usize| {
            let order: &[usize] = if self.transforms[n] == Transform::Plain { &[] } else { &[1, 0] };
            let own = self.operands[n].rearranged(|layout| layout.permuted(order).slab(1 - n, term..term + 1));
            self.conjugated(n, own.into())
        };
        let product = |term| line(0, term) * line(1, term);
        self.finished((1..self.terms).fold(product(0), |sum, term| sum + product(term)), alpha)
    }

    /// Elements of operand `n`, ready to be multiplied.
    fn conjugated(&self, n: usize, elements: Expr) -> Expr {
        let wide = elements.cast(self.sum());
        if self.transforms[n] == Transform::Adjoint { wide.conj() } else { wide }
    }

    fn finished(&self, sums: Expr, alpha: Scalar) -> Result<Array> {
        let alpha = self.factor(alpha);
        let scaled = if alpha.parts() == [1.0, 0.0] { sums } else { sums.scalar(alpha) * &sums };
        scaled.cast(self.dtype).done().map(Array::promised)
    }

    fn scaled(&self, alpha: Scalar) -> Result<Array> {
        let (device, dtype, zero) = (self.operands[0].device(), self.dtype, Scalar::from_f64(self.dtype, 0.0));
        if self.shape[..2] == [1, 1] && self.shape.len() > 1 && self.terms > 0 {
            return self.dots(alpha);
        }
        if (1..=FEW_TERMS).contains(&self.terms) && self.shape.len() >= MANY_ELEMENTS && device.shortcuts().is_none() {
            return self.outer_products(alpha);
        }
        if self.terms == 0 || dtype != self.sum() {
            let result = Array::uninitialized(device, dtype, self.shape)?;
            return self.write(&result, alpha, zero).map(|()| result);
        }
        Array::generate(device, dtype, self.shape, |buffer| {
            let (leading, batch_strides) = pitches(&Layout::packed(self.shape)).expect("packed columns");
            let c = Matrices { buffer, offset: 0, leading, batch_strides, transform: Transform::Plain };
            self.multiply(&self.views(dtype)?, dtype, c, [alpha, zero])
        })
    }
}

pub fn matmul(lhs: &Array, rhs: &Array, transforms: [Transform; 2]) -> Result<Array> {
    Product::new(lhs, rhs, transforms).and_then(|product| product.scaled(Scalar::from_f64(product.dtype, 1.0)))
}

/// `alpha * lhs * rhs + beta * target`, written into `target` if there is one. `factors` reads those two numbers.
pub fn gemm(
    target: Option<Array>,
    lhs: &Array,
    rhs: &Array,
    transforms: [Transform; 2],
    factors: impl FnOnce(DType) -> Result<[Scalar; 2]>,
) -> Result<Array> {
    let product = Product::new(lhs, rhs, transforms)?;
    let [alpha, beta] = factors(product.dtype)?;
    let Some(target) = target else { return product.scaled(alpha) };
    ensure!(target.shape() == product.shape, Size, "C is {}, but the product is {}", target.shape(), product.shape);
    ensure!(target.dtype() == product.dtype, Type, "C is {}, but the product is {}", target.dtype(), product.dtype);
    product.write(&target, alpha, beta).map(|()| target)
}

/// Of two columns, each conjugated if asked.
pub fn dot(lhs: &Array, rhs: &Array, conjugate: [bool; 2]) -> Result<Array> {
    let terms = products(lhs, rhs, conjugate, F32)?;
    if terms.is_empty() { Ok(terms) } else { terms.expr().sum(0..1).cast(lhs.dtype()).done() }
}

/// [`dot`], for a client that takes it as a double: it may be more than the columns' own type holds.
pub fn dot_number(lhs: &Array, rhs: &Array, conjugate: [bool; 2]) -> Result<Scalar> {
    let sum = |least| whole(Reduction::Sum, &products(lhs, rhs, conjugate, least)?)?.first();
    let quick = sum(F32)?;
    let is_sound = quick.parts().iter().map(|part| part.abs() as f32).sum::<f32>().is_normal();
    if is_sound || lhs.dtype().is_double() { Ok(quick) } else { sum(widest(lhs)) }
}

/// The terms of a dot product, in a type that is at least as wide as `least`.
fn products(lhs: &Array, rhs: &Array, conjugate: [bool; 2], least: DType) -> Result<Array> {
    let (a, b) = (lhs.shape(), rhs.shape());
    ensure!(a[0] == b[0], Size, "lhs is {a} and rhs is {b}, but their lengths must match");
    if lhs.is_empty() {
        return Ok(lhs.clone());
    }
    ensure!(a.rank() == 1 && b.rank() == 1, Batch, "lhs is {a} and rhs is {b}, but both must be columns");
    check::same_type(("lhs", lhs), ("rhs", rhs))?;
    check::dtype("lhs", lhs, DType::is_float, "a float")?;
    let sum = promote(lhs.dtype(), least);
    let [x, y] = [(lhs, conjugate[0]), (rhs, conjugate[1])]
        .map(|(array, conj)| if conj { array.expr().conj() } else { array.expr() }.cast(sum));
    (x * y).done()
}
