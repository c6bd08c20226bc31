#include "survey.h"

#include "replica.h"

#include <stdlib.h>

enum { QUICK_NODES = 50000 }; // A scene with no more is measured within a frame or two.

static void findings_release(Findings *findings)
{
    root_paths_release(&findings->paths);
    lengths_release(&findings->lengths);
    free(findings->gaps.items);
    *findings = (Findings){0};
}

void survey_release(Survey *survey)
{
    job_stop(&survey->job);
    findings_release(&survey->findings);
    scene_destroy(survey->replica);
    survey->replica = NULL;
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
    Survey *survey = job->context;
    return measure(&survey->findings, survey->replica, job_progress(job));
}

static bool is_of(const Findings *findings, const EditSession *session)
{
    return findings->shape_serial == session->shape->serial && findings->state == history_state(&session->history);
}

bool survey_is_quick(const EditSession *session)
{
    return session->scene->node_slots <= QUICK_NODES;
}

void survey_update(Survey *survey, const EditSession *session)
{
    Findings *findings = &survey->findings;
    if (survey->job.running && !is_of(findings, session))
        survey->job.cancelled = true;
    if (job_collect(&survey->job, false) && survey->job.cancelled)
        findings->state = UINT64_MAX; // Undo may come back to the state that it was for.
    bool is_quick = survey_is_quick(session);
    if (survey->job.running || is_of(findings, session) || session->history.open_count > 0)
        return;
    if (findings->shape_serial != session->shape->serial)
        survey_release(survey);
    if (!is_quick && !survey->wanted)
        return;
    survey->wanted = false;
    findings_release(findings);
    *findings = (Findings){.shape_serial = session->shape->serial, .state = history_state(&session->history)};
    if (is_quick)
        measure(findings, session->scene, (Progress){0});
    else if (replica_update(&survey->replica, session->scene))
        job_start(&survey->job, measure_replica, survey);
    else
        findings->failed = true;
}

const Findings *survey_peek(const Survey *survey, const EditSession *session)
{
    const Findings *findings = &survey->findings;
    return !survey->job.running && is_of(findings, session) && !findings->failed ? findings : NULL;
}

const Findings *survey_ask(Survey *survey, const EditSession *session)
{
    survey->wanted = !is_of(&survey->findings, session);
    return survey_peek(survey, session);
}
