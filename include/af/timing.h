/* Measuring time. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
#include <sys/time.h>

namespace af {

/** A stopwatch. It does not wait for the device: call `sync` before reading it. */
struct timer {
    struct timeval val;

    AFAPI static timer start();
    /** Seconds since this thread last called `start`. */
    AFAPI static double stop();
    /** Seconds since `start`. */
    AFAPI static double stop(timer start);
};

/** The median time of one call, in seconds and with the device's work. It takes about half a second to measure. */
AFAPI double timeit(void (*fn)());

}  // namespace af
#endif
