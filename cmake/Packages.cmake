# CPack's settings. FERROFIRE_PACKAGE names the generator, since each kind has files of its own.
set(FERROFIRE_PACKAGE TGZ CACHE STRING "DEB, RPM, TGZ, ZIP or productbuild")
set(FERROFIRE_MAINTAINER "Ferrofire developers <noreply@example.org>" CACHE STRING "Who made the packages")

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")

set(CPACK_GENERATOR ${FERROFIRE_PACKAGE})
set(CPACK_PACKAGE_NAME ferrofire)
set(CPACK_PACKAGE_VERSION ${version})
set(CPACK_PACKAGE_VENDOR Ferrofire)
set(CPACK_PACKAGE_CONTACT "${FERROFIRE_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Fast arrays on CPU and GPU, compatible with ArrayFire 3.10")
set(CPACK_PACKAGE_FILE_NAME ferrofire-${version}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# A copy has the mode that Debian wants. CPack's strict permissions would make it executable.
file(COPY packaging/triggers DESTINATION "${PROJECT_BINARY_DIR}" NO_SOURCE_PERMISSIONS)

set(CPACK_RPM_COMPONENT_INSTALL ON)
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_COMPRESSION_TYPE xz)
set(CPACK_RPM_PACKAGE_LICENSE BSD-3-Clause)
set(CPACK_RPM_PACKAGE_RELOCATABLE OFF)
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION "/usr/${libdir}/pkgconfig" /usr/share/licenses)
# Needing libcuda.so.1 would pull NVIDIA's driver onto the machine.
set(CPACK_RPM_SPEC_MORE_DEFINE "%global __requires_exclude ^libcuda\n%global _build_id_links none")

if(FERROFIRE_PACKAGE STREQUAL "DEB")
    string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
    file(WRITE "${PROJECT_BINARY_DIR}/changelog"
        "ferrofire (${version}) unstable; urgency=medium\n\n  * Ferrofire ${version}.\n\n -- ${FERROFIRE_MAINTAINER}  ${date}\n")
    execute_process(COMMAND gzip -9nf "${PROJECT_BINARY_DIR}/changelog")
endif()

# What the libraries from cmake/toolchains/old-linux.cmake need.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28), libgcc-s1 | libgcc1, libstdc++6 (>= 8)")

# ferrofire_package(<component> <deb name> <rpm name> <description> PROVIDES <name>... TAKES_OVER <name>...)
macro(ferrofire_package component deb rpm description)
    cmake_parse_arguments(arg "" "" "PROVIDES;TAKES_OVER" ${ARGN})
    string(TOUPPER ${component} KEY)
    set(CPACK_COMPONENT_${KEY}_DESCRIPTION "${description}\nFerrofire is independent of ArrayFire's makers.")
    set(CPACK_DEBIAN_${KEY}_PACKAGE_NAME ${deb})
    set(CPACK_DEBIAN_${KEY}_PACKAGE_SOURCE ferrofire)
    set(CPACK_RPM_${KEY}_PACKAGE_NAME ${rpm})
    list(APPEND arg_TAKES_OVER ${arg_PROVIDES})
    list(JOIN arg_TAKES_OVER ", " CPACK_DEBIAN_${KEY}_PACKAGE_CONFLICTS)
    list(JOIN arg_TAKES_OVER ", " CPACK_DEBIAN_${KEY}_PACKAGE_REPLACES)
    list(GET arg_PROVIDES 0 main)
    string(REPLACE -dev -devel main ${main})
    set(CPACK_RPM_${KEY}_PACKAGE_PROVIDES "${main} = ${PROJECT_VERSION}")
    set(CPACK_RPM_${KEY}_PACKAGE_OBSOLETES "${main} < 4")
    list(TRANSFORM arg_PROVIDES APPEND " (= ${PROJECT_VERSION})")
    list(JOIN arg_PROVIDES ", " CPACK_DEBIAN_${KEY}_PACKAGE_PROVIDES)
    if(FERROFIRE_PACKAGE STREQUAL "DEB")
        install(FILES LICENSE DESTINATION share/doc/${deb} RENAME copyright COMPONENT ${component})
        install(FILES "${PROJECT_BINARY_DIR}/changelog.gz" packaging/THIRD-PARTY-NOTICES
            DESTINATION share/doc/${deb} COMPONENT ${component})
    elseif(FERROFIRE_PACKAGE STREQUAL "RPM")
        install(FILES LICENSE packaging/THIRD-PARTY-NOTICES DESTINATION share/licenses/${rpm} COMPONENT ${component})
    endif()
