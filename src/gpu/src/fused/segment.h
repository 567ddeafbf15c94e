// A stretch of a scan: its total, and with SEGMENTED, whether the totals begin anew within it.
//
// A scan of several parts takes two launches: one with TOTALS, which only writes each part's Segment, and one that is
// given their running totals as `carries`.

#define IDENTITY PASTE(PASTE(FOLD, _start_), R0)()
#define combined PASTE(PASTE(FOLD, _), R0)

typedef struct {
    R0 value;
#if SEGMENTED
    // Only the first counts. The rest stand in for padding, with which Mesa (22.3) copies a struct wrongly.
    u32 has_head[(sizeof(R0) + 3) / 4];
#endif
} Segment;

#if SEGMENTED
#define HEAD(results, lane) ((results).r1[lane] != 0)
#define HAS_HEAD(segment) (segment).has_head[0]
#else
#define HEAD(results, lane) false
#define HAS_HEAD(segment) false
#endif

INLINE Segment segment(R0 value, bool has_head) {
    Segment made = {value};
#if SEGMENTED
    made.has_head[0] = has_head;
#endif
    return made;
}

INLINE Segment joined(Segment a, Segment b) {
    return segment(combined(HAS_HEAD(b) ? IDENTITY : a.value, b.value), HAS_HEAD(a) || HAS_HEAD(b));
}

// Takes one more element into `own`, and returns its place in the output, given all that came before `own`.
INLINE R0 advance(Segment *own, R0 carry, R0 value, bool is_head) {
    const R0 earlier = is_head ? IDENTITY : own->value;
    own->value = combined(earlier, value);
#if SEGMENTED
    own->has_head[0] |= is_head;
#endif
    return combined(HAS_HEAD(*own) ? IDENTITY : carry, INCLUSIVE ? own->value : earlier);
}
