// The line that says what the mouse will do now.
#pragma once

#include "viewer/commands/bindings.h"
#include "viewer/editor.h"

enum { HINT_MAX_ITEMS = 14 };

typedef struct {
    char headline[192]; // the gesture under way and its value; may be empty
    bool is_problem;    // the headline says why what is typed is refused
    struct {
        BindingLabel input;
        const char *effect;
    } items[HINT_MAX_ITEMS]; // the most useful first, so a narrow window can drop the last
    int count;
} Hints;

Hints hints_of(const Editor *editor);

// The effect must outlive the hints.
void hints_add(Hints *hints, const char *input, const char *effect);
