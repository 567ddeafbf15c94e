/* Printing, array files and the library's version. */
#pragma once

#include <af/defines.h>

#include <af/c/util.h>

#ifdef __cplusplus
namespace af {

/** Prints the heading `exp` and the array. */
AFAPI void print(const char *exp, const array &arr);
AFAPI void print(const char *exp, const array &arr, int precision);

/** `af_print(expression)` or `af_print(expression, precision)`. The final semicolon is part of the interface. */
#define af_print(...) AF_PRINT_CHOICE(__VA_ARGS__, AF_PRINT2, AF_PRINT1, )(__VA_ARGS__)
#define AF_PRINT_CHOICE(first, second, chosen, ...) chosen
#define AF_PRINT1(exp) af::print(#exp, exp);
#define AF_PRINT2(exp, precision) af::print(#exp, exp, precision);

/** What `print` would show, in memory that the caller frees with `freeHost`. */
AFAPI const char *toString(const char *exp, const array &arr, int precision = 4, bool transpose = true);
AFAPI void toString(char **output, const char *exp, const array &arr, int precision = 4, bool transpose = true);

/** Stores an array in a file under `key`, and gives its index there. */
AFAPI int saveArray(const char *key, const array &arr, const char *filename, bool append = false);

/** The array at an index of a file, or the first under a key. */
AFAPI array readArray(const char *filename, unsigned index);
AFAPI array readArray(const char *filename, const char *key);
/** The index of `key` in a file, or -1. */
AFAPI int readArrayCheck(const char *filename, const char *key);

AFAPI array exampleFunction(const array &in, af_someenum_t param);
/** The bytes in one element. */
AFAPI size_t getSizeOf(dtype type);

}  // namespace af
#endif
