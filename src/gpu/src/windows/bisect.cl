// What sorting each window, which is one piece, would leave at `rank`. That is the greatest code with at most so many
// below it, which is found a bit at a time. T is the unsigned type of the elements' size.

#define LINE (RUN + PIECE_COLUMNS - 1)

KERNEL bisect(SLIDE_PARAMETERS, Coding coding, u32 rank, GLOBAL T *RESTRICT output) {
    SHARED T staged[STAGED];
    LOCATE_TILE
    STAGE(0, 0, 0);
    // These are the ones that it staged itself.
    for (u32 at = THREAD; at < STAGED; at += GROUP_SIZE) staged[at] = encoded(staged[at], coding);
    BARRIER();

    Word found[RUN] = {0};
    UNROLLED_BY(1) for (Word bit = (Word)1 << (8 * sizeof(T) - 1); bit != 0; bit >>= 1) {
        u32 below[RUN] = {0};
        UNROLLED_BY(ROWS_AT_ONCE) for (s32 i = 0; i < PIECE_ROWS; i++) {
            Word line[LINE];
            EACH(n, LINE) line[n] = staged[OWN + i + n * STEP];
            EACH(j, PIECE_COLUMNS) EACH(n, RUN) below[n] += line[n + j] < (found[n] | bit);
        }
        EACH(n, RUN) found[n] |= below[n] <= rank ? bit : 0;
    }
    EACH(n, RUN) STORE_RESULT(n, decoded((T)found[n], coding))
}
