# Every LAYER/test_*.c is one cmocka program, linked with that layer and whatever lies before it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC segmarch_edit segmarch_io PkgConfig::CMOCKA PRIVATE dependency::png)
target_compile_options(test_support PUBLIC -Wall -Wextra -Wno-unused-parameter)
target_compile_definitions(test_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")

# A program that skips a test and fails none is reported as skipped. At the end, ctest prints each such program's
# counts, and the name and the reason of each skipped test.
set(skip_status 77)
set(skip_log ${PROJECT_BINARY_DIR}/skipped_tests.txt)
set_property(SOURCE support/skips.c PROPERTY COMPILE_DEFINITIONS SKIP_STATUS=${skip_status} SKIP_LOG="${skip_log}")
set(run "\"${CMAKE_COMMAND}\" -E")
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
    "set(CTEST_CUSTOM_PRE_TEST [[${run} rm -f \"${skip_log}\"]] [[${run} touch \"${skip_log}\"]])\n"
    "set(CTEST_CUSTOM_POST_TEST [[${run} cat \"${skip_log}\"]])\n")

file(GLOB programs CONFIGURE_DEPENDS */test_*.c)
foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(layer ${folder} NAME)
    add_executable(${name} ${source} ${sanitizer_setup})
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:segmarch_${layer}> test_support)
    if(layer STREQUAL render)
        target_link_libraries(${name} PRIVATE glad)
    endif()
    if(layer MATCHES "^(cli|viewer)$" AND NOT SEGMARCH_SANITIZE_THREADS) # The threaded tests never run the program.
        add_dependencies(${name} segmarch)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${layer} TIMEOUT 1200 SKIP_RETURN_CODE ${skip_status})
endforeach()

target_link_libraries(test_brep PRIVATE segmarch_render) # for the recipes
target_link_libraries(test_movies PRIVATE dependency::stb)
target_link_libraries(test_pair PRIVATE dependency::gmp)
target_link_libraries(test_image_read PRIVATE dependency::stb)
target_link_libraries(test_skin PRIVATE segmarch_render) # for the random numbers that it shares with its benchmark
target_link_options(test_stuck_swap PRIVATE LINKER:--wrap=window_swap,--wrap=window_set_title)

# Only from 3.4 does one build of GLFW speak both X11 and Wayland.
target_compile_definitions(test_wayland PRIVATE GLFW_HAS_WAYLAND=$<VERSION_GREATER_EQUAL:0${GLFW_VERSION},3.4>)

# Any compiler can check that the fuzz target still builds.
add_library(fuzz_reader OBJECT fuzz/fuzz_reader.c)
target_link_libraries(fuzz_reader PRIVATE test_support)

# The JPEG writer of stb, which makes that test's inputs, shifts bits out of an int.
if(SEGMARCH_SANITIZE)
    set_source_files_properties(io/test_image_read.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift-base)
endif()
