// Counts the digits of a strip, which is some tiles of one run. Tables have a row of GROUP_SIZE counts for each.
//
// A sort also notes what the strip holds before each tile. A selection has `searches` tables for each run, and counts
// only the codes that begin with the digits which that search has found.

#define TILE (ITEMS * GROUP_SIZE)
#define EACH_KEY(statement) EACH_THAT(n * GROUP_SIZE + THREAD < size, size == TILE, statement)

KERNEL count(GLOBAL Position *RESTRICT strip_counts, GLOBAL const K *RESTRICT keys, u64 offset, Coding coding,
             u32 are_codes, u32 shift, u64 length, u32 tiles, u32 strips, u32 strip_tiles,
#if SELECTS
             GLOBAL const u64 *RESTRICT progress, u32 searches, u64 known
#else
             GLOBAL u32 *RESTRICT tile_counts
#endif
) {
    SHARED u32 counts[GROUP_SIZE];
#if !SELECTS
    const u32 searches = 1;
#endif
    // Searches of the same strip run together, so that one finds the keys in the cache.
    const u32 run = GROUP / searches / strips, strip = GROUP / searches % strips;
    const u64 table = (u64)run * searches + GROUP % searches;
#if SELECTS
    const K found = known ? (K)progress[2 * table] : 0;
#define IS_COUNTED(code) (((code) & (K)known) == found)
#else
#define IS_COUNTED(code) true
#endif
    counts[THREAD] = 0;

    const u32 end = LESSER((strip + 1) * strip_tiles, tiles);
    for (u32 tile = strip * strip_tiles; tile < end; tile++) {
        GLOBAL const K *own = keys + offset + run * length + (u64)tile * TILE + THREAD;
        const u32 size = LESSER(length - (u64)tile * TILE, TILE);
        K codes[ITEMS] = {0};
        EACH_KEY(codes[n] = own[n * GROUP_SIZE])
#if !SELECTS
        tile_counts[((u64)run * tiles + tile) * GROUP_SIZE + THREAD] = counts[THREAD];
#endif
        BARRIER();
        if (!are_codes) EACH(n, ITEMS) codes[n] = encoded(codes[n], coding);
        EACH_KEY(if (IS_COUNTED(codes[n])) atomic_add(&counts[digit_of(codes[n], shift, coding)], 1u))
        BARRIER();
    }
    strip_counts[(table * (strips + 1) + strip) * GROUP_SIZE + THREAD] = counts[THREAD];
}
