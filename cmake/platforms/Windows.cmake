set(config_file_suffix .dll)

# Visual C++ knows neither GCC's attributes nor its pragmas, and the C++ layer defines the deprecated functions too.
if(MSVC)
    add_compile_options(/permissive- /Zc:preprocessor /bigobj /utf-8 /wd4068 /wd4996 /wd5030)
endif()

# As in Linux.cmake. The C++ API exports itself, and the C functions are listed from their headers.
function(ferrofire_link name prefixes driver)
    list(JOIN prefixes "|" alternatives)
    file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/af/c/*.h")
    set(names "")
    foreach(header IN LISTS headers)
        file(READ "${header}" text)
        string(REGEX MATCHALL "[ *](${alternatives})_[A-Za-z0-9_]+\\(" found "${text}")
        list(TRANSFORM found REPLACE "[ *(]" "")
        list(APPEND names ${found})
    endforeach()
    list(JOIN names "\n" names)
    set(exports "${PROJECT_BINARY_DIR}/${name}.def")
    file(CONFIGURE OUTPUT "${exports}" CONTENT "EXPORTS\n${names}\n")
    target_sources(${name} PRIVATE "${exports}")
    target_link_libraries(${name} PRIVATE "${ferrofire_archive}"
        advapi32 bcrypt dbghelp gdi32 legacy_stdio_definitions ntdll user32 userenv ws2_32)
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "$<1:${FERROFIRE_LIBRARY_DIR}>" ARCHIVE_OUTPUT_DIRECTORY "$<1:${FERROFIRE_LIBRARY_DIR}>")
endfunction()
