/* The element of an f16 array: the bits of an IEEE 754 binary16 number, with no arithmetic. */
#pragma once

typedef struct {
    union {
        unsigned short data_ : 16;
        struct {
            unsigned short fraction : 10;
            unsigned short exponent : 5;
            unsigned short sign : 1;
        };
    };
} af_half;

#ifdef __cplusplus
namespace af {
typedef af_half half;
}
#else
typedef af_half half;
#endif
