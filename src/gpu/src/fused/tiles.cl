// A map in which some loads run along `before` and others along `within`. A group takes a tile, and each subgroup a
// patch of it that is short enough both ways for its cache to serve the rest of what it fetches.

#define PATCH LESSER(8, GROUP_SIZE)

KERNEL tiles(Divisor down, Divisor across, PROGRAM_PARAMETERS) {
    const u32 strip = quotient(GROUP, down), after = quotient(strip, across);
    const u32 row = THREAD / (PATCH * DEPTH) * PATCH + THREAD % PATCH, column = THREAD / PATCH % DEPTH;
    const Index before = (Index)(GROUP - strip * down.value) * (GROUP_SIZE / DEPTH) + row;
    const Index first = (Index)(strip - after * across.value) * BREADTH + column;
    if (before >= BEFORE) return;
    UNROLLED_BY(1) for (int round = 0; round < BREADTH; round += TURNS * DEPTH) {
        Results results[TURNS];
        EACH(turn, TURNS) EVALUATE_INTO(results[turn], before, LESSER(first + round + turn * DEPTH, WITHIN - 1), after);
        EACH(turn, TURNS) {
            const Index within = first + round + turn * DEPTH;
            if (within < WITHIN) STORE(results[turn], before, within, after);
        }
    }
}
