//! Runs the launch plans on the first device of each driver, against loops on the host.

use std::io::Write;
use std::sync::LazyLock;

use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use ferrofire_core::BinaryOp::{Add, Mul, Sub};
use ferrofire_core::DType::{self, *};
use ferrofire_core::device::{Distribution, Draw, Generator, Outlet};
use ferrofire_core::{Array, Buffer, DeviceRef, Edge, EdgeRule, Layout, Lock, ReduceOp, Result, Scalar, Shape};

/// One test at a time, so that each can count its compilations.
fn on_each_device(test: impl Fn(DeviceRef) -> Result<()>) -> Result<()> {
    static DRIVERS: LazyLock<Lock<[Result<Vec<DeviceRef>>; 2]>> =
        LazyLock::new(|| Lock::new([ferrofire_cuda::devices(), ferrofire_opencl::devices()]));
    for devices in DRIVERS.lock().iter() {
        match devices {
            Ok(devices) => test(devices[0])?,
            Err(reason) => skip(&reason.to_string()),
        }
    }
    Ok(())
}

#[expect(clippy::explicit_write, reason = "the test harness hides what `eprintln!` prints")]
fn skip(reason: &str) {
    writeln!(std::io::stderr(), "skipped: {reason}").unwrap();
}

fn upload<T: Pod>(device: DeviceRef, dtype: DType, extents: &[usize], values: &[T]) -> Result<Array> {
    Array::from_bytes(device, dtype, Shape::new(extents)?, cast_slice(values))
}

fn download<T: Pod>(array: &Array) -> Result<Vec<T>> {
    Ok(array.to_bytes()?.chunks(size_of::<T>()).map(pod_read_unaligned).collect())
}

fn scalar(device: DeviceRef, dtype: DType, value: f64) -> Array {
    Array::full(device, Scalar::from_f64(dtype, value), Shape::SCALAR)
}

fn noise(len: usize) -> Vec<i32> {
    (1..=len as u64).map(|n| (n.wrapping_mul(n).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 44) as i32).collect()
}

#[test]
fn a_loop_over_scalars_and_sizes_compiles_one_kernel() -> Result<()> {
    on_each_device(|device| {
        let before = device.compilations();
        for n in 0..20u16 {
            let values = vec![3; 10 + usize::from(n)];
            let a = upload(device, U16, &[values.len()], &values)?;
            let b = a.binary(Mul, &scalar(device, U16, n.into()))?.binary(Add, &scalar(device, U16, 1.0))?;
            assert_eq!(download::<u16>(&b)?, values.iter().map(|value: &u16| value * n + 1).collect::<Vec<_>>());
        }
        assert_eq!(device.compilations() - before, 1);
        Ok(())
    })
}

#[test]
fn a_product_is_rounded_before_it_is_added() -> Result<()> {
    on_each_device(|device| {
        let x = 1.0 + 2f32.powi(-12);
        let a = upload(device, F32, &[2], &[x, x])?;
        let rest = a.binary(Mul, &a)?.binary(Sub, &scalar(device, F32, (x * x).into()))?;
        assert_eq!(download::<f32>(&rest)?, [0.0, 0.0]);
        Ok(())
    })
}

#[test]
fn a_write_stops_at_the_end_of_its_view() -> Result<()> {
    on_each_device(|device| {
        for (start, len) in [(16, 50_003), (16, 49_152), (1, 50_003)] {
            let mut values: Vec<u8> = noise(60_000).into_iter().map(|value| value as u8).collect();
            let (target, source) =
                (upload(device, U8, &[60_000], &values)?, upload(device, U8, &[len], &values[..len])?);
            target.assign(|whole| whole.sliced(source.shape(), &[start], &[1]), &source)?;
            values.copy_within(..len, start);
            assert!(download::<u8>(&target)? == values, "{len} from {start}");
        }
        Ok(())
    })
}

#[test]
fn windows_follow_their_edge_rules() -> Result<()> {
    on_each_device(|device| {
        let values = noise(64 * 7);
        let source = upload(device, S32, &[64, 7], &values)?;
        for rule in [EdgeRule::Wrap, EdgeRule::Clamp, EdgeRule::Mirror, EdgeRule::Zero] {
            for (extents, starts) in [([300, 31], [-150, -16]), ([64, 400], [0, -20])] {
                let along =
                    |dim, at| Edge { dim, rule, start: starts[dim], step: 1, extent: source.shape()[dim] }.source(at);
                let at = |n: usize| Some(values[along(0, n % extents[0])? + 64 * along(1, n / extents[0])?]);
                let expected: Vec<_> = (0..extents[0] * extents[1]).map(|n| at(n).unwrap_or(0)).collect();
                let window = source.window(Shape::new(&extents)?, &starts, rule)?;
                assert!(download::<i32>(&window)? == expected, "{rule:?} from {starts:?}");
            }
        }
        Ok(())
    })
}

#[test]
fn gathers_clamp_and_scatters_skip() -> Result<()> {
    on_each_device(|device| {
        let (values, len) = (noise(1 << 15), 20_001);
        let indices: Vec<i32> = (0..len).map(|n| 35_000 - 2 * n).collect();
        let source = upload(device, S32, &[values.len()], &values)?;
        let locate = |_: &Layout| upload(device, S32, &[indices.len()], &indices);
        let gathered: Vec<_> = indices.iter().map(|&at| values[at.clamp(0, (1 << 15) - 1) as usize]).collect();
        assert!(download::<i32>(&source.gather(locate)?)? == gathered);

        source.scatter(locate, &scalar(device, S32, -1.0))?;
        let scattered: Vec<_> = values.iter().enumerate().map(|(n, &old)| if n % 2 == 0 { -1 } else { old }).collect();
        assert!(download::<i32>(&source)? == scattered);
        Ok(())
    })
}

