/* Choosing among the CPU, CUDA and OpenCL backends. */
#pragma once

#include <af/defines.h>

#include <af/c/backend.h>
