// Each thread follows one row back through the swaps, and fetches STRIP columns of it.

KERNEL permute(TARGET, BLOCK(const T, original), BLOCK(const s32, swaps), u32 steps, Divisor bands, Divisor strips) {
    const u32 strip = quotient(GROUP, bands), matrix = quotient(strip, strips);
    const u32 i = (GROUP - strip * bands.value) * GROUP_SIZE + THREAD, left = (strip - matrix * strips.value) * STRIP;
    if (i >= rows) return;
    u32 source = i;
    UNROLLED_BY(16) for (u32 n = 0; n < steps; n++) {
        const u32 k = steps - 1 - n, other = AT(swaps, k, 0) - 1;
        source = source == k ? other : source == other ? k : source;
    }
    for (u32 j = left; j < LESSER(left + STRIP, columns); j++) AT(a, i, j) = AT(original, source, j);
}