#[test]
fn scalars_that_outgrow_the_arguments_go_through_memory() -> Result<()> {
    on_each_device(|device| {
        let mut sum = upload(device, C64, &[2], &[0.0, 1.0, 2.0, 3.0f64])?;
        for n in 1..=100 {
            sum = sum.binary(Add, &scalar(device, C64, n.into()))?;
        }
        assert_eq!(download::<f64>(&sum)?, [5050.0, 1.0, 5052.0, 3.0]);
        Ok(())
    })
}

#[test]
fn sums_hold_for_every_aspect_ratio() -> Result<()> {
    let shapes = [[1, 1, 9], [1, 3, 999], [1, 32, 77], [1, 1001, 5], [1, 300_001, 1], [1, 40_000, 3]];
    let across = [[3, 70_001, 1], [4099, 3, 2], [128, 3000, 1], [2, 2, 1001], [37, 300, 3]];
    on_each_device(|device| {
        for extents @ [before, within, after] in shapes.into_iter().chain(across) {
            let values = noise(before * within * after);
            let mut expected = vec![0i32; before * after];
            for (n, &value) in values.iter().enumerate() {
                let total = &mut expected[n % before + n / (before * within) * before];
                *total = total.wrapping_add(value);
            }
            let sums = upload(device, S32, &extents, &values)?.reduce(ReduceOp::Sum, 1..2)?;
            assert!(download::<i32>(&sums)? == expected, "{extents:?}");
        }
        Ok(())
    })
}

#[test]
fn a_float_sum_does_not_depend_on_alignment() -> Result<()> {
    on_each_device(|device| {
        let values: Vec<f32> = noise(100_001).into_iter().map(|value| (value - (1 << 19)) as f32 / 3.0).collect();
        let aligned = upload(device, F32, &[100_000], &values[1..])?;
        let shifted =
            upload(device, F32, &[100_001], &values)?.view(|whole| whole.sliced(aligned.shape(), &[1], &[1]))?;
        assert_eq!(aligned.reduce(ReduceOp::Sum, 0..1)?.first()?, shifted.reduce(ReduceOp::Sum, 0..1)?.first()?);
        Ok(())
    })
}

#[test]
fn the_first_of_equal_magnitudes_wins() -> Result<()> {
    on_each_device(|device| {
        let mut values = vec![[2.0f32, 0.0]; 50_000];
        (values[0], values[700], values[701]) = ([f32::NAN, 9.0], [0.0, -3.0], [0.0, -1.0]);
        (values[1024], values[1026], values[40_000]) = ([3.0, 0.0], [1.0, 0.0], [0.0, 3.0]);
        let array = upload(device, C32, &[values.len()], &values)?;
        assert_eq!(array.reduce(ReduceOp::Max, 0..1)?.first()?.parts(), [0.0, -3.0]);
        assert_eq!(array.reduce(ReduceOp::Min, 0..1)?.first()?.parts(), [0.0, -1.0]);
        Ok(())
    })
}

#[test]
fn positions_reach_past_32_bits() -> Result<()> {
    on_each_device(|device| {
        let mut layout = Layout::packed(Shape::new(&[3, 2])?);
        layout.strides[1] = 1 << 40;
        let positions = Array::positions(device, S64, &layout);
        assert_eq!(positions.reduce(ReduceOp::Sum, 0..2)?.first()?.integer(), Some((3 << 40) + 6));
        assert_eq!(download::<i64>(&positions)?, [0, 1, 2, 1 << 40, (1 << 40) + 1, (1 << 40) + 2]);
        Ok(())
    })
}

#[test]
fn an_accelerator_takes_more_than_2_to_the_32_elements() -> Result<()> {
    on_each_device(|device| {
        if !device.info().is_accelerator || device.info().memory < 32 << 30 {
            skip(&format!("{} is too small or too slow", device.info().name));
            return Ok(());
        }
        let shape = Shape::new(&[(1 << 32) + 259])?;
        let bytes = Array::positions(device, S64, &Layout::packed(shape)).convert(U8)?;
        bytes.eval()?;
        let sum = bytes.convert(S64)?.reduce(ReduceOp::Sum, 0..1)?.first()?;
        assert_eq!(sum.integer(), Some(((1 << 24) + 1) * 32_640 + 3));
        Ok(())
    })
}

#[test]
fn philox_gives_the_published_block() -> Result<()> {
    on_each_device(|device| {
        let output = Buffer::new(device, 4096)?;
        let (generator, distribution) = (Generator::Philox, Distribution::Uniform);
        device.random(
            Draw { generator, distribution, dtype: U32, len: 1024, seed: 0, counter: 0 },
            Outlet::Memory(&output),
        )?;
        let words = download::<u32>(&Array::from_buffer(output, U32, Layout::packed(Shape::new(&[1024])?))?)?;
        assert_eq!([0, 256, 512, 768].map(|n| words[n]), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
        Ok(())
    })
}
