// What sorting each window, which is one piece, would leave at RANK. It has at most 2^LEVELS elements.

#define least(a, b, c) lesser(lesser(a, b), c)
#define greatest(a, b, c) greater(greater(a, b), c)
#define middle(a, b, c) greater(lesser(a, b), lesser(greater(a, b), c))

KERNEL ranked(SLIDE_PARAMETERS, GLOBAL T *RESTRICT output) {
    SHARED T staged[STAGED];
    LOCATE_TILE
    STAGE(0, 0, 0);
    BARRIER();

#if PIECE_ROWS == 3 && PIECE_COLUMNS == 3 && RANK == 4
    // Each column of three is sorted once, for the three windows that hold it.
    T lows[RUN + 2], middles[RUN + 2], highs[RUN + 2];
    EACH(n, RUN + 2) {
        const T a = staged[OWN + n * STEP], b = staged[OWN + n * STEP + 1], c = staged[OWN + n * STEP + 2];
        lows[n] = least(a, b, c), middles[n] = middle(a, b, c), highs[n] = greatest(a, b, c);
    }
    EACH(n, RUN) {
        const T low = greatest(lows[n], lows[n + 1], lows[n + 2]), high = least(highs[n], highs[n + 1], highs[n + 2]);
        const T central = middle(middles[n], middles[n + 1], middles[n + 2]);
        STORE_RESULT(n, middle(low, central, high))
    }
#else
    UNROLLED_BY(1) for (s32 n = 0; n < RUN; n++) {
        T wires[PIECE];
        EACH(at, PIECE) wires[at] = staged[OWN + n * STEP + at % PIECE_ROWS + at / PIECE_ROWS * PITCH];
        // Batcher's odd-even merge sort, of which the compiler keeps what RANK depends on.
        EACH(level, LEVELS) EACH(round, LEVELS) EACH(low, PIECE) {
            const s32 gap = (1 << level) >> round, high = low + gap;
            const bool is_lower = ((low & gap) == 0) == (round == 0);
            if (round <= level && is_lower && high < PIECE && low >> (level + 1) == high >> (level + 1)) {
                const T a = wires[low], b = wires[high];
                wires[low] = lesser(a, b), wires[high] = greater(a, b);
            }
        }
        STORE_RESULT(n, wires[RANK])
    }
#endif
}
