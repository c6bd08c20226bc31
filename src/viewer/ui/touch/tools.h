// What the toolbars offer, at each moment.
#pragma once

#include "viewer/app.h"

// Upright, the first is along the top and the others along the bottom. On its side, the last is on the right and the
// others on the left.
typedef enum { SHELF_FAR, SHELF_BACK, SHELF_NEAR } Shelf;

typedef struct Tool {
    const char *label, *icon;
    Shelf shelf;
    Action action; // gives whichever of the next three is NULL
    void (*run)(App *app);
    bool (*is_enabled)(const App *app);
    bool (*is_lit)(const App *app);
    bool (*is_shown)(const App *app); // NULL means always
} Tool;

enum { MAX_TOOLS = 16 };

// Returns their count, with those of each shelf together.
int tools_offered(const App *app, const Tool *tools[MAX_TOOLS]);

bool tool_is_enabled(const Tool *tool, const App *app);
bool tool_is_lit(const Tool *tool, const App *app);
void tool_run(const Tool *tool, App *app);

// Whether a gesture is under way with no finger or button holding it, so that only a command can end it.
bool tools_gesture_waits(const Editor *editor);
