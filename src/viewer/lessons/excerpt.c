#include "viewer/lessons/excerpt.h"

#include "render/shader_source.h"

#include <string.h>

extern const EmbeddedFile lesson_sources[];

const char *excerpt_folder(Excerpt excerpt)
{
    return embedded_find(shader_files, excerpt.file) ? "shaders" : "src";
}

Span excerpt_lines(Excerpt excerpt)
{
    const EmbeddedFile *file = embedded_find(shader_files, excerpt.file);
    file = file ? file : embedded_find(lesson_sources, excerpt.file);
    const char *start = file ? strstr(file->bytes, excerpt.first) : NULL;
    if (!start)
        return span_of("");
    while (start > file->bytes && start[-1] != '\n')
        start--;
    const char *end = start + strcspn(start, "\n");
    for (int line = 1; line < excerpt.line_count && *end; line++)
        end += 1 + strcspn(end + 1, "\n");
    return (Span){start, (size_t)(end - start)};
}
