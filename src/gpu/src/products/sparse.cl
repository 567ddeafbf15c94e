// A team of TEAM threads sums each row. A far longer row gets a CREW instead, and a very long one the whole group.
// A launch BY_STRETCHES comes first, and sums each STRETCH of entries that lies within one row.

#define ROWS (GROUP_SIZE / TEAM)
#define CREW (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define LONG_ROW (8 * TEAM)
#define VERY_LONG_ROW (16 * CREW)
// The entries that a thread asks for at once.
#define AHEAD 4
#define PARAMETERS GLOBAL const u32 *RESTRICT columns, GLOBAL const SUM *RESTRICT values, \
    GLOBAL const SUM *RESTRICT dense, u32 width

INLINE SUM terms(PARAMETERS, u32 first, u32 end, u32 step) {
    SUM sum = ZERO;
    for (u32 n = first; n < end; n += AHEAD * step) {
        u32 column[AHEAD];
        SUM value[AHEAD], factor[AHEAD];
        EACH(k, AHEAD) {
            column[k] = n + k * step < end ? columns[n + k * step] : width;
            value[k] = n + k * step < end ? values[n + k * step] : ZERO;
        }
        EACH(k, AHEAD) factor[k] = column[k] < width ? dense[column[k]] : ZERO;
        EACH(k, AHEAD) if (column[k] < width) sum = multiply_add(value[k], factor[k], sum);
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
              u32 rows, u32 stored, s64 offset, s64 leading, Divisor count, u32 groups) {
    SHARED SUM room[GROUP_SIZE];
    const u32 block = quotient(GROUP, count), number = GROUP - block * count.value;
    dense += offset + number * leading;
    output += (u64)number * rows;
    sums += (u64)number * stretches;
#if BY_STRETCHES
    // A group has every `groups`th stretch. Each thread seeks the row of one, and then all sum those that lie in one.
    SHARED u32 inner[GROUP_SIZE], inner_count;
    if (THREAD == 0) inner_count = 0;
    BARRIER();
    const u32 stretch = block + THREAD * groups;
    if (stretch < stretches) {
        u32 row = 0;
        for (u32 len = rows; len > 1; len -= len / 2) row += starts[row + len / 2] <= stretch * STRETCH ? len / 2 : 0;
        if (starts[row + 1] >= (stretch + 1) * STRETCH) inner[atomic_add(&inner_count, 1u)] = stretch;
    }
    BARRIER();
    for (u32 n = 0; n < inner_count; n++) {
        const u32 first = inner[n] * STRETCH;
        const SUM part = terms(columns, values, dense, width, first + THREAD, first + STRETCH, GROUP_SIZE);
        const SUM total = team_total(part, GROUP_SIZE, room);
        if (THREAD == 0) sums[inner[n]] = total;
    }
#else
    // The long rows are listed from the front, and the very long ones from the back.
    SHARED u32 long_rows[ROWS], counts[2];
    const u32 row = block * ROWS + THREAD / TEAM;
    if (THREAD == 0) counts[0] = counts[1] = 0;
    const u32 end = row < rows ? LESSER(starts[row + 1], stored) : 0, start = row < rows ? LESSER(starts[row], end) : 0;
    const bool is_long = end - start > LONG_ROW;
    BARRIER();
    if (is_long && THREAD % TEAM == 0) {
        const bool is_very_long = end - start > VERY_LONG_ROW;
        const u32 place = atomic_add(&counts[is_very_long], 1u);
        long_rows[is_very_long ? ROWS - 1 - place : place] = row;
    }
    const SUM sum = team_total(terms(columns, values, dense, width, start + THREAD % TEAM, is_long ? 0 : end, TEAM), TEAM, room);
    if (row < rows && THREAD % TEAM == 0 && !is_long) output[row] = sum;
    BARRIER();
    for (u32 round = 0; round < counts[0]; round += GROUP_SIZE / CREW) {
        const u32 n = round + THREAD / CREW, own = long_rows[LESSER(n, counts[0] - 1)];
        const u32 last = n < counts[0] ? LESSER(starts[own + 1], stored) : 0;
        const SUM total = team_total(terms(columns, values, dense, width, starts[own] + THREAD % CREW, last, CREW), CREW, room);
        if (n < counts[0] && THREAD % CREW == 0) output[own] = total;
    }
    for (u32 n = 0; n < counts[1]; n++) {
        const u32 shared_row = long_rows[ROWS - 1 - n], first = starts[shared_row], last = LESSER(starts[shared_row + 1], stored);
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
