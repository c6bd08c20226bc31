# One libFuzzer program for each reader, and one that leaves the format to be recognised. `./dev fuzz` runs them.
# `model` is 3MF's XML, which is packed for each run: no mutation of an archive would get past its checksums.
set(table ${PROJECT_SOURCE_DIR}/src/io/scene_format.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} header)
string(REGEX MATCHALL "ROW\\(FORMAT_[A-Z0-9]+" formats "${header}")
list(TRANSFORM formats REPLACE ".*_" "")
list(TRANSFORM formats TOLOWER)

add_custom_target(fuzzers)
foreach(format ${formats} model any)
    add_executable(fuzz_${format} fuzz_reader.c ../support/round_trip.c)
    target_include_directories(fuzz_${format} PRIVATE ../support)
    target_compile_definitions(fuzz_${format} PRIVATE INPUT_NAME="input.${format}")
    target_link_libraries(fuzz_${format} PRIVATE segmarch_io)
    target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${format})
endforeach()
