// Counts the program's values. Each group takes `turns` steps through one slice, counting in shared memory if the bins
// fit SHARED_BINS.

KERNEL histogram(GLOBAL u32 *output, u32 bins, Divisor parts, s32 turns, PROGRAM_PARAMETERS) {
    const u32 slice = quotient(GROUP, parts), part = GROUP - slice * parts.value;
    output += (u64)slice * bins;
#if SHARED_BINS
    SHARED u32 counts[SHARED_BINS];
    for (u32 bin = THREAD; bin < bins; bin += GROUP_SIZE) counts[bin] = 0;
    BARRIER();
#else
    GLOBAL u32 *counts = output;
#endif
    const Index first = ((Index)part * turns * GROUP_SIZE + THREAD) * WIDTH, last = (WITHIN - 1) / WIDTH * WIDTH;
    for (s32 turn = 0; turn < turns; turn += UNROLLING) {
        Results results[UNROLLING];
        const Index at = first + (Index)turn * (GROUP_SIZE * WIDTH);
        EACH(n, UNROLLING) EVALUATE_INTO(results[n], 0, LESSER(at + n * (GROUP_SIZE * WIDTH), last), slice);
        EACH(n, UNROLLING) EACH(lane, WIDTH) {
            const u32 bin = results[n].r0[lane];
            if (at + n * (GROUP_SIZE * WIDTH) + lane < WITHIN && bin < bins) atomic_add(&counts[bin], 1u);
        }
    }
#if SHARED_BINS
    BARRIER();
    for (u32 bin = THREAD; bin < bins; bin += GROUP_SIZE) {
        if (counts[bin] != 0) atomic_add(&output[bin], counts[bin]);
    }
#endif
}
