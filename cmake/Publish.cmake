# Copies the library `linked` to `published` and makes its links. The copy arrives by a rename, so a program that is
# running, or just starting, always sees a whole file.
get_filename_component(folder "${published}" DIRECTORY)
file(MAKE_DIRECTORY "${folder}")
configure_file("${linked}" "${published}.new" COPYONLY)
file(RENAME "${published}.new" "${published}")

# libaf.so -> libaf.so.3 -> libaf.so.3.10.0
get_filename_component(file_name "${published}" NAME)
string(REGEX MATCH "^(.*\\.so)\\.[0-9]+" soname "${file_name}")
set(link_name "${CMAKE_MATCH_1}")
if(NOT EXISTS "${folder}/${link_name}")
    file(CREATE_LINK "${file_name}" "${folder}/${soname}" SYMBOLIC)
    file(CREATE_LINK "${soname}" "${folder}/${link_name}" SYMBOLIC)
endif()
