# Makes lib<name> need lib<driver>.so.1 at load time, with no driver on the build machine: clients choose their
# backend by which library loads.
function(ferrofire_need_driver name driver)
    set(stand_in ferrofire_stand_in_${driver})
    add_library(${stand_in} SHARED "${PROJECT_SOURCE_DIR}/cmake/stand_in.c")
    set_target_properties(${stand_in} PROPERTIES
        OUTPUT_NAME ${driver} SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/stand-ins")
    add_dependencies(${name} ${stand_in})
    target_link_options(${name} PRIVATE
        "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:${stand_in}>,--pop-state")
endfunction()

# ferrofire_add_library(<name> BACKENDS <mask> [INTEROP <export prefix>...] [DRIVER <library>])
function(ferrofire_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "BACKENDS;DRIVER" INTEROP)

    list(TRANSFORM arg_INTEROP APPEND "_*")
    set(interop_patterns "${arg_INTEROP}")
    if(arg_INTEROP)
        string(APPEND interop_patterns ";")
    endif()
    set(version_script "${PROJECT_BINARY_DIR}/${name}.map")
    configure_file("${PROJECT_SOURCE_DIR}/cmake/exports.map.in" "${version_script}" @ONLY)

    add_library(${name} SHARED "${PROJECT_SOURCE_DIR}/cmake/backends.c")
    target_compile_definitions(${name} PRIVATE FERROFIRE_BACKENDS=${arg_BACKENDS})
    target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:ferrofire_cpp> ferrofire_rust)
    target_link_options(${name} PRIVATE
        ${FERROFIRE_LINKER_OPTIONS}
        "LINKER:--version-script=${version_script},--gc-sections,--as-needed,--no-undefined"
        # A process may load all four libraries, and each must call its own functions.
        LINKER:-Bsymbolic-functions
        # Worker threads outlive dlclose.
        LINKER:-z,nodelete
        # Rust's standard library brings debug information of its own.
        $<$<CONFIG:Release>:LINKER:--strip-debug>)
    set_target_properties(${name} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
        LINKER_LANGUAGE CXX LINK_DEPENDS "${version_script}"
        INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/linked")
    if(arg_DRIVER)
        ferrofire_need_driver(${name} ${arg_DRIVER})
    endif()

    set(published "${FERROFIRE_LIBRARY_DIR}/lib${name}.so.${PROJECT_VERSION}")
    add_custom_command(OUTPUT "${published}"
        COMMAND "${CMAKE_COMMAND}" "-Dlinked=$<TARGET_FILE:${name}>" "-Dpublished=${published}"
                -P "${PROJECT_SOURCE_DIR}/cmake/Publish.cmake"
        DEPENDS ${name} COMMENT "" VERBATIM)
    add_custom_target(ferrofire_publish_${name} ALL DEPENDS "${published}")
endfunction()
