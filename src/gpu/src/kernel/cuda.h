// What kernels are written in, for CUDA. opencl.h defines the same names.

typedef signed char s8;
typedef unsigned char u8;
typedef short s16;
typedef unsigned short u16;
typedef int s32;
typedef unsigned int u32;
typedef long long s64;
typedef unsigned long long u64;
typedef struct {
    u64 x;
    u32 y;
} Pair;

#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE) void
// A kernel that keeps to so few registers that `groups` groups fit a multiprocessor.
#define CROWDED_KERNEL(groups) extern "C" __global__ __launch_bounds__(GROUP_SIZE, groups) void
#define INLINE static __device__ __forceinline__
#define RESTRICT __restrict__
// Where a pointer points.
#define GLOBAL
#define LOCAL
// Declares memory that a group shares, at the top of a kernel.
#define SHARED __shared__
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

#define THREAD threadIdx.x
#define GROUP blockIdx.x
#define GROUPS gridDim.x
// Every thread of the group must reach it. It orders their accesses to shared memory.
#define BARRIER() __syncthreads()
// Orders those to global memory as well.
#define GLOBAL_BARRIER() __syncthreads()
// For one subgroup, where SUBGROUP_SIZE > 1.
#define SUBGROUP_BARRIER() __syncwarp()

#define make_c32 make_float2
#define make_c64 make_double2
#define multiply_high __umulhi
// Of an f32 between -pi and pi, within 2^-21.
#define quick_sin __sinf
#define quick_cos __cosf
#define count_bits(word) ((u32)__popc(word))
#define leading_zeros(word) ((u32)__clz(word))
// Within a few ulp, for a divisor of ordinary size.
#define quick_divide_f32 __fdividef
// These take a u32 in GLOBAL or LOCAL memory, and return its old value.
#define atomic_add atomicAdd
#define atomic_cmpxchg atomicCAS
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_or atomicOr
// In GLOBAL memory, on devices that have it.
#define atomic_add_u64 atomicAdd
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)

INLINE float widen_f16(u16 bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

INLINE u16 narrow_f16(float value) {
    u16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

// The value, of any type, in the thread `distance` further on (down) or back (up) in the subgroup, all of which must
// call. They exist only where SUBGROUP_SIZE > 1.
#define DEFINE_SHUFFLE(name, intrinsic) \
    template <typename Value> INLINE Value name(Value value, u32 distance) { \
        u32 words[(sizeof(Value) + 3) / 4] = {}; \
        memcpy(words, &value, sizeof(Value)); \
        _Pragma("unroll") for (u32 n = 0; n < sizeof(words) / 4; n++) words[n] = intrinsic(~0u, words[n], distance); \
        memcpy(&value, words, sizeof(Value)); \
        return value; \
    }
DEFINE_SHUFFLE(shuffle_down, __shfl_down_sync)
DEFINE_SHUFFLE(shuffle_up, __shfl_up_sync)

// The mask of the subgroup's threads whose `word` agrees with this one's in `bit`. All must call.
INLINE u32 agreeing(u32 word, u32 bit) {
    u32 mask;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                 : "=r"(mask)
                 : "r"(word & bit));
    return mask;
}
