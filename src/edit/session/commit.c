#include "edit/session/commit.h"

#include "edit/topology/coincident.h"

bool edit_session_commit(EditSession *session, const char *name, Error *error)
{
    coincident_merge(session);
    bool ok = history_commit(&session->history, (StepLabel){name, session->focus}, error);
    edit_session_end_step(session, ok ? NO_INDEX : session->focus);
    return ok;
}
