// Checks for the C++ programs, which also compile against ArrayFire's own headers. `main` returns `failures != 0`.
#pragma once

#include <arrayfire.h>

#include <cstdio>
#include <vector>

static int failures = 0;

inline void expect(bool holds, const char *what, int line) {
    if (holds) return;
    std::printf("line %d: expected %s\n", line, what);
    failures++;
}

inline std::vector<float> valuesOf(const af::array &a) {
    std::vector<float> values(a.elements());
    if (!values.empty()) a.as(f32).host(values.data());
    return values;
}

inline void expectValues(const af::array &a, const std::vector<float> &wanted, const char *what, int line) {
    const std::vector<float> values = valuesOf(a);
    expect(values == wanted, what, line);
    if (values == wanted) return;
    std::printf("  got");
    for (float value : values) std::printf(" %g", value);
    std::printf("\n");
}

template <class Action> af_err codeThrownBy(Action action) {
    try {
        action();
    } catch (af::exception &e) {
        return e.err();
    }
    return AF_SUCCESS;
}

#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__, __LINE__)
#define EXPECT_VALUES(a, ...) expectValues(a, {__VA_ARGS__}, #a " to be " #__VA_ARGS__, __LINE__)
#define EXPECT_THROWS(code, ...) expect(codeThrownBy([&] { __VA_ARGS__; }) == code, #__VA_ARGS__ ": " #code, __LINE__)
