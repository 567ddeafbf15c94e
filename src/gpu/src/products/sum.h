// Sums of products of the type SUM, each with one rounding where the device can.

#if COMPLEX
#define ZERO TYPED(make, SUM)((REAL)0, (REAL)0)
#define IS_ZERO(a) ((a).x == 0 && (a).y == 0)
#define CONJUGATE(a) TYPED(make, SUM)((a).x, -(a).y)
INLINE SUM multiply_add(SUM a, SUM b, SUM sum) {
    return TYPED(make, SUM)(fma(a.x, b.x, fma(-a.y, b.y, sum.x)), fma(a.x, b.y, fma(a.y, b.x, sum.y)));
}
#else
#define ZERO ((SUM)0)
#define IS_ZERO(a) ((a) == 0)
#define CONJUGATE(a) (a)
#define multiply_add fma
#endif
