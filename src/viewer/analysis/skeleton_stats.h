// The measures that need the whole scene: lengths, distances to the roots and loose pieces. A small scene is measured
// as each step ends. A large one is measured by another thread, and only while the answers are being asked for.
#pragma once

#include "base/tasks/job.h"
#include "edit/session/edit_session.h"
#include "scene/graph/gaps.h"
#include "scene/lengths.h"

typedef struct {
    RootPaths paths;
    Gaps gaps;
    Lengths lengths;
    uint32_t group_slots;
    JobVersion version; // of the scene that they are for
    bool failed;        // out of memory
} Findings;

// Starts zeroed, and must stay where it is.
typedef struct {
    Findings findings; // the job's while it runs
    Job job;
    bool wanted;
} SkeletonStats;

void skeleton_stats_release(SkeletonStats *stats);

// Whether the scene is small enough to be measured without being asked for.
bool skeleton_stats_is_quick(const EditSession *session);

// Call after every edit, and now and then while its job runs.
void skeleton_stats_update(SkeletonStats *stats, const EditSession *session);

// The findings as of the last committed step, or NULL if they are not ready.
const Findings *skeleton_stats_peek(const SkeletonStats *stats, const EditSession *session);

// The same, and asks the next update to compute them if they are not ready.
const Findings *skeleton_stats_ask(SkeletonStats *stats, const EditSession *session);
