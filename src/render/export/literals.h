// Numbers, constants and comments as GLSL.
#pragma once

#include "base/text/text.h"
#include "geom/vec3.h"

// The shortest literal that gives the same float.
void append_float(Text *text, double number);
void append_vec4(Text *text, Vec3 xyz, double w);

// A whole line, which any text is safe in.
void append_comment(Text *text, const char *words);

void declare_float(Text *text, const char *name, double value, const char *meaning);
void declare_point(Text *text, const char *name, Vec3 value, const char *meaning);

// Writes an array up to its first item. Call next_item before each, and end_array after the last.
void begin_array(Text *text, const char *type, const char *name, size_t count, const char *meaning);
void next_item(Text *text, size_t index, size_t per_line);
void end_array(Text *text);
