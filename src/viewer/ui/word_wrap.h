// Wrapping at spaces alone. Dear ImGui's own also breaks after a point or a comma, and so inside 0.25 and 1,000.
#pragma once

#include <stddef.h>

// Turns spaces into line ends, so that no line is wider than `width` unless it is a single word.
void word_wrap(char *text, double width, double (*width_of)(const char *bytes, size_t size));
