// Replaces each strip's counts by the sums of those before it, and writes the totals to the row after the last.
// `slices` threads share each digit, so as many groups share each table.

KERNEL accumulate(GLOBAL Position *counts, u32 strips, u32 slices) {
    SHARED Position sums[GROUP_SIZE];
    const u32 width = GROUP_SIZE / slices, slice = THREAD / width, share = (strips + slices - 1) / slices;
    const u32 first = slice * share, end = LESSER(first + share, strips);
    counts += (u64)(GROUP / slices) * (strips + 1) * GROUP_SIZE + GROUP % slices * width + THREAD % width;

    Position sum = 0;
    UNROLLED_BY(8) for (u32 strip = first; strip < end; strip++) sum += counts[strip * GROUP_SIZE];
    sums[THREAD] = sum;
    BARRIER();
    sum = 0;
    for (u32 earlier = THREAD % width; earlier < THREAD; earlier += width) sum += sums[earlier];
    for (u32 strip = first; strip < end; strip += 8) {
        Position held[8];
        EACH(n, 8) held[n] = strip + n < end ? counts[(strip + n) * GROUP_SIZE] : 0;
        EACH(n, 8) {
            if (strip + n < end) counts[(strip + n) * GROUP_SIZE] = sum;
            sum += held[n];
        }
    }
    if (slice == slices - 1) counts[strips * GROUP_SIZE] = sum;
}
