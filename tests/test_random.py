"""Each engine is the generator that it is named after, and gives one stream on every backend."""

import ctypes as C
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from afcall import BACKENDS, NUMPY, TYPE_CODE, dims_of
from arrays import ARG, SIZE, TYPE, ask, refusal
from opinions import vouches_for

PHILOX, THREEFRY, MERSENNE = 100, 200, 300
SEED = 0x1234_5678_9ABC_DEF0
U32, U64 = np.uint32, np.uint64


def halves(number):
    return (number & U64(0xFFFFFFFF)).astype(U32), (number >> U64(32)).astype(U32)


def philox(seed, counter, third=0, fourth=0):
    x, key = [*halves(counter), U32(third), U32(fourth)], halves(np.array([seed], U64))
    for _ in range(10):
        a, b = halves(x[0] * np.array([0xD2511F53], U64)), halves(x[2] * np.array([0xCD9E8D57], U64))
        x = [b[1] ^ x[1] ^ key[0], b[0], a[1] ^ x[3] ^ key[1], a[0]]
        key = key[0] + U32(0x9E3779B9), key[1] + U32(0xBB67AE85)
    return np.array(x)


def threefry(seed, counter, rounds=16):
    keys = list(halves(np.array([seed], U64)))
    keys.append(keys[0] ^ keys[1] ^ U32(0x1BD11BDA))
    x, y = (word + key for word, key in zip(halves(counter), keys))
    for n in range(1, rounds + 1):
        rotation = [13, 15, 26, 6, 17, 29, 16, 24][(n - 1) % 8]
        x = x + y
        y = (y << U32(rotation) | y >> U32(32 - rotation)) ^ x
        if n % 4 == 0:
            x, y = x + keys[n // 4 % 3], y + keys[(n // 4 + 1) % 3] + U32(n // 4)
    return np.array([x, y])


def create(af, kind, seed=SEED):
    return C.c_void_p(ask(af, "af_create_random_engine", C.c_void_p, kind, seed))


def draw(af, engine, count, dtype="u32", distribution="uniform"):
    return af.new(f"af_random_{distribution}", 1, dims_of([count]), TYPE_CODE[dtype], engine).host().ravel()


def randu(af, count=8):
    return af.new("af_randu", 1, dims_of([count]), 0).host().ravel()


def linear_complexity(bits):
    """The length of the shortest linear recurrence, by Berlekamp and Massey."""
    current, previous, length, window = 1, 1, 0, 0
    for n, bit in enumerate(bits):
        window, previous = window << 1 | bit, previous << 1
        if (current & window).bit_count() & 1:
            current, before = current ^ previous, current
            if 2 * length <= n:
                length, previous = n + 1 - length, before
    return length


def test_the_references_give_the_published_blocks():
    zero = np.zeros(1, U64)
    assert philox(0, zero).ravel().tolist() == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert threefry(0, zero, 13).ravel().tolist() == [0x9D1C5EC6, 0x8BD50731]
    assert threefry(0, zero, 20).ravel().tolist() == [0x6B200159, 0x99BA4EFE]


@pytest.mark.parametrize("kind", [PHILOX, THREEFRY])
@vouches_for("af_random_uniform")
def test_counter_engines_follow_their_definitions(af, kind):
    engine, tiles = create(af, kind), 40
    draw(af, engine, 77)
    counters = (77 + np.arange(tiles)[:, None] * 1024 + np.arange(256)).astype(U64)
    if kind == PHILOX:
        words = philox(SEED, counters)
    else:
        words = np.concatenate([threefry(SEED, counters), threefry(SEED, counters + U64(256))])
    np.testing.assert_array_equal(draw(af, engine, tiles * 1024 - 300), words.transpose(1, 0, 2).ravel()[:-300])


def test_mersenne_is_a_twister_of_degree_11213(af):
    def times(x, rows):
        return np.bitwise_xor.reduce([row * (x >> bit & 1) for bit, row in enumerate(rows)]).item()

    state, outputs = philox(SEED, np.array([16384], U64), np.arange(88), 1).T.ravel()[:351].tolist(), []
    for n in range(2 * 11213 + 500):
        x = state[n] & 0xFFF80000 ^ state[n + 1]
        y, z = (x ^ x << 19 ^ state[n + 88] >> 5) & 0xFFFFFFFF, state[n + 87] ^ state[n + 87] >> 16
        state.append(y ^ times(y, [0xABA4D62C, 0xBB076F87, 0x22000000, 0x95BA]))
        outputs.append(state[-1] ^ times(z ^ z >> 8, [0x06100000, 0x25D80000, 0x282C0000, 0x3302DE00]))
    assert linear_complexity(word >> 31 for word in outputs) == 11213
    np.testing.assert_array_equal(draw(af, create(af, MERSENNE), 32001)[16384:], outputs[: 32001 - 16384])


@pytest.mark.parametrize(
    ("kind", "dtype"), [(PHILOX, "f32"), (PHILOX, "f16"), (THREEFRY, "f64"), (MERSENNE, "f32"), (MERSENNE, "f64")]
)
@vouches_for("af_random_normal")
def test_normal_numbers_are_box_muller_of_the_uniform_bits(af, kind, dtype):
    bits, count = 64 if dtype == "f64" else 32, 1 << 20
    x, y = draw(af, create(af, kind), count, f"u{bits}").reshape(-1, 2, 256).transpose(1, 0, 2)
    fraction = (x.astype(f"f{bits // 8}") + 0.5) / 2.0**bits
    radius, angle = np.sqrt(-2 * np.log(fraction.astype("f8"))), y.view(f"i{bits // 8}") * (2 * np.pi / 2.0**bits)
    expected = np.stack([radius * np.sin(angle), radius * np.cos(angle)], 1).ravel()
    got = draw(af, create(af, kind), count - 333, dtype, "normal").astype("f8")
    np.testing.assert_allclose(got, expected[:-333], rtol=0, atol={"f16": 3e-3, "f32": 1e-5, "f64": 1e-13}[dtype])
    np.testing.assert_allclose([got.mean(), got.var(), (got**4).mean() / 3], [0, 1, 1], atol=0.015)


@pytest.mark.parametrize(("kind", "dtype"), [(THREEFRY, "u8"), (THREEFRY, "c32"), (MERSENNE, "f16"), (MERSENNE, "s64")])
def test_every_backend_draws_the_same_even_stream(af, backend, kind, dtype):
    def draws():
        engine = create(af, kind)
        return np.concatenate([draw(af, engine, count, dtype) for count in (1, 255, 70001, 5)])

    own = draws()
    af.call("af_set_backend", BACKENDS["cpu"])
    np.testing.assert_array_equal(own, draws())
    values = own.view(own.real.dtype).astype("f8")
    if dtype[0] in "us":
        values = values / 2.0 ** (8 * own.itemsize) % 1
    np.testing.assert_allclose(np.histogram(values, 8, (0, 1))[0] / values.size, 1 / 8, atol=0.006)


def test_a_retained_engine_shares_its_position_but_not_its_type(af):
    engine, fresh = create(af, PHILOX), create(af, PHILOX)
    other = C.c_void_p(ask(af, "af_retain_random_engine", C.c_void_p, engine))
    for handle in (engine, other):
        np.testing.assert_array_equal(draw(af, handle, 9), draw(af, fresh, 9))
    af.call("af_random_engine_set_type", C.byref(other), THREEFRY)
    af.call("af_random_engine_set_seed", C.byref(other), 5)
    assert [ask(af, "af_random_engine_get_type", C.c_int, handle) for handle in (engine, other)] == [PHILOX, THREEFRY]
    assert ask(af, "af_random_engine_get_seed", C.c_ulonglong, engine) == 5
    af.call("af_release_random_engine", engine)
    np.testing.assert_array_equal(draw(af, other, 9), draw(af, create(af, THREEFRY, 5), 9))
    assert "released" in refusal(af, draw, af, engine, 9)[1]


def test_each_thread_has_a_default_engine_that_it_lends(af, backend):
    def in_a_new_thread():
        af.call("af_set_backend", BACKENDS[backend])
        first = randu(af)
        lent = C.c_void_p(ask(af, "af_get_default_random_engine", C.c_void_p))
        assert ask(af, "af_get_default_random_engine", C.c_void_p) == lent.value
        af.call("af_random_engine_set_seed", C.byref(lent), 7)
        af.call("af_release_random_engine", lent)
        lent = ask(af, "af_get_default_random_engine", C.c_void_p)
        assert ask(af, "af_get_seed", C.c_ulonglong) == ask(af, "af_random_engine_get_seed", C.c_ulonglong, lent) == 7
        return first

    af.call("af_set_seed", 99)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(in_a_new_thread).result()
    np.testing.assert_allclose(first[:5], [0.6010, 0.0278, 0.9806, 0.2126, 0.0655], atol=1e-4)
    assert ask(af, "af_get_seed", C.c_ulonglong) == 99
    af.call("af_set_seed", 0)
    np.testing.assert_array_equal(randu(af), first)


def test_a_refused_draw_does_not_move_the_engine(af):
    engine = create(af, PHILOX)
    for dtype in (name for name in NUMPY if name[0] not in "fc"):
        assert refusal(af, draw, af, engine, 3, dtype, "normal")[0] == TYPE
    assert refusal(af, draw, af, engine, 0)[0] == SIZE
    assert refusal(af, af.new, "af_randn", 0, None, 0)[0] == SIZE
    assert refusal(af, draw, af, None, 3)[0] == refusal(af, create, af, 101)[0] == ARG
    assert refusal(af, af.call, "af_random_engine_set_seed", None, 1)[0] == ARG
    assert "not a random engine" in refusal(af, draw, af, af.upload(np.ones(1, "f4")), 3)[1]
    np.testing.assert_array_equal(draw(af, engine, 9), draw(af, create(af, PHILOX), 9))


@vouches_for("af_randu", "af_randn")
def test_the_default_engine_is_philox(af):
    af.call("af_set_seed", SEED)
    engine = create(af, PHILOX)
    for name, distribution in (("af_randu", "uniform"), ("af_randn", "normal")):
        got = af.new(name, 1, dims_of([999]), 0).host().ravel()
        np.testing.assert_array_equal(got, draw(af, engine, 999, "f32", distribution))
    af.call("af_set_seed", 0)
