// Collects warnings, to show or check them later.
#pragma once

#include "base/text/text.h"

// Starts zeroed.
typedef struct {
    Text lines;   // each ends with a newline
    size_t count; // includes any that there was no memory to keep
} WarningList;

// A sink that appends to the list. Valid for as long as the list stays where it is.
Warnings warning_list_sink(WarningList *list);
void warning_list_release(WarningList *list);

// Returns the list and leaves an empty one in its place.
WarningList warning_list_take(WarningList *list);

// Every line, or "" when there are none.
const char *warning_list_text(const WarningList *list);

// Iterates: for (size_t at = 0; warning_list_next(list, &at, &line);)
bool warning_list_next(const WarningList *list, size_t *at, Message *line);

// The first warning, and how many more there are. Empty when there are none.
Message warning_list_summary(const WarningList *list);
