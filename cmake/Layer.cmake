# segmarch_layer(NAME [USES target...] [HIDES target...])
#
# Builds the current folder of src/ as the library segmarch_NAME. It links what it USES, and passes that on. What it
# HIDES is not passed on. A header is included by its path from src/, and `./dev lint` checks the order of the layers.
# It leaves out main.c, and the platform file that is not for this system.
function(segmarch_layer name)
    cmake_parse_arguments(layer "" "" "USES;HIDES" ${ARGN})
    set(other_platform windows)
    if(WIN32)
        set(other_platform posix)
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$|_${other_platform}\\.c$")
    if(EMSCRIPTEN) # src/web stands in for these
        list(FILTER sources EXCLUDE REGEX "/(process_posix|thread_sleep_posix|window|window_desktop)\\.c$")
    endif()
    add_library(segmarch_${name} STATIC ${sources})
    target_include_directories(segmarch_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(segmarch_${name} PUBLIC ${layer_USES} m PRIVATE ${layer_HIDES})
    segmarch_warnings(segmarch_${name})
endfunction()

function(segmarch_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${SEGMARCH_STRICT}>:-Werror>)
endfunction()
