// Folds the program's result along `within`.
//
// A group is a box of threads along the three axes, and the threads along `within` are a team. In each turn a thread
// takes a run of RUN neighbours: ALONG the folded axis, or else across it, for as many outputs. RUN does not depend
// on WIDTH, so the order of the additions is the same however the input lies in memory. With RAGGED, the last run
// along the folded axis is cut short.

#define SUM 1
#define PRODUCT 2
#define MINIMUM 3
#define MAXIMUM 4

#if COMPLEX
#define NUMBER(x) TYPED(make, R0)((REAL)(x), (REAL)0)
#else
#define NUMBER(x) ((R0)(x))
#endif

// Each fold defines Total, what it starts from, the total of the one element at `at`, and how two totals merge.
#if COMPLEX && (FOLD == MINIMUM || FOLD == MAXIMUM)

// The lowest rank wins, and of those the first.
typedef struct {
    R0 value;
    REAL rank;
    Index at;
} Total;
#define VALUE(total) (total).value

INLINE Total single(R0 value, Index at) {
    const REAL magnitude = value.x != value.x ? value.x : value.y != value.y ? value.y : hypot(value.x, value.y);
    const Total total = {value, FOLD == MINIMUM ? magnitude : -magnitude, at};
    return total;
}
INLINE Total nothing(Index end) { return single(NUMBER(FOLD == MINIMUM ? INFINITY : 0), end); }
INLINE Total merged(Total a, Total b) { return b.rank < a.rank || (b.rank == a.rank && b.at < a.at) ? b : a; }

#else

typedef R0 Total;
#define VALUE(total) (total)
#define single(value, at) (value)

// A total is never NaN in a minimum or maximum, which keep their first operand when the second is.
#if FOLD == SUM
#define nothing(end) NUMBER(0)
#define merged TYPED(add, R0)
#elif FOLD == PRODUCT
#define nothing(end) NUMBER(1)
#define merged TYPED(mul, R0)
#elif FOLD == MINIMUM
#define nothing(end) TYPED(highest, R0)()
#define merged TYPED(min, R0)
#else
#define nothing(end) TYPED(lowest, R0)()
#define merged TYPED(max, R0)
#endif

#endif

#define OUTPUTS (ALONG ? 1 : RUN)
#define ROWS_IN_RUN (ALONG ? RUN : 1)
#define EACH(n, count) UNROLLED for (int n = 0; n < (count); n++)

KERNEL reduce(GLOBAL R0 *RESTRICT output, u32 log_breadth, u32 log_team, Divisor groups_across, Divisor parts,
              s32 turns, PROGRAM_PARAMETERS) {
    SHARED Total exchange[OUTPUTS][GROUP_SIZE];
    if (ALONG) log_breadth = 0;
    const u32 slab = ALONG ? GROUP : quotient(GROUP, groups_across), layer = quotient(slab, parts);
    const u32 part = slab - layer * parts.value, member = (THREAD >> log_breadth) & ((1u << log_team) - 1);
    const Index strip = GROUP - slab * groups_across.value;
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
                const Total total = merged(totals[n], single(results.r0[lane], at));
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
        GLOBAL R0 *target = output + (after * (Index)parts.value + (Index)part) * BEFORE + before;
        EACH(n, OUTPUTS) if (before + n < BEFORE) target[n] = VALUE(totals[n]);
    }
}
