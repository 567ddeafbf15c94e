/* Sharing contexts, queues and buffers with the caller's OpenCL code. */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <af/defines.h>

#include <af/c/opencl.h>

#ifdef __cplusplus
#include <af/array.h>
#include <af/device.h>
#include <af/dim4.hpp>
#include <af/exception.h>

namespace afcl {

typedef afcl_device_type deviceType;
typedef afcl_platform platform;

/** The active device's context. With `retain`, the caller must release it. */
static inline cl_context getContext(bool retain = false) {
    cl_context value;
    af::detail::check(afcl_get_context(&value, retain));
    return value;
}

/** The queue on which the active device does all its work. With `retain`, the caller must release it. */
static inline cl_command_queue getQueue(bool retain = false) {
    cl_command_queue value;
    af::detail::check(afcl_get_queue(&value, retain));
    return value;
}

/** OpenCL's handle for the active device. */
static inline cl_device_id getDeviceId() {
    cl_device_id value;
    af::detail::check(afcl_get_device_id(&value));
    return value;
}

/** What kind of processor the active device is. */
static inline deviceType getDeviceType() {
    deviceType value;
    af::detail::check(afcl_get_device_type(&value));
    return value;
}

/** Who made the active device's driver. */
static inline platform getPlatform() {
    platform value;
    af::detail::check(afcl_get_platform(&value));
    return value;
}

/** Chooses this thread's device. */
static inline void setDeviceId(cl_device_id id) { af::detail::check(afcl_set_device_id(id)); }
static inline void setDevice(cl_device_id dev, cl_context ctx) { af::detail::check(afcl_set_device_context(dev, ctx)); }

/** Appends a device that works in the caller's context. `que` may be NULL. */
static inline void addDevice(cl_device_id dev, cl_context ctx, cl_command_queue que) {
    af::detail::check(afcl_add_device_context(dev, ctx, que));
}

/** Removes an added device that is not active. */
static inline void deleteDevice(cl_device_id dev, cl_context ctx) {
    af::detail::check(afcl_delete_device_context(dev, ctx));
}

/** An array over a buffer of the active context. Unless `retain`, it takes over the caller's reference. */
static inline af::array array(af::dim4 idims, cl_mem buf, af::dtype type, bool retain = false) {
    af_array handle = NULL;
    if (retain && buf && clRetainMemObject(buf) != CL_SUCCESS) {
        throw af::exception("buf cannot be retained", "", 0, AF_ERR_ARG);
    }
    const af_err code = af_device_array(&handle, buf, AF_MAX_DIMS, idims.get(), type);
    if (code != AF_SUCCESS && retain && buf) clReleaseMemObject(buf);
    af::detail::check(code);
    return af::array(handle);
}

static inline af::array array(dim_t dim0, cl_mem buf, af::dtype type, bool retain = false) {
    return afcl::array(af::dim4(dim0), buf, type, retain);
}

static inline af::array array(dim_t dim0, dim_t dim1, cl_mem buf, af::dtype type, bool retain = false) {
    return afcl::array(af::dim4(dim0, dim1), buf, type, retain);
}

static inline af::array array(dim_t dim0, dim_t dim1, dim_t dim2, cl_mem buf, af::dtype type,
                              bool retain = false) {
    return afcl::array(af::dim4(dim0, dim1, dim2), buf, type, retain);
}

static inline af::array array(dim_t dim0, dim_t dim1, dim_t dim2, dim_t dim3, cl_mem buf, af::dtype type,
                              bool retain = false) {
    return afcl::array(af::dim4(dim0, dim1, dim2, dim3), buf, type, retain);
}

}  // namespace afcl
#endif
