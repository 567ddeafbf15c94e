# Links Cargo's static library and the C++ layer into ArrayFire's shared libraries.
cmake_minimum_required(VERSION 3.18)
# The version is that of the interface. Ferrofire's own is in Cargo.toml.
project(Ferrofire VERSION 3.10.0 LANGUAGES C CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(FERROFIRE_INSTALL "Define the install rules and the packages" ${is_top_level})
set(FERROFIRE_LIBRARY_DIR "${PROJECT_BINARY_DIR}/lib" CACHE PATH "Where the finished libraries go")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/Rust.cmake)
include(cmake/Libraries.cmake)

file(GLOB_RECURSE cpp_sources CONFIGURE_DEPENDS src/cpp/*.cpp)
add_library(ferrofire_cpp OBJECT ${cpp_sources})
target_include_directories(ferrofire_cpp PRIVATE include)
target_compile_definitions(ferrofire_cpp PRIVATE AFDLL)
target_compile_features(ferrofire_cpp PRIVATE cxx_std_17)
set_target_properties(ferrofire_cpp PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# BACKENDS is a mask of af_backend values.
ferrofire_add_library(af BACKENDS 15 INTEROP afcu afcl)
ferrofire_add_library(afcpu BACKENDS 1)
ferrofire_add_library(afopencl BACKENDS 4 INTEROP afcl DRIVER OpenCL)
if(NOT APPLE)
    ferrofire_add_library(afcuda BACKENDS 2 INTEROP afcu DRIVER cuda)
    ferrofire_add_library(afoneapi BACKENDS 8 DRIVER OpenCL)
endif()

if(SKBUILD)
    include(cmake/Wheel.cmake)
elseif(FERROFIRE_INSTALL)
    include(cmake/Install.cmake)
    include(cmake/Packages.cmake)
endif()
