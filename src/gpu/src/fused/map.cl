// Each thread evaluates the program TURNS times, and writes to its outputs or, with SCATTER, where its second result
// says.

#if SCATTER
#define TARGET GLOBAL R0 *RESTRICT target, u64 target_length,
#define WRITE(results, at) \
    UNROLLED for (int lane = 0; lane < WIDTH; lane++) { \
        const s64 to = (results).r1[lane]; \
        if ((at) + lane < WITHIN && (u64)to < target_length) target[to] = (results).r0[lane]; \
    }
#else
#define TARGET
#define WRITE(results, at) STORE(results, 0, at, 0)
#endif

// A thread's turns are STRIDE apart. With BANDED, several groups share each such stretch.
#if BANDED
#define BAND s32 STRIDE, Divisor groups_in_band,
#else
#define BAND
#define STRIDE (GROUP_SIZE * WIDTH)
#endif

KERNEL map(TARGET BAND PROGRAM_PARAMETERS) {
#if BANDED
    const u32 band = quotient(GROUP, groups_in_band);
    const s32 along = ((GROUP - band * groups_in_band.value) * GROUP_SIZE + THREAD) * WIDTH;
    if (along >= STRIDE) return;
#else
    const u32 band = GROUP, along = THREAD * WIDTH;
#endif
    const Index first = (Index)band * (STRIDE * TURNS) + (Index)along;
#if TURNS > 1
    if (first + (TURNS - 1) * STRIDE < WITHIN) {
        Results results[TURNS];
        UNROLLED for (int turn = 0; turn < TURNS; turn++) EVALUATE_INTO(results[turn], 0, first + turn * STRIDE, 0);
        UNROLLED for (int turn = 0; turn < TURNS; turn++) {
            WRITE(results[turn], first + turn * STRIDE);
        }
        return;
    }
#endif
    UNROLLED_BY(1) for (int turn = 0; turn < TURNS; turn++) {
        const Index at = first + turn * STRIDE;
        if (at < WITHIN) {
            const Results results = EVALUATE(0, at, 0);
            WRITE(results, at);
        }
    }
}
