// The actions that pose and sculpt at a stroke. Those that follow the cursor are transforms.
#pragma once

#include "viewer/editor.h"

bool sculpt_action_needs_selection(Action action);
void sculpt_action_perform(Editor *editor, Action action);
