/* Reading and writing parts of arrays. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

#include <af/c/index.h>
