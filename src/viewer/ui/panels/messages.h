// Cards down the left edge, which show notices, warnings, progress and offers without blocking the editor.
#pragma once

#include "viewer/files/export/screenshot.h"
#include "viewer/files/workspace.h"
#include "viewer/picture.h"

typedef struct {
    WindowSize size;
    double left, top;   // in points
    bool notice_shown;  // the editor's latest notice has not faded yet
    bool only_problems; // of the notices and the warnings
} MessagesView;

void messages_show(Workspace *workspace, Picture *picture, Screenshot *screenshot, MessagesView view);
