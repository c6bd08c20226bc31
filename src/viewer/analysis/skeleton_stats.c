#include "viewer/analysis/skeleton_stats.h"

#include "scene/scene_job.h"
#include "viewer/session_version.h"

#include <stdlib.h>

enum { QUICK_NODES = 50000 }; // Scenes up to this size are measured within a frame or two.

static void findings_release(Findings *findings)
{
    root_paths_release(&findings->paths);
    lengths_release(&findings->lengths);
    free(findings->gaps.items);
    *findings = (Findings){0};
}

void skeleton_stats_release(SkeletonStats *stats)
{
    job_release(&stats->job);
    findings_release(&stats->findings);
}

static bool measure(Findings *findings, const Scene *scene, Progress progress)
{
    findings->group_slots = scene->group_slots;
    return root_paths_find(&findings->paths, scene) && lengths_find(&findings->lengths, scene) &&
           gaps_find(&findings->gaps, scene, &findings->paths, progress);
}

static bool measure_copy(Job *job)
{
    SkeletonStats *stats = job->request.context;
    return measure(&stats->findings, scene_job_copy(job), job_progress(job));
}

static bool is_current(const Findings *findings, const EditSession *session)
{
    return job_version_equal(findings->version, session_version(session));
}

bool skeleton_stats_is_quick(const EditSession *session)
{
    return session->scene->node_slots <= QUICK_NODES;
}

void skeleton_stats_update(SkeletonStats *stats, const EditSession *session)
{
    Findings *findings = &stats->findings;
    JobVersion version = session_version(session);
    job_check_version(&stats->job, version);
    if (job_collect(&stats->job, false)) {
        findings->failed = stats->job.outcome != JOB_SUCCEEDED;
        if (stats->job.outcome == JOB_OUTDATED)
            findings->version.state = UINT64_MAX; // They are unfinished, and undo may come back to their version.
    }
    bool is_quick = skeleton_stats_is_quick(session);
    if (stats->job.running || is_current(findings, session) || session->history.open_count > 0)
        return;
    if (findings->version.document != version.document)
        skeleton_stats_release(stats);
    if (!is_quick && !stats->wanted)
        return;
    stats->wanted = false;
    findings_release(findings);
    findings->version = version;
    if (is_quick)
        findings->failed = !measure(findings, session->scene, (Progress){0});
    else
        scene_job_start(&stats->job, session->scene, (JobRequest){measure_copy, stats, version, .keep_input = true});
}

const Findings *skeleton_stats_peek(const SkeletonStats *stats, const EditSession *session)
{
    const Findings *findings = &stats->findings;
    return !stats->job.running && is_current(findings, session) && !findings->failed ? findings : NULL;
}

const Findings *skeleton_stats_ask(SkeletonStats *stats, const EditSession *session)
{
    stats->wanted = !is_current(&stats->findings, session);
    return skeleton_stats_peek(stats, session);
}
