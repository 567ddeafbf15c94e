# Defines the target ferrofire_cargo, which builds the static library at ferrofire_archive.
find_program(FERROFIRE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT FERROFIRE_CARGO)
    message(FATAL_ERROR "cargo was not found: install Rust from https://rustup.rs")
endif()
set(target_dir "$ENV{CARGO_TARGET_DIR}")
if(NOT target_dir)
    set(target_dir "${PROJECT_BINARY_DIR}/cargo")
endif()
set(FERROFIRE_CARGO_TARGET_DIR "${target_dir}" CACHE PATH "Cargo's target folder")
set(FERROFIRE_CARGO_OPTIONS "" CACHE STRING "More options for cargo build")
# A toolchain file for another system names it.
list(TRANSFORM FERROFIRE_RUST_TARGET PREPEND --target= OUTPUT_VARIABLE target_option)
string(JOIN / archive_dir "${FERROFIRE_CARGO_TARGET_DIR}" ${FERROFIRE_RUST_TARGET} release)
set(ferrofire_archive "${archive_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}ferrofire${CMAKE_STATIC_LIBRARY_SUFFIX}")

# pip names the compilers that built Python, and a change of those makes Cargo build again.
if(SKBUILD)
    set(own_compilers --unset=CC --unset=CXX)
endif()

# Cargo runs every time, since it alone knows what is stale. Make's job limit is not meant for it.
add_custom_target(ferrofire_cargo
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS ${own_compilers}
            "${FERROFIRE_CARGO}" build --release -p ferrofire-capi --target-dir "${FERROFIRE_CARGO_TARGET_DIR}"
            ${target_option} ${FERROFIRE_CARGO_OPTIONS}
    BYPRODUCTS "${ferrofire_archive}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
