// Connected components by a union and find that all threads share, as in Jaiganesh and Burtscher (2018). An element's
// parent never comes after it, so a root is its region's first. A thread takes an element, and each stage is a launch.

enum { LINK_COLUMNS, JOIN_COLUMNS, FIND_FIRSTS };

// Halves the path on the way. Whichever of several racing writes is left, it names an ancestor.
INLINE u32 root_of(volatile GLOBAL u32 *parents, u32 n) {
    for (u32 parent = parents[n]; parent != n; parent = parents[n]) {
        const u32 above = parents[parent];
        if (above != parent) parents[n] = above;
        n = above;
    }
    return n;
}

INLINE void join(GLOBAL u32 *parents, u32 a, u32 b) {
    for (;;) {
        a = root_of(parents, a);
        b = root_of(parents, b);
        if (a == b) return;
        const u32 earlier = LESSER(a, b), later = a ^ b ^ earlier;
        // This fails only if another thread has just given the later root a parent.
        a = atomic_cmpxchg(parents + later, later, earlier);
        if (a == later) return;
        b = earlier;
    }
}

KERNEL regions(GLOBAL const u8 *RESTRICT mask, GLOBAL u32 *parents, GLOBAL u32 *RESTRICT firsts, u32 rows, u32 columns,
               u32 len, u32 diagonal, u32 stage) {
    const u32 n = GROUP * GROUP_SIZE + THREAD;
    if (n >= len) return;
    const u32 row = n % rows, left = n - rows;
    const bool continues = mask[n] && row > 0 && mask[n - 1];
    if (stage == LINK_COLUMNS) {
        parents[n] = n - continues;
    } else if (stage == FIND_FIRSTS) {
        firsts[n] = root_of(parents, n);
    } else if (mask[n] && n / rows % columns > 0) {
        // Two runs are joined only where they first touch.
        const bool has_corner = row > 0 && mask[left - 1];
        if (mask[left]) {
            if (!(continues && has_corner)) join(parents, n, left);
        } else if (diagonal) {
            if (has_corner && !continues) join(parents, n, left - 1);
            if (row + 1 < rows && mask[left + 1]) join(parents, n, left + 1);
        }
    }
}
