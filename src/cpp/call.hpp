// Calling the C API: arrays go in as handles, results come out as values, and failures are thrown.
#pragma once

#include <af/array.h>

// This layer defines the deprecated functions too.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace af {

/// Throws for a refusal of this layer's own.
[[noreturn]] [[gnu::format(printf, 2, 3)]] void refuse(af_err code, const char *format, ...);

inline af_array lowered(const array &argument) { return argument.get(); }
template <class T> const T &lowered(const T &argument) { return argument; }

template <class Function, class... Arguments> void call(Function function, const Arguments &...arguments) {
    detail::check(function(lowered(arguments)...));
}

/// The value that `function` writes through its first parameter.
template <class Result, class... Parameters, class... Arguments>
Result query(af_err (*function)(Result *, Parameters...), const Arguments &...arguments) {
    Result result{};
    call(function, &result, arguments...);
    return result;
}

/// The array that `function` makes.
template <class Function, class... Arguments> array make(Function function, const Arguments &...arguments) {
    return array(query(function, arguments...));
}

/// An output parameter. The target is replaced only after a successful call, so it may also be an input.
template <class Owner> class Into {
public:
    explicit Into(Owner &target) : target(target) {}
    Into(const Into &) = delete;
    ~Into() {
        if (handle) target = Owner(handle);
    }
    operator void **() const { return &handle; }

private:
    Owner &target;
    mutable void *handle = nullptr;
};

/// A negative `dim` stands for the first dimension longer than 1.
inline dim_t chosenDim(const array &in, dim_t dim) {
    if (dim >= 0) return dim;
    const dim4 shape = in.dims();
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (shape.dims[d] > 1) return d;
    }
    return 0;
}

/// Defines the overloads of `NAME(const dim4 &, dtype)` that take the sizes one by one.
#define SIZE_OVERLOADS(NAME) \
    array NAME(dim_t d0, dtype ty) { return NAME(dim4(d0), ty); } \
    array NAME(dim_t d0, dim_t d1, dtype ty) { return NAME(dim4(d0, d1), ty); } \
    array NAME(dim_t d0, dim_t d1, dim_t d2, dtype ty) { return NAME(dim4(d0, d1, d2), ty); } \
    array NAME(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype ty) { return NAME(dim4(d0, d1, d2, d3), ty); }

}  // namespace af
