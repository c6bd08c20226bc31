// Sends a fragment shader's uniforms through its vertex shader instead.
//
// llvmpipe fetches a uniform separately for each pixel of a fragment shader, but a flat input once for them all. For
// the lighting pass that is half the work. Rewriting the source here keeps the shaders themselves plain.
// Only one-line declarations of plain numbers, vectors and matrices are moved.
#pragma once

#include "base/text/text.h"

// Rewrites a program's expanded sources. Running out of memory sets `failed`.
void uniforms_to_varyings(Text *vertex, Text *fragment);
