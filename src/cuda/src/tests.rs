//! Compiles the CUDA text of every kernel, which needs NVRTC but no GPU.

use std::cell::Cell;
use std::io::Write;
use std::sync::Arc;

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::{
    Backend, DeviceInfo, Distribution, Draw, Event, Feedback, Fft, FftKind, Generator, Outlet, Packed, Payload, Place,
    Runs, Scan,
};
use ferrofire_core::{
    Address, Array, BinaryOp, Buffer, DeviceRef, EdgeRule, Layout, ReduceOp, Result, Scalar, Shape, UnaryOp,
};
use ferrofire_gpu::{Arguments, Capabilities, Dialect, Driver, FftLibrary, Gpu, Kernel, Staged};

use crate::nvrtc::Compiler;

const ARGUMENT_BYTES: usize = 1024;

/// A driver that compiles, and runs nothing.
struct DryRun(Compiler);

impl Driver for DryRun {
    fn activate(&self) -> Result<()> {
        Ok(())
    }

    fn allocate(&self, _: usize) -> Result<Address> {
        Ok(Address(256))
    }

    fn free(&self, _: Address) {}

    fn allocate_pinned(&self, bytes: usize) -> Result<Address> {
        self.allocate(bytes)
    }

    fn free_pinned(&self, _: Address) {}

    fn upload(&self, _: Address, _: usize, _: Staged) -> Result<()> {
        Ok(())
    }

    fn download(&self, target: &mut [u8], _: Address, _: usize) -> Result<()> {
        // A count of one, so that whatever depends on it is compiled too.
        target.fill(0);
        target[0] = 1;
        Ok(())
    }

