// The mesh that an export would write, made in the background while its dialog is open, to show its size and faults.
#pragma once

#include "base/tasks/job.h"
#include "mesh/mesh.h"

enum { PREVIEW_WARNINGS = 4 };

// Starts zeroed.
typedef struct {
    Job job;
    Scene *scene;        // the job's copy
    MeshOptions options; // that it was started with
    bool started;

    // Once it is ready, and if the job succeeded.
    MeshReport report;
    Message warnings[PREVIEW_WARNINGS];
    int warning_count;
} MeshPreview;

// Call while the preview is shown, and the scene does not change. True when it is ready for these options.
bool mesh_preview_follow(MeshPreview *preview, const Scene *scene, MeshOptions options);

// Call while it is not shown. With `wait`, its job has ended on return.
void mesh_preview_drop(MeshPreview *preview, bool wait);
