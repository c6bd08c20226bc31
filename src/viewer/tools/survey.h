// The measures that need the whole scene: lengths, distances to the roots and loose pieces. A small scene is measured
// as each step ends. A large one is measured by another thread, and only while the answers are being asked for.
#pragma once

#include "edit_session.h"
#include "gaps.h"
#include "job.h"
#include "lengths.h"

typedef struct {
    RootPaths paths;
    Gaps gaps;
    Lengths lengths;
    uint32_t group_slots;
    uint64_t shape_serial, state; // of the scene that they are for
    bool failed;                  // out of memory
} Findings;

// Starts zeroed, and must stay where it is.
typedef struct {
    Findings findings; // the job's while it runs
    Job job;
    Scene *replica;
    bool wanted;
} Survey;

void survey_release(Survey *survey);

// Whether the scene is small enough to be measured unasked.
bool survey_is_quick(const EditSession *session);

// Call after every edit, and now and then while its job runs.
void survey_update(Survey *survey, const EditSession *session);

// NULL unless they are of the scene as the last step left it. During a gesture they are those from before it.
const Findings *survey_peek(const Survey *survey, const EditSession *session);

// The same, but has them worked out if they are not there.
const Findings *survey_ask(Survey *survey, const EditSession *session);
