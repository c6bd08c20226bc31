#include "render/gl/software/uniforms_to_varyings.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char type[8], name[64];
    char *line; // the declaration, which may go on to further names
    const char *rest;
} Uniform;

// Moves on to the next uniform that can be relayed. Start with only `rest` set, to the source.
static bool next_uniform(Uniform *uniform)
{
    int length = 0;
    if (uniform->line && *uniform->rest == ',' &&
        sscanf(uniform->rest, ", %63[a-zA-Z0-9_]%n", uniform->name, &length) == 1) {
        uniform->rest += length;
        return true;
    }
    while ((uniform->line = strstr(uniform->rest, "\nuniform "))) {
        uniform->rest = ++uniform->line;
        if (sscanf(uniform->line, "uniform %7s %63[a-zA-Z0-9_]%n", uniform->type, uniform->name, &length) == 2 &&
            strstr("int float vec2 vec3 vec4 mat3 mat4", uniform->type) && strchr(",;", uniform->line[length])) {
            uniform->rest += length;
            return true;
        }
    }
    return false;
}

static bool declares(const char *source, const char *name)
{
    for (Uniform uniform = {.rest = source}; next_uniform(&uniform);)
        if (strcmp(uniform.name, name) == 0)
            return true;
    return false;
}

void uniforms_to_varyings(Text *vertex, Text *fragment)
{
    Text new_vertex = {0}, new_fragment = {0}, copies = {0};
    text_printf(&new_vertex, "#define main own_main\n%s\n#undef main\n", vertex->bytes);
    text_append(&copies, "own_main();\n");
    for (Uniform uniform = {.rest = fragment->bytes}; next_uniform(&uniform);) {
        memcpy(uniform.line, "flat in", strlen("uniform")); // NOLINT(bugprone-not-null-terminated-result): mid-string
        text_printf(&new_fragment, "#define %s relayed_%s\n", uniform.name, uniform.name);
        if (!declares(vertex->bytes, uniform.name))
            text_printf(&new_vertex, "uniform %s %s;\n", uniform.type, uniform.name);
        text_printf(&new_vertex, "flat out %s relayed_%s;\n", uniform.type, uniform.name);
        text_printf(&copies, "relayed_%s = %s;\n", uniform.name, uniform.name);
    }
    text_printf(&new_vertex, "void main() {\n%s}\n", copies.failed ? "" : copies.bytes);
    new_vertex.failed = new_vertex.failed || copies.failed;
    text_append(&new_fragment, fragment->bytes);
    text_release(&copies);
    text_release(vertex);
    text_release(fragment);
    *vertex = new_vertex;
    *fragment = new_fragment;
}
