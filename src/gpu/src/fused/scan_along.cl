// Scans all the elements as one line. A group stages a tile in shared memory, where each thread has ITEMS neighbours.
//
// With LOOK_BACK it takes one launch (Merrill and Garland, 2016): each tile publishes its total, and then its running
// total. A tile starts from the nearest running total and adds the totals after it one by one, so the sum is the same
// whichever it finds.

#define TILE (ITEMS * GROUP_SIZE)
// The padding puts neighbouring threads' items in different banks.
#define STAGED(place) staged[(place) + (place) / ITEMS]

DEFINE_GROUP_SCAN(group_scan, Segment, joined)

#if LOOK_BACK

enum { UNKNOWN, OWN_TOTAL, RUNNING_TOTAL };
#define WORDS (sizeof(R0) / 4)
typedef union {
    R0 value;
    u32 words[WORDS];
} Published;

// Each word travels with the status in one store, so no fence is needed.
INLINE void publish(volatile GLOBAL u64 *slot, R0 value, u32 status) {
    Published published;
    published.value = value;
    EACH(n, WORDS) slot[n] = (u64)status << 32 | published.words[n];
}

INLINE u32 await(volatile GLOBAL u64 *slot, u32 wanted, R0 *value) {
    for (;;) {
        Published published;
        u32 lowest = RUNNING_TOTAL, highest = UNKNOWN;
        EACH(n, WORDS) {
            const u64 word = slot[n];
            published.words[n] = (u32)word;
            lowest = LESSER(lowest, (u32)(word >> 32));
            highest = GREATER(highest, (u32)(word >> 32));
        }
        *value = published.value;
        if (lowest == highest && lowest >= wanted) return lowest;
    }
}

#define OTHERS GLOBAL u64 *states
#elif TOTALS
#define OTHERS GLOBAL u8 *has_heads
#else
#define OTHERS GLOBAL const R0 *carries
#endif

KERNEL scan_along(GLOBAL R0 *output, OTHERS, PROGRAM_PARAMETERS) {
    SHARED R0 staged[TILE + GROUP_SIZE];
    SHARED Segment room[GROUP_SIZE];
    SHARED u8 heads[SEGMENTED ? TILE + 4 * GROUP_SIZE : 1];
#if LOOK_BACK
    // Tiles are handed out as groups start, so that none waits for a group that has not.
    SHARED u32 ticket, nearest;
    if (THREAD == 0) ticket = atomic_add((GLOBAL u32 *)states, 1u), nearest = GROUP_SIZE;
    BARRIER();
    const u32 tile = ticket;
#else
    const u32 tile = GROUP;
#endif
    const Index first = (Index)tile * TILE, last = (WITHIN - 1) / WIDTH * WIDTH;
    const u32 length = (u32)LESSER(WITHIN - first, (Index)TILE);
    UNROLLED_BY(UNROLLING) for (u32 turn = 0; turn < ITEMS / WIDTH; turn++) {
        const u32 place = (turn * GROUP_SIZE + THREAD) * WIDTH;
        const Results results = EVALUATE(0, LESSER(first + (Index)place, last), 0);
        EACH(lane, WIDTH) {
            STAGED(place + lane) = place + lane < length ? results.r0[lane] : IDENTITY;
            if (SEGMENTED) heads[place + lane + place / ITEMS * 4] = place + lane < length && HEAD(results, lane);
        }
    }
    BARRIER();

    LOCAL R0 *items = staged + THREAD * (ITEMS + 1);
#define IS_HEAD(n) (SEGMENTED && heads[SEGMENTED ? THREAD * (ITEMS + 4) + n : 0])
    const Segment nothing = segment(IDENTITY, false);
    Segment own = nothing, total;
    EACH(n, ITEMS) own = joined(own, segment(items[n], IS_HEAD(n)));
    const Segment before = group_scan(own, nothing, room, &total);

#if TOTALS
    if (THREAD == 0) {
        output[tile] = total.value;
        if (SEGMENTED) has_heads[tile] = HAS_HEAD(total);
    }
#else
#if LOOK_BACK
    volatile GLOBAL u64 *slot = states + 1 + (u64)tile * WORDS;
    const bool is_whole = tile == 0 || HAS_HEAD(total);
    if (THREAD == 0) publish(slot, total.value, is_whole ? RUNNING_TOTAL : OWN_TOTAL);
    if (THREAD < tile) {
        R0 value;
        const u32 wanted = THREAD == GROUP_SIZE - 1 ? RUNNING_TOTAL : OWN_TOTAL;
        if (await(slot - (THREAD + 1) * WORDS, wanted, &value) == RUNNING_TOTAL) atomic_min(&nearest, THREAD);
        room[THREAD].value = value;
    }
    BARRIER();
    if (THREAD == 0 && tile > 0) {
        R0 running = room[nearest].value;
        UNROLLED_BY(8) for (int n = (int)nearest - 1; n >= 0; n--) running = combined(running, room[n].value);
        if (!is_whole) publish(slot, combined(running, total.value), RUNNING_TOTAL);
        room[0].value = running;
    }
    BARRIER();
    const R0 earlier = tile > 0 ? room[0].value : IDENTITY;
#else
    const R0 earlier = tile > 0 ? carries[tile - 1] : IDENTITY;
#endif
    const R0 carry = joined(segment(earlier, false), before).value;
    own = nothing;
    EACH(n, ITEMS) items[n] = advance(&own, carry, items[n], IS_HEAD(n));
    BARRIER();
    EACH(n, ITEMS) {
        const u32 place = n * GROUP_SIZE + THREAD;
        if (place < length) output[first + place] = STAGED(place);
    }
#endif
}
