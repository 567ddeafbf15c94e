KERNEL rescale(GLOBAL C *values, u64 offset, u64 count, REAL scale) {
    const u64 first = (u64)GROUP * (GROUP_SIZE * PER_THREAD) + THREAD;
    C own[PER_THREAD];
    EACH(n, PER_THREAD) if (first + n * GROUP_SIZE < count) own[n] = values[offset + first + n * GROUP_SIZE];
    EACH(n, PER_THREAD) if (first + n * GROUP_SIZE < count) {
        values[offset + first + n * GROUP_SIZE] = TYPED(make, C)(own[n].x * scale, own[n].y * scale);
    }
}
