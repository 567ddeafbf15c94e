/* Reductions, scans, sorting and sets. */
#pragma once

#include <af/defines.h>

#include <af/c/algorithm.h>
