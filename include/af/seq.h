/* Ranges of indices. */
#pragma once

#include <af/defines.h>

#include <af/c/seq.h>

/** Every index of a dimension. */
static const af_seq af_span = {1, 1, 0};
