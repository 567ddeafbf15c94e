/* The primary context starts with the first array, and our own kernel runs in order on the library's stream. */
#define AF_DEFINE_CUDA_TYPES
#include <af/cuda.h>

#include "../faults/check.h"

/* The driver's interface, so that no toolkit is needed. */
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active);
int cuModuleLoadData(void **module, const void *image);
int cuModuleGetFunction(void **function, void *module, const char *name);
int cuLaunchKernel(void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z, unsigned threads_x,
                   unsigned threads_y, unsigned threads_z, unsigned shared, cudaStream_t stream, void **arguments,
                   void **extra);
int cuStreamBeginCapture_v2(cudaStream_t stream, int mode);
int cuStreamEndCapture(cudaStream_t stream, void **graph);
int cuGraphGetNodes(void *graph, void **nodes, size_t *count);

#define CU(call) expect_int(#call, (call), 0)

static const char SQUARE[] =
    ".version 7.0\n.target sm_52\n.address_size 64\n"
    ".visible .entry square(.param .u64 x) {\n"
    "    .reg .u32 thread; .reg .u64 address; .reg .f32 value;\n"
    "    ld.param.u64 address, [x];\n"
    "    mov.u32 thread, %tid.x;\n"
    "    mad.wide.u32 address, thread, 4, address;\n"
    "    ld.f32 value, [address];\n"
    "    mul.f32 value, value, value;\n"
    "    st.f32 [address], value;\n"
    "    ret;\n"
    "}\n";

static int is_active(int native) {
    unsigned flags;
    int active = -1;
    CU(cuDevicePrimaryCtxGetState(native, &flags, &active));
    return active;
}

static void add_and_drop(af_array x) {
    af_array twice = 0;
    OK(af_add(&twice, x, x, false));
    OK(af_eval(twice));
    OK(af_release_array(twice));
}

/* Even a kernel that we have come to launch as a graph. */
static void can_be_captured(af_array x, cudaStream_t stream) {
    void *graph;
    size_t nodes = 0;
    for (int n = 0; n < 20; n++) add_and_drop(x);
    CU(cuStreamBeginCapture_v2(stream, 0));
    add_and_drop(x);
    CU(cuStreamEndCapture(stream, &graph));
    CU(cuGraphGetNodes(graph, NULL, &nodes));
    expect_int("captured kernels", (int)nodes, 1);
}

int main(void) {
    int count, native;
    OK(af_get_device_count(&count));
    OK(af_info());
    OK(afcu_get_native_id(&native, 0));
    expect_int("active after counting and describing", is_active(native), 0);
    af_array input = counting(100, 1, 1), doubled = 0;
    expect_int("active after the first array", is_active(native), 1);

    void *module, *kernel, *memory;
    cudaStream_t stream;
    double sum = 0;
    CU(cuModuleLoadData(&module, SQUARE));
    CU(cuModuleGetFunction(&kernel, module, "square"));
    OK(afcu_get_stream(&stream, 0));
    OK(af_add(&doubled, input, input, false));
    OK(af_get_device_ptr(&memory, doubled));
    CU(cuLaunchKernel(kernel, 1, 1, 1, 100, 1, 1, 0, stream, (void *[]){&memory}, NULL));
    OK(af_unlock_array(doubled));
    OK(af_sum_all(&sum, NULL, doubled));
    expect_near("the sum of squares", sum, 4 * 328350, 0);
    can_be_captured(input, stream);

    OK(afcu_set_native_id(native));
    OK(afcu_cublasSetMathMode(CUBLAS_TENSOR_OP_MATH));
    OK(afcu_cublasSetMathMode(CUBLAS_DEFAULT_MATH));
    expect_int("a bad id", afcu_get_stream(&stream, count), AF_ERR_ARG);
    expect_int("a bad native id", afcu_set_native_id(-1), AF_ERR_ARG);
    expect_int("a null pointer", afcu_get_stream(NULL, 0), AF_ERR_ARG);
    return verdict();
}
