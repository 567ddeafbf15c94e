// The running total of each step n that folds: the type Totaln, and the functions nothingn, singlen, mergedn and valuen.
//
// TOTALS names a kind below for each, with its monoid and the types of its values and of its result.

#define PLAIN(n, monoid, T, Result) \
    typedef T Total##n; \
    INLINE T nothing##n(Index end) { return monoid##_start_##T(); } \
    INLINE T single##n(T value, T label, Index at) { return value; } \
    INLINE T merged##n(T a, T b) { return monoid##_##T(a, b); } \
    INLINE T value##n(T total) { return total; }

// Of equal ranks, the lowest label wins.
#define LABELLED(n, monoid, T, Result) \
    typedef struct { T rank; Result label; } Total##n; \
    INLINE Total##n single##n(T rank, Result label, Index at) { const Total##n total = {rank, label}; return total; } \
    INLINE Total##n nothing##n(Index end) { return single##n(highest_##T(), highest_##Result(), end); } \
    INLINE Total##n merged##n(Total##n a, Total##n b) { \
        return b.rank < a.rank || (b.rank == a.rank && b.label < a.label) ? b : a; \
    } \
    INLINE Result value##n(Total##n total) { return total.label; }

// Of equal ranks, the first wins.
#define RANKED(n, monoid, T, Result) \
    typedef struct { T value; real_##T rank; Index at; } Total##n; \
    INLINE Total##n single##n(T value, T label, Index at) { \
        const Total##n total = {value, monoid##_rank_##T(value), at}; \
        return total; \
    } \
    INLINE Total##n nothing##n(Index end) { return single##n(monoid##_start_##T(), monoid##_start_##T(), end); } \
    INLINE Total##n merged##n(Total##n a, Total##n b) { \
        return isnan(a.rank) || b.rank < a.rank || (b.rank == a.rank && b.at < a.at) ? b : a; \
    } \
    INLINE T value##n(Total##n total) { return total.value; }

TOTALS
