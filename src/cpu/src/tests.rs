//! Runs programs of many shapes on the device, and compares each with a loop over single elements.

use std::sync::Arc;

use bytemuck::Pod;
use ferrofire_core::DType::{self, *};
use ferrofire_core::device::Scan;
use ferrofire_core::*;

use crate::device;

fn shape(extents: &[usize]) -> Shape {
    Shape::new(extents).unwrap()
}

fn stored<T: Pod>(dtype: DType, extents: &[usize], values: &[T]) -> Array {
    let fill = |buffer: &Buffer| device().upload(buffer, 0, bytemuck::cast_slice(values));
    Array::generate(device(), dtype, shape(extents), fill).unwrap()
}

fn numbered(extents: &[usize]) -> Array {
    stored(S32, extents, &(1..=shape(extents).len() as i32).collect::<Vec<_>>())
}

fn values<T: Pod>(array: &Array) -> Vec<T> {
    let buffer = Arc::new(Buffer::new(device(), array.shape().len() * array.dtype().size()).unwrap());
    let output = View { buffer: buffer.clone(), layout: Layout::packed(array.shape()) };
    device().map(&Array::program(&[array]).unwrap(), &[output]).unwrap();
    let mut values = vec![T::zeroed(); array.shape().len()];
    device().download(bytemuck::cast_slice_mut(&mut values), &buffer, 0).unwrap();
    values
}

fn coordinates([a, b, c]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..a * b * c).map(move |n| [n % a, n / a % b, n / a / b])
}

#[test]
fn windows_follow_their_edge_rules() {
    let sources = [[3, 5, 2], [1, 700, 1], [300, 1, 3], [40, 30, 1], [1, 1, 1], [2, 1, 9]];
    let boxes = [[3, 900, 2], [2500, 7, 9], [40, 130, 3], [1, 1, 50], [2, 400, 9], [300, 300, 3]];
    for rule in [EdgeRule::Wrap, EdgeRule::Clamp, EdgeRule::Mirror, EdgeRule::Zero] {
        for (source, extents) in sources.into_iter().flat_map(|source| boxes.map(|extents| (source, extents))) {
            for starts in [[0, 0, 0], [-7, 2, -1], [0, -3, 0]] {
                let read = |at: [usize; 3]| {
                    let along = |dim: usize| {
                        Edge { dim, rule, start: starts[dim], step: 1, extent: source[dim] }.source(at[dim])
                    };
                    Some(1 + along(0)? + source[0] * (along(1)? + source[1] * along(2)?))
                };
                let wanted: Vec<_> = coordinates(extents).map(|at| read(at).unwrap_or(0) as i32).collect();
                let window = numbered(&source).window(shape(&extents), &starts, rule).unwrap();
                assert!(values::<i32>(&window) == wanted, "{rule:?} {source:?} {extents:?} {starts:?}");
            }
        }
    }
}

#[test]
fn a_strided_output_keeps_its_gaps() {
    for (rows, columns) in [(3, 900), (700, 300)] {
        let target = numbered(&[2 * rows, columns]);
        let part = |whole: &Layout| whole.sliced(shape(&[rows, columns]), &[1, columns - 1], &[2, -1]);
        let source = Array::coordinates(device(), S32, 1, columns).unwrap();
        target.assign(part, &source).unwrap();
        let wanted = (0..2 * rows * columns).map(|n| if n % 2 == 0 { n + 1 } else { columns - 1 - n / (2 * rows) });
        assert!(values::<i32>(&target).into_iter().eq(wanted.map(|n| n as i32)));
    }
}

#[test]
fn reductions_cover_every_aspect_ratio() {
    for inner in [1, 2, 3, 31, 32, 100, 2049, 5000] {
        for count in [1, 2, 3, 12, 32, 63, 64, 65, 129, 1000, 4097, 20_000, 600_000] {
            for outer in [1, 5, 700].into_iter().filter(|outer| inner * count * outer < 3_000_000) {
                let hash = |n: usize| (n as i32).wrapping_mul(0x2545_F491);
                let data: Vec<_> = (0..inner * count * outer).map(hash).collect();
                let array = stored(S32, &[inner, count, outer], &data);
                for (op, fold) in [(ReduceOp::Sum, i32::wrapping_add as fn(_, _) -> _), (ReduceOp::Min, i32::min)] {
                    let line = |i, o| (0..count).map(move |k| hash(i + inner * (k + count * o)));
                    let wanted = coordinates([inner, 1, outer]).filter_map(|[i, _, o]| line(i, o).reduce(fold));
                    let got = values::<i32>(&array.reduce(op, 1..2).unwrap());
                    assert!(got.into_iter().eq(wanted), "{op:?} {inner} {count} {outer}");
                }
            }
        }
    }
}

