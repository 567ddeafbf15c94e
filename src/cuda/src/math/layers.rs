//! cuDNN.

use std::collections::HashMap;
use std::ffi::c_int;

use ferrofire_core::DType::{F16, F32, F64};
use ferrofire_core::device::{Layer, Pass};
use ferrofire_core::{Buffer, Lock, Result, Scalar, Shape};
use ferrofire_gpu::Layers;

use super::blas::Number;
use super::{Vendor, invoke};
use crate::driver::Cuda;

const NCHW: c_int = 0;
const CROSS_CORRELATION: c_int = 1;
const TENSOR_CORE_MATH: c_int = 1;
/// Rules out TF32.
const FMA_MATH: c_int = 3;
const DETERMINISTIC: c_int = 1;
const DEVICE_ALLOCATION_FAILED: c_int = 4004;

/// The multiplications from which algorithms are timed, not guessed.
const MEASURED_WORK: usize = 1 << 30;
/// FFTs and Winograd's transforms round more, and pay only with this many channels.
const TRANSFORMED_CHANNELS: usize = 16;
const REMEMBERED: usize = 1024;

pub struct Cudnn {
    vendor: Vendor,
    choices: Lock<HashMap<(Layer, Pass), Option<Choice>>>,
}

#[derive(Clone, Copy)]
struct Choice {
    algorithm: c_int,
    workspace: usize,
}

/// `cudnnConvolutionFwdAlgoPerf_t`, and those of the other passes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Candidate {
    algorithm: c_int,
    status: c_int,
    time: f32,
    memory: usize,
    determinism: c_int,
    math: c_int,
    reserved: [c_int; 3],
}

struct Descriptor<'a> {
    vendor: &'a Vendor,
    kind: &'static str,
    raw: usize,
}

impl<'a> Descriptor<'a> {
    fn new(vendor: &'a Vendor, kind: &'static str) -> Result<Self> {
        let mut raw = 0usize;
        // SAFETY: it writes one pointer.
        unsafe { invoke!(vendor, format!("cudnnCreate{kind}Descriptor"); &raw mut raw)? };
        Ok(Self { vendor, kind, raw })
    }
}

impl Drop for Descriptor<'_> {
    fn drop(&mut self) {
        // SAFETY: it was created, and is destroyed once.
        let _ = unsafe { invoke!(self.vendor, format!("cudnnDestroy{}Descriptor", self.kind); self.raw) };
    }
}

/// The functions of the three passes differ only in this word.
fn name(pass: Pass) -> &'static str {
    match pass {
        Pass::Output => "ConvolutionForward",
        Pass::SignalGradient => "ConvolutionBackwardData",
        Pass::FilterGradient => "ConvolutionBackwardFilter",
    }
}

impl Cudnn {
    pub fn open(cuda: &'static Cuda) -> Option<Self> {
        let vendor = Vendor::new(cuda, cuda.installed.cudnn()?, DEVICE_ALLOCATION_FAILED);
        for part in ["engines_precompiled", "engines_runtime_compiled", "heuristic"] {
            super::installed::cudnn_part(vendor.library, part);
        }
        Some(Self { vendor: vendor.started("cudnnCreate", "cudnnSetStream")?, choices: Lock::default() })
    }

    /// The two operands, the convolution and the result, in the order in which functions take them.
    fn describe(&self, layer: &Layer, pass: Pass) -> Result<[Descriptor<'_>; 4]> {
        let vendor = &self.vendor;
        let (kind, sum, math): (c_int, c_int, c_int) = match layer.dtype {
            F16 => (2, 0, TENSOR_CORE_MATH),
            F64 => (1, 1, FMA_MATH),
            _ => (0, 0, FMA_MATH),
        };
        // Column-major rows are its W.
        let reversed = |shape: Shape| [3, 2, 1, 0].map(|dim| shape[dim] as c_int);
        let [signal, filter, output, convolution] =
            ["Tensor", "Filter", "Tensor", "Convolution"].map(|kind| Descriptor::new(vendor, kind));
        let (signal, filter, output, convolution) = (signal?, filter?, output?, convolution?);
        let [padding, stride, dilation] =
            [layer.padding, layer.stride, layer.dilation].map(|pair| pair.map(|n| n as c_int));
        // SAFETY: the types are those of cudnn_ops.h and cudnn_cnn.h.
        unsafe {
            for (tensor, [n, c, h, w]) in [(&signal, reversed(layer.signal)), (&output, reversed(layer.output))] {
                invoke!(vendor, "cudnnSetTensor4dDescriptor"; tensor.raw, NCHW, kind, n, c, h, w)?;
            }
            let [k, c, h, w] = reversed(layer.filter);
            invoke!(vendor, "cudnnSetFilter4dDescriptor"; filter.raw, kind, NCHW, k, c, h, w)?;
            invoke!(vendor, "cudnnSetConvolution2dDescriptor"; convolution.raw, padding[1], padding[0], stride[1],
                stride[0], dilation[1], dilation[0], CROSS_CORRELATION, sum)?;
            invoke!(vendor, "cudnnSetConvolutionMathType"; convolution.raw, math)?;
        }
        Ok(match pass {
            Pass::Output => [signal, filter, convolution, output],
            Pass::SignalGradient => [filter, output, convolution, signal],
            Pass::FilterGradient => [signal, output, convolution, filter],
        })
    }

