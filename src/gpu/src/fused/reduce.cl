// Runs a program that folds along `within`.
//
// A group is a box of threads along the three axes, and the threads along `within` are a team. In each turn a thread
// takes a run of RUN neighbours: ALONG the folded axis, or else across it, for as many lines. RUN does not depend on
// WIDTH, so the order of the additions is the same however the input lies in memory. With RAGGED, the last run along
// the folded axis is cut short.
//
// FOLDS(X) calls X(n, stage) for each step n that folds, and LINE_RESULTS(X) calls X(n) for each output that has an
// element for each line.
//
// Each stage evaluates the whole program, knowing the totals of the stages before, and the compiler drops what the
// stage does not use. With HELD_TURNS the turns are unrolled, so that it also keeps values from stage to stage.

#define LINES (ALONG ? 1 : RUN)
#define ROWS_IN_RUN (ALONG ? RUN : 1)
#define STAGES GREATER(FOLDING_STAGES, STORING_STAGE + 1)

#define SLOTS(n, its_stage) Total##n of##n[LINES][GROUP_SIZE];
typedef union {
    FOLDS(SLOTS)
} Exchange;

#if SUBGROUP_SIZE == 1
#define shuffle_down(value, distance) (value)
#define shuffle_up(value, distance) (value)
#endif

// Defines gathern, which leaves a team's totals with its first member, or if a stage follows, with every one.
// Each round writes other slots than those that the round before reads, so one barrier is enough.
#define DEFINE_GATHER(n, its_stage) \
    INLINE void gather##n(Total##n *totals, u32 log_breadth, u32 log_team, LOCAL Exchange *exchange) { \
        const u32 member = (THREAD >> log_breadth) & ((1u << log_team) - 1), place = member << log_breadth; \
        const bool is_wide = 1u << (log_breadth + log_team) > SUBGROUP_SIZE; \
        if (ALONG) EACH(k, RUN - 1) totals[0] = merged##n(totals[0], totals[k + 1]); \
        u32 gap = (1u << log_team) >> 1; \
        for (; (gap << log_breadth) >= SUBGROUP_SIZE; gap >>= 1) { \
            if (member >= gap && member < 2 * gap) EACH(k, LINES) exchange->of##n[k][THREAD] = totals[k]; \
            BARRIER(); \
            const u32 other = THREAD + (gap << log_breadth); \
            if (member < gap) EACH(k, LINES) totals[k] = merged##n(totals[k], exchange->of##n[k][other]); \
        } \
        for (; SUBGROUP_SIZE > 1 && gap > 0; gap >>= 1) { \
            EACH(k, LINES) totals[k] = merged##n(totals[k], shuffle_down(totals[k], gap << log_breadth)); \
        } \
        if (its_stage + 1 < STAGES && (SUBGROUP_SIZE == 1 || is_wide)) { \
            if (member == 0) EACH(k, LINES) exchange->of##n[k][THREAD] = totals[k]; \
            BARRIER(); \
            EACH(k, LINES) totals[k] = exchange->of##n[k][THREAD - place]; \
        } else if (its_stage + 1 < STAGES) { \
            EACH(k, LINES) totals[k] = shuffle_up(totals[k], place); \
        } \
        if (REUSES_EXCHANGE && (SUBGROUP_SIZE == 1 || is_wide)) BARRIER(); \
    }
#define ONE_MORE(n, its_stage) +1
enum { REUSES_EXCHANGE = IN_LAPS || (0 FOLDS(ONE_MORE)) > 1 };
FOLDS(DEFINE_GATHER)

#define RUNNING(n, its_stage) Total##n of##n[RUN];
typedef struct {
    FOLDS(RUNNING)
} Totals;

// A thread's part of the elements: so many turns from the run `first` on, a team apart.
typedef struct {
    Index before, after, first;
    s32 turns;
    u32 log_team;
} Share;

#define TELL(n, its_stage) \
    EACH(lane, WIDTH) known.total##n[lane] = value##n(totals->of##n[ALONG ? 0 : piece * WIDTH + lane]);
#define TAKE(n, its_stage) \
    if (stage == its_stage) { \
        const Total##n total = merged##n(totals->of##n[k], single##n(results.value##n[lane], results.label##n[lane], at)); \
        totals->of##n[k] = counts ? total : totals->of##n[k]; \
    }

