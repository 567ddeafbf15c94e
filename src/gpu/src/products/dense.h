// What the kernels of dense products share. Elements are T, which is SUM unless it is HALF.

#if HALF
#define WIDEN widen_f16
#define NARROW narrow_f16
#else
#define WIDEN(x) (x)
#define NARROW(x) (x)
#endif

#define MATRICES(name, qualifier) GLOBAL qualifier T *RESTRICT name, s64 name##_offset, s64 name##_leading, \
    s64 name##_near, s64 name##_far
#define PRODUCT MATRICES(a, const), MATRICES(b, const), MATRICES(c, ), s64 rows, s64 columns, s64 terms, s64 span, \
    SUM alpha, SUM beta
// With a span, the far dimension of the batch counts pieces of that many terms.
#define OWN_TERMS(far_index) (span > 0 ? LESSER(span, terms - (s64)(far_index) * span) : terms)

INLINE void finish(GLOBAL T *target, SUM sum, SUM alpha, SUM beta) {
    const SUM scaled = TYPED(mul, SUM)(alpha, sum);
    *target = NARROW(IS_ZERO(beta) ? scaled : multiply_add(beta, WIDEN(*target), scaled));
}
