find_package(Threads REQUIRED)
set(config_file_suffix .so.${PROJECT_VERSION})
set(config_soname "lib\${name}.so.${PROJECT_VERSION_MAJOR}")

# Rust ships LLD, which links these libraries several times faster than GNU ld. It cannot read GCC's LTO objects.
include(CheckLinkerFlag)
execute_process(COMMAND rustc --print target-libdir OUTPUT_VARIABLE rust_libdir OUTPUT_STRIP_TRAILING_WHITESPACE)
set(lld_options "-B${rust_libdir}/../bin/gcc-ld" -fuse-ld=lld)
check_linker_flag(CXX "${lld_options}" FERROFIRE_HAS_LLD)
if(NOT FERROFIRE_HAS_LLD OR "${CMAKE_CXX_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS}" MATCHES "-flto|-fuse-ld")
    unset(lld_options)
endif()

# Links the Rust code into a library that exports the C++ API and the C functions with these prefixes.
function(ferrofire_link name prefixes driver)
    list(TRANSFORM prefixes APPEND "_*" OUTPUT_VARIABLE patterns)
    set(version_script "${PROJECT_BINARY_DIR}/${name}.map")
    configure_file("${PROJECT_SOURCE_DIR}/cmake/exports.map.in" "${version_script}" @ONLY)

    # Nothing in a shared library refers to the exports, so the linker must be made to look at all of the archive.
    target_link_libraries(${name} PRIVATE
        -Wl,--whole-archive "${ferrofire_archive}" -Wl,--no-whole-archive Threads::Threads ${CMAKE_DL_LIBS} m)
    target_link_options(${name} PRIVATE
        ${lld_options}
        "LINKER:--version-script=${version_script},--gc-sections,--as-needed,--no-undefined"
        # A process may load all four libraries, and each must call its own functions.
        LINKER:-Bsymbolic-functions
        # Worker threads outlive dlclose.
        LINKER:-z,nodelete)
    if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-g")
        # Rust's standard library brings debug information of its own.
        target_link_options(${name} PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
    endif()
    set_target_properties(${name} PROPERTIES
        LINK_DEPENDS "${version_script}" INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/linked")
    if(driver)
        add_dependencies(${name} ferrofire_${driver})
        target_link_options(${name} PRIVATE
            "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:ferrofire_${driver}>,--pop-state")
    endif()

    set(published "${FERROFIRE_LIBRARY_DIR}/lib${name}.so.${PROJECT_VERSION}")
    add_custom_command(OUTPUT "${published}"
        COMMAND "${CMAKE_COMMAND}" "-Dlinked=$<TARGET_FILE:${name}>" "-Dpublished=${published}"
                -P "${PROJECT_SOURCE_DIR}/cmake/Publish.cmake"
        DEPENDS ${name} COMMENT "" VERBATIM)
    add_custom_target(ferrofire_publish_${name} ALL DEPENDS "${published}")
endfunction()
