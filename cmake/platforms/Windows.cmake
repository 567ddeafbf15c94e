set(config_file_suffix .dll)
set(cuda_driver nvcuda)

# MinGW's files get the names that Visual C++ gives them, and need no runtime of their own.
if(MINGW)
    set(CMAKE_SHARED_LIBRARY_PREFIX "")
    set(CMAKE_IMPORT_LIBRARY_PREFIX "")
    set(CMAKE_IMPORT_LIBRARY_SUFFIX .lib)
    add_link_options(-static LINKER:--gc-sections,--strip-debug)
endif()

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
        advapi32 bcrypt dbghelp gdi32 ntdll user32 userenv ws2_32 $<$<BOOL:${MSVC}>:legacy_stdio_definitions>)
    if(driver)
        get_target_property(function ferrofire_${driver} DRIVER_FUNCTION)
        target_link_libraries(${name} PRIVATE ferrofire_${driver})
        target_link_options(${name} PRIVATE LINKER:$<IF:$<BOOL:${MSVC}>,/INCLUDE:,--undefined=>${function})
    endif()
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "$<1:${FERROFIRE_LIBRARY_DIR}>" ARCHIVE_OUTPUT_DIRECTORY "$<1:${FERROFIRE_LIBRARY_DIR}>")
endfunction()
