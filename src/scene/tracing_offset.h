// The `# OFFSET X Y Z` comment of an SWC file, which a scene keeps as a note: true positions are the nodes' plus that.
//
// When a tracing is moved to another origin, its groups record the move and its note becomes "applied OFFSET X Y Z".
// So every OFFSET note that remains is true of the whole scene.
#pragma once

#include "scene/scene.h"

// Whether the scene is a tracing: it has such a note, or nodes with SWC types. Without a note, the origin is zero.
bool tracing_offset_find(const Scene *scene, Vec3 *origin);

// The index of the first such note, or note_count.
size_t tracing_offset_note(const Scene *scene);

// Whether a note looks meant as one, but does not give three numbers.
bool tracing_offset_is_garbled(const char *note);

// Moves a tracing by the difference of its own origin from this one. False past SCENE_MAX_VALUE or when out of memory.
bool tracing_offset_apply(Scene *scene, Vec3 origin, Error *error);

// Undoes that, for some groups of `whole` that were all moved alike. Short decimals come back exactly. False when out
// of memory.
bool tracing_offset_take_off(Scene *scene, const Scene *whole);

// Rewrites the notes for a scene whose lengths are multiplied by `times` and divided by `over`. False when out of
// memory.
bool tracing_offset_scale(Scene *scene, double times, double over);
