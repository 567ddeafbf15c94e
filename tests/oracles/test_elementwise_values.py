"""Functions of single elements."""

import math
import operator

import numpy as np
from scipy import special

from afcall import NUMPY, TYPE_CODE
from opinions import ALL, FLOATS, KINDS, REALS, agree, awkward, exact, opinion, wide, wrapped

SHAPE = (40, 3)
SMOOTH = {name: getattr(np, name) for name in ["sqrt", "cbrt", "exp", "expm1", "log", "log1p", "log2", "log10", "abs"]}
SMOOTH |= {name: getattr(np, name) for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh", "floor", "ceil", "trunc"]}
SMOOTH |= {f"a{name}": getattr(np, f"arc{name}") for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]}
SMOOTH |= {
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "round": lambda x: np.trunc(x + np.copysign(wide(0.5), x)),
    "sign": np.signbit,
    "arg": np.angle,
    "erf": lambda x: special.erf(x.astype("f8")),
    "erfc": lambda x: special.erfc(x.astype("f8")),
    "tgamma": lambda x: special.gamma(x.astype("f8")),
    "factorial": lambda x: special.gamma(x.astype("f8") + 1),
    "lgamma": lambda x: np.where(
        np.isinf(x), np.inf, np.where(abs(x) < 1e-30, -np.log(abs(x)), special.gammaln(x.astype("f8")))
    ),
}
# OpenCL allows these more error, and near its zeros `lgamma` has only an absolute accuracy. SciPy's `erfc` is rougher.
ROUGH = {"af_erf", "af_erfc", "af_tgamma", "af_factorial", "af_lgamma"}


def scaled(shape, dtype, kind, seed=0):
    """`awkward`, or of the sizes at which exponentials overflow."""
    if kind != "large":
        return awkward(shape, dtype, kind, seed)
    data = awkward(shape, dtype, "plain", seed)
    return data * {"f16": 12, "f32": 95, "c32": 95, "f64": 720, "c64": 720}[dtype] if dtype in FLOATS else data


@opinion(SMOOTH, dtype=ALL, kind=[*KINDS, "large"])
def test_functions(af, name, dtype, kind):
    data = scaled(SHAPE, dtype, kind)
    if dtype[0] == "c":
        data[~np.isfinite(data)] = [1, -1, 1j, 0, 100, -100j, 1 + 1e-25j][len(name) % 7]
    got = af.new(name, af.upload(data)).host()
    if got.dtype.kind != "f" and dtype not in FLOATS:
        assert not got.any()
        return
    wanted = SMOOTH[name[3:]](wide(data if dtype in FLOATS else data.astype(got.dtype)))
    if name == "af_factorial" and dtype != "f16":
        wanted = special.gamma((data.astype(got.dtype) + 1).astype("f8"))
    floor = 1 if name == "af_lgamma" else np.finfo(got.dtype).tiny / np.finfo(got.dtype).eps
    agree(got, wanted, {"af_erfc": 256}.get(name, 32 if name in ROUGH else 8), abs(wanted) + floor)


def test_small_factorials_are_whole(af):
    for dtype, count in (("i4", 11), ("f8", 19)):
        got = af.new("af_factorial", af.upload(np.arange(count, dtype=dtype))).host().ravel()
        assert got.tolist() == [math.factorial(n) for n in range(count)]


PARTS = {
    "real": np.real,
    "imag": np.imag,
    "conjg": np.conj,
    "cplx": lambda x: x,
    "not": lambda x: x == 0,
    "iszero": lambda x: x == 0,
    "isinf": np.isinf,
    "isnan": np.isnan,
    "bitnot": np.invert,
}


@opinion(PARTS, dtype=ALL, kind=KINDS)
def test_parts_and_tests(af, name, dtype, kind):
    data = awkward(SHAPE, dtype, kind)
    agree(af.new(name, af.upload(data)), PARTS[name[3:]](data), 0)


@opinion("pow2", dtype=[name for name in ALL if name != "b8"], kind=["plain", "tiny"])
def test_powers_of_two(af, name, dtype, kind):
    data = awkward(SHAPE, dtype, kind)
    agree(af.new(name, af.upload(data)), 2 ** wide(data) // 1 if dtype not in FLOATS else 2 ** wide(data))


@opinion("cast", source=ALL, target=ALL, kind=["plain", "special", "huge"])
def test_casts(af, name, source, target, kind):
    data, to = awkward(SHAPE, source, kind), np.dtype(NUMPY[target])
    got = af.new(name, af.upload(data), TYPE_CODE[target])
    if target == "b8" or target in FLOATS or source not in FLOATS:
        return agree(got, data != 0 if target == "b8" else exact(data), 1)
    if source[0] == "f" and (source, kind) != ("f16", "huge"):
        limits, x = np.iinfo(to), np.trunc(wide(data))
        agree(got, np.where(np.isnan(x), 0, np.clip(x, limits.min, limits.max)))


def toward_zero(a, b):
    return 0 if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def whole_root(n, x):
    if n == 0 or x == 0 or x < 0 and n % 2 == 0:
        return 0
    guess = round(abs(x) ** (1 / n)) if n > 1 else abs(x)
    return (guess - (guess**n > abs(x))) * (-1 if x < 0 else 1)


INTEGER = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": toward_zero,
    "mod": lambda a, b: a - b * toward_zero(a, b) if b else 0,
    "rem": lambda a, b: a - b * toward_zero(a, b) if b else 0,
    "minof": min,
    "maxof": max,
    "bitand": operator.and_,
    "bitor": operator.or_,
    "bitxor": operator.xor,
    "bitshiftl": lambda a, b: a << b if 0 <= b < 64 else 0,
    "bitshiftr": lambda a, b: a >> (b if 0 <= b < 64 else 64),
    "pow": lambda a, b: pow(a, b, 2**64) if b >= 0 else a ** (b % 2) if abs(a) == 1 else 0,
}


