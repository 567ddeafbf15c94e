// Folds the program's results along `within`.
//
// A group is a box of threads along the three axes, and the threads along `within` are a team. In each turn a thread
// takes a run of RUN neighbours: ALONG the folded axis, or else across it, for as many outputs. RUN does not depend
// on WIDTH, so the order of the additions is the same however the input lies in memory. With RAGGED, the last run
// along the folded axis is cut short.

// Each fold defines Total, what it starts from, the total of the one element at `at`, how two totals merge, and how one
// is written to the outputs.
#if FOLD == LEAST

typedef struct {
    R0 rank;
    R1 label;
} Total;
#define OUTPUT_PARAMETERS GLOBAL R0 *RESTRICT ranks, GLOBAL R1 *RESTRICT labels
#define OUTPUT_ARGUMENTS ranks, labels
#define WRITE(at, total) (ranks[at] = (total).rank, labels[at] = (total).label)

INLINE Total pair(R0 rank, R1 label) {
    const Total total = {rank, label};
    return total;
}
#define single(results, lane, at) pair(results.r0[lane], results.r1[lane])
#define nothing(end) pair(TYPED(highest, R0)(), TYPED(highest, R1)())
INLINE Total merged(Total a, Total b) { return b.rank < a.rank || (b.rank == a.rank && b.label < a.label) ? b : a; }

#elif FOLD == MOMENTS

typedef struct {
    R0 mean, spread, weight;
} Total;
#define OUTPUT_PARAMETERS GLOBAL R0 *RESTRICT means, GLOBAL R0 *RESTRICT spreads, GLOBAL R0 *RESTRICT weights
#define OUTPUT_ARGUMENTS means, spreads, weights
#define WRITE(at, total) (means[at] = (total).mean, spreads[at] = (total).spread, weights[at] = (total).weight)

INLINE Total triple(R0 mean, R0 spread, R0 weight) {
    const Total total = {mean, spread, weight};
    return total;
}
#define single(results, lane, at) triple(results.r0[lane], results.r1[lane], results.r2[lane])
#define nothing(end) triple(0, 0, 0)
#define quick_divide_f64(a, b) ((a) / (b))
INLINE Total merged(Total a, Total b) {
    const R0 gap = b.mean - a.mean, weight = a.weight + b.weight;
    const R0 step = weight == 0 ? 0 : a.weight == 0 ? gap : gap * TYPED(quick_divide, R0)(b.weight, weight);
    // A step from an infinite mean would be NaN.
    const R0 mean = a.mean + (fabs(a.mean) == INFINITY ? b.mean : step);
    return triple(mean, fma(step, gap * a.weight, a.spread + b.spread), weight);
}

#elif COMPLEX && (FOLD == MINIMUM || FOLD == MAXIMUM)

// Of equal ranks, the first wins.
typedef struct {
    R0 value;
    REAL rank;
    Index at;
} Total;
#define OUTPUT_PARAMETERS GLOBAL R0 *RESTRICT output
#define OUTPUT_ARGUMENTS output
#define WRITE(at, total) (output[at] = (total).value)

INLINE Total ranked(R0 value, Index at) {
    const Total total = {value, rank_of(value), at};
    return total;
}
#define single(results, lane, at) ranked(results.r0[lane], at)
#define nothing(end) ranked(IDENTITY, end)
INLINE Total merged(Total a, Total b) {
    return isnan(a.rank) || b.rank < a.rank || (b.rank == a.rank && b.at < a.at) ? b : a;
}

#else

typedef R0 Total;
#define OUTPUT_PARAMETERS GLOBAL R0 *RESTRICT output
#define OUTPUT_ARGUMENTS output
#define WRITE(at, total) (output[at] = (total))
#define single(results, lane, at) results.r0[lane]
#define nothing(end) IDENTITY
#define merged combined

#endif

#define OUTPUTS (ALONG ? 1 : RUN)
#define ROWS_IN_RUN (ALONG ? RUN : 1)

#define PLAN u32 log_breadth, u32 log_team, Divisor groups_across, Divisor parts, s32 turns

