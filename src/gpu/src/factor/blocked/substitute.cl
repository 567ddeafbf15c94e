// Divides by a triangle of at most LEAF rows, with a thread for each element. An upper one is read from its far corner.

#define STRIP (GROUP_SIZE / LEAF)
#define ROW(i) (flags & 1 ? rows - 1 - (i) : (i))
#define ENTRY(value) (flags & 2 ? conjugate(value) : (value))
#define UNIT (flags & 4)
#define MULTIPLIES (flags & 8)
#define SCALE(value) (flags & 16 ? conjugate(value) : (value))

KERNEL substitute(TARGET, BLOCK(const T, triangle), BLOCK(const T, scales), Divisor strips, u32 flags) {
    SHARED T factors[LEAF][LEAF + 1], found[LEAF][STRIP];
    const u32 matrix = quotient(GROUP, strips), i = THREAD % LEAF, own = THREAD / LEAF;
    const u32 j = (GROUP - matrix * strips.value) * STRIP + own;
    const bool is_inside = i < rows && j < columns;
    EACH(n, LEAF / STRIP) {
        const u32 k = own + n * STRIP;
        if (k <= i && i < rows) factors[k][i] = ENTRY(AT(triangle, ROW(i), ROW(k)));
    }
    T x = is_inside ? AT(a, ROW(i), j) : number(0, 0);
    const T scale = is_inside && MULTIPLIES ? SCALE(AT(scales, ROW(i), 0)) : number(0, 0);
    BARRIER();
    for (u32 k = 0; k < rows; k++) {
        if (i == k) found[k][own] = x = MULTIPLIES ? MUL(x, scale) : UNIT ? x : DIV(x, factors[k][k]);
        BARRIER();
        if (i > k && is_inside) x = SUB(x, MUL(factors[k][i], found[k][own]));
    }
    if (is_inside) AT(a, ROW(i), j) = x;
}
