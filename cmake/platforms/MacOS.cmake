set(config_file_suffix .${PROJECT_VERSION}.dylib)
set(config_soname "@rpath/lib\${name}.${PROJECT_VERSION_MAJOR}.dylib")
# Straight to the linker, since zig drops these when they are given to the compiler.
set(CMAKE_CXX_OSX_COMPATIBILITY_VERSION_FLAG "-Wl,-compatibility_version,")
set(CMAKE_CXX_OSX_CURRENT_VERSION_FLAG "-Wl,-current_version,")

# As in Linux.cmake. Each library calls its own functions, since names are bound by library.
function(ferrofire_link name prefixes driver)
    list(TRANSFORM prefixes REPLACE "(.+)" "_\\1_*")
    list(APPEND prefixes "__ZN2af*" "__ZNK2af*" "__ZT?N2af*")
    list(JOIN prefixes "\n" patterns)
    set(exports "${PROJECT_BINARY_DIR}/${name}.exports")
    file(CONFIGURE OUTPUT "${exports}" CONTENT "${patterns}\n")
    if(NOT "--no-default-features" IN_LIST FERROFIRE_CARGO_OPTIONS)
        target_link_libraries(${name} PRIVATE
            "-framework Carbon" "-framework Cocoa" "-framework Metal" "-framework MetalKit")
    endif()
    target_link_options(${name} PRIVATE "LINKER:-force_load,${ferrofire_archive},-dead_strip")
    if(NOT FERROFIRE_EXPORT_ALL)
        target_link_options(${name} PRIVATE "LINKER:-exported_symbols_list,${exports}")
    endif()
    set_target_properties(${name} PROPERTIES
        LINK_DEPENDS "${exports};${ferrofire_archive}" LIBRARY_OUTPUT_DIRECTORY "${FERROFIRE_LIBRARY_DIR}")
endfunction()