// The work of the group with the number `box`.
INLINE void fold_box(u32 box, LOCAL Total (*exchange)[GROUP_SIZE], OUTPUT_PARAMETERS, PLAN, PROGRAM_PARAMETERS) {
    if (ALONG) log_breadth = 0;
    const u32 slab = ALONG ? box : quotient(box, groups_across), layer = quotient(slab, parts);
    const u32 part = slab - layer * parts.value, member = (THREAD >> log_breadth) & ((1u << log_team) - 1);
    const Index strip = box - slab * groups_across.value;
    const Index column = (strip << log_breadth) + (THREAD & ((1u << log_breadth) - 1));
    const Index before = ALONG ? 0 : column * RUN;
    const Index after = (Index)layer * (GROUP_SIZE >> (log_breadth + log_team)) + (THREAD >> (log_breadth + log_team));
    const bool exists = before < BEFORE && after < AFTER;

    const Index first = (((Index)part * turns) << log_team) + member;
    const Index rows_left = (WITHIN + ROWS_IN_RUN - 1) / ROWS_IN_RUN - first;
    const s32 own_turns = exists && rows_left > 0 ? (s32)LESSER((Index)turns, ((rows_left - 1) >> log_team) + 1) : 0;
    // Evaluations that would start past the end repeat the last one, since a branch would keep loads from overlapping.
    const Index last = ((ALONG ? WITHIN : BEFORE) - 1) / WIDTH * WIDTH;

    Total totals[RUN];
    EACH(n, RUN) totals[n] = nothing(WITHIN);
    UNROLLED_BY(UNROLLING) for (s32 turn = 0; turn < own_turns; turn++) {
        const Index row = (first + ((Index)turn << log_team)) * ROWS_IN_RUN;
        EACH(piece, RUN / WIDTH) {
            const Index start = (ALONG ? row : before) + piece * WIDTH, safe = piece == 0 ? start : LESSER(start, last);
            const Results results = EVALUATE(ALONG ? 0 : safe, ALONG ? safe : row, after);
            EACH(lane, WIDTH) {
                const int n = piece * WIDTH + lane;
                const Index at = ALONG ? row + n : row;
                const Total total = merged(totals[n], single(results, lane, at));
                totals[n] = !RAGGED || n == 0 || at < WITHIN ? total : totals[n];
            }
        }
    }
    if (ALONG) EACH(n, RUN - 1) totals[0] = merged(totals[0], totals[n + 1]);

    // Each round writes other slots than those that the round before reads, so one barrier is enough.
    u32 gap = (1u << log_team) >> 1;
    for (; (gap << log_breadth) >= SUBGROUP_SIZE; gap >>= 1) {
        if (member >= gap && member < 2 * gap) EACH(n, OUTPUTS) exchange[n][THREAD] = totals[n];
        BARRIER();
        if (member < gap) EACH(n, OUTPUTS) totals[n] = merged(totals[n], exchange[n][THREAD + (gap << log_breadth)]);
    }
#if SUBGROUP_SIZE > 1
    for (; gap > 0; gap >>= 1) {
        EACH(n, OUTPUTS) totals[n] = merged(totals[n], shuffle_down(totals[n], gap << log_breadth));
    }
#endif

    if (exists && member == 0) {
        const Index target = (after * (Index)parts.value + (Index)part) * BEFORE + before;
        EACH(n, OUTPUTS) if (before + n < BEFORE) WRITE(target + n, totals[n]);
    }
}

#define FOLD_BOX(box) \
    fold_box(box, exchange, OUTPUT_ARGUMENTS, log_breadth, log_team, groups_across, parts, turns, PROGRAM_ARGUMENTS)

// Where the boxes go over a broadcast input in laps, a group takes the same place in several, and reads it only once.
// Arithmetic then sets the pace, so the shape of a box is compiled in.
#if IN_LAPS
KERNEL reduce(OUTPUT_PARAMETERS, PLAN, u32 laps, u32 lap_length, u32 laps_each, Divisor sharers, PROGRAM_PARAMETERS) {
    SHARED Total exchange[OUTPUTS][GROUP_SIZE];
    log_breadth = LOG_BREADTH, log_team = LOG_TEAM, turns = LESSER(turns, MOST_TURNS);
    if (WHOLE) parts.value = 1, parts.multiplier = parts.shift = 0;
    const u32 place = quotient(GROUP, sharers), first = (GROUP - place * sharers.value) * laps_each;
    UNROLLED_BY(1) for (u32 lap = first; lap < LESSER(first + laps_each, laps); lap++) {
        FOLD_BOX(lap * lap_length + place);
        if (1u << (log_breadth + log_team) > SUBGROUP_SIZE) BARRIER();
    }
}
#else
KERNEL reduce(OUTPUT_PARAMETERS, PLAN, PROGRAM_PARAMETERS) {
    SHARED Total exchange[OUTPUTS][GROUP_SIZE];
    FOLD_BOX(GROUP);
}
#endif
