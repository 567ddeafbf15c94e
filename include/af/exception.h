/* Error messages. */
#pragma once

#include <af/defines.h>

#include <af/c/exception.h>
