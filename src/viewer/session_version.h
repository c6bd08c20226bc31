// Tells whether the scene has changed since a job or a measurement began.
#pragma once

#include "base/tasks/job.h"
#include "edit/session/edit_session.h"

// It changes when a step is committed or another scene is opened, and comes back with undo.
static inline JobVersion session_version(const EditSession *session)
{
    return (JobVersion){session->shape->serial, history_state(&session->history)};
}
