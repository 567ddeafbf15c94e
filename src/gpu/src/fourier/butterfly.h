// Forward transforms of up to 16 values in registers. C is the complex type, and REAL that of its parts.
// Every radix is a constant once these are inlined. `table[16 * radix + k]` is the k-th root of unity of that order.

#define MAKE TYPED(make, C)
#define PLUS TYPED(add, C)
#define MINUS TYPED(sub, C)

INLINE C times(C a, C b) { return MAKE(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x)); }
INLINE C plus_scaled(C sum, C a, REAL b) { return MAKE(fma(a.x, b, sum.x), fma(a.y, b, sum.y)); }
// Times -i.
INLINE C turned(C a) { return MAKE(a.y, -a.x); }

INLINE void of_two(C *v) {
    const C first = v[0];
    v[0] = PLUS(first, v[1]);
    v[1] = MINUS(first, v[1]);
}

INLINE void of_four(C *v) {
    const C a = PLUS(v[0], v[2]), b = MINUS(v[0], v[2]), c = PLUS(v[1], v[3]), d = turned(MINUS(v[1], v[3]));
    v[0] = PLUS(a, c);
    v[1] = PLUS(b, d);
    v[2] = MINUS(a, c);
    v[3] = MINUS(b, d);
}

// Of 8 or 16 values: transforms of four, and then of `ways`.
INLINE void of_fours(C *v, int ways, GLOBAL const C *roots) {
    C inner[16];
    EACH(way, ways) {
        C four[4];
        EACH(n, 4) four[n] = v[way + n * ways];
        of_four(four);
        EACH(k, 4) inner[k * ways + way] = way * k == 0 ? four[k] : times(four[k], roots[way * k]);
    }
    EACH(k, 4) {
        if (ways == 2) of_two(inner + k * ways);
        else of_four(inner + k * ways);
        EACH(way, ways) v[k + 4 * way] = inner[k * ways + way];
    }
}

// Values that mirror each other share their cosines and sines.
INLINE void of_odd(C *v, int radix, GLOBAL const C *roots) {
    const C first = v[0];
    C sums[6], differences[6];
    EACH(n, radix / 2) {
        sums[n] = PLUS(v[n + 1], v[radix - 1 - n]);
        differences[n] = MINUS(v[n + 1], v[radix - 1 - n]);
        v[0] = PLUS(v[0], sums[n]);
    }
    EACH(k, radix / 2) {
        C even = first, odd = MAKE(0, 0);
        EACH(n, radix / 2) {
            const int turn = (n + 1) * (k + 1) % radix;
            const C root = roots[LESSER(turn, radix - turn)];
            even = plus_scaled(even, sums[n], root.x);
            odd = plus_scaled(odd, differences[n], 2 * turn < radix ? -root.y : root.y);
        }
        v[k + 1] = PLUS(even, turned(odd));
        v[radix - 1 - k] = MINUS(even, turned(odd));
    }
}

INLINE void butterfly(C *v, int radix, GLOBAL const C *table) {
    if (radix == 2) of_two(v);
    else if (radix == 4) of_four(v);
    else if (radix % 2 == 0) of_fours(v, radix / 4, table + 16 * radix);
    else of_odd(v, radix, table + 16 * radix);
}