INLINE void sweep(int stage, Share own, Totals *totals, PROGRAM_PARAMETERS) {
    // Evaluations that would start past the end repeat another, since a branch would keep loads from overlapping.
    const Index last = ((ALONG ? WITHIN : BEFORE) - 1) / WIDTH * WIDTH;
#if HELD_TURNS
    EACH(turn, HELD_TURNS) {
#else
    UNROLLED_BY(UNROLLING) for (s32 turn = 0; turn < own.turns; turn++) {
#endif
        const bool is_own = !HELD_TURNS || turn < own.turns;
        const Index row = is_own ? (own.first + ((Index)turn << own.log_team)) * ROWS_IN_RUN : 0;
        EACH(piece, RUN / WIDTH) {
            const Index start = (ALONG ? row : own.before) + piece * WIDTH;
            const Index safe = piece == 0 ? start : LESSER(start, last);
            Known known;
            FOLDS(TELL)
            const Results results = EVALUATE_KNOWING(known, ALONG ? 0 : safe, ALONG ? safe : row, own.after);
            if (stage == STORING_STAGE && is_own && safe == start) {
                STORE(results, ALONG ? 0 : safe, ALONG ? safe : row, own.after);
            }
            EACH(lane, WIDTH) {
                const int k = piece * WIDTH + lane;
                const Index at = ALONG ? row + k : row;
                const bool counts = is_own && (!RAGGED || k == 0 || at < WITHIN);
                FOLDS(TAKE)
            }
        }
    }
}

#define WRITE(n) ((GLOBAL R##n *)output##n)[target + piece * WIDTH + lane] = results.r##n[lane];

INLINE void write_lines(Share own, Index target, const Totals *totals, PROGRAM_PARAMETERS) {
    EACH(piece, ALONG ? 1 : RUN / WIDTH) if (own.before + piece * WIDTH < BEFORE) {
        Known known;
        FOLDS(TELL)
        const Results results = EVALUATE_KNOWING(known, own.before + piece * WIDTH, 0, own.after);
        EACH(lane, ALONG ? 1 : WIDTH) if (own.before + piece * WIDTH + lane < BEFORE) {
            LINE_RESULTS(WRITE)
        }
    }
}

#define START(n, its_stage) EACH(k, RUN) totals.of##n[k] = nothing##n(WITHIN);
#define GATHER(n, its_stage) if (stage == its_stage) gather##n(totals.of##n, log_breadth, log_team, exchange);
// No loop, since some compilers take long over a barrier that they cannot tell is always reached.
#define STAGE(number) \
    if (number < STAGES) { \
        enum { stage = number }; \
        sweep(stage, own, &totals, PROGRAM_ARGUMENTS); \
        FOLDS(GATHER) \
    }

#define PLAN u32 log_breadth, u32 log_team, Divisor groups_across, Divisor parts, s32 turns

// The work of the group with the number `box`.
INLINE void fold_box(u32 box, LOCAL Exchange *exchange, PLAN, PROGRAM_PARAMETERS) {
#if SHAPED
    log_breadth = LOG_BREADTH, log_team = LOG_TEAM, turns = LESSER(turns, MOST_TURNS);
    if (WHOLE) parts.value = 1, parts.multiplier = parts.shift = 0;
#endif
    if (ALONG) log_breadth = 0;
    const u32 slab = ALONG ? box : quotient(box, groups_across), layer = quotient(slab, parts);
    const u32 part = slab - layer * parts.value, member = (THREAD >> log_breadth) & ((1u << log_team) - 1);
    const Index strip = box - slab * groups_across.value;
    const Index column = (strip << log_breadth) + (THREAD & ((1u << log_breadth) - 1));
    const Index before = ALONG ? 0 : column * RUN;
    const Index after = (Index)layer * (GROUP_SIZE >> (log_breadth + log_team)) + (THREAD >> (log_breadth + log_team));
    const bool exists = before < BEFORE && after < AFTER, is_idle = HELD_TURNS && !exists;

    const Index first = (((Index)part * turns) << log_team) + member;
    const Index rows_left = (WITHIN + ROWS_IN_RUN - 1) / ROWS_IN_RUN - first;
    const s32 own_turns = exists && rows_left > 0 ? (s32)LESSER((Index)turns, ((rows_left - 1) >> log_team) + 1) : 0;
    const Share own = {is_idle ? 0 : before, is_idle ? 0 : after, first, own_turns, log_team};

    Totals totals;
    FOLDS(START)
    STAGE(0) STAGE(1) STAGE(2) STAGE(3) STAGE(4)
    if (exists && member == 0) {
        write_lines(own, (after * (Index)parts.value + (Index)part) * BEFORE + before, &totals, PROGRAM_ARGUMENTS);
    }
}

#define FOLD_BOX(box) fold_box(box, &exchange, log_breadth, log_team, groups_across, parts, turns, PROGRAM_ARGUMENTS)

// Where the boxes go over a broadcast input in laps, a group takes the same place in several, and reads it only once.
#if IN_LAPS
KERNEL reduce(PLAN, u32 laps, u32 lap_length, u32 laps_each, Divisor sharers, PROGRAM_PARAMETERS) {
    SHARED Exchange exchange;
    const u32 place = quotient(GROUP, sharers), first = (GROUP - place * sharers.value) * laps_each;
    UNROLLED_BY(1) for (u32 lap = first; lap < LESSER(first + laps_each, laps); lap++) {
        FOLD_BOX(lap * lap_length + place);
    }
}
#else
KERNEL reduce(PLAN, PROGRAM_PARAMETERS) {
    SHARED Exchange exchange;
    FOLD_BOX(GROUP);
}
#endif
