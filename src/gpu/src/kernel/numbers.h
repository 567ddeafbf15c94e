// The element types and their arithmetic, as core's BinaryOp defines it: add_f32, div_s16, mul_c64 and so on.

typedef s8 b8;
typedef u16 f16;
typedef float f32;
typedef float2 c32;
#if HAS_F64
typedef double f64;
typedef double2 c64;
#endif

// TYPED(add, T) is add_f32 where T is defined as f32.
// The name is pasted first, since some compilers make macros of `min` and `max`.
#define TYPED(name, type) PASTE(name##_, type)
#define PASTE(prefix, type) PASTE_AS_GIVEN(prefix, type)
#define PASTE_AS_GIVEN(prefix, type) prefix##type
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED _Pragma("unroll")
#define UNROLLED_BY(count) PRAGMA(unroll count)
#define EACH(n, count) UNROLLED for (int n = 0; n < (count); n++)

#define LESSER(a, b) ((b) < (a) ? (b) : (a))
#define GREATER(a, b) ((a) < (b) ? (b) : (a))

typedef struct {
    u32 value, multiplier, shift;
} Divisor;

// For n below 2^31.
INLINE u32 quotient(u32 n, Divisor divisor) { return (multiply_high(n, divisor.multiplier) + n) >> divisor.shift; }

#define ORDER(T, LOWEST, HIGHEST) \
    INLINE T lowest_##T(void) { return LOWEST; } \
    INLINE T highest_##T(void) { return HIGHEST; } \
    INLINE T min_##T(T a, T b) { return LESSER(a, b); } \
    INLINE T max_##T(T a, T b) { return GREATER(a, b); }

// U is an unsigned type that C does not promote, in which overflow wraps.
#define INTEGER(T, U, LOWEST, HIGHEST) \
    ORDER(T, LOWEST, HIGHEST) \
    INLINE T add_##T(T a, T b) { return (T)((U)a + (U)b); } \
    INLINE T sub_##T(T a, T b) { return (T)((U)a - (U)b); } \
    INLINE T mul_##T(T a, T b) { return (T)((U)a * (U)b); } \
    INLINE bool is_negative_##T(T a) { return a < 1 && a != 0; } \
    INLINE bool is_minus_one_##T(T a) { return is_negative_##T(a) && a == (T)-1; } \
    /* No branch guards a division: the time that NVRTC takes over a loop doubles with each. */ \
    INLINE T harmless_##T(T b) { return (b == 0) | is_minus_one_##T(b) ? 1 : b; } \
    INLINE T div_##T(T a, T b) { return mul_##T(a / harmless_##T(b), (T)((b != 0) - 2 * is_minus_one_##T(b))); } \
    INLINE T mod_##T(T a, T b) { return a % harmless_##T(b); } \
    INLINE T shl_##T(T a, T b) { return (U)b < 8 * sizeof(T) ? (T)((U)a << b) : 0; } \
    INLINE T shr_##T(T a, T b) { return (U)b < 8 * sizeof(T) ? a >> b : is_negative_##T(a) ? (T)-1 : 0; } \
    INLINE T pow_##T(T a, T b) { \
        if (is_negative_##T(b)) return a == 1 || is_minus_one_##T(a) ? (b & 1 ? a : 1) : 0; \
        U power = 1; \
        for (U base = (U)a, bits = (U)b; bits != 0; bits >>= 1, base *= base) power *= bits & 1 ? base : 1; \
        return (T)power; \
    }

#define FLOAT(T, C) \
    ORDER(T, -INFINITY, INFINITY) \
    INLINE T add_##T(T a, T b) { return a + b; } \
    INLINE T sub_##T(T a, T b) { return a - b; } \
    INLINE T mul_##T(T a, T b) { return a * b; } \
    /* A dividend of zero would send a whole subgroup down NVIDIA's slow path. No divisor takes 2^-60 past infinity. */ \
    INLINE T div_##T(T a, T b) { return (a == 0 ? 0x1p-60f : a) / b * (a == 0 ? a : 1); } \
    INLINE T mod_##T(T a, T b) { return fmod(a, b); } \
    INLINE T pow_##T(T a, T b) { return b == 2 ? a * a : pow(a, b); } \
    /* The libraries miss the factorials by a rounding. */ \
    INLINE T gamma_##T(T x) { \
        if (!(x >= 1 && x <= 24 && x == floor(x))) return tgamma(x); \
        T product = 1; \
        for (T factor = 2; factor < x; factor += 1) product *= factor; \
        return product; \
    } \
    INLINE C add_##C(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); } \
    INLINE C sub_##C(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); } \
    INLINE C mul_##C(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    INLINE C div_##C(C a, C b) { \
        const bool steep = fabs(b.x) < fabs(b.y); \
        const T large = steep ? b.y : b.x, small = steep ? b.x : b.y; \
        const T ratio = small == 0 ? 0 : small / large, scale = large + small * ratio; \
        return steep ? make_##C((a.x * ratio + a.y) / scale, (a.y * ratio - a.x) / scale) \
                     : make_##C((a.x + a.y * ratio) / scale, (a.y - a.x * ratio) / scale); \
    }

INTEGER(b8, u32, -128, 127)
INTEGER(s8, u32, -128, 127)
INTEGER(u8, u32, 0, 255)
INTEGER(s16, u32, -32768, 32767)
INTEGER(u16, u32, 0, 65535)
INTEGER(s32, u32, -0x7fffffff - 1, 0x7fffffff)
INTEGER(u32, u32, 0, ~0u)
INTEGER(s64, u64, -0x7fffffffffffffff - 1, 0x7fffffffffffffff)
INTEGER(u64, u64, 0, ~(u64)0)
FLOAT(f32, c32)
#if HAS_F64
FLOAT(f64, c64)
#endif

// The float `x` as the integer type T. C leaves values outside of T undefined.
#define SATURATED(T, x) \
    ((x) != (x) ? 0 : (x) <= lowest_##T() ? lowest_##T() : (x) >= highest_##T() ? highest_##T() : (T)(x))
