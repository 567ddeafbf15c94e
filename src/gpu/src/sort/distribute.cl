// One pass of a radix sort: moves a tile's keys, and their values, to where their digit puts them in the run.
//
// Each squad of threads ranks a stretch of the tile. The tile is then ordered in shared memory, so that neighbouring
// threads write neighbouring elements. Keys are codes between the first pass and the last.

#define TILE (ITEMS * GROUP_SIZE)
#define SQUAD (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define SQUADS (GROUP_SIZE / SQUAD)
#define VOTES (SUBGROUP_SIZE == SQUAD)

#if VOTES
#define SQUAD_BARRIER() SUBGROUP_BARRIER()
#define RANKING UNROLLED
#else
#define SQUAD_BARRIER() BARRIER()
#define RANKING
#endif

DEFINE_GROUP_SCAN(sum_before, u64, add_u64)

#define EACH_READ(statement) EACH_THAT(own + n * SQUAD < size, size == TILE, statement)
#define EACH_WRITTEN(statement) EACH_THAT(n * GROUP_SIZE + THREAD < size, size == TILE, statement)

CROWDED_KERNEL(sizeof(K) + sizeof(V) > 12 ? 2 : 3)
distribute(GLOBAL K *RESTRICT sorted, GLOBAL const K *RESTRICT keys, u64 key_offset, GLOBAL V *RESTRICT sorted_values,
           GLOBAL const V *RESTRICT values, u64 value_offset, GLOBAL const Position *RESTRICT strip_counts,
           GLOBAL const u32 *RESTRICT tile_counts, Coding coding, u32 is_first, u32 is_last, u32 shift, u64 length,
           u32 tiles, u32 strips, u32 strip_tiles) {
    SHARED u32 counts[SQUADS * GROUP_SIZE];
    SHARED Position offsets[GROUP_SIZE];
    SHARED u128 stage[STAGE_BYTES / 16];
    const u32 run = GROUP / tiles, tile = GROUP % tiles, lane = THREAD % SQUAD, squad = THREAD / SQUAD;
    const u32 size = LESSER(length - (u64)tile * TILE, TILE), own = squad * (SQUAD * ITEMS) + lane;
    const u64 start = run * length, first = start + (u64)tile * TILE + own;

    // Padding has the highest digit and comes last, so it stays past `size`.
    K codes[ITEMS];
    const K padding = is_first ? decoded(ONES, coding) : ONES;
    keys += key_offset + first;
    EACH(n, ITEMS) codes[n] = padding;
    EACH_READ(codes[n] = keys[n * SQUAD])
    strip_counts += (u64)run * (strips + 1) * GROUP_SIZE + THREAD;
    const Position in_run = strip_counts[strips * GROUP_SIZE];
    const Position earlier =
        strip_counts[tile / strip_tiles * GROUP_SIZE] + tile_counts[(u64)GROUP * GROUP_SIZE + THREAD];

    LOCAL u32 *tally = counts + squad * GROUP_SIZE;
    EACH(n, SQUADS) tally[n * SQUAD + lane] = 0;
#if !VOTES
    LOCAL u32 *holders = (LOCAL u32 *)stage + squad * GROUP_SIZE;
    EACH(n, SQUADS) holders[n * SQUAD + lane] = 0;
#endif
    if (is_first) EACH(n, ITEMS) codes[n] = encoded(codes[n], coding);
    SQUAD_BARRIER();

    u32 slots[ITEMS];
    RANKING for (int n = 0; n < ITEMS; n++) {
        const u32 digit = digit_of(codes[n], shift, coding), seen = tally[digit];
#if VOTES
        u32 peers = ~0u;
        UNROLLED for (u32 bit = 1; bit < GROUP_SIZE; bit *= 2) peers &= agreeing(digit, bit);
#else
        atomic_or(&holders[digit], 1u << lane);
        BARRIER();
        const u32 peers = holders[digit];
#endif
        slots[n] = seen + count_bits(peers & ((1u << lane) - 1));
        SQUAD_BARRIER();
        if (peers >> lane == 1) {
            tally[digit] = slots[n] + 1;
#if !VOTES
            holders[digit] = 0;
#endif
        }
        SQUAD_BARRIER();
    }
    BARRIER();

    // One scan finds where this thread's digit starts, both in the run and in the tile.
    u32 by_squad[SQUADS], in_tile = 0;
    EACH(n, SQUADS) {
        by_squad[n] = in_tile;
        in_tile += counts[n * GROUP_SIZE + THREAD];
    }
    u64 total;
    const u64 starts = sum_before((u64)in_run << 16 | in_tile, 0, (LOCAL u64 *)stage, &total);
    const u32 first_slot = (u32)starts & 0xffff;
    EACH(n, SQUADS) counts[n * GROUP_SIZE + THREAD] = first_slot + by_squad[n];
    offsets[THREAD] = (Position)(starts >> 16) + earlier - first_slot;
    BARRIER();

    LOCAL K *staged = (LOCAL K *)stage;
    EACH(n, ITEMS) slots[n] += tally[digit_of(codes[n], shift, coding)];
    EACH(n, ITEMS) staged[slots[n]] = codes[n];
#if PAYLOAD
    V carried[ITEMS];
#if NUMBERED
    if (is_first) {
        EACH(n, ITEMS) carried[n] = tile * TILE + own + n * SQUAD;
    } else
#endif
    {
        values += value_offset + first;
        EACH_READ(carried[n] = values[n * SQUAD])
    }
#endif
    BARRIER();

    Position targets[ITEMS];
    EACH(n, ITEMS) codes[n] = staged[n * GROUP_SIZE + THREAD];
    EACH(n, ITEMS) targets[n] = offsets[digit_of(codes[n], shift, coding)] + (n * GROUP_SIZE + THREAD);
    if (is_last) EACH(n, ITEMS) codes[n] = decoded(codes[n], coding);
    sorted += start;
    EACH_WRITTEN(sorted[targets[n]] = codes[n])
#if PAYLOAD
    LOCAL V *staged_values = (LOCAL V *)stage;
    BARRIER();
    EACH_READ(staged_values[slots[n]] = carried[n])
    BARRIER();
    sorted_values += start;
    EACH_WRITTEN(sorted_values[targets[n]] = staged_values[n * GROUP_SIZE + THREAD])
#endif
}
