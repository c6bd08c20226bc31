cmake_minimum_required(VERSION 3.18)
project(segmarch VERSION 0.1.0 DESCRIPTION "A live editor for shapes made of line segments" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(SEGMARCH_TESTS "Build the tests" OFF)
option(SEGMARCH_BENCHMARKS "Build the benchmarks, which need Embree and GEOS" OFF)
option(SEGMARCH_FUZZ "Build the fuzzers, which need Clang" OFF)
option(SEGMARCH_STRICT "Treat warnings in src/ as errors" OFF)
option(SEGMARCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compiler)
include(Embed)
include(Layer)

# Each layer may use only those before it.
foreach(layer base geom scene field contact edit mesh io render viewer cli)
    add_subdirectory(src/${layer})
endforeach()
add_subdirectory(packaging)

if(SEGMARCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(SEGMARCH_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()
if(SEGMARCH_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
