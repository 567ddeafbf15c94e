// Keys of the unsigned type K as the codes that core's Coding describes. Values have the type V.

#define ONES ((K)~(K)0)

// Runs a statement for each item `n` that exists. A whole tile gets a copy without the tests.
#define EACH_THAT(exists, is_whole, statement) \
    if (is_whole) { \
        EACH(n, ITEMS) statement; \
    } else { \
        EACH(n, ITEMS) if (exists) statement; \
    }

typedef struct {
    u64 flip, spread, shift, zero, nan;
} Coding;

typedef struct __attribute__((aligned(16))) {
    u64 low, high;
} u128;

INLINE K spread(K x, Coding coding) { return x ^ ((K)(0 - (x >> (8 * sizeof(K) - 1))) & (K)coding.spread); }
INLINE K encoded(K key, Coding coding) { return (spread(key, coding) ^ (K)coding.flip) - (K)coding.shift; }
INLINE K decoded(K code, Coding coding) { return spread((K)(code + (K)coding.shift) ^ (K)coding.flip, coding); }

// Without TIES, no two codes are equal keys, or nothing shows their order.
INLINE K tied(K code, Coding coding) {
    return !TIES ? code : code >= (K)coding.nan ? ONES : code + (code == (K)coding.zero);
}

// There are as many digits as threads in a group, so that each thread can tend one.
INLINE u32 digit_of(K code, u32 shift, Coding coding) { return (u32)(tied(code, coding) >> shift) % GROUP_SIZE; }
