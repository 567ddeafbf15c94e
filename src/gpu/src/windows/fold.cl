// Convolutions and extremes, a piece of the window at a time. Where pieces are not WHOLE, the last ones jut out of it.

#if CONVOLVE
#define TAP T
#define WEIGHT T
#define NOTHING ZERO
#define UNUSED ZERO
#define WEIGHT_OF(n) taps[window0 * window1 * window2 - 1 - (n)]
#if !FLOATING
#undef multiply_add
#define multiply_add(a, b, sum) add_s64(mul_s64(a, b), sum)
#endif
#else
#define TAP u8
#define WEIGHT u32
#define UNUSED 0
#define WEIGHT_OF(n) (!MASKED || taps[n] != 0)
#if GREATEST
#define NOTHING TYPED(lowest, T)()
#define pick greater
#else
#define NOTHING TYPED(highest, T)()
#define pick lesser
#endif
#endif

#define LINE (RUN + PIECE_COLUMNS - 1)

#if CONDITIONAL
#define CONDITION GLOBAL const b8 *RESTRICT only_if,
#else
#define CONDITION
#endif

KERNEL fold(CONDITION SLIDE_PARAMETERS, s64 window0, s64 window1, s64 window2, GLOBAL const TAP *RESTRICT taps,
            s64 taps_offset, s64 taps_stride1, s64 taps_stride2, s64 taps_stride3, OUTLET) {
    SHARED T staged[STAGED];
    SHARED WEIGHT weights[PIECE] ALIGNED(16);
#if CONDITIONAL
    if (!*only_if) return;
#endif
    LOCATE_TILE
    taps += taps_offset + left * taps_stride1 + z * taps_stride2 + w * taps_stride3;
    if (SINGLE) window0 = PIECE_ROWS, window1 = PIECE_COLUMNS, window2 = 1;

    T totals[RUN];
    EACH(n, RUN) totals[n] = NOTHING;
    for (s64 x = 0, y = 0, k = 0; k < window2;) {
        const s32 height = WHOLE ? PIECE_ROWS : (s32)LESSER(window0 - x, (s64)PIECE_ROWS);
        const s32 breadth = WHOLE ? PIECE_COLUMNS : (s32)LESSER(window1 - y, (s64)PIECE_COLUMNS);
        STAGE(x, y, k);
        for (s32 n = THREAD; n < PIECE; n += GROUP_SIZE) {
            const s32 i = n / PIECE_COLUMNS, j = n % PIECE_COLUMNS;
            weights[n] = i < height && j < breadth ? WEIGHT_OF(x + i + (y + j + k * window1) * window0) : UNUSED;
        }
        BARRIER();

        T line[LINE];
#if CONVOLVE
        EACH(i, PIECE_ROWS) if (i < height) {
            EACH(n, LINE) line[n] = staged[OWN + i + n * STEP];
            EACH(j, PIECE_COLUMNS) if (j < breadth) {
                EACH(n, RUN) totals[n] = multiply_add(line[n + j], weights[i * PIECE_COLUMNS + j], totals[n]);
            }
        }
#else
        u32 is_box = 1;
        if (MASKED || !WHOLE) EACH(n, PIECE) is_box &= weights[n];
        if (is_box) {
            EACH(n, LINE) {
                line[n] = staged[OWN + n * STEP];
                EACH(i, PIECE_ROWS - 1) line[n] = pick(line[n], staged[OWN + i + 1 + n * STEP]);
            }
            EACH(j, PIECE_COLUMNS) EACH(n, RUN) totals[n] = pick(totals[n], line[n + j]);
        } else {
            for (s32 i = 0; i < height; i++) {
                EACH(n, LINE) line[n] = staged[OWN + i + n * STEP];
                EACH(j, PIECE_COLUMNS) if (weights[i * PIECE_COLUMNS + j]) {
                    EACH(n, RUN) totals[n] = pick(totals[n], line[n + j]);
                }
            }
        }
#endif
        if (SINGLE) break;
        BARRIER();
        if ((x += PIECE_ROWS) >= window0) x = 0, y += PIECE_COLUMNS;
        if (y >= window1) y = 0, k++;
    }
    EMIT(totals, RUN, first, APART, HAS_RESULT);
}
