// How FOLD combines two values of the program's first result, and what it starts from.

#define SUM 1
#define PRODUCT 2
#define MINIMUM 3
#define MAXIMUM 4
#define LEAST 5
#define MOMENTS 6

#if COMPLEX
#define NUMBER(x) TYPED(make, R0)((REAL)(x), (REAL)0)
#else
#define NUMBER(x) ((R0)(x))
#endif

#if FOLD == SUM
#define IDENTITY NUMBER(0)
#define combined TYPED(add, R0)
#elif FOLD == PRODUCT
#define IDENTITY NUMBER(1)
#define combined TYPED(mul, R0)
#elif COMPLEX
#define IDENTITY NUMBER(NAN)
// The lowest rank wins.
INLINE REAL rank_of(R0 value) {
    const REAL magnitude = value.x != value.x ? value.x : value.y != value.y ? value.y : hypot(value.x, value.y);
    return FOLD == MINIMUM ? magnitude : -magnitude;
}
INLINE R0 combined(R0 a, R0 b) { return isnan(rank_of(a)) || rank_of(b) < rank_of(a) ? b : a; }
#elif FLOATING
#define IDENTITY NUMBER(NAN)
INLINE R0 combined(R0 a, R0 b) { return FOLD == MINIMUM ? fmin(a, b) : fmax(a, b); }
#elif FOLD == MINIMUM
#define IDENTITY TYPED(highest, R0)()
#define combined TYPED(min, R0)
#elif FOLD == MAXIMUM
#define IDENTITY TYPED(lowest, R0)()
#define combined TYPED(max, R0)
#endif
