// The warnings of a load or a save, kept to be shown as one line.
#pragma once

#include "base/report.h"

// Starts zeroed.
typedef struct {
    Message first;
    int count;
} Complaints;

// Valid for as long as the complaints are.
Warnings complaints_collect(Complaints *complaints);

// The first, and how many more there were. Empty when there were none.
Message complaints_summary(const Complaints *complaints);
