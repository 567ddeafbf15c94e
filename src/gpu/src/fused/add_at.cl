// Adds the program's values to cells of 64 bits. For integers those are the `length` elements themselves.
//
// With BANDED the values are f32. Each is a whole multiple of the least unit in its band of `exponents`, and an element
// has a cell for each band, so the sums are exact. Few bands ever occur: `survey` lists them as the bits of a word,
// `empty` zeroes their cells, `deposit` adds, and `collect` adds the cells to the elements.

#define BANDS Divisor exponents, u32 last_band, u32 length

#if defined(SURVEY) || defined(DEPOSIT)
typedef struct {
    u64 amount, band;
} Term;

#if BANDED
INLINE Term term_of(f32 value, BANDS) {
    const union { f32 value; u32 bits; } word = {value};
    const u32 field = word.bits >> 23 & 255, exponent = GREATER(field, 1), band = quotient(exponent, exponents);
    const u64 size = (u64)(word.bits & 0x7fffff | (u32)(field > 0) << 23) << (exponent - band * exponents.value);
    // The halves of the last band's cell count the two infinities, and NaN as both.
    const u64 infinities = (u64)!(value > 0) << 32 | !(value < 0);
    const Term term = {field == 255 ? infinities : word.bits >> 31 ? -size : size, field == 255 ? last_band : band};
    return term;
}
#else
INLINE Term term_of(u64 value, BANDS) {
    const Term term = {value, 0};
    return term;
}
#endif

// Runs a statement for each of a tile's terms that is not zero, and its position.
#define EACH_TERM(tile, statement) \
    UNROLLED_BY(1) for (s32 turn = 0; turn < TURNS; turn += UNROLLING) { \
        Results results[UNROLLING]; \
        const Index first = ((Index)(tile) * TURNS + turn) * GROUP_SIZE + THREAD; \
        EACH(n, UNROLLING) EVALUATE_INTO(results[n], 0, LESSER(first + n * GROUP_SIZE, WITHIN - 1), 0); \
        EACH(n, UNROLLING) { \
            const Term term = term_of(results[n].r0[0], exponents, last_band, length); \
            const u32 position = results[n].r1[0]; \
            if (first + n * GROUP_SIZE < WITHIN && term.amount != 0) statement; \
        } \
    }
#endif

// The bands that any thread of the group has.
INLINE u32 united(u32 own, LOCAL u32 *all) {
    if (THREAD == 0) *all = 0;
    BARRIER();
    if (own != 0) atomic_or(all, own);
    BARRIER();
    return *all;
}

#if defined(SURVEY)

KERNEL survey(BANDS, GLOBAL u32 *RESTRICT lists, PROGRAM_PARAMETERS) {
    SHARED u32 room;
    u32 own = 0;
    for (u32 tile = GROUP; tile <= (WITHIN - 1) / (TURNS * GROUP_SIZE); tile += GROUPS) {
        EACH_TERM(tile, own |= 1u << term.band)
    }
    const u32 all = united(own, &room);
    if (THREAD == 0) lists[GROUP] = all;
}

#elif defined(DEPOSIT)

// Additions to one cell wait for each other. So the first cell to claim a slot is summed within the group, and a
// popular cell is mostly the first.
#define SLOTS (4 * GROUP_SIZE)
#define FREE ~0u
typedef struct {
    u32 cell, low, high;
} Slot;

INLINE void add_to(GLOBAL u64 *cells, LOCAL Slot *slots, u32 cell, u64 amount) {
    LOCAL Slot *slot = slots + (cell + cell / SLOTS) % SLOTS;
    const u32 owner = atomic_cmpxchg(&slot->cell, FREE, cell), low = (u32)amount;
    if (owner == FREE || owner == cell) {
        const u32 carry = atomic_add(&slot->low, low) > ~low;
        atomic_add(&slot->high, (u32)(amount >> 32) + carry);
    } else {
        atomic_add_u64(cells + cell, amount);
    }
}

KERNEL deposit(BANDS, GLOBAL u64 *cells, PROGRAM_PARAMETERS) {
    SHARED Slot slots[SLOTS];
    for (u32 n = THREAD; n < SLOTS; n += GROUP_SIZE) slots[n].cell = FREE, slots[n].low = slots[n].high = 0;
    BARRIER();
    EACH_TERM(GROUP, add_to(cells, slots, (u32)term.band * length + position, term.amount))
    BARRIER();
    for (u32 n = THREAD; n < SLOTS; n += GROUP_SIZE) {
        if (slots[n].cell != FREE) atomic_add_u64(cells + slots[n].cell, (u64)slots[n].high << 32 | slots[n].low);
    }
}

#else

#define AT(n) (((u64)GROUP * ELEMENTS + (n)) * GROUP_SIZE + THREAD)
#define EACH_ELEMENT EACH(n, ELEMENTS) if (AT(n) < length)
// From the highest, so that large amounts cancel before small ones come.
#define EACH_BAND for (u32 left = used, band; band = 31 - leading_zeros(left), left != 0; left ^= 1u << band)

INLINE u32 used_bands(GLOBAL const u32 *lists, u32 count, LOCAL u32 *room) {
    u32 own = 0;
    UNROLLED_BY(4) for (u32 n = THREAD; n < count; n += GROUP_SIZE) own |= lists[n];
    return united(own, room);
}

#if defined(EMPTY)
KERNEL empty(BANDS, GLOBAL u64 *RESTRICT cells, GLOBAL const u32 *RESTRICT lists, u32 count) {
    SHARED u32 room;
    const u32 used = used_bands(lists, count, &room);
    EACH_BAND EACH_ELEMENT cells[band * length + AT(n)] = 0;
}
#else
KERNEL collect(BANDS, GLOBAL const s64 *RESTRICT cells, GLOBAL const u32 *RESTRICT lists, u32 count,
               GLOBAL f32 *RESTRICT output) {
    SHARED u32 room;
    f64 totals[ELEMENTS] = {0};
    EACH_ELEMENT totals[n] = output[AT(n)];
    const u32 used = used_bands(lists, count, &room);
    EACH_BAND {
        const f64 unit = ldexp(1.0, (s32)(band * exponents.value) - 150);
        EACH_ELEMENT {
            const s64 cell = cells[band * length + AT(n)];
            const f32 infinities = ((u32)cell ? INFINITY : 0) - (cell >> 32 ? INFINITY : 0);
            totals[n] += cell == 0 ? -0.0 : band == last_band ? infinities : cell * unit;
        }
    }
    EACH_ELEMENT output[AT(n)] = (f32)totals[n];
}
#endif

#endif
