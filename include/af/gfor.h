/* Running every iteration of a loop at once. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

#ifdef __cplusplus
namespace af {

/**
 * `gfor(seq i, n) a(span, i) = b(span, i) * 2;` runs its body once, with the iterations along dimension 3.
 * The arguments after the variable are those of `seq`.
 */
#define gfor(var, ...) for (var = af::seq(af::seq(__VA_ARGS__), true); af::gforToggle();)

/** Whether this thread is inside `gfor`, where element-wise functions broadcast dimensions of size 1. */
AFAPI bool gforGet();
AFAPI void gforSet(bool val);
/** Flips the flag and gives its new value. */
AFAPI bool gforToggle();

typedef array (*batchFunc_t)(const array &lhs, const array &rhs);

/** `func(lhs, rhs)` with broadcasting on. It throws inside `gfor`. */
AFAPI array batchFunc(const array &lhs, const array &rhs, batchFunc_t func);

}  // namespace af
#endif
