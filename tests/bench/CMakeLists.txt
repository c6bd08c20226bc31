# Every bench_*.c is one program that prints a Markdown table, and `./dev bench` runs them. The other files here support
# them. The peers are linked into these programs only, never into segmarch.
find_library(EMBREE_LIBRARY NAMES embree4 embree3 REQUIRED)
string(REGEX REPLACE ".*embree([0-9]).*" "\\1" embree_major ${EMBREE_LIBRARY})
find_library(GEOS_LIBRARY geos_c REQUIRED)

file(GLOB programs CONFIGURE_DEPENDS bench_*.c make_scene.c)
file(GLOB support CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM support ${programs})

add_library(bench_support STATIC ${support})
target_include_directories(bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(bench_support PUBLIC -Wall -Wextra)
target_compile_definitions(bench_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_compile_definitions(bench_support PRIVATE EMBREE_MAJOR=${embree_major})
target_link_libraries(bench_support PUBLIC segmarch_viewer ${EMBREE_LIBRARY} ${GEOS_LIBRARY})

add_custom_target(benchmarks)
foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE bench_support)
    add_dependencies(benchmarks ${name})
endforeach()

add_dependencies(bench_render make_scene segmarch)
target_link_options(bench_viewer PRIVATE LINKER:--wrap=live_view_step)
add_dependencies(bench_mesh segmarch)
target_link_libraries(bench_shader PRIVATE glad)
target_include_directories(bench_shader PRIVATE ../render)

# OpenVDB 13 is newer than Debian's, and brings a C++ library of its own, so it gets a program of its own.
set(SEGMARCH_OPENVDB "" CACHE PATH "Where OpenVDB 13 is installed, for bench_mesh")
if(SEGMARCH_OPENVDB)
    add_executable(openvdb_peer openvdb_peer.cpp)
    target_compile_features(openvdb_peer PRIVATE cxx_std_17)
    target_include_directories(openvdb_peer SYSTEM PRIVATE ${SEGMARCH_OPENVDB}/include)
    target_link_directories(openvdb_peer PRIVATE ${SEGMARCH_OPENVDB}/lib)
    target_link_libraries(openvdb_peer PRIVATE openvdb tbb)
    add_dependencies(bench_mesh openvdb_peer)
endif()