@opinion(INTEGER, dtype=[name for name in ALL if name[0] in "su"], left=KINDS, right=["plain", "tiny", "special"])
def test_integer_arithmetic(af, name, dtype, left, right):
    a, b = awkward(SHAPE, dtype, left), awkward(SHAPE, dtype, right, 1)
    agree(af.new(name, af.upload(a), af.upload(b), False), np.frompyfunc(INTEGER[name[3:]], 2, 1)(exact(a), exact(b)))


@opinion("root", dtype=[name for name in ALL if name[0] in "su"], kind=KINDS, degree=[1, 2, 3, 5, 70])
def test_integer_roots(af, name, dtype, kind, degree):
    x = awkward(SHAPE, dtype, kind)
    x.flat[:3] = wrapped([3**degree, 3**degree - 1, 49], x.dtype)
    got = af.new(name, af.upload(np.full_like(x, degree)), af.upload(x), False)
    agree(got, np.frompyfunc(whole_root, 2, 1)(degree, exact(x)))


def ieee_remainder(a, b):
    is_defined = np.isfinite(a) & (b != 0)
    return np.where(
        is_defined, np.vectorize(math.remainder)(np.where(is_defined, a, 0), np.where(b == 0, 1, b)), np.nan
    )


FLOATING = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "mod": np.fmod,
    "rem": ieee_remainder,
    "minof": np.minimum,
    "maxof": np.maximum,
    "hypot": np.hypot,
    "atan2": np.arctan2,
    "pow": np.power,
    "root": lambda n, x: x ** (1 / n),
}


@opinion(FLOATING, dtype=["f16", "f32", "f64"], left=KINDS, right=KINDS)
def test_float_arithmetic(af, name, dtype, left, right):
    a, b = awkward(SHAPE, dtype, left), awkward(SHAPE, dtype, right, 1)
    if name == "af_root":
        a = np.resize(np.array([2, 3, 7, 0.5], a.dtype), a.shape)
    got, wanted = af.new(name, af.upload(a), af.upload(b), False), FLOATING[name[3:]](wide(a), wide(b))
    agree(got, wanted, {"af_root": 200, "af_pow": 16}.get(name, 6))


@opinion("add sub mul div pow root minof maxof", dtype=["c32", "c64"], other=["f32", "s16", "c32"])
def test_complex_arithmetic(af, name, dtype, other):
    a, b = awkward(SHAPE, dtype), awkward(SHAPE, other, "tiny" if other == "s16" else "plain", 1) + 2
    a.flat[0] = 0
    x, y = wide(a), wide(b)
    if name == "af_root":
        return agree(af.new(name, af.upload(b), af.upload(a), False), x ** (1 / y), 32)
    picks = {"af_minof": np.where(abs(x) < abs(y), x, y), "af_maxof": np.where(abs(x) > abs(y), x, y)}
    wanted = picks[name] if name in picks else FLOATING[name[3:]](x, y)
    agree(af.new(name, af.upload(a), af.upload(b), False), wanted, 32)


@opinion("cplx2", dtype=REALS, kind=KINDS)
def test_joining_parts(af, name, dtype, kind):
    a, b = awkward(SHAPE, dtype, kind), awkward(SHAPE, dtype, kind, 1)
    got = af.new(name, af.upload(a), af.upload(b), False).host()
    agree(got.real, a, 1), agree(got.imag, b, 1)


COMPARISONS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq")}
COMPARISONS |= {"neq": operator.ne, "and": np.logical_and, "or": np.logical_or}


@opinion(COMPARISONS, left=REALS, right=REALS, kind=["plain", "special"])
def test_comparisons_go_by_value(af, name, left, right, kind):
    a, b = awkward(SHAPE, left, kind), awkward(SHAPE, right, kind, 1)
    if left in ("s32", "u32") and right == "f32":
        b = a.astype("f4")
    agree(af.new(name, af.upload(a), af.upload(b), False), COMPARISONS[name[3:]](wide(a), wide(b)))


@opinion("clamp", dtype=REALS, kind=KINDS)
def test_clamping(af, name, dtype, kind):
    x, *ends = (awkward(SHAPE, dtype, kind, seed) for seed in range(3))
    low, high = np.minimum(*ends), np.maximum(*ends)
    agree(af.new(name, *map(af.upload, (x, low, high)), False), np.minimum(np.maximum(x, low), high), 0)


def test_the_greater_of_a_signed_and_an_unsigned_integer(af):
    a, b = af.upload(np.array([-1, 9], "i4")), af.upload(np.array([3, 3], "u4"))
    assert af.new("af_maxof", a, b, False).host().ravel().tolist() == [3, 9]
