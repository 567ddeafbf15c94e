/* Generating and rearranging data. */
#pragma once

#include <af/defines.h>

#include <af/c/data.h>
