# Defines the target ferrofire_cargo, which builds the static library at ferrofire_archive.
find_program(FERROFIRE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT FERROFIRE_CARGO)
    message(FATAL_ERROR "cargo was not found: install Rust from https://rustup.rs")
endif()
set(FERROFIRE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target folder")
set(ferrofire_archive
    "${FERROFIRE_CARGO_TARGET_DIR}/release/${CMAKE_STATIC_LIBRARY_PREFIX}ferrofire${CMAKE_STATIC_LIBRARY_SUFFIX}")

# Cargo runs every time, since it alone knows what is stale. Make's job limit is not meant for it.
add_custom_target(ferrofire_cargo
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS
            "${FERROFIRE_CARGO}" build --release -p ferrofire-capi --target-dir "${FERROFIRE_CARGO_TARGET_DIR}"
    BYPRODUCTS "${ferrofire_archive}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
