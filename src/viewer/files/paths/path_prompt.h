// Asking for a file's name, and checking that writing there would do no harm.
#pragma once

#include "viewer/files/workspace_state.h"

// Those that suit a purpose, run together: ".seg.swc".
const char *workspace_extensions(Purpose purpose);

// `extension` is the one to suggest, such as ".stl".
void workspace_ask_path(Workspace *workspace, Purpose purpose, const char *extension);

// Makes a typed path `proposed`, with any `reason` to think twice. False, with the browser's problem set, if it will
// not do at all.
bool path_prompt_propose(Workspace *workspace, Path path);
