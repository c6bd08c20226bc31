// Builds a mesh in the background while its dialog is open, to show its size and faults, and writes that same mesh
// when the user exports it.
#pragma once

#include "base/tasks/job.h"
#include "mesh/asset/asset.h"
#include "viewer/editor.h"
#include "viewer/files/paths/path.h"

typedef enum {
    MESH_TASK_IDLE, // though an abandoned build may still be stopping
    MESH_TASK_BUILDING,
    MESH_TASK_BUILT, // `asset` is NULL if that failed, and the job has the error
    MESH_TASK_WRITING,
} MeshTaskStage;

// Starts zeroed.
typedef struct {
    Job job; // builds, and then writes
    MeshTaskStage stage;
    AssetOptions options;
    Asset *asset;
    WarningList warnings; // of the build
    bool exporting;
    Path path;
} MeshTask;

// Call while the dialog is shown. It starts again whenever the scene, the editor's mesh settings or the format that
// `path` names has changed. True when the task is MESH_TASK_BUILT for all three.
bool mesh_task_preview(MeshTask *task, const Editor *editor, const char *path);

// Abandons the preview, without waiting. An export goes on.
void mesh_task_end_preview(MeshTask *task);

// Writes the mesh of the scene as it is now. It uses the preview if that is current, even if it is unfinished.
void mesh_task_export(MeshTask *task, Editor *editor, const char *path);

// Call now and then while the job runs. It tells the user how an export went.
void mesh_task_update(MeshTask *task, Editor *editor);

// Cancels everything, and waits.
void mesh_task_release(MeshTask *task);
