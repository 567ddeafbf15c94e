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

#define STRIDE (GROUP_SIZE * WIDTH)

KERNEL map(TARGET PROGRAM_PARAMETERS) {
    const Index first = (Index)GROUP * (STRIDE * TURNS) + (Index)THREAD * WIDTH;
#if TURNS > 1
    if (first + (TURNS - 1) * STRIDE < WITHIN) {
        Results results[TURNS];
        UNROLLED for (int turn = 0; turn < TURNS; turn++) results[turn] = EVALUATE(0, first + turn * STRIDE, 0);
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
