// Cards down the left edge, which show notices, warnings, progress and offers without blocking the editor.
#pragma once

#include "viewer/files/export/screenshot.h"
#include "viewer/files/workspace.h"
#include "viewer/picture.h"

typedef struct {
    WindowSize size;
    bool panels_shown; // the cards keep clear of them
    bool notice_shown; // the editor's latest notice has not faded yet
} MessagesView;

void messages_show(Workspace *workspace, Picture *picture, Screenshot *screenshot, MessagesView view);
