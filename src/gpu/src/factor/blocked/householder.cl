// One pass over a panel, in bands of rows. It makes and applies the reflector of the column before `next`, from the
// report of the last pass, and reports on column `next`.
//
// A report has a column for each band: the inner products below the diagonal of that column, over a scale, with each of
// the panel's; and last the scale, which keeps them in range. One more column holds the row on the diagonal.

#define LANES (GROUP_SIZE / PANEL)
#if HAS_F64
#define LEAST_SCALE ((REAL)(sizeof(REAL) == 4 ? 1e-37 : 1e-307))
#else
#define LEAST_SCALE 1e-37f
#endif

DEFINE_GROUP_SCAN(greatest_in_group, REAL, TYPED(max, REAL))

// The sum of each LANES neighbouring threads, in all of them.
INLINE T over_lanes(T own, LOCAL T *room) {
    room[THREAD] = own;
    BARRIER();
    T sum = number(0, 0);
    EACH(n, LANES) sum = ADD(sum, room[THREAD / LANES * LANES + n]);
    BARRIER();
    return sum;
}

KERNEL householder(TARGET, BLOCK(T, taus), BLOCK(const T, known), BLOCK(T, report), u32 next, Divisor bands) {
    SHARED T vs[GROUP_SIZE], xs[GROUP_SIZE], dots[PANEL], shares[PANEL];
    SHARED REAL room[GROUP_SIZE];
    const u32 matrix = quotient(GROUP, bands), band = GROUP - matrix * bands.value, heads = bands.value;
    const u32 lane = THREAD % LANES, c = THREAD / LANES, k = GREATER(next, 1u) - 1;
    const bool reflects = next > 0, is_left = c >= k && c < columns;

    const T zero = number(0, 0), head = reflects ? AT(known, k, heads) : zero;
    REAL scale = GREATER(LEAST_SCALE, size_of(head));
    for (u32 n = THREAD; reflects && n < heads; n += GROUP_SIZE) scale = GREATER(scale, RE(AT(known, PANEL, n)));
    greatest_in_group(scale, 0, room, &scale);
    T sum = zero;
    for (u32 n = lane; reflects && is_left && n < heads; n += LANES) {
        sum = ADD(sum, times(AT(known, c, n), RE(AT(known, PANEL, n)) / scale));
    }
    sum = over_lanes(sum, xs);
    if (lane == 0) dots[c] = sum;
    BARRIER();
    const bool is_done = RE(dots[k]) == 0 && IM(head) == 0;
    const REAL length = sqrt(abs_squared(over(head, scale)) + RE(dots[k]) / scale) * scale;
    const REAL beta = is_done ? RE(head) : -sign_of(RE(head)) * length;
    const T gap = is_done ? number(scale, 0) : SUB(head, number(beta, 0)), tau = is_done ? zero : over(gap, -beta);
    const T top = reflects && is_left ? AT(known, c, heads) : zero;
    const T share = is_done ? zero : MUL(conjugate(tau), ADD(top, DIV(sum, conjugate(over(gap, scale)))));
    if (lane == 0) shares[c] = share;
    if (reflects && is_left && band == 0 && lane == 0) {
        AT(a, k, c) = c == k ? number(beta, 0) : SUB(top, share);
        if (c == k) AT(taus, k, 0) = tau;
    }
    BARRIER();

    scale = LEAST_SCALE, sum = zero;
    for (u32 first = next + band * GROUP_SIZE; first < rows; first += heads * GROUP_SIZE) {
        T ys[PANEL];
        EACH(n, PANEL) {
            const u32 i = first + lane + n * LANES;
            ys[n] = c >= next && c < columns && i < rows ? AT(a, i, c) : zero;
        }
        const u32 own = first + THREAD;
        const T v = !is_done && own < rows ? DIV(AT(a, own, k), gap) : zero;
        const T x = next < columns && own > next && own < rows ? SUB(AT(a, own, next), MUL(v, shares[next])) : zero;
        if (!is_done && own < rows) AT(a, own, k) = v;
        REAL larger;
        greatest_in_group(GREATER(scale, size_of(x)), 0, room, &larger);
        vs[THREAD] = v, xs[THREAD] = conjugate(over(x, larger));
        sum = times(sum, scale / larger), scale = larger;
        GLOBAL_BARRIER();
        EACH(n, PANEL) {
            const u32 place = lane + n * LANES, i = first + place;
            if (c >= next && c < columns && i < rows) {
                const T y = AT(a, i, c) = SUB(ys[n], MUL(vs[place], share));
                if (i == next) AT(report, c, heads) = y;
                sum = ADD(sum, MUL(xs[place], y));
            }
        }
        BARRIER();
    }
    sum = over_lanes(sum, xs);
    if (lane == 0) AT(report, c, band) = sum;
    if (THREAD == 0) AT(report, PANEL, band) = number(scale, 0);
}
