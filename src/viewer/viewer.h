// The viewer: a window in which to look at a scene and edit it.
#pragma once

#include "render/figure/figure_options.h"
#include "scene/poses/animation.h"
#include "viewer/files/open/load_task.h"
#include "viewer/picture.h"

typedef struct {
    LoadedScene loaded;
    SceneOverrides overrides;   // not yet applied to it
    const char *path;           // where it came from, or NULL when that was no file
    const char *name;           // to show in that case
    const char *const *sources; // the files, when it is made of several or of part of one
    size_t source_count;
    bool expects_scene;        // it only stands in for one that is about to be dropped
    int width, height;         // 0 by 0 for a size that suits the screen
    const char *shader_folder; // to load the shaders from, again at every save; NULL for the built-in ones
    Stance stance;             // to show at first
    bool plays;                // that clip
    PictureChoice picture;
    FigureOptions figure;
    Warnings warnings;
    WarningList *load_warnings; // from reading the scene, to show in the window; may be NULL
    bool exact_camera;          // a file's camera does not step back from the panels
} ViewerOptions;

// Runs until the user quits. A signal to stop ends the process, once unsaved work is in its recovery file. It takes the
// scene, even on failure.
bool viewer_run(ViewerOptions options, Error *error);
