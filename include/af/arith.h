/* Arithmetic, comparisons and mathematical functions, element by element. */
#pragma once

#include <af/defines.h>

#include <af/c/arith.h>
