# Links Cargo's static library and the C++ layer into ArrayFire's four shared libraries.
cmake_minimum_required(VERSION 3.18)
project(Ferrofire VERSION 3.10.0 LANGUAGES C CXX)

set(FERROFIRE_LIBRARY_DIR "${PROJECT_BINARY_DIR}/lib" CACHE PATH "Where the finished libraries go")

include(cmake/Rust.cmake)
include(cmake/Libraries.cmake)

file(GLOB_RECURSE cpp_sources CONFIGURE_DEPENDS src/cpp/*.cpp)
if(cpp_sources)
    add_library(ferrofire_cpp OBJECT ${cpp_sources})
    target_include_directories(ferrofire_cpp PRIVATE include)
    target_compile_definitions(ferrofire_cpp PRIVATE AFDLL)
    target_compile_features(ferrofire_cpp PRIVATE cxx_std_17)
    target_compile_options(ferrofire_cpp PRIVATE -Wall -Wextra -Werror)
    set_target_properties(ferrofire_cpp PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endif()

# BACKENDS is a mask of af_backend values.
ferrofire_add_library(af BACKENDS 7 INTEROP afcu afcl)
ferrofire_add_library(afcpu BACKENDS 1)
ferrofire_add_library(afcuda BACKENDS 2 INTEROP afcu DRIVER cuda)
ferrofire_add_library(afopencl BACKENDS 4 INTEROP afcl DRIVER OpenCL)
