// The scene that a command's files make, with the flags that all commands share applied.
#pragma once

#include "cli/command.h"
#include "field/shape/shape.h"
#include "io/scene_overrides.h"
#include "scene/poses/animation.h"

typedef enum {
    INPUT_TO_DRAW,            // a file that lacks radii, among files that have them, gets its default radius
    INPUT_TO_MEASURE,         // a group's id_offset leads to the ids that are in the file named
    INPUT_TO_MEASURE_SURFACE, // both of those
    INPUT_TO_MESH,            // as to draw, with no warning of the triangles that a mesh copies
    INPUT_TO_SAVE,            // groups chosen from one file get back the ids and positions that it first gave them
} InputUse;

// Warnings go to standard error. The scene is NULL on failure.
LoadedScene scene_input_load_for(const Arguments *arguments, InputUse use, Error *error);
LoadedScene scene_input_load(const Arguments *arguments, Error *error); // to draw

// The same with only --group applied, for the viewer, which applies the rest at each reload.
LoadedScene scene_input_read(const Arguments *arguments, InputUse use, Warnings warnings, Error *error);
SceneOverrides scene_input_overrides(const Arguments *arguments);

// What --pose, or --clip and --time, name in a scene that still has its poses. Loading has applied them and dropped
// the poses, unless it was scene_input_read, or --clip came without --time.
bool scene_input_stance(const Arguments *arguments, const Scene *scene, Stance *stance, Error *error);

// The shape, for a command that draws. It says so when it uses the default radius, and refuses a blend that is over the
// budget. NULL on failure.
Shape *scene_input_shape(const Arguments *arguments, const Scene *scene, ShapeOptions options, Error *error);

// What messages call the input. `path` may be NULL.
const char *scene_input_name(const char *path);

// Warns if --unit or --scale comes without the other, and so does not convert a scene that has a unit. The scene is as
// it was read, and may be NULL.
void scene_input_explain_unit(const Arguments *arguments, const Scene *scene, Warnings warnings);
