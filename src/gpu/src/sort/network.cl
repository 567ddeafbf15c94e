// Sorts short runs by Batcher's bitonic network. Each is padded to 2^levels slots, and a group takes TILE slots.
//
// A thread holds the ITEMS slots that differ in one field of their number's bits, and so takes ITEM_BITS steps between
// exchanges through shared memory. Where the network wants a descending order, the items are complemented instead.

#define ITEMS (1 << ITEM_BITS)
#define TILE (1 << TILE_BITS)
// The gaps keep a subgroup's threads in different banks, whichever field they hold.
#define PADDED(slot) ((slot) + ((slot) >> ITEM_BITS))

// With a payload, an item has its position in its run below its code; or, for 64-bit keys, APART from it.
#if APART
typedef Pair Item;
INLINE Item item_of(K code, u32 position) {
    const Item item = {code, position};
    return item;
}
INLINE Item complemented(Item item, bool yes) {
    return item_of(item.x ^ (yes ? ONES : 0), item.y ^ (yes ? 0xffff : 0));
}
#define PRECEDES(a, b) ((a.x < b.x) | ((a.x == b.x) & (a.y < b.y)))
#define POSITION(item) item.y
#define GET(at) item_of(words[at], positions[at])
#define PUT(at, item) (words[at] = (item).x, positions[at] = (item).y)
#else
typedef Word Item;
INLINE Item item_of(K code, u32 position) { return PAYLOAD ? (Word)code << (4 * sizeof(Word)) | position : code; }
INLINE Item complemented(Item item, bool yes) { return item ^ (yes ? ~(Word)0 : 0); }
#define PRECEDES(a, b) (a < b)
#define POSITION(item) ((u32)item & 0xffff)
#define GET(at) words[at]
#define PUT(at, item) words[at] = item
#endif

// Orders each item whose number lacks `bit` with the one whose number differs by `mask`.
INLINE void compare(Item *items, int mask, int bit) {
    EACH(n, ITEMS) if (!(n & bit)) {
        const Item a = items[n], b = items[n ^ mask];
        const bool swap = PRECEDES(b, a);
        items[n] = swap ? b : a;
        items[n ^ mask] = swap ? a : b;
    }
}

// Where item n lies while threads hold the field that starts at bit `low`.
#define PLACE(n, low) (PADDED((THREAD >> (low) << ((low) + ITEM_BITS)) + THREAD % (1 << (low))) + PADDED((n) << (low)))
// Whether this thread's block of 2^level slots is to descend, while it holds the lowest field.
#define DESCENDS(level) ((level) < levels && THREAD >> ((level) - ITEM_BITS) & 1)

// For input and output, neighbouring threads take neighbouring slots.
#define SLOT(n) ((n) * GROUP_SIZE + THREAD)
#define RUN(n) (SLOT(n) >> levels)
#define AT(n) (SLOT(n) & ((1u << levels) - 1))
#define EXISTS(n) ((RUN(n) < runs) & (AT(n) < length))

// Every element is read before any is written, since an output may be its input.
#define GATHER(T, target, source) \
    { \
        T moved[ITEMS]; \
        EACH(n, ITEMS) moved[n] = (source)[EXISTS(n) ? RUN(n) * length + POSITION(items[n]) : 0]; \
        GLOBAL_BARRIER(); \
        EACH(n, ITEMS) if (EXISTS(n)) (target)[RUN(n) * length + AT(n)] = moved[n]; \
    }

// Without a payload, only the `kept` ranks from `first` on are written.
CROWDED_KERNEL(APART || sizeof(V) > 8 ? 2 : 3)
network(GLOBAL K *sorted, GLOBAL const K *keys, u64 key_offset, GLOBAL V *sorted_values, GLOBAL const V *values,
        u64 value_offset, Coding coding, u64 count, u32 length, u32 levels, u32 first, u32 kept) {
    SHARED Word words[PADDED(TILE)];
#if APART
    SHARED u16 positions[PADDED(TILE)];
#endif
    const u64 first_run = (u64)GROUP << (TILE_BITS - levels);
    const u32 runs = LESSER(count - first_run, TILE >> levels);
    keys += key_offset + first_run * length;
    sorted += first_run * kept;

    K loaded[ITEMS];
    EACH(n, ITEMS) loaded[n] = keys[EXISTS(n) ? RUN(n) * length + AT(n) : 0];
    EACH(n, ITEMS) PUT(PADDED(SLOT(n)), item_of(EXISTS(n) ? tied(encoded(loaded[n], coding), coding) : ONES, AT(n)));
    BARRIER();

    Item items[ITEMS];
    EACH(n, ITEMS) items[n] = complemented(GET(PLACE(n, 0)), DESCENDS(ITEM_BITS));
    EACH(level, ITEM_BITS) if (level < levels) {
        compare(items, (2 << level) - 1, 1 << level);
        EACH(step, ITEM_BITS) if (step < level) compare(items, 1 << (level - 1 - step), 1 << (level - 1 - step));
    }
    for (u32 level = ITEM_BITS + 1; level <= levels; level++) {
        EACH(n, ITEMS) items[n] = complemented(items[n], DESCENDS(level - 1) != DESCENDS(level));
        EACH(n, ITEMS) PUT(PLACE(n, 0), items[n]);
        UNROLLED for (int field = (TILE_BITS - 1) / ITEM_BITS; field >= 0; field--) {
            const int lowest = field * ITEM_BITS, low = LESSER(lowest, TILE_BITS - ITEM_BITS);
            BARRIER();
            if (field < 2 || lowest < level) {
                EACH(n, ITEMS) items[n] = GET(PLACE(n, low));
                UNROLLED for (int bit = ITEM_BITS - 1; bit >= 0; bit--) {
                    if (field == 0 || (low + bit >= lowest && low + bit < level)) compare(items, 1 << bit, 1 << bit);
                }
                if (field > 0) EACH(n, ITEMS) PUT(PLACE(n, low), items[n]);
            }
        }
    }
    EACH(n, ITEMS) PUT(PLACE(n, 0), items[n]);
    GLOBAL_BARRIER();
    EACH(n, ITEMS) items[n] = GET(PADDED(SLOT(n)));

#if !PAYLOAD
    EACH(n, ITEMS) if ((RUN(n) < runs) & (AT(n) - first < kept)) {
        sorted[RUN(n) * kept + AT(n) - first] = decoded((K)items[n], coding);
    }
#else
    sorted_values += first_run * length;
    GATHER(K, sorted, keys)
#if NUMBERED
    EACH(n, ITEMS) if (EXISTS(n)) sorted_values[RUN(n) * length + AT(n)] = POSITION(items[n]);
#else
    GATHER(V, sorted_values, values + value_offset + first_run * length)
#endif
#endif
}
