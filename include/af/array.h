/* Making arrays, asking about them, and reading them back. */
#pragma once

#include <af/defines.h>

#include <af/c/array.h>
