// The afcl:: functions work, and throw.
#include <af/opencl.h>
#include <arrayfire.h>

#include <memory>

int main() {
    float values[6] = {1, 2, 3, 4, 5, 6};
    cl_mem buffer = clCreateBuffer(afcl::getContext(), CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    const af::array wrapped = afcl::array(2, 3, buffer, f32);
    const std::unique_ptr<cl_mem> cell(wrapped.device<cl_mem>());
    wrapped.unlock();
    if (*cell != buffer || af::sum<float>(wrapped) != 21 || afcl::getPlatform() == AFCL_PLATFORM_UNKNOWN) return 1;
    try {
        afcl::deleteDevice(afcl::getDeviceId(), afcl::getContext());
    } catch (const af::exception &refusal) {
        return refusal.err() != AF_ERR_ARG;
    }
    return 1;
}