    /// The fastest algorithm that always gives the same result, and needs at most `room` bytes.
    fn choose(
        &self,
        layer: &Layer,
        pass: Pass,
        [a, b, convolution, result]: [usize; 4],
        room: usize,
    ) -> Option<Choice> {
        let work = layer.output.len().saturating_mul(layer.filter.len() / layer.filter[3]);
        let (timed, guessed) =
            (format!("cudnnFind{}Algorithm", name(pass)), format!("cudnnGet{}Algorithm_v7", name(pass)));
        let direct: &[c_int] = match pass {
            Pass::Output => &[0, 1, 2],
            Pass::SignalGradient => &[0, 1],
            Pass::FilterGradient => &[0, 1, 3],
        };
        let suits = |candidate: &&Candidate| {
            let is_exact = layer.filter[2] >= TRANSFORMED_CHANNELS || direct.contains(&candidate.algorithm);
            let keeps_precision = layer.dtype == F16 || matches!(candidate.math, 0 | FMA_MATH);
            candidate.status == 0 && candidate.determinism == DETERMINISTIC && is_exact && keeps_precision
        };
        let best_of = |ranking: &String| {
            let (mut candidates, mut count) = ([Candidate::default(); 16], 0 as c_int);
            // SAFETY: the types are those of cudnn_cnn.h, and there is room for as many candidates as are asked for.
            let ranked = self.vendor.with_handle(|handle| unsafe {
                invoke!(self.vendor, ranking; handle, a, b, convolution, result, candidates.len() as c_int, &raw mut count, candidates.as_mut_ptr())
            });
            ranked.ok()?;
            candidates.iter().take(count as usize).filter(suits).find_map(|&Candidate { algorithm, .. }| {
                let (mut workspace, size) = (0usize, format!("cudnnGet{}WorkspaceSize", name(pass)));
                // SAFETY: as above.
                let sized = self.vendor.with_handle(|handle| unsafe {
                    invoke!(self.vendor, size; handle, a, b, convolution, result, algorithm, &raw mut workspace)
                });
                (sized.is_ok() && workspace <= room).then_some(Choice { algorithm, workspace })
            })
        };
        [timed, guessed].iter().skip(usize::from(work < MEASURED_WORK)).find_map(best_of)
    }

    fn attempt(&self, layer: &Layer, pass: Pass, operands: [&Buffer; 2], output: &Buffer) -> Option<()> {
        let sizes = layer.shapes(pass).map(|shape| shape.len());
        let fits = [&sizes[..], &layer.padding, &layer.stride, &layer.dilation]
            .concat()
            .iter()
            .all(|&n| n <= c_int::MAX as usize);
        let [x, y, z] = [operands[0], operands[1], output].map(|buffer| buffer.address().0);
        let descriptors = (fits && (x | y | z).is_multiple_of(16)).then(|| self.describe(layer, pass))?.ok()?;
        let raw @ [a, b, convolution, result] = descriptors.each_ref().map(|descriptor| descriptor.raw);

        let known = self.choices.lock().get(&(*layer, pass)).copied();
        let choice = known.unwrap_or_else(|| {
            let choice = self.choose(layer, pass, raw, output.device().info().memory / 8);
            let mut choices = self.choices.lock();
            if choices.len() == REMEMBERED {
                choices.clear();
            }
            *choices.entry((*layer, pass)).or_insert(choice)
        })?;
        let workspace = Buffer::scratch(output.device(), choice.workspace).ok()?;
        let [one, zero] =
            [1.0, 0.0].map(|factor| Number::from(Scalar::from_f64(if layer.dtype == F64 { F64 } else { F32 }, factor)));
        // SAFETY: the types are those of cudnn_cnn.h, and the descriptors describe the buffers.
        let queued = self.vendor.with_handle(|handle| unsafe {
            invoke!(self.vendor, format!("cudnn{}", name(pass)); handle, one.pointer(), a, x, b, y, convolution,
                choice.algorithm, workspace.address().0, choice.workspace, zero.pointer(), result, z)
        });
        queued.ok()
    }
}

impl Layers for Cudnn {
    fn run(&self, layer: &Layer, pass: Pass, operands: [&Buffer; 2], output: &Buffer) -> bool {
        self.attempt(layer, pass, operands, output).is_some()
    }
}
