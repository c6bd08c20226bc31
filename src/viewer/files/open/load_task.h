// Reads a scene and builds all that editing it needs, in the background.
#pragma once

#include "base/tasks/job.h"
#include "edit/session/edit_session.h"
#include "io/scene_overrides.h"
#include "viewer/files/paths/path.h"

// As scene_override, for a document: Save then asks before it puts other sizes into an imported file.
bool loaded_scene_override(LoadedScene *loaded, SceneOverrides overrides, Error *error);

typedef struct {
    LoadedScene loaded; // its scene belongs to the session
    EditSession session;
    Scene *replica; // for the recovery copy; NULL if there was no memory for it
    Scene *bare;    // the only field that a load with `only_read` sets
} PreparedScene;

// Takes ownership of the scene, even on failure. A NULL scene fails, and leaves the error as it is.
bool prepared_scene_build(PreparedScene *prepared, LoadedScene loaded, const char *name, Error *error);
void prepared_scene_release(PreparedScene *prepared);

typedef struct {
    Path path;
    SceneOverrides overrides;
    const char *const *several; // to merge in place of `path`, which is the first; they must outlast the load
    size_t several_count;
    bool only_read; // leave the scene in `prepared.bare`
} LoadRequest;

// Starts zeroed.
typedef struct {
    Job job;
    LoadRequest request;
    PreparedScene prepared;
} LoadTask;

// Stops any load that is under way. A small file is read before this returns, though the job must still be collected.
// `version` is that of the scene which the file will replace.
void load_task_start(LoadTask *task, LoadRequest request, JobVersion version);

// Cancels it, waits, and releases what it has made.
void load_task_stop(LoadTask *task);
