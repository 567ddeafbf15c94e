# Defines the target ferrofire_rust, Cargo's static library, and FERROFIRE_LINKER_OPTIONS.
find_program(FERROFIRE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT FERROFIRE_CARGO)
    message(FATAL_ERROR "cargo was not found: install Rust from https://rustup.rs")
endif()
set(FERROFIRE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target folder")
set(archive "${FERROFIRE_CARGO_TARGET_DIR}/release/libferrofire.a")

# Cargo runs every time, since it alone knows what is stale. Make's job limit is not meant for it.
add_custom_target(ferrofire_cargo
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS
            "${FERROFIRE_CARGO}" build --release -p ferrofire-capi --target-dir "${FERROFIRE_CARGO_TARGET_DIR}"
    BYPRODUCTS "${archive}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

# Nothing in a shared library refers to the exports, so the linker must be made to look at all of the archive.
find_package(Threads REQUIRED)
add_library(ferrofire_rust INTERFACE)
add_dependencies(ferrofire_rust ferrofire_cargo)
target_link_libraries(ferrofire_rust INTERFACE
    -Wl,--whole-archive "${archive}" -Wl,--no-whole-archive Threads::Threads ${CMAKE_DL_LIBS} m)

# Rust ships LLD, which links these libraries several times faster than GNU ld.
include(CheckLinkerFlag)
execute_process(COMMAND rustc --print target-libdir OUTPUT_VARIABLE rust_libdir OUTPUT_STRIP_TRAILING_WHITESPACE)
set(lld_options "-B${rust_libdir}/../bin/gcc-ld" -fuse-ld=lld)
check_linker_flag(CXX "${lld_options}" FERROFIRE_HAS_LLD)
if(FERROFIRE_HAS_LLD)
    set(FERROFIRE_LINKER_OPTIONS ${lld_options})
endif()
