// Numbers the elements that are set. Each group has a tile of 32 elements for each thread, which `mark` packs into bits
// and counts, and `number` unpacks.

#define TILE (32 * GROUP_SIZE)

#if MARKS

KERNEL mark(GLOBAL u32 *RESTRICT bits, GLOBAL u64 *RESTRICT counts, PROGRAM_PARAMETERS) {
    SHARED u32 flags[TILE / 4];
    SHARED u32 room[GROUP_SIZE];
    const Index first = (Index)GROUP * TILE, last = (WITHIN - 1) / WIDTH * WIDTH;
    UNROLLED_BY(UNROLLING) for (int turn = 0; turn < 32 / WIDTH; turn++) {
        const int place = (turn * GROUP_SIZE + THREAD) * WIDTH;
        const Results results = EVALUATE(0, LESSER(first + place, last), 0);
        EACH(lane, WIDTH) ((LOCAL u8 *)flags)[place + lane] = results.r0[lane] != 0 && first + place + lane < WITHIN;
    }
    BARRIER();
    u32 word = 0, count;
    EACH(turn, 8) {
        // Starting at different words avoids bank conflicts. The product gathers the low bits of four bytes.
        const u32 n = (turn + THREAD / 4) % 8;
        word |= (flags[THREAD * 8 + n] * 0x10204080u) >> 28 << (4 * n);
    }
    bits[(u64)GROUP * GROUP_SIZE + THREAD] = word;
    group_prefix_sum(count_bits(word), 0, room, &count);
    if (THREAD == 0) counts[GROUP] = count;
}

#else

KERNEL number(GLOBAL u32 *RESTRICT output, GLOBAL const u32 *RESTRICT bits, GLOBAL const u64 *RESTRICT ends) {
    SHARED u16 places[TILE];
    SHARED u32 room[GROUP_SIZE];
    u32 word = bits[(u64)GROUP * GROUP_SIZE + THREAD], count;
    u32 next = group_prefix_sum(count_bits(word), 0, room, &count);
    for (; word != 0; word &= word - 1) places[next++] = THREAD * 32 + 31 - leading_zeros(word & -word);
    BARRIER();
    output += ends[GROUP] - count;
    for (u32 n = THREAD; n < count; n += GROUP_SIZE) output[n] = GROUP * TILE + places[n];
}

#endif
