#include <af/device.h>
#include <af/timing.h>

#include <algorithm>
#include <chrono>
#include <cstring>

namespace af {

namespace {

thread_local timer lastStarted;

using Clock = std::chrono::steady_clock;

/// A timer has another type on each platform, but always has room for ours.
timer now() {
    const Clock::rep ticks = Clock::now().time_since_epoch().count();
    timer time{};
    std::memcpy(&time.val, &ticks, sizeof ticks);
    return time;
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
    Clock::rep ticks;
    std::memcpy(&ticks, &start.val, sizeof ticks);
    return std::chrono::duration<double>(Clock::now().time_since_epoch() - Clock::duration(ticks)).count();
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
