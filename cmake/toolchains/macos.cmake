# zig for Apple's processors. It has Apple's C library, and none of the frameworks.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos.11.0)
set(CMAKE_CXX_COMPILER zig c++ -target aarch64-macos.11.0)
find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool llvm-install-name-tool-14)
# Its linker takes no list of exports.
set(FERROFIRE_EXPORT_ALL ON)
set(FERROFIRE_RUST_TARGET aarch64-apple-darwin)
