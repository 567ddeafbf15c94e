#include <af/device.h>
#include <af/timing.h>

#include <algorithm>
#include <ctime>

namespace af {

namespace {

thread_local timer lastStarted;

timer now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return {{time.tv_sec, time.tv_nsec / 1000}};
}

double secondsPerCall(void (*fn)(), int calls) {
    sync();
    const timer start = now();
    for (int i = 0; i < calls; i++) fn();
    sync();
    return timer::stop(start) / calls;
}

}  // namespace

timer timer::start() { return lastStarted = now(); }
double timer::stop() { return stop(lastStarted); }

double timer::stop(timer start) {
    const timeval end = now().val;
    return (end.tv_sec - start.val.tv_sec) + 1e-6 * (end.tv_usec - start.val.tv_usec);
}

double timeit(void (*fn)()) {
    constexpr int samples = 9;
    constexpr double secondsPerSample = 0.05;
    // The first call compiles kernels and fills the memory pool.
    secondsPerCall(fn, 1);
    int calls = 1;
    while (calls < 1 << 28 && secondsPerCall(fn, calls) * calls < secondsPerSample / 2) calls *= 2;
    double times[samples];
    for (double &time : times) time = secondsPerCall(fn, calls);
    std::nth_element(times, times + samples / 2, times + samples);
    return times[samples / 2];
}

}  // namespace af
