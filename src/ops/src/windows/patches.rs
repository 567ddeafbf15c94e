//! A layer as matrix products. The patches under the filter are the rows of a matrix, of which a part exists at a time.

use ferrofire_core::device::Transform::{Plain, Transposed};
use ferrofire_core::device::{Gemm, Layer, Pass};
use ferrofire_core::{Array, EdgeRule, Layout, Result, Scalar, Shape};

use super::{boxes, unfolded_limit};
use crate::expr::Formula;
use crate::linalg::{matmul, matrices};

/// The outputs of some columns of some images.
struct Part<'a> {
    layer: &'a Layer,
    first_column: usize,
    first_image: usize,
    columns: usize,
    images: usize,
}

impl Part<'_> {
    /// Its patches in the padded signal: by row and column of the output, row and column of the filter, channel, image.
    fn patches(&self, padded: &Layout) -> Result<Layout> {
        let (Layer { output, filter, stride, dilation, .. }, [x, y, channel, image, ..]) = (self.layer, padded.strides);
        let shape = Shape::new(&[output[0], self.columns, filter[0], filter[1], filter[2], self.images])?;
        let [down, across, below, beside] = [(x, stride[0]), (y, stride[1]), (x, dilation[0]), (y, dilation[1])]
            .map(|(unit, count)| unit.wrapping_mul(count as isize));
        let offset = padded.offset + self.first_column * across as usize + self.first_image * image as usize;
        Ok(Layout { shape, strides: [down, across, below, beside, channel, image, 0, 0], offset })
    }

    /// A matrix for each image, with a row for each output.
    fn unfolded(&self, padded: &Array) -> Result<Array> {
        let patches = self.patches(&padded.stored()?.layout)?;
        let [pixels, terms, images] = patches.shape.split(2..5);
        padded.view(|_| patches)?.reshape(Shape::new(&[pixels, terms, images])?)
    }

    /// Its part of a packed output: a matrix for each image, with a column for each filter.
    fn outputs(&self, output: &Array) -> Result<Array> {
        let shape = Shape::new(&[self.layer.output[0] * self.columns, self.layer.output[2], self.images])?;
        output.view(|&Layout { strides: [_, column, filter, image, ..], offset, .. }| {
            let offset = offset + self.first_column * column as usize + self.first_image * image as usize;
            Layout { shape, strides: [1, filter, image, 0, 0, 0, 0, 0], offset }
        })
    }
}

/// The operands are packed, and of `F32` or `F64`.
pub fn multiply(layer: &Layer, pass: Pass, [a, b]: [&Array; 2]) -> Result<Array> {
    let (&Layer { dtype, signal, filter, output, padding, .. }, device) = (layer, a.device());
    let padded_shape = signal.with(0, signal[0] + 2 * padding[0])?.with(1, signal[1] + 2 * padding[1])?;
    let pad = |signal: &Array| match padding {
        [0, 0] => Ok(signal.clone()),
        _ => signal.window(padded_shape, &padding.map(|margin| -(margin as isize)), EdgeRule::Zero),
    };
    let terms = filter.len() / filter[3];
    let weights = Shape::new(&[terms, filter[3]])?;
    // The filter's gradient has a whole matrix for each image, however few its pixels.
    let rows_per_column =
        if pass == Pass::FilterGradient { output[0].max(filter[3].div_ceil(output[1])) } else { output[0] };
    let parts = boxes(Shape::new(&[output[1], output[3]])?, unfolded_limit(a) / terms / rows_per_column).map(
        |(corner, size)| Part {
            layer,
            first_column: corner[0],
            first_image: corner[1],
            columns: size[0],
            images: size[1],
        },
    );

    Ok(match pass {
        Pass::Output => {
            let (padded, weights, result) =
                (pad(a)?, b.reshape(weights)?, Array::uninitialized(device, dtype, output)?);
            for part in parts {
                multiply_into(&part.outputs(&result)?, &part.unfolded(&padded)?, &weights)?;
            }
            result
        }
        Pass::FilterGradient => {
            let (padded, mut total) = (pad(a)?, Array::zeros(device, dtype, weights));
            for part in parts {
                let shares = matmul(&part.unfolded(&padded)?, &part.outputs(b)?, [Transposed, Plain])?;
                total = (shares.expr().sum(2..3) + &total).done()?;
                total.eval()?;
            }
            total.reshape(filter)?
        }
        Pass::SignalGradient => {
            let (weights, padded) = (a.reshape(weights)?, Array::zeros(device, dtype, padded_shape).copy()?);
            for part in parts {
                let shares = matmul(&part.outputs(b)?, &weights, [Plain, Transposed])?;
                add_patches(&padded, part.patches(&Layout::packed(padded_shape))?, &shares)?;
            }
            padded.rearranged(|layout| layout.sliced(signal, &padding, &[1, 1]))?
        }
    })
}

fn multiply_into(target: &Array, patches: &Array, weights: &Array) -> Result<()> {
    let (dtype, [pixels, filters, images, ..]) = (target.dtype(), *target.shape());
    let views = [patches.stored()?, weights.stored()?, target.stored()?];
    let [a, b, c] = views.each_ref().map(|view| matrices(view, Plain).expect("contiguous columns"));
    let [alpha, beta] = [1.0, 0.0].map(|factor| Scalar::from_f64(dtype, factor));
    target.device().gemm(&Gemm {
        dtype,
        sizes: [pixels, filters, weights.shape()[0]],
        batches: [images, 1],
        a,
        b,
        c,
        alpha,
        beta,
    })
}

/// Patches overlap, but the elements under one place of the filter do not.
fn add_patches(padded: &Array, patches: Layout, shares: &Array) -> Result<()> {
    let (shares, places) = (shares.reshape(patches.shape)?, patches.shape.collapsed(2..4));
    for tap in 0..patches.shape[2] * patches.shape[3] {
        let corner = [0, 0, tap % patches.shape[2], tap / patches.shape[2]];
        let under = |layout: &Layout| layout.sliced(places, &corner, &[1; 4]);
        let sum = (padded.view(|_| under(&patches))?.expr() + &shares.view(under)?).done()?.copy()?;
        padded.assign(|_| under(&patches), &sum)?;
    }
    Ok(())
}