endmacro()

foreach(library backend IN ZIP_LISTS libraries components)
    set(own_dev_names arrayfire-${backend}-dev arrayfire-${backend}3-dev libarrayfire-${backend}-dev)
    # See FERROFIRE_INSTALL_OPENCL: those packages are only suggested, and hold their own development files.
    if(NOT backend MATCHES "opencl|oneapi")
        list(APPEND deb_runtimes "ferrofire-${backend}3 (= ${version})")
        list(APPEND rpm_runtimes "ferrofire-${backend} = ${version}")
        list(APPEND dev_names ${own_dev_names})
        unset(own_dev_names)
    endif()
    ferrofire_package(${backend} ferrofire-${backend}3 ferrofire-${backend}
        "The ${backend} library, lib${library}.so.3, for programs built for ArrayFire."
        PROVIDES arrayfire-${backend} arrayfire-${backend}3 libarrayfire-${backend}3 ${own_dev_names}
        TAKES_OVER arrayfire-${backend}3-openblas arrayfire-${backend}3-mkl)
    set(CPACK_DEBIAN_${KEY}_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/triggers")
    set(CPACK_RPM_${KEY}_POST_INSTALL_SCRIPT_FILE "${PROJECT_SOURCE_DIR}/packaging/ldconfig.sh")
    set(CPACK_RPM_${KEY}_POST_UNINSTALL_SCRIPT_FILE "${PROJECT_SOURCE_DIR}/packaging/ldconfig.sh")
endforeach()
ferrofire_package(dev ferrofire-dev ferrofire-devel "Headers, examples, and files for CMake and pkg-config."
    PROVIDES arrayfire-dev libarrayfire-dev arrayfire-headers arrayfire-cmake ${dev_names} TAKES_OVER arrayfire-examples)
ferrofire_package(meta ferrofire ferrofire "The libraries, the development files and the manual." PROVIDES arrayfire)

set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
list(JOIN deb_runtimes ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)
list(JOIN rpm_runtimes ", " CPACK_RPM_DEV_PACKAGE_REQUIRES)
set(CPACK_DEBIAN_META_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_META_PACKAGE_SUGGESTS "ferrofire-opencl3, ferrofire-oneapi3")
set(CPACK_RPM_META_PACKAGE_SUGGESTS "ferrofire-opencl, ferrofire-oneapi")
set(CPACK_DEBIAN_META_PACKAGE_DEPENDS "ferrofire-dev (= ${version})")
set(CPACK_RPM_META_PACKAGE_REQUIRES "ferrofire-devel = ${version}")
string(JOIN ", " CPACK_DEBIAN_OPENCL_PACKAGE_DEPENDS ${CPACK_DEBIAN_PACKAGE_DEPENDS} "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_ONEAPI_PACKAGE_DEPENDS "${CPACK_DEBIAN_OPENCL_PACKAGE_DEPENDS}")

# The names in NVIDIA's repositories, none of which depends on the driver. CUDA 12's run on the drivers of both.
foreach(part cuda-nvrtc libcublas libcufft libcusolver libcusparse libnvjitlink)
    list(APPEND deb_nvidia "${part}-12-9 | ${part}-13-0")
    list(APPEND rpm_nvidia "(${part}-12-9 or ${part}-13-0)")
endforeach()
list(JOIN deb_nvidia ", " CPACK_DEBIAN_CUDA_PACKAGE_RECOMMENDS)
list(JOIN rpm_nvidia ", " rpm_nvidia)
# CPack has no setting for this tag, but copies the value of another into the specification.
string(APPEND CPACK_RPM_CUDA_PACKAGE_PROVIDES "\nRecommends: ${rpm_nvidia}")

if(FERROFIRE_PACKAGE STREQUAL "productbuild")
    set(CPACK_PACKAGING_INSTALL_PREFIX /opt/arrayfire)
    configure_file(LICENSE LICENSE.txt COPYONLY)
    set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_BINARY_DIR}/LICENSE.txt")
endif()

include(CPack)
