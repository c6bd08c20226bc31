// The text of shaders, with `#include "name"` lines expanded. GLSL itself has no such line.
#pragma once

#include "base/embedded.h"
#include "base/text/text.h"

// Everything in shaders/, as it was when the program was built.
extern const EmbeddedFile shader_files[];

enum { SHADER_MAX_FILES = 24 };

// Starts zeroed, apart from the first two fields.
typedef struct {
    const char *folder; // where to read the files; NULL for the embedded ones
    bool mark_lines;    // add what shader_source_locate needs
    Text text;
    char names[SHADER_MAX_FILES][64]; // of the files included so far
    int file_count;
} ShaderSource;

// Appends a file to source->text. No file is included twice, and `#version` lines are left out.
// Release the text afterwards, even on failure.
bool shader_source_append(ShaderSource *source, const char *name, Error *error);

// Whether a folder's copy of a file can be read, and differs from the embedded one.
bool shader_source_is_edited(const char *folder, const char *name);

// Whether a folder changes the field in a way that only the textbook shader follows.
bool shader_source_edits_field(const char *folder);

// Turns the first message of a compiler's log into `file:line: what is wrong`.
void shader_source_locate(const ShaderSource *source, const char *log, Error *error);
