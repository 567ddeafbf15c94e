/* Measuring time. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
#if !defined(_WIN32) && !defined(__APPLE__)
#include <sys/time.h>
#endif

namespace af {

/** A stopwatch. It does not wait for the device: call `sync` before reading it. */
struct timer {
#if defined(_WIN32) || defined(__APPLE__)
    long long val;
#else
    struct timeval val;
#endif

    /** Starts this thread's timer, and gives a copy of it. */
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
