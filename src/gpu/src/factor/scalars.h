// Arithmetic on T, whether it is real or COMPLEX.

#define ADD TYPED(add, T)
#define SUB TYPED(sub, T)
#define MUL TYPED(mul, T)
#define DIV TYPED(div, T)
#if COMPLEX
INLINE T number(REAL re, REAL im) { return TYPED(make, T)(re, im); }
#define RE(a) (a).x
#define IM(a) (a).y
#define ABS(a) hypot((a).x, (a).y)
#else
#define number(re, im) ((T)(re))
#define RE(a) (a)
#define IM(a) ((REAL)0)
#define ABS fabs
#endif

INLINE T conjugate(T a) { return number(RE(a), -IM(a)); }
INLINE T times(T a, REAL b) { return number(RE(a) * b, IM(a) * b); }
INLINE T over(T a, REAL b) { return number(RE(a) / b, IM(a) / b); }
INLINE REAL size_of(T a) { return COMPLEX ? fabs(RE(a)) + fabs(IM(a)) : fabs(RE(a)); }
INLINE REAL abs_squared(T a) { return RE(MUL(conjugate(a), a)); }
INLINE REAL sign_of(REAL a) { return a < 0 ? -1 : 1; }
