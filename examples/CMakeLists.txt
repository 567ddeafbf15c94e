# Builds the examples against an installed Ferrofire, or against ArrayFire where they use nothing of af/ext.h.
cmake_minimum_required(VERSION 3.18)
project(Examples LANGUAGES C CXX)

find_package(ArrayFire 3.8 REQUIRED)

foreach(source charts.cpp edges.cpp first.cpp kmeans.cpp option_pricing.c pca.cpp stacks.cpp)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ArrayFire::af $<$<BOOL:${UNIX}>:m>)
endforeach()
