// Finishing a step of the edit session.
#pragma once

#include "edit/session/edit_session.h"

// Merges what the step has stacked (coincident.h), and then does as history_commit, keeping the selection valid.
bool edit_session_commit(EditSession *session, const char *name, Error *error);
