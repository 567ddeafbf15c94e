// Copies halved spectra, keeping only what a real array could have in the rows that are their own mirror image.

KERNEL symmetrize(GLOBAL C *RESTRICT output, GLOBAL const C *RESTRICT input, u64 offset, u32 count, u32 len,
                  Divisor rows, Divisor columns, Divisor slices, REAL scale) {
    const u32 at = GROUP * GROUP_SIZE + THREAD;
    if (at >= count) return;
    const u32 line = quotient(at, rows), row = at - line * rows.value;
    C value = input[offset + at];
    if (row == 0 || 2 * row == len) {
        const u32 plane = quotient(line, columns), column = line - plane * columns.value;
        const u32 slice = plane - quotient(plane, slices) * slices.value;
        const u32 other_plane = plane - slice + (slice == 0 ? 0 : slices.value - slice);
        const u32 other_line = other_plane * columns.value + (column == 0 ? 0 : columns.value - column);
        const C other = input[offset + other_line * rows.value + row];
        value = TYPED(make, C)(value.x / 2 + other.x / 2, other_line == line ? 0 : value.y / 2 - other.y / 2);
    }
    output[at] = TYPED(make, C)(value.x * scale, value.y * scale);
}
