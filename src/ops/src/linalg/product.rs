//! Products of dense matrices and vectors.

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::{Gemm, Matrices, Transform};
use ferrofire_core::{Array, Result, Scalar, Shape, Sharing, View, ensure};

use crate::check;
use crate::expr::{Formula, converted, promote, widest};
use crate::reduce::{Reduction, whole};

/// The view as BLAS takes it, if its columns lie apart.
pub(crate) fn matrices(View { buffer, layout }: &View, transform: Transform) -> Option<Matrices<'_>> {
    let stride = |dim: usize| usize::try_from(if layout.shape[dim] == 1 { 0 } else { layout.strides[dim] }).ok();
    let leading = if layout.shape[1] == 1 { layout.shape[0] } else { stride(1)? };
    let matrices =
        Matrices { buffer, offset: layout.offset, leading, batch_strides: [stride(2)?, stride(3)?], transform };
    (stride(0)? <= 1 && leading >= layout.shape[0]).then_some(matrices)
}

/// Its own memory where BLAS can take that, else a copy.
pub(crate) fn operand(array: &Array) -> Result<View> {
    let view = array.stored()?;
    if matrices(&view, Transform::Plain).is_some() { Ok(view) } else { array.copy()?.stored() }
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

    /// `target = alpha * product + beta * target`, where it overlaps neither operand.
    fn write(&self, target: &Array, alpha: Scalar, beta: Scalar) -> Result<()> {
        let (device, sum) = (target.device(), if self.dtype == F16 { F32 } else { self.dtype });
        let [alpha, beta] = [alpha, beta]
            .map(|factor| factor.parts())
            .map(|[real, imaginary]| Scalar::from_parts(sum, real, imaginary));
        if self.shape.is_empty() {
            return Ok(());
        }
        if self.terms == 0 {
            let kept = if beta.parts() == [0.0; 2] { Array::zeros(device, sum, self.shape) } else { target.clone() };
            return target.assign(
                Sharing::Shared,
                |whole| *whole,
                &(kept.expr().scalar(beta) * &kept).cast(self.dtype).done()?,
            );
        }
        let output = target.writable(Sharing::Shared)?;
        let Some(c) =
            matrices(&output, Transform::Plain).filter(|_| target.dtype() == sum || device.multiplies_halves())
        else {
            let wide = target.expr().cast(sum).done()?.copy()?;
            self.write(&wide, alpha, beta)?;
            return target.assign(Sharing::Shared, |whole| *whole, &wide.expr().cast(target.dtype()).done()?);
        };
        let stored = |n: usize| operand(converted(self.operands[n], target.dtype())?.as_ref());
        let views = [stored(0)?, stored(1)?];
        let [a, b] = [0, 1].map(|n| matrices(&views[n], self.transforms[n]).expect("a packed operand"));
        let [m, n, near, far, ..] = *self.shape;
        device.gemm(&Gemm {
            dtype: target.dtype(),
            sizes: [m, n, self.terms],
            batches: [near, far],
            a,
            b,
            c,
            alpha,
            beta,
        })
    }

    fn scaled(&self, alpha: Scalar) -> Result<Array> {
        let result = Array::uninitialized(self.operands[0].device(), self.dtype, self.shape)?;
        self.write(&result, alpha, Scalar::from_f64(self.dtype, 0.0)).map(|()| result)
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
    let (lhs, rhs) = (lhs.apart_from(&target)?, rhs.apart_from(&target)?);
    Product { operands: [&lhs, &rhs], ..product }.write(&target, alpha, beta)?;
    Ok(target)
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
