// The warnings of opening, adding, pasting, saving and exporting, kept until the user dismisses them.
#pragma once

#include "base/warning_list.h"

typedef struct {
    Message title; // what raised them: "Saving arm.swc"
    WarningList warnings;
} WarningLogEntry;

// Starts zeroed.
typedef struct {
    WarningLogEntry *entries; // the newest last
    size_t count, capacity;
    bool expanded; // the window shows every warning, and not only their number
} WarningLog;

// Takes ownership of the warnings, and leaves the list empty. They replace an earlier entry with the same title, so
// a save with no warnings clears those of the save before it.
void warning_log_add(WarningLog *log, const char *title, WarningList *warnings);

// The number of warnings in all entries.
size_t warning_log_total(const WarningLog *log);

void warning_log_release(WarningLog *log);
