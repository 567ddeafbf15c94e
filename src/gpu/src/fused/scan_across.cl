// Scans many lines that lie side by side. Each thread walks `span` steps of one.

#if TOTALS
#define OTHERS GLOBAL u8 *has_heads
#else
#define OTHERS GLOBAL const R0 *carries
#endif

KERNEL scan_across(GLOBAL R0 *output, OTHERS, s32 span, s64 parts, PROGRAM_PARAMETERS) {
    const Index thread = (Index)GROUP * GROUP_SIZE + THREAD, line = thread / BEFORE, before = thread - line * BEFORE;
    const Index after = line / (Index)parts, part = line - after * (Index)parts;
    if (after >= AFTER) return;
    const Index end = LESSER(part * span + span, WITHIN);
#if !TOTALS
    const R0 carry = part > 0 ? carries[thread - BEFORE] : IDENTITY;
#endif
    Segment own = segment(IDENTITY, false);
    for (Index row = part * span; row < end; row += UNROLLING) {
        Results results[UNROLLING];
        EACH(n, UNROLLING) EVALUATE_INTO(results[n], before, LESSER(row + n, end - 1), after);
        EACH(n, UNROLLING) if (row + n < end) {
#if TOTALS
            own = joined(own, segment(results[n].r0[0], HEAD(results[n], 0)));
#else
            const R0 total = advance(&own, carry, results[n].r0[0], HEAD(results[n], 0));
            output[(after * WITHIN + row + n) * BEFORE + before] = total;
#endif
        }
    }
#if TOTALS
    output[thread] = own.value;
    if (SEGMENTED) has_heads[thread] = HAS_HEAD(own);
#endif
}
