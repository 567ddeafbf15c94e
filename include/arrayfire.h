/* The whole interface. Each header can also be included alone. */
#pragma once

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/array.h>
#include <af/backend.h>
#include <af/blas.h>
#include <af/compatible.h>
#include <af/complex.h>
#include <af/constants.h>
#include <af/data.h>
#include <af/defines.h>
#include <af/device.h>
#include <af/exception.h>
#include <af/gfor.h>
#include <af/half.h>
#include <af/image.h>
#include <af/index.h>
#include <af/random.h>
#include <af/seq.h>
#include <af/statistics.h>
#include <af/timing.h>
#include <af/util.h>
#include <af/version.h>
