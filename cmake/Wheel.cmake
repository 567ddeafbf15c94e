# The wheel: the Python package's folder is a prefix, with lib, include and share in it.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(FATAL_ERROR "The wheel is for Linux. Elsewhere, build with CMake and set AF_PATH.")
endif()

# A wheel holds no links, so each library has its SONAME for a name, and a linker script leads to it.
foreach(library af afcpu afcuda afoneapi afopencl)
    set_target_properties(${library} PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
    install(TARGETS ${library} LIBRARY DESTINATION ferrofire/lib NAMELINK_SKIP)
    file(WRITE "${PROJECT_BINARY_DIR}/scripts/lib${library}.so" "INPUT(lib${library}.so.${PROJECT_VERSION_MAJOR})\n")
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/scripts/" DESTINATION ferrofire/lib)
install(DIRECTORY include DESTINATION ferrofire)

set(config_file_suffix .so.${PROJECT_VERSION_MAJOR})
include(cmake/Config.cmake)
ferrofire_write_config(installed ../../../lib ../../../include)
install(FILES "${PROJECT_BINARY_DIR}/installed/ArrayFireConfig.cmake" "${PROJECT_BINARY_DIR}/ArrayFireConfigVersion.cmake"
    DESTINATION ferrofire/share/ArrayFire/cmake)

# Each binding looks in a folder of its own. There it finds an empty library that needs ours, and so has its functions.
# It finds only libaf, which takes the best device that works.
add_library(ferrofire_signpost MODULE cmake/stand_in.c)
target_compile_definitions(ferrofire_signpost PRIVATE DRIVER_FUNCTION=ferrofire_signpost)
target_link_libraries(ferrofire_signpost PRIVATE af)
target_link_options(ferrofire_signpost PRIVATE LINKER:--no-as-needed,--disable-new-dtags)
set_target_properties(ferrofire_signpost PROPERTIES OUTPUT_NAME af SUFFIX .so.${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY signpost BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN/../ferrofire/lib;$ORIGIN/../../ferrofire/lib")
install(TARGETS ferrofire_signpost DESTINATION arrayfire)
install(TARGETS ferrofire_signpost DESTINATION arrayfire_wrapper/binaries)
