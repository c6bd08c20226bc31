// Lines of the program's own source, as it was when the program was built.
#pragma once

#include "base/text/span.h"

typedef struct {
    const char *file;  // in shaders/, or else a path from src/ that the viewer's CMakeLists.txt embeds
    const char *first; // text in the first line
    int line_count;
} Excerpt;

// Without the last line's end. It is empty if no line has that text.
Span excerpt_lines(Excerpt excerpt);

// The folder of the project that its file is in.
const char *excerpt_folder(Excerpt excerpt);
