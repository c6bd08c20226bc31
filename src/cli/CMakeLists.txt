# Everything but main() is a library, so that tests can reach the tables.
segmarch_layer(cli USES segmarch_viewer)
target_compile_definitions(segmarch_cli PUBLIC SEGMARCH_VERSION="${PROJECT_VERSION}")

add_executable(segmarch main.c ${sanitizer_setup})
target_link_libraries(segmarch PRIVATE segmarch_cli)
set_target_properties(segmarch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
segmarch_warnings(segmarch)
if(WIN32)
    target_sources(segmarch PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows.rc)
    target_link_options(segmarch PRIVATE LINKER:--stack,8388608) # for every thread, as on Linux
endif()
