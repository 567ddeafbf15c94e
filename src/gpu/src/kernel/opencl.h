// What kernels are written in, for OpenCL C 1.2. cuda.h defines the same names, and explains them.

#pragma OPENCL FP_CONTRACT OFF
#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
// A compiler that has the type would otherwise accept it.
#define double this_device_has_no_double
#define double2 this_device_has_no_double
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define atomic_add_u64 atom_add
#endif

typedef char s8;
typedef uchar u8;
typedef short s16;
typedef ushort u16;
typedef int s32;
typedef uint u32;
typedef long s64;
typedef ulong u64;
// No struct, since Mesa takes minutes to compile an array of those.
typedef ulong2 Pair;

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define CROWDED_KERNEL(groups) KERNEL
#define INLINE static inline __attribute__((always_inline))
#define RESTRICT restrict
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

#define THREAD ((u32)get_local_id(0))
// Groups lie along the second dimension where the first cannot count all their threads.
#define GROUP ((u32)(get_group_id(0) + get_group_id(1)))
#define GROUPS ((u32)(get_num_groups(0) * get_num_groups(1)))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define make_c32(x, y) ((float2)(x, y))
#define make_c64(x, y) ((double2)(x, y))
#define multiply_high mul_hi
#define count_bits(word) ((u32)popcount(word))
#define leading_zeros(word) ((u32)clz(word))
#define quick_divide_f32(a, b) ((a) / (b))
#define quick_sin sin
#define quick_cos cos

INLINE float widen_f16(u16 bits) { return vload_half(0, (const half *)&bits); }

INLINE u16 narrow_f16(float value) {
    u16 bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return bits;
}
