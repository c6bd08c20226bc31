// For loops that are written to be vectorised.
#pragma once

#include <stdlib.h> // which defines __GLIBC__

// Compiles a function, with all that it calls, for AVX2 as well. The loader picks one, too early for a sanitizer.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&              \
    !defined(__SANITIZE_THREAD__)
#define ALSO_FOR_AVX2 __attribute__((flatten, target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif
