// What must hold for any bytes at all, given to a reader. The tests and the fuzzers share it, so it has no cmocka.
#pragma once

#include "io/scene_file.h"

// The first way in which two scenes with no dead slots differ, or NULL.
const char *scene_difference(const Scene *a, const Scene *b);

// Writes a scene in every format and reads it back. Returns the first promise that is broken, or NULL.
const char *round_trip_scene(const Scene *scene);

// The bytes must be refused in one line that starts `name:line: `, or else give a valid scene that passes the above.
const char *round_trip_bytes(const char *name, const char *bytes, size_t size);