#[test]
fn a_sum_does_not_depend_on_how_its_values_are_made() {
    for extents in [[32, 999], [1000, 333], [3, 50_000]] {
        let term = |extents: &[usize]| numbered(extents).convert(F32).unwrap().unary(UnaryOp::Sin).unwrap();
        for dims in [0..1, 1..2, 0..2] {
            let lazy = || term(&[extents[0]]).binary(BinaryOp::Mul, &term(&extents)).unwrap();
            let plain = stored(F32, &extents, &values::<f32>(&lazy()));
            let [a, b] =
                [lazy(), plain].map(|array| values::<f32>(&array.reduce(ReduceOp::Sum, dims.clone()).unwrap()));
            assert!(a == b, "{extents:?} {dims:?}");
        }
    }
}

#[test]
fn two_steps_in_one_loop_round_as_two_do() {
    use BinaryOp::{Add, Mul, Sub};
    let whole = shape(&[2500]);
    for dtype in [F32, F64] {
        let kept = |array: &Array| array.copy().unwrap();
        let wave = |op| kept(&numbered(&[2500]).convert(dtype).unwrap().unary(op).unwrap());
        let waves = [UnaryOp::Sin, UnaryOp::Sqrt, UnaryOp::Cos].map(wave);
        let scalars = [0.3, -1.7, 9.1].map(|value| Array::full(device(), Scalar::from_f64(dtype, value), whole));
        for [first, second, singles] in coordinates([3, 3, 8]) {
            let [a, b, c] = [0, 1, 2].map(|n| if singles >> n & 1 == 1 { &scalars[n] } else { &waves[n] });
            let [first, second] = [first, second].map(|n| [Add, Sub, Mul][n]);
            for form in 0..4 {
                let outer = |inner: &Array| match form {
                    0 => inner.binary(second, c),
                    1 => c.binary(second, inner),
                    2 => inner.binary(second, inner),
                    _ => inner.binary(second, c)?.binary(first, inner)?.binary(second, a),
                };
                let inner = || a.binary(first, b).unwrap();
                let [merged, apart] = [inner(), kept(&inner())].map(|inner| outer(&inner).unwrap().to_bytes().unwrap());
                assert!(merged == apart, "{dtype} {first:?} {second:?} {singles:03b} {form}");
            }
        }
    }
}

#[test]
fn a_value_for_each_column_equals_its_tiled_copy() {
    use BinaryOp::*;
    // The longest is prefetched.
    for ([rows, columns, slices], dtype) in [([128, 9, 2], F32), ([131, 5, 3], F64), ([1500, 67, 3], F32)] {
        let whole = shape(&[rows, columns, slices]);
        let wave = |extents: &[usize]| numbered(extents).convert(dtype).unwrap().unary(UnaryOp::Sin).unwrap();
        let (many, each) = (wave(&whole[..]).copy().unwrap(), wave(&[1, 2 * columns, slices]).copy().unwrap());
        let backwards = |all: &Layout| all.sliced(shape(&[1, columns, slices]), &[0, 2 * columns - 1], &[1, -2]);
        let level = each.view(backwards).unwrap();
        let tiled = level.broadcast_to(whole).unwrap().copy().unwrap();
        for op in [Add, Sub, Mul, Div, Min, Max, Lt, Le] {
            let results = |other: &Array| {
                let sums = many.binary(op, other)?.convert(dtype)?;
                let running = sums.scan(Scan { op: ReduceOp::Sum, dim: 1, inclusive: true }, None)?;
                let twice = other.binary(op, other)?;
                Ok::<_, Error>(
                    [running, other.binary(op, &many)?, twice.broadcast_to(whole)?]
                        .map(|array| array.to_bytes().unwrap()),
                )
            };
            assert!(results(&level).unwrap() == results(&tiled).unwrap(), "{op:?} over {whole}");
        }
    }
}

