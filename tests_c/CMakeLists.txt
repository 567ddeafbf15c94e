# The programs for the CPU backend, as tests for CTest, which can run them under an emulator.
cmake_minimum_required(VERSION 3.18)
project(FerrofirePrograms C CXX)
find_package(ArrayFire 3.10 REQUIRED)
find_package(Threads REQUIRED)
enable_testing()

file(GLOB programs CONFIGURE_DEPENDS *.c *.cpp faults/*.c faults/*.cpp ../examples/*.c ../examples/*.cpp)
if(WIN32)
    # They need fork, /proc, mallinfo or timespec_get.
    list(FILTER programs EXCLUDE REGEX "/(fork_|million_calls|option_pricing|image_files_as_saved|append_does_not_reread)")
    list(APPEND programs windows/file_names.c)
    add_link_options(-static)
endif()
if(CMAKE_CROSSCOMPILING)
    # The limit on addresses would be the emulator's.
    list(FILTER programs EXCLUDE REGEX "/out_of_memory_")
    add_compile_definitions(PATIENCE=600)
endif()

foreach(source IN LISTS programs)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_compile_options(${name} PRIVATE -O1 -Wall -Wextra -Werror)
    target_link_libraries(${name} ArrayFire::afcpu Threads::Threads m)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
