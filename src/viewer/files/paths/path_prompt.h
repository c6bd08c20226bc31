// Asking for a file's name, and checking that writing there would do no harm.
#pragma once

#include "viewer/files/workspace_state.h"

// All that differs from one purpose's dialog to another's.
typedef struct {
    const char *title, *button;
    FileTypes *types; // the files to list, or NULL for only the suggested extension
    bool reads;       // the file must exist, and no name is suggested
} PurposeInfo;

const PurposeInfo *purpose_info(Purpose purpose);

// `extension` is the one to suggest, such as ".stl".
void workspace_ask_path(Workspace *workspace, Purpose purpose, const char *extension);

// The path with the suggested extension added, unless it has one that suits the purpose.
Path path_prompt_complete(const Workspace *workspace, Path path);

// Makes a typed path `proposed`, and sets `reason` if replacing that file would lose something. False, with the
// browser's problem set, if the path is refused.
bool path_prompt_propose(Workspace *workspace, Path path);
