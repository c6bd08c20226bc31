// The ways a figure leaves the viewer: as a mesh, made in the background, and as a shader. Each tells the user how it
// went.
#pragma once

#include "base/tasks/job.h"
#include "io/mesh/mesh_file.h"
#include "viewer/editor.h"
#include "viewer/files/export/mesh_preview.h"
#include "viewer/files/paths/path.h"

// Starts zeroed.
typedef struct {
    Job job;
    Scene *scene;        // the job's copy
    MeshOptions options; // leave them alone while the job runs
    bool as_in_scene;    // and not for printing
    MeshPreview preview;
    Path path;
    MeshReport report;
    Message warning; // the first, or empty
} MeshTask;

// What the choices in the dialog come to, for a file of this name.
MeshOptions mesh_task_options(const MeshTask *task, const char *path);

// Meshes the scene as it is now; later edits make no difference.
void mesh_task_start(MeshTask *task, Editor *editor, const char *path);

// Call now and then while the job runs.
void mesh_task_update(MeshTask *task, Editor *editor);

// Cancels it, and waits.
void mesh_task_stop(MeshTask *task);

// The scene as a Shadertoy shader, seen as it is now. Release `source` either way.
bool export_shader_source(Editor *editor, const char *name, const char *shader_folder, Text *source);
void export_shader_file(Editor *editor, const char *name, const char *shader_folder, const char *path);