#[test]
fn long_sums_are_exact() {
    let total =
        |dtype, len| Array::full(device(), Scalar::from_integer(dtype, 1), shape(&[len])).reduce(ReduceOp::Sum, 0..1);
    assert_eq!(values::<f32>(&total(F32, 1 << 25).unwrap()), [(1 << 25) as f32]);
    assert_eq!(values::<u32>(&total(U32, (1 << 31) + 5).unwrap()), [(1 << 31) + 5]);
}

#[test]
fn extremes_skip_nan_and_keep_the_first_of_a_tie() {
    for len in [2, 3, 8, 5000] {
        let mut reals = vec![f32::NAN; len];
        assert!(values::<f32>(&stored(F32, &[len], &reals).reduce(ReduceOp::Min, 0..1).unwrap())[0].is_nan());
        reals[1] = -3.0;
        assert_eq!(values::<f32>(&stored(F32, &[len], &reals).reduce(ReduceOp::Max, 0..1).unwrap()), [-3.0]);
        let mut numbers = vec![[-4e200, 3e200]; len];
        numbers[..2].copy_from_slice(&[[f64::NAN, f64::INFINITY], [3e200, 4e200]]);
        for op in [ReduceOp::Min, ReduceOp::Max] {
            assert_eq!(values::<[f64; 2]>(&stored(C64, &[len], &numbers).reduce(op, 0..1).unwrap()), [numbers[1]]);
        }
    }
}

#[test]
#[allow(clippy::unnecessary_cast, reason = "each expression stands for every integer type")]
fn integers_have_an_answer_at_every_extreme() {
    for dtype in [S8, U8, S16, U16, S32, U32, S64, U64] {
        ferrofire_loops::with_type!(dtype, T in integer => {
            let ends = [T::MIN, T::MIN + 1, T::MAX - 1, T::MAX, !0, 0, 1, 2, 7, T::BITS as T - 1, T::BITS as T];
            let (a, b) = (stored(dtype, &[11], &ends), stored(dtype, &[1, 11], &ends));
            let check = |op, wanted: fn(T, T) -> T| {
                let wanted: Vec<_> = coordinates([11, 11, 1]).map(|[i, j, _]| wanted(ends[i], ends[j])).collect();
                assert_eq!(values::<T>(&a.binary(op, &b).unwrap()), wanted, "{op:?} of {dtype}");
            };
            check(BinaryOp::Div, |a, b| if b == 0 { 0 } else { a.wrapping_div(b) });
            check(BinaryOp::Mod, |a, b| if b == 0 { 0 } else { a.wrapping_rem(b) });
            check(BinaryOp::Shl, |a, b| a.unbounded_shl((b as u64).min(64) as u32));
            check(BinaryOp::Shr, |a, b| a.unbounded_shr((b as u64).min(64) as u32));
            let floats = [f32::NAN, f32::INFINITY, -1e30, -0.9, -1.5, 126.9, T::MAX as f32, T::MIN as f32].repeat(20);
            let wanted: Vec<_> = floats.iter().map(|&x| x as T).collect();
            assert_eq!(values::<T>(&stored(F32, &[160], &floats).convert(dtype).unwrap()), wanted);
        });
    }
}

#[test]
fn indices_outside_the_buffer_are_harmless() {
    let (array, indices) = (numbered(&[256]), stored(S64, &[3], &[-1, 5, i64::MAX]));
    assert_eq!(values::<i32>(&array.gather(|_| Ok(indices.clone())).unwrap()), [1, 6, 256]);
    array.scatter(|_| Ok(indices.clone()), &numbered(&[3])).unwrap();
    assert!(values::<i32>(&array).into_iter().eq((1..=256).map(|n| if n == 6 { 2 } else { n })));
}

#[test]
fn slow_steps_over_a_large_broadcast_input_reach_every_element() {
    let (rows, columns) = (300_007, 7);
    let [long, wide, whole] = [[rows, 1], [1, columns], [rows, columns]]
        .map(|extents| stored(F32, &extents, &(1..=extents[0] * extents[1]).map(|n| n as f32).collect::<Vec<_>>()));
    let three = Array::full(device(), Scalar::from_f64(F32, 3.0), Shape::SCALAR);
    let quotient = [&wide, &whole, &three].iter().fold(long, |a, b| a.binary(BinaryOp::Div, b).unwrap());
    let wanted = (0..rows * columns).map(|n| (n % rows + 1) as f32 / (n / rows + 1) as f32 / (n + 1) as f32 / 3.0);
    assert!(values::<f32>(&quotient).into_iter().eq(wanted));
}
