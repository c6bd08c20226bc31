# The viewer as WebAssembly, and then the page that holds it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(program ${sources})
target_link_libraries(program PRIVATE segmarch_viewer dependency::glad)
segmarch_warnings(program)

# The objects are optimised already. Linking at more than -O1 would rename the imports that page/start.js wraps.
set(CMAKE_CXX_FLAGS_RELEASE -O1)
set(bridge ${CMAKE_CURRENT_SOURCE_DIR}/page/bridge.js)
set_target_properties(program PROPERTIES LINK_DEPENDS ${bridge} LINKER_LANGUAGE CXX)
target_link_options(program PRIVATE
    --no-entry --js-library=${bridge} -sMODULARIZE -sEXPORT_NAME=createProgram -sENVIRONMENT=web -sASSERTIONS=0
    -sWASM_BIGINT -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sFORCE_FILESYSTEM
    -sTOTAL_STACK=8MB -sINITIAL_MEMORY=64MB -sMAXIMUM_MEMORY=2GB -sALLOW_MEMORY_GROWTH
    -sEXPORTED_FUNCTIONS=_page_main,_page_thread_run,_malloc -sEXPORTED_RUNTIME_METHODS=FS,GL,ENV)

# Asyncify lets the imports that wait suspend their thread: see page/threads.js. An invoke_ import stands for a call that
# is made under setjmp.
find_program(WASM_OPT wasm-opt HINTS ${EMSCRIPTEN_ROOT_PATH}/../bin REQUIRED)
set(code ${CMAKE_CURRENT_BINARY_DIR}/suspendable.wasm)
add_custom_command(
    OUTPUT ${code}
    COMMAND ${WASM_OPT} ${CMAKE_CURRENT_BINARY_DIR}/program.wasm -o ${code} --mvp-features --optimize-level=1 --asyncify
            --pass-arg=asyncify-imports@env.page_pause,env.page_wait,env.page_clipboard,env.invoke_*
    DEPENDS program
    VERBATIM)

find_program(PYTHON python3 REQUIRED) # Emscripten needs it too.
file(GLOB parts CONFIGURE_DEPENDS page/*)
set(page ${PROJECT_BINARY_DIR}/segmarch.html)
set(icon ${PROJECT_SOURCE_DIR}/packaging/segmarch.svg)
add_custom_command(
    OUTPUT ${page}
    COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/assemble_page.py $<TARGET_FILE:program> ${code} ${icon}
            ${PROJECT_BINARY_DIR}/notices ${page}
    DEPENDS program ${code} assemble_page.py ${parts} ${icon}
    VERBATIM)
add_custom_target(page ALL DEPENDS ${page})
