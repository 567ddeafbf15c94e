// Each group computes a tile of the product, DEPTH terms at a time. While it works on one pair of slabs in shared
// memory it fetches the next. A thread keeps REACH by REACH sums, in runs of neighbours that one instruction reads.

#define DOWN 16
#define ACROSS (GROUP_SIZE / DOWN)
#define HEIGHT (DOWN * REACH)
#define BREADTH (ACROSS * REACH)
#define RUN (REACH * sizeof(SUM) < 16 ? REACH : 16 / (int)sizeof(SUM))
// The place in the tile of a thread's line number `n`.
#define LINE(thread, threads, n) (((n) / RUN * (threads) + (thread)) * RUN + (n) % RUN)

// Threads side by side fetch neighbours in memory, which lie along the slab's SIDE or else along its depth.
#define SLAB_LINE(n, SIDE, ALONG) (ALONG ? (THREAD + n * GROUP_SIZE) % SIDE : (THREAD + n * GROUP_SIZE) / DEPTH)
#define SLAB_TERM(n, SIDE, ALONG) (ALONG ? (THREAD + n * GROUP_SIZE) / SIDE : (THREAD + n * GROUP_SIZE) % DEPTH)
#define FETCH(fetched, source, leading, lines, terms, SIDE, ALONG, ADJOINT) \
    EACH(n, SIDE * DEPTH / GROUP_SIZE) { \
        const s32 line = SLAB_LINE(n, SIDE, ALONG), term = SLAB_TERM(n, SIDE, ALONG); \
        const s64 at = ALONG ? line + term * leading : term + line * leading; \
        const SUM value = line < lines && term < terms ? WIDEN(source[at]) : ZERO; \
        fetched[n] = ADJOINT ? CONJUGATE(value) : value; \
    } \
    source += ALONG ? DEPTH * leading : DEPTH;
#define STAGE(slab, fetched, SIDE, ALONG) \
    EACH(n, SIDE * DEPTH / GROUP_SIZE) slab[SLAB_TERM(n, SIDE, ALONG)][SLAB_LINE(n, SIDE, ALONG)] = fetched[n];

KERNEL gemm(PRODUCT, Divisor down, Divisor across, Divisor near_count) {
    SHARED SUM a_slabs[2][DEPTH][HEIGHT + RUN] ALIGNED(16);
    SHARED SUM b_slabs[2][DEPTH][BREADTH + RUN] ALIGNED(16);
    const u32 strip = quotient(GROUP, down), batch = quotient(strip, across), far_index = quotient(batch, near_count);
    const s64 top = (s64)(GROUP - strip * down.value) * HEIGHT, left = (s64)(strip - batch * across.value) * BREADTH;
    const s64 near_index = batch - far_index * near_count.value;
    const s32 height = (s32)LESSER(rows - top, (s64)HEIGHT), breadth = (s32)LESSER(columns - left, (s64)BREADTH);
    a += a_offset + near_index * a_near + far_index * a_far + (A_PLAIN ? top : top * a_leading);
    b += b_offset + near_index * b_near + far_index * b_far + (B_PLAIN ? left * b_leading : left);
    c += c_offset + near_index * c_near + far_index * c_far + top + left * c_leading;
    terms = OWN_TERMS(far_index);

    const u32 row = THREAD % DOWN, column = THREAD / DOWN;
    SUM sums[REACH][REACH], a_fetched[HEIGHT * DEPTH / GROUP_SIZE], b_fetched[BREADTH * DEPTH / GROUP_SIZE];
    EACH(j, REACH) EACH(i, REACH) sums[j][i] = ZERO;
#define FETCH_BOTH(remaining) \
    const s32 depth = (s32)LESSER(remaining, (s64)DEPTH); \
    FETCH(a_fetched, a, a_leading, height, depth, HEIGHT, A_PLAIN, A_ADJOINT) \
    FETCH(b_fetched, b, b_leading, breadth, depth, BREADTH, !B_PLAIN, B_ADJOINT)
    { FETCH_BOTH(terms) }
    for (u32 side = 0; terms > 0; side ^= 1) {
        STAGE(a_slabs[side], a_fetched, HEIGHT, A_PLAIN)
        STAGE(b_slabs[side], b_fetched, BREADTH, !B_PLAIN)
        BARRIER();
        terms -= DEPTH;
        FETCH_BOTH(terms)
        EACH(term, DEPTH) {
            SUM x[REACH], y[REACH];
            EACH(n, REACH) x[n] = a_slabs[side][term][LINE(row, DOWN, n)];
            EACH(n, REACH) y[n] = b_slabs[side][term][LINE(column, ACROSS, n)];
            EACH(j, REACH) EACH(i, REACH) sums[j][i] = multiply_add(x[i], y[j], sums[j][i]);
        }
    }

    EACH(j, REACH) EACH(i, REACH) {
        const s32 line = LINE(row, DOWN, i), other = LINE(column, ACROSS, j);
        if (line < height && other < breadth) finish(c + line + other * c_leading, sums[j][i], alpha, beta);
    }
}
