// What a kernel that takes a program can use. The rest is generated after this, for each program.
//
// An element is named by three indices: along the dimensions before, within and after those that the kernel works
// along. One evaluation computes WIDTH neighbours along `before`, or along `within` where BEFORE is 1, from an index
// that is a multiple of WIDTH. The first of them must exist; those past the end hold junk.

// The lengths of the axes.
#define BEFORE VALUES.before
#define WITHIN VALUES.within
#define AFTER VALUES.after

// Gives Results, in which result n of each neighbour is rn[lane], of the type Rn.
#define EVALUATE(before, within, after) evaluate(PROGRAM_ARGUMENTS, before, within, after)
// Where the program folds, it also takes the totals of the neighbours' lines, as Known. For step n those are
// totaln[lane], and the Results have its operands as valuen[lane] and labeln[lane]. Where it goes on from a
// primitive, it takes that one's element instead.
#define EVALUATE_KNOWING(known, before, within, after) evaluate(PROGRAM_ARGUMENTS, before, within, after, known)
// The same as EVALUATE, into an element of an array. Mesa (22.3 and 25.0) assigns a whole struct there wrongly.
#define EVALUATE_INTO(kept, before, within, after) \
    do { \
        const Results evaluated = EVALUATE(before, within, after); \
        COPY_RESULTS(kept, evaluated) \
    } while (0)
// Writes Results to the outputs that have the program's shape, leaving out the junk.
#define STORE(results, before, within, after) store(PROGRAM_ARGUMENTS, results, before, within, after)

#if WIDE
typedef s64 Index;
typedef u64 Unsigned;
typedef struct {
    s64 value;
} Extent;
INLINE Index divided(Index n, Extent extent) { return (u64)n / (u64)extent.value; }
#else
typedef s32 Index;
typedef u32 Unsigned;
typedef Divisor Extent;
INLINE Index divided(Index n, Extent extent) { return quotient(n, extent); }
#endif

INLINE Index wrapped(Index at, Extent period) { return at - divided(at, period) * (Index)period.value; }

INLINE Index mirrored(Index at, Extent period) {
    const Index phase = wrapped(at, period);
    return LESSER(phase, (Index)period.value - 1 - phase);
}

INLINE Index clamped(Index at, Index extent) { return GREATER(LESSER(at, extent - 1), 0); }

// Neighbours of the type T, which one instruction moves as the type Whole.
#define VECTOR(T, Whole, count) union { Whole whole; T lanes[count]; }
