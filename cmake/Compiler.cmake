# Language standards and the flags that every target shares.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Exact predicates count on every product being rounded, so nothing may be fused or reordered.
# Ignoring errno and floating-point traps changes no result, and lets loops with sqrt be vectorised.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)

if(SEGMARCH_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -fno-omit-frame-pointer -UNDEBUG)
    add_link_options(${sanitizers})
    set(sanitizer_setup ${PROJECT_SOURCE_DIR}/tests/sanitizer_setup.c)
elseif(SEGMARCH_SANITIZE_THREADS)
    add_compile_options(-fsanitize=thread -UNDEBUG)
    add_link_options(-fsanitize=thread)
endif()

if(WIN32)
    enable_language(RC)
endif()

if(SEGMARCH_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
