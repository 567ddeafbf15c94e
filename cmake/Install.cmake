# The installed tree. Every path inside it is relative, so it can be moved.
set(FERROFIRE_LIBDIR lib CACHE STRING "Where the libraries are installed, under the prefix")
# The Python wrapper takes either whenever it loads, with or without a GPU behind it.
option(FERROFIRE_INSTALL_OPENCL "Install libafopencl and libafoneapi" ON)
set(libdir "${FERROFIRE_LIBDIR}")
if(IS_ABSOLUTE "${libdir}")
    file(RELATIVE_PATH libdir "${CMAKE_INSTALL_PREFIX}" "${libdir}")
endif()
file(RELATIVE_PATH prefix_from_pkgconfig "${CMAKE_INSTALL_PREFIX}/${libdir}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig "${prefix_from_pkgconfig}")

# Each library is a component, and so a package.
set(libraries af afcpu afopencl afoneapi afcuda)
set(components unified cpu opencl oneapi cuda)
foreach(library component IN ZIP_LISTS libraries components)
    if(NOT TARGET ${library} OR (component MATCHES "opencl|oneapi" AND NOT FERROFIRE_INSTALL_OPENCL))
        continue()
    endif()
    # The development package does not bring those two, so their links there would dangle.
    string(REGEX REPLACE "unified|cpu|cuda" dev link_component ${component})
    install(TARGETS ${library}
        LIBRARY DESTINATION "${libdir}" COMPONENT ${component} NAMELINK_COMPONENT ${link_component}
        RUNTIME DESTINATION "${libdir}" COMPONENT ${component}
        ARCHIVE DESTINATION "${libdir}" COMPONENT dev)
    configure_file(packaging/library.pc.in ${library}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${library}.pc" DESTINATION "${libdir}/pkgconfig" COMPONENT ${link_component})
endforeach()

# The build tree has a package of its own.
include(cmake/Config.cmake)
ferrofire_write_config(. "${FERROFIRE_LIBRARY_DIR}" "${PROJECT_SOURCE_DIR}/include")
ferrofire_write_config(installed "../../../${libdir}" ../../../include)
install(FILES "${PROJECT_BINARY_DIR}/installed/ArrayFireConfig.cmake" "${PROJECT_BINARY_DIR}/ArrayFireConfigVersion.cmake"
    DESTINATION share/ArrayFire/cmake COMPONENT dev)
install(DIRECTORY include/ DESTINATION include COMPONENT dev)
install(DIRECTORY examples DESTINATION share/ArrayFire COMPONENT dev)
install(DIRECTORY docs DESTINATION share/doc/ferrofire COMPONENT meta)
install(FILES README.md LICENSE packaging/THIRD-PARTY-NOTICES DESTINATION share/doc/ferrofire COMPONENT meta)
