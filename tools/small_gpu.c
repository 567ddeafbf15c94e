/* Stands between the library and OpenCL's loader, and refuses what a small GPU would: over 32 KiB of local memory, over
 * 1 KiB of arguments, 2^32 threads along a dimension, and empty transfers. Name it in OPENCL_DYLIB_PATH.
 *
 * SMALL_GPU_GROUP=n      a kernel with local memory allows only n threads in a group
 * SMALL_GPU_BROKEN=1     no kernel compiles
 * SMALL_GPU_STRANGER=1   the first platform answers no question */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))
enum { LOCAL_BYTES = 32768, ARGUMENT_BYTES = 1024 };
static __thread size_t argument_bytes;
static char stranger;

static size_t setting(const char *name) { return getenv(name) ? strtoull(getenv(name), NULL, 0) : 0; }

static cl_ulong local_bytes(cl_kernel kernel) {
    cl_ulong bytes = 0;
    REAL(clGetKernelWorkGroupInfo)(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return bytes;
}

static size_t largest_group(cl_kernel kernel) {
    return setting("SMALL_GPU_GROUP") && local_bytes(kernel) ? setting("SMALL_GPU_GROUP") : 256;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    const cl_uint extra = setting("SMALL_GPU_STRANGER") != 0;
    if (platforms && extra) *platforms++ = (cl_platform_id)&stranger, room--;
    const cl_int status = REAL(clGetPlatformIDs)(room, platforms, count);
    if (count) *count += extra;
    return status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t size, void *out, size_t *written) {
    if (platform == (cl_platform_id)&stranger) return CL_OUT_OF_HOST_MEMORY;
    return REAL(clGetPlatformInfo)(platform, what, size, out, written);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out, cl_uint *count) {
    if (platform == (cl_platform_id)&stranger) return CL_DEVICE_NOT_FOUND;
    return REAL(clGetDeviceIDs)(platform, type, room, out, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *out, size_t *written) {
    const cl_int status = REAL(clGetDeviceInfo)(device, what, size, out, written);
    if (out && what == CL_DEVICE_LOCAL_MEM_SIZE) *(cl_ulong *)out = LOCAL_BYTES;
    if (out && what == CL_DEVICE_MAX_PARAMETER_SIZE) *(size_t *)out = ARGUMENT_BYTES;
    return status;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *status) {
    const char *mistake = "#error this compiler is broken\n";
    if (setting("SMALL_GPU_BROKEN")) count = 1, texts = &mistake, lengths = NULL;
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, status);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t size,
                                void *out, size_t *written) {
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, what, size, out, written);
    if (out && what == CL_KERNEL_WORK_GROUP_SIZE) *(size_t *)out = largest_group(kernel);
    return status;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint number, size_t size, const void *value) {
    argument_bytes = (number ? argument_bytes : 0) + size;
    return REAL(clSetKernelArg)(kernel, number, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *all, const size_t *group, cl_uint n, const cl_event *after, cl_event *event) {
    if (local_bytes(kernel) > LOCAL_BYTES || argument_bytes > ARGUMENT_BYTES) return CL_OUT_OF_RESOURCES;
    if (*group > largest_group(kernel)) return CL_INVALID_WORK_GROUP_SIZE;
    for (cl_uint dim = 0; dim < rank; dim++)
        if (all[dim] == 0 || all[dim] >> 32) return CL_INVALID_GLOBAL_WORK_SIZE;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, all, group, n, after, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t at, size_t place, size_t size,
                           cl_uint n, const cl_event *after, cl_event *event) {
    return size ? REAL(clEnqueueCopyBuffer)(queue, from, to, at, place, size, n, after, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool blocks, size_t at, size_t size, void *to,
                           cl_uint n, const cl_event *after, cl_event *event) {
    return size ? REAL(clEnqueueReadBuffer)(queue, from, blocks, at, size, to, n, after, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocks, size_t at, size_t size, const void *from,
                            cl_uint n, const cl_event *after, cl_event *event) {
    return size ? REAL(clEnqueueWriteBuffer)(queue, to, blocks, at, size, from, n, after, event) : CL_INVALID_VALUE;
}
