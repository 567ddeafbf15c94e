// A team of TEAM threads sums each row. A row that is far longer than the others gets the whole group instead.

#define ROWS (GROUP_SIZE / TEAM)
#define LONG_ROW (64 * TEAM)
#define PARAMETERS GLOBAL const u32 *RESTRICT columns, GLOBAL const SUM *RESTRICT values, \
    GLOBAL const SUM *RESTRICT dense, u32 width

INLINE SUM terms(PARAMETERS, u32 first, u32 end, u32 step) {
    SUM sum = ZERO;
    UNROLLED_BY(4) for (u32 n = first; n < end; n += step) {
        const u32 column = columns[n];
        const SUM value = values[n];
        if (column < width) sum = multiply_add(value, dense[column], sum);
    }
    return sum;
}

// The total of each `size` neighbouring threads, in the first of them.
INLINE SUM team_total(SUM sum, u32 size, LOCAL SUM *room) {
    u32 gap = size / 2;
    for (; gap >= SUBGROUP_SIZE; gap /= 2) {
        room[THREAD] = sum;
        BARRIER();
        if (THREAD % size < gap) sum = TYPED(add, SUM)(sum, room[THREAD + gap]);
        BARRIER();
    }
#if SUBGROUP_SIZE > 1
    for (; gap > 0; gap /= 2) sum = TYPED(add, SUM)(sum, shuffle_down(sum, gap));
#endif
    return sum;
}

KERNEL sparse(GLOBAL SUM *RESTRICT output, GLOBAL const u32 *RESTRICT starts, PARAMETERS, u32 rows, u32 stored,
              s64 offset, s64 leading, Divisor count) {
    SHARED SUM room[GROUP_SIZE];
    SHARED u32 long_rows[ROWS], long_count;
    const u32 block = quotient(GROUP, count), number = GROUP - block * count.value, row = block * ROWS + THREAD / TEAM;
    dense += offset + number * leading;
    output += (u64)number * rows;
    if (THREAD == 0) long_count = 0;
    const u32 end = row < rows ? LESSER(starts[row + 1], stored) : 0, start = row < rows ? LESSER(starts[row], end) : 0;
    const bool is_long = end - start > LONG_ROW;
    BARRIER();
    if (is_long && THREAD % TEAM == 0) long_rows[atomic_add(&long_count, 1u)] = row;
    const SUM sum = team_total(terms(columns, values, dense, width, start + THREAD % TEAM, is_long ? 0 : end, TEAM), TEAM, room);
    if (row < rows && THREAD % TEAM == 0 && !is_long) output[row] = sum;
    BARRIER();
    for (u32 n = 0; n < long_count; n++) {
        const u32 shared_row = long_rows[n], first = starts[shared_row] + THREAD;
        const SUM part = terms(columns, values, dense, width, first, LESSER(starts[shared_row + 1], stored), GROUP_SIZE);
        const SUM total = team_total(part, GROUP_SIZE, room);
        if (THREAD == 0) output[shared_row] = total;
    }
}
