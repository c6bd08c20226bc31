// Times several ways of doing one thing. They take turns, so that a machine that slows down slows them all.
#pragma once

#include "base/report.h"

enum { RACE_ROUNDS = 5, RACE_TURN_RUNS = 40 }; // both at most

typedef struct {
    // Does the thing once and says how long that took.
    bool (*run)(void *context, double *seconds, Error *error);
    void *context;

    double median; // the result, in seconds
    int count;
    double times[RACE_ROUNDS * RACE_TURN_RUNS];
} Racer;

// Warm each racer up first. False as soon as a run fails.
bool race(Racer *racers, int count, Error *error);
