/* Random numbers. */
#pragma once

#include <af/defines.h>

#include <af/c/random.h>
