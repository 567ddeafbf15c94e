/* Printing, array files and the library's version. */
#pragma once

#include <af/defines.h>

#include <af/c/util.h>
