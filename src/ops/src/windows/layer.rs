//! The convolution layer of a neural network, and its gradients.

use ferrofire_core::device::{Layer, Pass};
use ferrofire_core::{Array, DType, EdgeRule, Result, Shape, View, ensure, error};

use super::patches;
use crate::check;
use crate::expr::Formula;
use crate::reduce::widened;

/// How the filter moves, as the client gave it. Dimensions that are left out are 1.
pub struct Steps<'a> {
    pub strides: &'a [i64],
    pub paddings: &'a [i64],
    pub dilations: &'a [i64],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gradient {
    Signal,
    Filter,
    /// Of a number that is added to each filter's output.
    Bias,
}

pub fn convolve(signal: &Array, filter: &Array, steps: &Steps) -> Result<Array> {
    run(&describe(signal, filter, steps)?, Pass::Output, [signal, &flipped(filter)?])
}

/// Of a loss, given its gradient with respect to the layer's `output`.
pub fn gradient(
    incoming: &Array,
    signal: &Array,
    filter: &Array,
    output: &Array,
    steps: &Steps,
    of: Gradient,
) -> Result<Array> {
    check::same_shape(("incoming_gradient", incoming), ("convolved_output", output))?;
    let given = output.shape();
    let counts = [filter.shape()[3], signal.shape()[3]];
    ensure!(given[2..4] == counts, Size, "convolved_output is {given}, but the filters and images number {counts:?}");
    let layer = describe(signal, filter, steps)?;
    for (name, array) in [("convolved_output", output), ("incoming_gradient", incoming)] {
        ensure!(array.dtype() == layer.dtype, Type, "{name} is {}, but the signal is {}", array.dtype(), layer.dtype);
    }
    // The wrapper's tests pass a gradient of another size than the layer's output, and require success.
    let incoming =
        &if given == layer.output { incoming.clone() } else { incoming.window(layer.output, &[], EdgeRule::Zero)? };
    match of {
        Gradient::Signal => run(&layer, Pass::SignalGradient, [&flipped(filter)?, incoming]),
        Gradient::Filter => flipped(&run(&layer, Pass::FilterGradient, [signal, incoming])?),
        Gradient::Bias if incoming.is_empty() => {
            Ok(Array::zeros(signal.device(), layer.dtype, Shape::new(&[1, 1, counts[0]])?))
        }
        Gradient::Bias => incoming.expr().cast(widened(layer.dtype)).sum(0..2).sum(3..4).cast(layer.dtype).done(),
    }
}

fn flipped(filter: &Array) -> Result<Array> {
    if filter.is_empty() {
        return Ok(filter.clone());
    }
    let shape = filter.shape();
    filter.rearranged(|layout| layout.sliced(shape, &[shape[0] - 1, shape[1] - 1], &[-1, -1]))
}

fn pair(name: &str, values: &[i64], least: i64) -> Result<[usize; 2]> {
    let is_flat = values.iter().skip(2).all(|&value| value == 1) || values.contains(&0) && least == 0;
    let pair = [0, 1].map(|dim| values.get(dim).copied().unwrap_or(1));
    let is_valid = is_flat && pair.iter().all(|value| (least..=i32::MAX.into()).contains(value));
    ensure!(is_valid, Argument, "{name} is {values:?}, but must be two numbers from {least} to {}", i32::MAX);
    Ok(pair.map(|value| value as usize))
}

fn describe(signal: &Array, filter: &Array, steps: &Steps) -> Result<Layer> {
    let (stride, padding) = (pair("strides", steps.strides, 1)?, pair("paddings", steps.paddings, 0)?);
    let (dilation, a, b) = (pair("dilations", steps.dilations, 1)?, signal.shape(), filter.shape());
    ensure!(a[2] == b[2], Size, "signal is {a} and filter is {b}, but they must have as many channels");
    check::dtype("signal", signal, DType::is_real_float, "a real float")?;
    ensure!(filter.dtype() == signal.dtype(), Type, "filter is {}, but signal is {}", filter.dtype(), signal.dtype());
    let places = |dim: usize| {
        let reach = b[dim].checked_sub(1).and_then(|gaps| gaps.checked_mul(dilation[dim]));
        let room = reach.and_then(|reach| (a[dim] + 2 * padding[dim]).checked_sub(reach + 1));
        room.map(|room| room / stride[dim] + 1)
            .ok_or_else(|| error!(Size, "filter is {b}, but once dilated must fit the padded signal {a}"))
    };
    let output = Shape::new(&[places(0)?, places(1)?, b[3], a[3]])?;
    Ok(Layer { dtype: signal.dtype(), signal: a, filter: b, output, stride, padding, dilation })
}

fn run(layer: &Layer, pass: Pass, operands: [&Array; 2]) -> Result<Array> {
    let (device, shapes) = (operands[0].device(), layer.shapes(pass));
    if shapes.iter().any(Shape::is_empty) {
        return Ok(Array::zeros(device, layer.dtype, shapes[2]));
    }
    let [a, b] = [packed(operands[0])?, packed(operands[1])?];
    // With a filter of one pixel, the patches are the signal itself.
    let is_pointwise = layer.filter[..2] == [1, 1] && layer.stride == [1, 1] && layer.padding == [0, 0];
    if is_pointwise && pass == Pass::Output && layer.dtype != DType::F16 {
        return patches::multiply(layer, pass, [&a, &b]);
    }
    let result = Array::uninitialized(device, layer.dtype, shapes[2])?;
    if device.layer(layer, pass, [&a.stored()?.buffer, &b.stored()?.buffer], &result.stored()?.buffer)? {
        return Ok(result);
    }
    drop(result);
    if layer.dtype == DType::F16 {
        let (a, b) = (a.convert(DType::F32)?, b.convert(DType::F32)?);
        return run(&Layer { dtype: DType::F32, ..*layer }, pass, [&a, &b])?.convert(DType::F16);
    }
    let unfolds_less = layer.has_few_channels() && device.info().is_accelerator;
    match backwards(layer).filter(|_| pass == Pass::SignalGradient && !unfolds_less) {
        Some(layer) => run(&layer, Pass::Output, [&b, &flipped(&a.view(|layout| layout.permuted(&[0, 1, 3, 2]))?)?]),
        None => patches::multiply(layer, pass, [&a, &b]),
    }
}

/// The layer whose output is the signal's gradient, if there is one.
fn backwards(layer: &Layer) -> Option<Layer> {
    let [down, across] =
        [0, 1].map(|dim| ((layer.filter[dim] - 1) * layer.dilation[dim]).checked_sub(layer.padding[dim]));
    let (filter, padding) = (layer.filter.permuted(&[0, 1, 3, 2]), [down?, across?]);
    (layer.stride == [1, 1]).then_some(Layer { signal: layer.output, filter, output: layer.signal, padding, ..*layer })
}

fn packed(array: &Array) -> Result<Array> {
    let View { layout, .. } = array.stored()?;
    if layout.offset == 0 && layout.is_contiguous() { Ok(array.clone()) } else { array.copy() }
}
