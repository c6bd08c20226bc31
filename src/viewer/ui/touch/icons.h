// The toolbars' icons, drawn as strokes.
#pragma once

#include "viewer/ui/imgui/ui_draw.h"

// An icon is text, in points from its middle, with y down. "L X Y X Y..." is a line through points, "O X Y R" a ring
// and "D X Y R" a disc.
#define ICON_MENU "L -8 -6 8 -6 L -8 0 8 0 L -8 6 8 6"
#define ICON_SAVE "L 0 -8 0 3 L -4.5 -1.5 0 3 4.5 -1.5 L -8 4 -8 8 8 8 8 4"
#define ICON_FRAME "L -8 -3 -8 -8 -3 -8 L 3 -8 8 -8 8 -3 L 8 3 8 8 3 8 L -3 8 -8 8 -8 3 D 0 0 2.5"
#define ICON_MIRROR "L 0 -9 0 9 L -3.5 -5 -9 6 -3.5 6 -3.5 -5 L 3.5 -5 9 6 3.5 6 3.5 -5"
#define ICON_UNDO "L -3.5 -8 -8 -3.5 -3.5 1 L -8 -3.5 3 -3.5 6 -2.3 7.8 0.5 7.8 3.5 6 6.3 3 7.5 -3 7.5"
#define ICON_REDO "L 3.5 -8 8 -3.5 3.5 1 L 8 -3.5 -3 -3.5 -6 -2.3 -7.8 0.5 -7.8 3.5 -6 6.3 -3 7.5 3 7.5"
#define ICON_ADD "D -6 6 3 L -6 6 0 0 L 4.5 -9 4.5 0 L 0 -4.5 9 -4.5"
#define ICON_SKETCH "L -9 6 -7 0 -4.5 -5 -2 -6.5 -0.5 -4 -0.5 3 1 6.5 3.5 6 6 2 8.5 -4"
#define ICON_THICKNESS "O 3 -2 6 O -7 6 2 L -8.5 4.7 -1.7 -5.7 L -6 7.8 5.7 3.4"
#define ICON_POSE "L -7 7 -3 -5 7 -1 D -7 7 2.4 D -3 -5 2.4 O 7.5 -0.8 2.6"
#define ICON_PLAY "L -5 -8 8 0 -5 8 -5 -8"
#define ICON_PAUSE "L -4 -7 -4 7 L 4 -7 4 7"
#define ICON_PANEL "L -8 -5 8 -5 D -3 -5 2.6 L -8 5 8 5 D 3 5 2.6"
#define ICON_CANCEL "L -6.5 -6.5 6.5 6.5 L -6.5 6.5 6.5 -6.5"
#define ICON_DONE "L -8 0 -3 6 8 -6"
#define ICON_LESS "L -7 0 7 0"
#define ICON_MORE "L -7 0 7 0 L 0 -7 0 7"
#define ICON_X "L -5 -7 5 7 L -5 7 5 -7"
#define ICON_Y "L -5 -7 0 0 5 -7 L 0 0 0 7"
#define ICON_Z "L -5 -7 5 -7 -5 7 5 7"
#define ICON_SNAP "L -3.5 -8 -3.5 8 L 3.5 -8 3.5 8 L -8 -3.5 8 -3.5 L -8 3.5 8 3.5"

void icon_draw(const char *icon, Pixel middle, double scale, Ink ink);
