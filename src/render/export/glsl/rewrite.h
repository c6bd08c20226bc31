// Passes over the text of a shader. Each rewrites it in place, and sets its `failed` when out of memory.
#pragma once

#include "base/text/text.h"

// Resolves each `#ifdef` and `#ifndef` of a name that starts with WITH_. `defined` is such names, between spaces.
void glsl_resolve_features(Text *source, const char *defined);

// Replaces a name wherever it stands in the code.
void glsl_replace_name(Text *source, const char *name, const char *replacement);

// Removes the declarations that no directive and none of the `roots` needs. Those are names, between spaces.
void glsl_prune(Text *source, const char *roots);

// Puts a prefix before every global name.
void glsl_prefix_names(Text *source, const char *prefix);

// Translates the GLSL that a library is written in: it has no matrices, textures or directives.
void glsl_to_hlsl(Text *source);
