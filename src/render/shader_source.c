#include "render/shader_source.h"

#include "base/os/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Drivers disagree about source-string numbers, but all report lines. So file n's lines start at (n + 1) times this.
enum { LINES_PER_FILE = 10000 };

static bool read_shader(const char *folder, const char *name, Text *text, Error *error)
{
    if (!folder) {
        const EmbeddedFile *file = embedded_find(shader_files, name);
        if (!file)
            return error_set(error, "%s: there is no such shader", name);
        text_append_bytes(text, file->bytes, file->size);
        return !text->failed || error_out_of_memory(error);
    }
    Text path = {0};
    text_printf(&path, "%s/%s", folder, name);
    FILE *stream = path.failed ? NULL : platform_open(path.bytes, "rb");
    char block[4096];
    for (size_t size = sizeof block; stream && size == sizeof block;) {
        size = fread(block, 1, sizeof block, stream);
        text_append_bytes(text, block, size);
    }
    bool ok = (stream && !ferror(stream) && !text->failed) ||
              error_set(error, "%s/%s: cannot read: %s", folder, name, strerror(errno));
    if (stream)
        (void)fclose(stream);
    text_release(&path);
    return ok;
}

bool shader_source_is_edited(const char *folder, const char *name)
{
    Text text = {0};
    bool edited =
        read_shader(folder, name, &text, NULL) && strcmp(text.bytes, embedded_find(shader_files, name)->bytes) != 0;
    text_release(&text);
    return edited;
}

bool shader_source_edits_field(const char *folder)
{
    return shader_source_is_edited(folder, "capsule.glsl") || shader_source_is_edited(folder, "slab.glsl") ||
           shader_source_is_edited(folder, "blend.glsl") || shader_source_is_edited(folder, "plain.frag");
}

static void mark_line(ShaderSource *source, int file, int line)
{
    if (source->mark_lines)
        text_printf(&source->text, "#line %d\n", (file + 1) * LINES_PER_FILE + line);
}

static bool append_lines(ShaderSource *source, int file, char *line, Error *error)
{
    mark_line(source, file, 1);
    for (int number = 1; *line; number++) {
        size_t length = strcspn(line, "\n");
        char *next = line + length + (line[length] != '\0'), included[sizeof *source->names];
        line[length] = '\0';
        if (sscanf(line, " #include \"%63[^\"]", included) == 1) {
            if (!shader_source_append(source, included, error))
                return error && error_set(error, "%s:%d: %s", source->names[file], number, error->text);
            mark_line(source, file, number + 1);
        } else {
            text_printf(&source->text, "%s\n", strncmp(line, "#version", 8) == 0 ? "" : line);
        }
        line = next;
    }
    return !source->text.failed || error_out_of_memory(error);
}

bool shader_source_append(ShaderSource *source, const char *name, Error *error)
{
    for (int file = 0; file < source->file_count; file++)
        if (strcmp(source->names[file], name) == 0)
            return true;
    if (source->file_count == SHADER_MAX_FILES)
        return error_set(error, "%s: a shader may include at most %d files", name, SHADER_MAX_FILES);
    int file = source->file_count++;
    (void)snprintf(source->names[file], sizeof source->names[file], "%s", name);
    Text text = {0};
    bool ok = read_shader(source->folder, name, &text, error) && append_lines(source, file, text.bytes, error);
    text_release(&text);
    return ok;
}

void shader_source_locate(const ShaderSource *source, const char *log, Error *error)
{
    // Mesa writes `0:10012(5): error: ...`, NVIDIA `0(10012) : error ...`, and others `ERROR: 0:10012: ...`.
    const char *line = log;
    for (const char *at = log, *first = strstr(log, "error"); first && at < first; at++)
        line = *at == '\n' ? at + 1 : line; // Skip any warnings.
    const char *end = line + strcspn(line, "\n");
    for (const char *at = line; (at += strcspn(at, "0123456789")) < end;) {
        char *after;
        long number = strtol(at, &after, 10), file = number / LINES_PER_FILE - 1;
        if (file >= 0 && file < source->file_count) {
            const char *message = after + strspn(after, "0123456789(): ");
            error_write(error, "%s:%ld: %.*s", source->names[file], number % LINES_PER_FILE, (int)(end - message),
                        message);
            return;
        }
        at = after;
    }
    error_write(error, "%s: %.*s", source->names[0], (int)(end - line), line);
}
