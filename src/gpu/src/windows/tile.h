// A group stages a tile of the input, with a margin for a piece of the window: PIECE_ROWS by PIECE_COLUMNS. A thread has
// RUN results. They lie side by side, so that they share what it reads, unless the tile is one LINEAR column.

#define HEIGHT (LINEAR ? DOWN * RUN : DOWN)
#define BREADTH (LINEAR ? 1 : GROUP_SIZE / DOWN * RUN)
#define PITCH (HEIGHT + PIECE_ROWS - 1)
#define STAGED_COLUMNS (BREADTH + PIECE_COLUMNS - 1)
#define STAGED (PITCH * STAGED_COLUMNS)
#define PIECE (PIECE_ROWS * PIECE_COLUMNS)
// The thread's first result in the tile, its window among the staged values, and the distance to the next one's.
#define OWN_ROW (THREAD % DOWN)
#define OWN_COLUMN (THREAD / DOWN * RUN)
#define OWN (OWN_ROW + OWN_COLUMN * PITCH)
#define STEP (LINEAR ? DOWN : PITCH)

#if FLOATING
#define lesser fmin
#define greater fmax
#else
#define lesser TYPED(min, T)
#define greater TYPED(max, T)
#endif

#define SLIDE_PARAMETERS \
    GLOBAL const T *RESTRICT input, s64 offset, s64 stride1, s64 stride2, s64 stride3, s64 extent0, s64 extent1, \
    s64 extent2, s64 start0, s64 start1, s64 start2, s64 rows, s64 columns, Divisor down, Divisor across, Divisor deep, \
    T outside

// The tile's first result is at (top, left, z, w).
#define LOCATE_TILE \
    const u32 strip = quotient(GROUP, down), sheet = quotient(strip, across), w = quotient(sheet, deep); \
    const s64 top = (s64)(GROUP - strip * down.value) * HEIGHT, left = (s64)(strip - sheet * across.value) * BREADTH; \
    const s64 z = sheet - w * deep.value; \
    const s64 first = (sheet * columns + left + OWN_COLUMN) * rows + top + OWN_ROW; \
    input += offset + w * stride3;

// The thread's results are numbered from `first` on, so far apart.
#define APART (LINEAR ? DOWN : rows)
#define HAS_RESULT(n) (top + OWN_ROW + (LINEAR ? n * DOWN : 0) < rows && left + OWN_COLUMN + (LINEAR ? 0 : n) < columns)
#define STORE_RESULT(n, value) if (HAS_RESULT(n)) (output + first)[n * APART] = value;

// The coordinate that `at` reads, or -1 for the constant.
INLINE s64 source(s64 at, s64 extent) {
    if (at >= 0 && at < extent) return at;
#if REFLECT
    const s64 period = GREATER(2 * extent - 2, (s64)1), phase = (at < 0 ? -at : at) % period;
    return LESSER(phase, period - phase);
#else
    return !CLAMP ? -1 : at < 0 ? 0 : extent - 1;
#endif
}

// For the piece whose corner is at (i, j, k) in the window.
#define STAGE(i, j, k) \
    stage(staged, input, top + start0 + i, left + start1 + j, source(z + start2 + k, extent2), extent0, extent1, \
          stride1, stride2, outside)

#define FETCHES ((STAGED + GROUP_SIZE - 1) / GROUP_SIZE)
#define IS_STAGED(n) ((n + 1) * GROUP_SIZE <= STAGED || THREAD + n * GROUP_SIZE < STAGED)
// How many of `count` staged rows or columns lie before an edge that is so far on.
#define BEFORE_EDGE(distance, count) ((u32)GREATER(LESSER(distance, (s64)count), (s64)0))

INLINE void stage(LOCAL T *staged, GLOBAL const T *RESTRICT input, s64 x, s64 y, s64 z, s64 extent0, s64 extent1,
                  s64 stride1, s64 stride2, T outside) {
    const bool is_inside = x >= 0 && y >= 0 && z >= 0 && x + PITCH <= extent0 && y + STAGED_COLUMNS <= extent1;
    const bool is_narrow = LINEAR || (u64)stride1 < 0x7fffffff / (STAGED_COLUMNS + 1);
    GLOBAL const T *corner = input + x + y * stride1 + z * stride2;
    T fetched[FETCHES];
    // With 32-bit offsets and no loop, all of a thread's loads are in flight together.
    if (is_narrow && is_inside) {
        EACH(n, FETCHES) {
            const u32 at = IS_STAGED(n) ? THREAD + n * GROUP_SIZE : 0;
            fetched[n] = corner[LINEAR ? at : at % PITCH + at / PITCH * (u32)stride1];
        }
    } else if (is_narrow && !CLAMP && !REFLECT) {
        const u32 top = BEFORE_EDGE(-x, PITCH), height = BEFORE_EDGE(extent0 - x, PITCH) - top;
        const u32 left = BEFORE_EDGE(-y, STAGED_COLUMNS), breadth = z < 0 ? 0 : BEFORE_EDGE(extent1 - y, STAGED_COLUMNS) - left;
        EACH(n, FETCHES) {
            const u32 at = THREAD + n * GROUP_SIZE, row = at % PITCH, column = at / PITCH;
            fetched[n] = outside;
            if (row - top < height && column - left < breadth) fetched[n] = corner[row + column * (u32)stride1];
        }
    } else {
        for (u32 at = THREAD; at < STAGED; at += GROUP_SIZE) {
            const s64 row = source(x + at % PITCH, extent0), column = source(y + at / PITCH, extent1);
            staged[at] = (row | column | z) < 0 ? outside : input[row + column * stride1 + z * stride2];
        }
        return;
    }
    EACH(n, FETCHES) if (IS_STAGED(n)) staged[THREAD + n * GROUP_SIZE] = fetched[n];
}
