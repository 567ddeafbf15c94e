/* Devices and their memory. */
#pragma once

#include <af/defines.h>

#include <af/c/device.h>
