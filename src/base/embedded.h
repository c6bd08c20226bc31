// Files compiled into the program, so that it runs from any folder. cmake/Embed.cmake writes the tables.
#pragma once

#include <stddef.h>
#include <string.h>

// A table of these ends with a NULL name.
typedef struct {
    const char *name;  // such as "march/view.glsl"
    const char *bytes; // followed by a NUL that `size` does not count
    size_t size;
} EmbeddedFile;

// NULL when the table has no such file.
static inline const EmbeddedFile *embedded_find(const EmbeddedFile *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}
