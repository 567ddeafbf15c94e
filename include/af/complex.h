/* The elements of c32 and c64 arrays. */
#pragma once

#include <af/defines.h>

typedef struct af_cfloat {
    float real;
    float imag;
} af_cfloat;

typedef struct af_cdouble {
    double real;
    double imag;
} af_cdouble;
