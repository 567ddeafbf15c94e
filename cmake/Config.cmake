# What find_package(ArrayFire) reads.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ArrayFireConfigVersion.cmake COMPATIBILITY SameMajorVersion)

function(ferrofire_write_config folder config_libraries config_headers)
    configure_file(packaging/ArrayFireConfig.cmake.in "${folder}/ArrayFireConfig.cmake" @ONLY)
endfunction()
