// Each group reads a square tile along the source's lines, and writes it along the target's.

#define LINES (GROUP_SIZE / SIDE)

KERNEL transpose(GLOBAL T *RESTRICT target, GLOBAL const T *RESTRICT source, s64 to, s64 from, s64 rows, s64 columns,
                 s64 row_from, s64 column_to, s64 near_from, s64 near_to, s64 far_from, s64 far_to, Divisor down,
                 Divisor across, Divisor near_count) {
    // The padding spreads a column over the banks.
    SHARED T tile[SIDE][SIDE + (sizeof(T) < 4 ? 4 / sizeof(T) : 1)];
    const u32 strip = quotient(GROUP, down), batch = quotient(strip, across), far_index = quotient(batch, near_count);
    const s64 i = (s64)(GROUP - strip * down.value) * SIDE, j = (s64)(strip - batch * across.value) * SIDE;
    const s64 near_index = batch - far_index * near_count.value;
    const u32 lane = THREAD % SIDE, line = THREAD / SIDE;
    const u32 height = (u32)LESSER(rows - i, (s64)SIDE), width = (u32)LESSER(columns - j, (s64)SIDE);
    source += from + near_index * near_from + far_index * far_from + (i + line) * row_from + j + lane;
    target += to + near_index * near_to + far_index * far_to + (j + line) * column_to + i + lane;

    T values[SIDE / LINES];
    EACH(n, SIDE / LINES) if (lane < width && line + n * LINES < height) values[n] = source[n * LINES * row_from];
    EACH(n, SIDE / LINES) tile[line + n * LINES][lane] = values[n];
    BARRIER();
    EACH(n, SIDE / LINES) {
        if (lane < height && line + n * LINES < width) target[n * LINES * column_to] = tile[lane][line + n * LINES];
    }
}
