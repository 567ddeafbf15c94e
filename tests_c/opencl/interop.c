/* Our own kernel on the library's queue and buffers; and the library in our context, which stays ours. */
#include <af/opencl.h>

#include "../faults/check.h"

#define CL(call) expect_int(#call, (call), CL_SUCCESS)
#define REFERENCES(function, object, name) \
    ({ cl_uint count = 0; CL(function(object, name, sizeof count, &count, NULL)); count; })

static double total(af_array a) {
    double sum = 0;
    OK(af_sum_all(&sum, NULL, a));
    return sum;
}

/* Some drivers let go of a finished command's objects a little later, on a thread of their own. */
#define EXPECT_SOON(what, got, want) \
    for (int tries = 0; tries < 500 && (got) != (want); tries++) usleep(2000); \
    expect_int(what, got, want)

static void run_own_kernel(void) {
    cl_context context;
    cl_command_queue queue;
    cl_device_id device;
    OK(afcl_get_context(&context, false));
    OK(afcl_get_queue(&queue, false));
    OK(afcl_get_device_id(&device));
    const char *text = "__kernel void square(__global float *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    CL(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "square", NULL);

    af_array input = counting(100, 1, 1), doubled = 0;
    cl_mem memory;
    OK(af_add(&doubled, input, input, false));
    OK(af_get_device_ptr((void **)&memory, doubled));
    CL(clSetKernelArg(kernel, 0, sizeof memory, &memory));
    CL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){100}, NULL, 0, NULL, NULL));
    OK(af_unlock_array(doubled));
    expect_near("the sum of squares", total(doubled), 4 * 328350, 0);
    CL(clReleaseKernel(kernel));
    CL(clReleaseProgram(program));
    OK(af_release_array(input));
    OK(af_release_array(doubled));

    OK(af_alloc_device_v2((void **)&memory, 5 << 10));
    expect_int("references to allocated memory", REFERENCES(clGetMemObjectInfo, memory, CL_MEM_REFERENCE_COUNT), 2);
    OK(af_free_device_v2(memory));
    expect_int("references to pooled memory", REFERENCES(clGetMemObjectInfo, memory, CL_MEM_REFERENCE_COUNT), 1);
}

static void lend_context(int lends_queue) {
    cl_device_id device;
    int count, later_count;
    OK(afcl_get_device_id(&device));
    OK(af_get_device_count(&count));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL), active;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const cl_uint of_context = REFERENCES(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
    const cl_uint of_queue = REFERENCES(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT);
    float values[4] = {1, 2, 3, 4};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);

    af_array lent = 0, again = 0, spectrum = 0;
    expect_int("a buffer of another context", af_device_array(&lent, buffer, 1, (dim_t[]){4}, f32), AF_ERR_ARG);
    OK(afcl_add_device_context(device, context, lends_queue ? queue : NULL));
    OK(af_get_device_count(&later_count));
    expect_int("devices after adding", later_count, count + 1);
    OK(afcl_set_device_context(device, context));
    OK(afcl_get_context(&active, false));
    expect_int("the context is ours", active == context, 1);
    expect_int("too small a buffer", af_device_array(&lent, buffer, 1, (dim_t[]){5}, f32), AF_ERR_SIZE);
    CL(clRetainMemObject(buffer));
    OK(af_device_array(&lent, buffer, 1, (dim_t[]){4}, f32));
    CL(clRetainMemObject(buffer));
    OK(af_device_array(&again, buffer, 1, (dim_t[]){4}, f32));
    OK(af_fft(&spectrum, lent, 1, 0));
    expect_near("a sum in our context", total(again), 10, 0);
    expect_int("deleting the active device", afcl_delete_device_context(device, context), AF_ERR_ARG);
    OK(af_release_array(lent));
    OK(af_release_array(again));

    OK(af_set_device(0));
    OK(afcl_delete_device_context(device, context));
    expect_int("an array of a deleted device", af_copy_array(&again, spectrum), AF_ERR_DEVICE);
    OK(af_release_array(spectrum));
    OK(af_get_device_count(&later_count));
    expect_int("devices after deleting", later_count, count);
    EXPECT_SOON("references to the buffer", REFERENCES(clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT), 1);

    CL(clEnqueueCopyBuffer(queue, buffer, buffer, 3 * sizeof(float), 0, sizeof(float), 0, NULL, NULL));
    CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    expect_near("our buffer afterwards", values[0], 4, 0);
    /* A buffer may hold its last command, and so the queue. */
    CL(clReleaseMemObject(buffer));
    EXPECT_SOON("the queue's count", REFERENCES(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT), of_queue);
    EXPECT_SOON("the context's count", REFERENCES(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT), of_context);
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseContext(context));
}

int main(void) {
    run_own_kernel();
    lend_context(1);
    lend_context(0);
    return verdict();
}
