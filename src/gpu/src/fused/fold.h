// What each fold starts from, and how it combines two values: sum_start_f32(), maximum_c64(a, b) and so on.

#define MONOID(name, T, start, combination) \
    INLINE T name##_start_##T(void) { return start; } \
    INLINE T name##_##T(T a, T b) { return combination; }

#define ARITHMETIC_FOLDS(T, zero, one) MONOID(sum, T, zero, add_##T(a, b)) MONOID(product, T, one, mul_##T(a, b))

#define INTEGER_FOLDS(T) \
    ARITHMETIC_FOLDS(T, 0, 1) \
    MONOID(minimum, T, highest_##T(), min_##T(a, b)) \
    MONOID(maximum, T, lowest_##T(), max_##T(a, b))

// Of complex numbers, the lowest rank wins.
#define COMPLEX_EXTREME(name, T, C, sign) \
    INLINE T name##_rank_##C(C a) { return sign * (a.x != a.x ? a.x : a.y != a.y ? a.y : hypot(a.x, a.y)); } \
    MONOID(name, C, make_##C((T)NAN, (T)0), \
           isnan(name##_rank_##C(a)) || name##_rank_##C(b) < name##_rank_##C(a) ? b : a)

#define FLOAT_FOLDS(T, C) \
    typedef T real_##C; \
    ARITHMETIC_FOLDS(T, 0, 1) \
    ARITHMETIC_FOLDS(C, make_##C((T)0, (T)0), make_##C((T)1, (T)0)) \
    MONOID(minimum, T, NAN, fmin(a, b)) \
    MONOID(maximum, T, NAN, fmax(a, b)) \
    COMPLEX_EXTREME(minimum, T, C, 1) \
    COMPLEX_EXTREME(maximum, T, C, -1)

INTEGER_FOLDS(b8)
INTEGER_FOLDS(s8)
INTEGER_FOLDS(u8)
INTEGER_FOLDS(s16)
INTEGER_FOLDS(u16)
INTEGER_FOLDS(s32)
INTEGER_FOLDS(u32)
INTEGER_FOLDS(s64)
INTEGER_FOLDS(u64)
FLOAT_FOLDS(f32, c32)
#if HAS_F64
FLOAT_FOLDS(f64, c64)
#endif
