// Operators, numbers as operands and results, and exceptions.
#include <cstring>
#include <sstream>
#include <utility>

#include "expect.hpp"

using namespace af;

static void values() {
    array a = {1.f, 2.f, 4.f};
    EXPECT_VALUES(8 / a - a * 2 + 0.5, 6.5, 0.5, -5.5);
    EXPECT_VALUES(-a, -1, -2, -4);
    EXPECT_VALUES(a >= 2 && !(a == 4), 0, 1, 0);
    EXPECT_VALUES((a.as(s32) << 2 | 1) % 7, 5, 2, 3);
    EXPECT_VALUES(clamp(a, 1.5, 3.0) + min(a, 2.0), 2.5, 4, 5);
    EXPECT_VALUES(select(a > 1, a, -1.0), -1, 2, 4);
    EXPECT_VALUES(imag(a * cfloat(0, 2)), 2, 4, 8);
    EXPECT_VALUES(diff1(join(0, a, a)), 1, 2, -3, 1, 2);
    EXPECT(a.T().dims() == dim4(1, 3));
    a += 1;
    a *= a;
    EXPECT_VALUES(a, 4, 9, 25);
    a = 3;
    EXPECT_VALUES(a, 3, 3, 3);
}

static void types() {
    const auto of = [](dtype type) { return constant(1, 2, type); };
    EXPECT((of(f32) * 2.0).type() == f32);
    EXPECT((of(f32) + 2ll).type() == f32);
    EXPECT((of(f16) * 2.0).type() == f16);
    EXPECT((of(s32) * 2.0).type() == f32);
    EXPECT((of(u8) + 1).type() == s32);
    EXPECT((of(s32) + 1l).type() == s64);
    EXPECT((of(f32) * cdouble(0, 1)).type() == c32);
    EXPECT((of(s32) *= 2.5).type() == s32);
    EXPECT(constant(1, 2).type() == f32 && constant(1ll, 2).type() == s64);
    EXPECT((array() + 1).isempty());
}

static void numbers() {
    const long long odd = (1ll << 60) + 1;
    EXPECT((constant(odd, 1) + odd).scalar<long long>() == 2 * odd);
    const array a(dim4(2, 2), {1, -2, 0, 7});
    EXPECT(sum<int>(a) == 6 && min<short>(a) == -2 && max<double>(a) == 7 && a.nonzeros() == 3);
    EXPECT_VALUES(sum<array>(a), 6);
    EXPECT_VALUES(sum(a.row(1)), 5);
    EXPECT(sum<cfloat>(constant(cfloat(1, 2), 3)) == cfloat(3, 6));

    int *host = a.host<int>();
    EXPECT(host[3] == 7);
    freeHost(host);

    const half bits = constant(-1.5, 1, f16).scalar<half>();
    EXPECT(bits.data_ == 0xbe00);
    EXPECT_VALUES(constant(bits, 2), -1.5, -1.5);

    EXPECT(cfloat(1, 2) * cdouble(3, 4) == cdouble(-5, 10) && abs(cfloat(3, 4)) == 5);
    std::stringstream text;
    text << cfloat(1, 2) << ' ' << cdouble(3, 4) << ' ' << dim4(2, 3) * dim4(2, 2);
    EXPECT(text.str() == "(1, 2) (3 4) 4 6 1 1");
    cdouble first, second;
    text >> first >> second;
    EXPECT(first == cdouble(1, 2) && second == cdouble(3, 4));
    EXPECT(Pi > 3.14159 && Pi < 3.1416 && Inf > 1e308 && NaN != NaN);
}

static void reductions() {
    const array keys = {1, 1, 2}, values = {3.f, 5.f, 4.f};
    EXPECT(product<int>(values) == 60 && allTrue<bool>(values) && mean<float>(values) == 4);
    EXPECT(var<float>(values, AF_VARIANCE_SAMPLE) == 1);
    EXPECT_VALUES(accum(values), 3, 8, 12);

    array found = values, at;
    max(found, at, found);
    EXPECT_VALUES(found, 5);
    EXPECT_VALUES(at, 1);
    sumByKey(at, found, keys, values);
    EXPECT_THROWS(AF_ERR_ARG, max(found, at, values, 7));
    EXPECT_VALUES(at, 1, 2);
    EXPECT_VALUES(found, 8, 4);
}

static void engines() {
    randomEngine one(AF_RANDOM_ENGINE_THREEFRY, 5), other;
    other.setType(one.getType());
    other.setSeed(one.getSeed());
    const std::vector<float> drawn = valuesOf(randu(8, f32, one));
    EXPECT(drawn == valuesOf(randu(8, f32, other)));
    EXPECT(drawn != valuesOf(randu(8, f32, one)));
    setSeed(9);
    EXPECT(getDefaultRandomEngine().getSeed() == 9);
}

static void exceptions() {
    array a = constant(1, 2);
    EXPECT_THROWS(AF_ERR_SIZE, a += constant(1, 3));
    EXPECT_THROWS(AF_ERR_TYPE, a.host<int>());
    EXPECT_THROWS(AF_ERR_SIZE, batchFunc(a, constant(1, 3), [](const array &x, const array &y) { return x + y; }));
    EXPECT(!gforGet());
    EXPECT_VALUES(a, 1, 1);
    try {
        moddims(a, 3);
        EXPECT(false);
    } catch (const std::exception &e) {
        EXPECT(std::strstr(e.what(), "ArrayFire Exception (") == e.what() && std::strstr(e.what(), ":203):\n"));
    }
}

static void ownership() {
    array a = constant(2, 2), b = a + 1;
    eval(a, b);
    const array moved = std::move(a);
    EXPECT(a.get() == nullptr);
    a = b;
    EXPECT_VALUES(a * moved, 6, 6);
}

int main() {
    const timer start = timer::start();
    values();
    types();
    numbers();
    reductions();
    engines();
    exceptions();
    ownership();
    size_t bytes, buffers, bytesInUse, buffersInUse;
    deviceMemInfo(&bytes, &buffers, &bytesInUse, &buffersInUse);
    EXPECT(buffersInUse == 0);
    EXPECT(timer::stop(start) > 0);
    return failures != 0;
}