    fn copy(&self, _: Address, _: usize, _: Address, _: usize, _: usize) -> Result<()> {
        Ok(())
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn mark(&self) -> Result<Arc<dyn Event>> {
        Ok(Arc::new(Self(self.0)))
    }

    fn wait_for(&self, event: &dyn Event) -> Result<()> {
        event.block()
    }

    fn compiler(&self) -> Option<String> {
        None
    }

    fn load(&'static self, _: &str, _: Vec<u8>) -> Result<Box<dyn Kernel>> {
        unreachable!("no image is kept")
    }

    fn build(&'static self, name: &str, text: &str) -> Result<Box<dyn Kernel>> {
        let image = self.0.compile(text).inspect_err(|error| eprintln!("{name}: {error}"))?;
        assert!(image.starts_with(b"\x7fELF"));
        Ok(Box::new(Self(self.0)))
    }

    fn fft_library(&'static self) -> Option<&'static dyn FftLibrary> {
        HAS_FFT_LIBRARY.get().then_some(self)
    }
}

thread_local!(static HAS_FFT_LIBRARY: Cell<bool> = const { Cell::new(false) });

impl Event for DryRun {
    fn block(&self) -> Result<()> {
        Ok(())
    }
}

impl FftLibrary for DryRun {
    fn fft(&self, _: Fft, _: Place, _: Place) -> Result<()> {
        Ok(())
    }
}

impl Kernel for DryRun {
    fn image(&self) -> Option<Vec<u8>> {
        None
    }

    fn launch(&self, _: usize, _: usize, arguments: &Arguments) -> Result<()> {
        assert!(arguments.iter().map(<[u8]>::len).sum::<usize>() <= ARGUMENT_BYTES);
        Ok(())
    }
}

fn compile(kernels: impl FnOnce(DeviceRef) -> Result<()>) -> Result<()> {
    let Some(compiler) = Compiler::find(i32::MAX, 90) else {
        // The test harness hides what `eprintln!` prints.
        writeln!(std::io::stderr(), "skipped: NVRTC was not found").unwrap();
        return Ok(());
    };
    let info = DeviceInfo {
        backend: Backend::Cuda,
        name: String::new(),
        toolkit: String::new(),
        compute: String::new(),
        summary: String::new(),
        preamble: None,
        memory: 1 << 40,
        is_accelerator: true,
        has_f64: true,
    };
    let capabilities = Capabilities {
        dialect: Dialect::Cuda,
        max_group_size: 1024,
        subgroup_size: 32,
        shared_memory: 48 << 10,
        argument_bytes: ARGUMENT_BYTES,
        multiprocessors: 1,
        forward_progress: true,
        has_wide_atomics: true,
    };
    let device: DeviceRef = Gpu::leak(info, capabilities, Box::new(DryRun(compiler)));
    kernels(device)?;
    assert!(device.compilations() > 0);
    Ok(())
}

fn stored(device: DeviceRef, dtype: DType, extents: &[usize]) -> Result<Array> {
    let shape = Shape::new(extents)?;
    Array::from_buffer(Buffer::new(device, shape.len() * dtype.size())?, dtype, Layout::packed(shape))
}

#[test]
fn every_operation_compiles() -> Result<()> {
    use {BinaryOp::*, UnaryOp::*};
    let functions = [
        SignBit, Neg, Abs, Floor, Ceil, Trunc, Round, Sqrt, Rsqrt, Cbrt, Exp, Exp2, Expm1, Log, Log1p, Log2, Log10,
        Sigmoid, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Erf, Erfc, Tgamma, Lgamma,
    ];
    let on_reals = [Mod, Pow, Min, Max, Eq, Ne, Lt, Le];
    compile(|device| {
        DType::ALL.into_iter().try_for_each(|dtype| {
            let a = stored(device, dtype, &[9])?;
            let b = Array::full(device, Scalar::from_f64(dtype, 1.0), a.shape());
            let reals = DType::ALL.into_iter().filter(|&to| !to.is_complex() && (to != F16 || dtype == F32));
            let (unary, binary, casts): (&[_], Vec<_>, Vec<_>) = match dtype {
                F16 => (&[], vec![], vec![F32]),
                C32 | C64 => (&[Real, Imag], vec![], vec![C32, C64]),
                F32 | F64 => {
                    (&functions, [&on_reals[..], &[Remainder, Atan2, Hypot, Complex]].concat(), reals.collect())
                }
                _ => (&[], [&on_reals[..], &[And, Or, Xor, Shl, Shr]].concat(), reals.collect()),
            };
            let arithmetic = [Add, Sub, Mul, Div].into_iter().filter(|_| dtype != F16);
            let results = (unary.iter().map(|&op| a.unary(op)))
                .chain(arithmetic.chain(binary).map(|op| a.binary(op, &b)))
                .chain(casts.into_iter().map(|to| a.convert(to)))
                .chain([stored(device, B8, &[9])?.select(&a, &b)]);
            Array::eval_all(&results.collect::<Result<Vec<_>>>()?)
        })
    })
}

#[test]
fn every_kind_of_access_compiles() -> Result<()> {
    compile(|device| {
        for (dtype, extents) in [(F32, [512, 512]), (U8, [512, 512]), (C32, [3, 5]), (S16, [1 << 16, 1 << 16])] {
            let a = stored(device, dtype, &extents)?;
            let mut sum = a.binary(BinaryOp::Add, &stored(device, dtype, &[1, extents[1]])?)?;
            sum.eval()?;
            for rule in [EdgeRule::Wrap, EdgeRule::Clamp, EdgeRule::Mirror, EdgeRule::Zero] {
                sum = sum.binary(BinaryOp::Add, &a.window(a.shape(), &[-1, 2], rule)?)?;
            }
            let positions = |layout: &Layout| Ok(Array::positions(device, S64, layout));
            sum.binary(BinaryOp::Add, &a.gather(positions)?)?.eval()?;
            stored(device, dtype, &extents)?.scatter(positions, &a)?;
        }
        let mut many_scalars = stored(device, C64, &[7])?;
        for n in 0..100 {
            let scalar = Array::full(device, Scalar::from_f64(C64, n.into()), Shape::SCALAR);
            many_scalars = many_scalars.binary(BinaryOp::Add, &scalar)?;
        }
        many_scalars.eval()
    })
}

/// With a branch around each division, NVRTC does not finish this.
#[test]
fn a_fold_of_many_divisions_by_scalars_compiles() -> Result<()> {
    compile(|device| {
        let (mut x, mut divisor) = (stored(device, S32, &[999])?, 1);
        for op in [BinaryOp::Div, BinaryOp::Mod].repeat(6) {
            divisor += 1;
            let term = stored(device, S32, &[1])?;
            let term = term.binary(op, &Array::full(device, Scalar::from_integer(S32, divisor), term.shape()))?;
            x = x.binary(BinaryOp::Add, &term)?;
        }
        x.reduce(ReduceOp::Max, 0..1)?.eval()
    })
}

#[test]
fn every_other_pass_compiles() -> Result<()> {
    compile(|device| {
        for (dtype, op) in [(F32, ReduceOp::Sum), (S64, ReduceOp::Min), (C64, ReduceOp::Max)] {
            for (extents, dim) in [([100, 1], 0), ([1 << 20, 1], 0), ([1 << 16, 3], 0), ([3, 1 << 16], 1)] {
                stored(device, dtype, &extents)?.scan(Scan { op, dim, inclusive: dim == 0 }, None)?;
            }
            stored(device, dtype, &[99, 99])?.rearranged(|layout| layout.permuted(&[1, 0]))?.eval()?;
        }
        for (dtype, label) in [(F32, U32), (F64, U64)] {
            let (a, labels) = (stored(device, dtype, &[999, 999])?, stored(device, label, &[999, 999])?);
            for dims in [0..1, 1..2, 0..2] {
                let centred = a.binary(BinaryOp::Sub, &a.reduce(ReduceOp::Sum, dims.clone())?)?;
                Array::eval_all(&[centred.least(&labels, dims)?, centred])?;
            }
            a.rearranged(|layout| layout.permuted(&[1, 0]))?.binary(BinaryOp::Add, &a)?.eval()?;
        }
        [9, 1 << 20].into_iter().try_for_each(|bins| stored(device, S32, &[999])?.histogram(2, bins).map(drop))?;
        for dtype in [F32, S64] {
            let values = stored(device, dtype, &[999])?;
            values.folded_at(ReduceOp::Sum, &values, &stored(device, S64, &[999])?)?;
        }
        stored(device, B8, &[1 << 20])?.compact().map(drop)
    })
}

#[test]
fn every_reduction_compiles() -> Result<()> {
    compile(|device| {
        let ops = [ReduceOp::Sum, ReduceOp::Max, ReduceOp::Product, ReduceOp::Min];
        for (dtype, ops) in [(F32, &ops[..]), (C32, &ops), (C64, &ops[..2]), (U8, &ops[1..2]), (S64, &ops[2..])] {
            for (dim, &op) in [0, 1, 1, 0].into_iter().zip(ops) {
                stored(device, dtype, &[1000, 1000])?.reduce(op, dim..dim + 1)?.eval()?;
            }
        }
        stored(device, F32, &[65537, 65537])?.reduce(ReduceOp::Sum, 0..1)?.eval()
    })
}

#[test]
fn random_numbers_compile() -> Result<()> {
    compile(|device| {
        let output = Buffer::new(device, 8)?;
        let uniform = [B8, S16, U32, S64, F16, F32, F64].map(|dtype| (Distribution::Uniform, dtype));
        let kinds = uniform.into_iter().chain([F16, F32, F64].map(|dtype| (Distribution::Normal, dtype)));
        let generators = [Generator::Philox, Generator::Threefry, Generator::Mersenne].into_iter().cycle();
        kinds.zip(generators).try_for_each(|((distribution, dtype), generator)| {
            device.random(Draw { generator, distribution, dtype, len: 1, seed: 0, counter: 0 }, Outlet::Memory(&output))
        })
    })
}

#[test]
fn sorting_compiles() -> Result<()> {
    compile(|device| {
        let (buffer, output) = (&Buffer::new(device, 8)?, &Buffer::new(device, 8)?);
        let packed = |dtype| Packed { buffer, offset: 0, dtype };
        let values = Payload::Values(packed(C64), output);
        for len in [9, 9999] {
            let runs =
                |dtype: DType| Runs { keys: packed(dtype), len, count: 1, descending: false, bits: 8 * dtype.size() };
            for (dtype, payload) in
                [(F32, Payload::None), (F32, Payload::Positions(output)), (F64, values), (U8, values)]
            {
                device.sort(runs(dtype), output, payload)?;
            }
            device.select(runs(F16), 3..5, output)?;
            device.search(runs(F32), packed(F32), 5, len == 9, output)?;
        }
        Ok(())
    })
}

#[test]
fn products_compile() -> Result<()> {
    use ferrofire_core::device::{Csr, Gemm, Matrices, Transform::*};
    compile(|device| {
        let buffer = &Buffer::new(device, 1 << 30)?;
        let matrices = |transform| Matrices { buffer, offset: 0, leading: 512, batch_strides: [0; 2], transform };
        for (dtype, side, transforms) in
            [(F16, 9, [Plain; 2]), (F32, 512, [Transposed, Plain]), (C64, 99, [Adjoint; 2])]
        {
            let ([a, b], one) =
                (transforms.map(matrices), Scalar::from_f64(if dtype == F16 { F32 } else { dtype }, 1.0));
            device.gemm(&Gemm {
                dtype,
                sizes: [side; 3],
                batches: [1; 2],
                a,
                b,
                c: matrices(Plain),
                alpha: one,
                beta: one,
            })?;
            let sparse = Csr {
                dtype: one.dtype(),
                sizes: [9; 2],
                stored: side,
                starts: buffer,
                columns: buffer,
                values: buffer,
            };
            device.sparse_product(&sparse, matrices(Plain), 1, buffer)?;
        }
        Ok(())
    })
}

#[test]
fn maps_inside_primitives_compile() -> Result<()> {
    use ferrofire_core::device::{Border, Slide, Taps};
    compile(|device| {
        let (signal, filter) = (stored(device, F32, &[999, 999])?, stored(device, F32, &[3, 3])?);
        let (shape, border) = (signal.shape(), Border::Constant(Scalar::from_f64(F32, 0.0)));
        let sums =
            Array::originate("convolve", (device, F32, shape), [&signal, &filter], move |[input, taps], outlet| {
                let slide = Slide { dtype: F32, shape, input, border, window: [3, 3, 1], starts: [0; 3] };
                device.convolve(&slide, Taps { buffer: &taps.buffer, offset: 0, batch_strides: [0; 3] }, None, outlet)
            })?;
        sums.binary(BinaryOp::Lt, &signal)?.eval()?;
        let (generator, distribution) = (Generator::Philox, Distribution::Normal);
        let draw = Draw { generator, distribution, dtype: F32, len: shape.len(), seed: 0, counter: 0 };
        let noise =
            Array::originate("random", (device, F32, shape), [], move |[], outlet| device.random(draw, outlet))?;
        noise.binary(BinaryOp::Add, &signal)?.eval()
    })
}

#[test]
fn windows_compile() -> Result<()> {
    use ferrofire_core::device::{Border, Slide, Taps};
    compile(|device| {
        let buffer = &Buffer::new(device, 8)?;
        let taps = Taps { buffer, offset: 0, batch_strides: [0; 3] };
        let slide = |dtype, columns, window, border| {
            let input = stored(device, dtype, &[999, columns])?.stored()?;
            Result::Ok(Slide { dtype, shape: input.layout.shape, input, border, window, starts: [0; 3] })
        };
        for (dtype, columns, window) in [(F32, 999, [5, 5, 1]), (S64, 1, [99, 1, 1]), (C64, 999, [11, 11, 2])] {
            device.convolve(
                &slide(dtype, columns, window, Border::Constant(Scalar::from_f64(dtype, 0.0)))?,
                taps,
                (dtype == C64).then_some(buffer),
                Outlet::Memory(buffer),
            )?;
        }
        for (dtype, window, mask) in [(F32, [5, 5, 1], Some(taps)), (U8, [1, 99, 1], None)] {
            device.extreme(&slide(dtype, 999, window, Border::Clamp)?, mask, mask.is_some(), buffer)?;
        }
        for (dtype, side) in [(F32, 3), (S16, 5), (F64, 7), (U8, 11), (F64, 15)] {
            device.ranked(&slide(dtype, 999, [side, side, 1], Border::Reflect)?, side * side / 2, buffer)?;
        }
        Ok(())
    })
}

#[test]
fn fourier_transforms_compile() -> Result<()> {
    compile(|device| {
        let (input, output) = (&Buffer::new(device, 8)?, &Buffer::new(device, 8)?);
        for (kind, dtype, lengths) in [
            (FftKind::Forward, C32, [4096, 4096, 1]),
            (FftKind::FromReal, C64, [30030, 1, 1]),
            (FftKind::ToReal, C32, [17, 1, 1]),
        ] {
            for has_library in [false, true] {
                HAS_FFT_LIBRARY.set(has_library);
                device.fft(Fft { kind, dtype, lengths, batches: 3 }, 0.5, input.into(), output.into())?;
            }
        }
        [2, 99].into_iter().try_for_each(|order| {
            device.feed_back(Feedback { dtype: C32, len: 9, count: 1, order, taps: input }, output)
        })
    })
}

#[test]
fn connected_components_compile() -> Result<()> {
    compile(|device| {
        device.find_regions(&Buffer::new(device, 9)?, Shape::new(&[3, 3])?, true, &Buffer::new(device, 36)?)
    })
}

#[test]
fn factorizations_compile() -> Result<()> {
    use ferrofire_core::device::{Stack, Triangular};
    compile(|device| {
        let (routines, buffer) = (device.factorizations(DType::C64).expect("room"), Arc::new(Buffer::new(device, 8)?));
        for (dtype, side) in [(F32, 8), (C64, 32), (F32, 40), (C64, 300)] {
            let [a, reals, integers] = &[dtype, dtype.real(), S32].map(|dtype| Stack {
                buffer: buffer.clone(),
                dtype,
                rows: side,
                columns: side,
                count: 9,
            });
            routines.lu(a, integers)?;
            routines.solve(a, None, a)?;
            routines.swap_rows(integers, integers)?;
            routines.solve_triangular(a, Triangular { upper: true, unit: false, adjoint: false }, a)?;
            routines.qr(a, a)?;
            routines.apply_q(a, a, false, a)?;
            routines.cholesky(a, integers)?;
            routines.svd(a, reals, Some([a, a]))?;
        }
        Ok(())
    })
}
