// Scene files as strings, for tests of the formats. Every string returned lives until the test program ends.
#pragma once

#include "io/scene_file.h"
#include "program.h"

// Of the latest call below, one a line.
const char *last_warnings(void);

// These fail the test if the text is refused. The names' extensions choose the formats.
LoadedScene parse_text(const char *name, const char *text);
const char *serialize(const Scene *scene, const char *name);
const char *convert_text(const char *from_name, const char *text, const char *to_name);

// The .seg records that the text gives, without the first line.
const char *records_of(const char *name, const char *text);

// The error, or "accepted".
const char *refusal_of_bytes(const char *name, const char *bytes, size_t size);
const char *refusal_of(const char *name, const char *text);

// A file in tests/io/samples.
const char *sample_path(const char *name);
