#include "viewer/analysis/skeleton_stats.h"

#include "scene/replica.h"

#include <stdlib.h>

enum { QUICK_NODES = 50000 }; // A scene with no more is measured within a frame or two.

static void findings_release(Findings *findings)
{
    root_paths_release(&findings->paths);
    lengths_release(&findings->lengths);
    free(findings->gaps.items);
    *findings = (Findings){0};
}

void skeleton_stats_release(SkeletonStats *stats)
{
    job_stop(&stats->job);
    findings_release(&stats->findings);
    scene_destroy(stats->replica);
    stats->replica = NULL;
}

static bool measure(Findings *findings, const Scene *scene, Progress progress)
{
    findings->group_slots = scene->group_slots;
    findings->failed = !root_paths_find(&findings->paths, scene) || !lengths_find(&findings->lengths, scene) ||
                       !gaps_find(&findings->gaps, scene, &findings->paths, progress);
    return !findings->failed;
}

static bool measure_replica(Job *job)
{
    SkeletonStats *stats = job->context;
    return measure(&stats->findings, stats->replica, job_progress(job));
}

static bool is_of(const Findings *findings, const EditSession *session)
{
    return findings->shape_serial == session->shape->serial && findings->state == history_state(&session->history);
}

bool skeleton_stats_is_quick(const EditSession *session)
{
    return session->scene->node_slots <= QUICK_NODES;
}

void skeleton_stats_update(SkeletonStats *stats, const EditSession *session)
{
    Findings *findings = &stats->findings;
    if (stats->job.running && !is_of(findings, session))
        stats->job.cancelled = true;
    if (job_collect(&stats->job, false) && stats->job.cancelled)
        findings->state = UINT64_MAX; // Undo may come back to the state that it was for.
    bool is_quick = skeleton_stats_is_quick(session);
    if (stats->job.running || is_of(findings, session) || session->history.open_count > 0)
        return;
    if (findings->shape_serial != session->shape->serial)
        skeleton_stats_release(stats);
    if (!is_quick && !stats->wanted)
        return;
    stats->wanted = false;
    findings_release(findings);
    *findings = (Findings){.shape_serial = session->shape->serial, .state = history_state(&session->history)};
    if (is_quick)
        measure(findings, session->scene, (Progress){0});
    else if (replica_update(&stats->replica, session->scene))
        job_start(&stats->job, measure_replica, stats);
    else
        findings->failed = true;
}

const Findings *skeleton_stats_peek(const SkeletonStats *stats, const EditSession *session)
{
    const Findings *findings = &stats->findings;
    return !stats->job.running && is_of(findings, session) && !findings->failed ? findings : NULL;
}

const Findings *skeleton_stats_ask(SkeletonStats *stats, const EditSession *session)
{
    stats->wanted = !is_of(&stats->findings, session);
    return skeleton_stats_peek(stats, session);
}
