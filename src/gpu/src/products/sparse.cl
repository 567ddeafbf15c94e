// A team of TEAM threads sums each row. A row that is far longer than the others gets the whole group instead.
// A launch BY_STRETCHES comes first, and sums each STRETCH of entries that lies within one row.

#define ROWS (GROUP_SIZE / TEAM)
#define LONG_ROW (32 * TEAM)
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

KERNEL sparse(GLOBAL SUM *output, GLOBAL SUM *sums, u32 stretches, GLOBAL const u32 *RESTRICT starts, PARAMETERS,
              u32 rows, u32 stored, s64 offset, s64 leading, Divisor count) {
    SHARED SUM room[GROUP_SIZE];
    const u32 block = quotient(GROUP, count), number = GROUP - block * count.value;
    dense += offset + number * leading;
    output += (u64)number * rows;
    sums += (u64)number * stretches;
#if BY_STRETCHES
    // The threads divide the rows that may hold the stretch among them, until one is left.
    SHARED u32 found;
    const u32 first = block * STRETCH;
    u32 row = 0;
    if (THREAD == 0) found = 0;
    BARRIER();
    for (u32 len = rows; len > 1;) {
        len = (len + GROUP_SIZE - 1) / GROUP_SIZE;
        const u32 own = row + THREAD * len, next = LESSER(own + len, rows);
        if (own < rows && starts[own] <= first && starts[next] > first) atomic_max(&found, own);
        BARRIER();
        row = found;
        BARRIER();
    }
    const u32 end = starts[row + 1] >= first + STRETCH ? first + STRETCH : 0;
    const SUM total = team_total(terms(columns, values, dense, width, first + THREAD, end, GROUP_SIZE), GROUP_SIZE, room);
    if (THREAD == 0) sums[block] = total;
#else
    SHARED u32 long_rows[ROWS], long_count;
    const u32 row = block * ROWS + THREAD / TEAM;
    if (THREAD == 0) long_count = 0;
    const u32 end = row < rows ? LESSER(starts[row + 1], stored) : 0, start = row < rows ? LESSER(starts[row], end) : 0;
    const bool is_long = end - start > LONG_ROW;
    BARRIER();
    if (is_long && THREAD % TEAM == 0) long_rows[atomic_add(&long_count, 1u)] = row;
    const SUM sum = team_total(terms(columns, values, dense, width, start + THREAD % TEAM, is_long ? 0 : end, TEAM), TEAM, room);
    if (row < rows && THREAD % TEAM == 0 && !is_long) output[row] = sum;
    BARRIER();
    for (u32 n = 0; n < long_count; n++) {
        const u32 shared_row = long_rows[n], first = starts[shared_row], last = LESSER(starts[shared_row + 1], stored);
        const u32 low = (first + STRETCH - 1) / STRETCH, high = LESSER(last / STRETCH, stretches);
        const u32 head_end = low < high ? low * STRETCH : last, tail = low < high ? high * STRETCH : last;
        SUM part = terms(columns, values, dense, width, first + THREAD, head_end, GROUP_SIZE);
        for (u32 k = low + THREAD; k < high; k += GROUP_SIZE) part = TYPED(add, SUM)(part, sums[k]);
        part = TYPED(add, SUM)(part, terms(columns, values, dense, width, tail + THREAD, last, GROUP_SIZE));
        const SUM total = team_total(part, GROUP_SIZE, room);
        if (THREAD == 0) output[shared_row] = total;
    }
#endif
}
