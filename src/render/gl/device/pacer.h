// Keeps the work that is queued on the device short, so that no driver's watchdog fires and input never waits long.
//
// A GPU's speed is learnt from timer queries, which are read once they are ready, so nothing stalls it and the wait for
// vsync never counts. A software rasteriser shares the host's processor, and is simply waited for.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

enum { PACER_QUERIES = 64 };

// Costs are in the units of batch.h.
typedef struct {
    bool software;
    double speed;      // cost for each second
    double total_cost; // of all the work so far

    double open_cost, queued_cost; // since the last submission; and submitted, but not known to be done
    double busy_since_s;
    GLuint queries[PACER_QUERIES];
    double costs[PACER_QUERIES];
    unsigned submitted, collected;
    bool is_open;
} Pacer;

void pacer_init(Pacer *pacer, bool software);
void pacer_release(Pacer *pacer);

// What one step may cost: a few milliseconds' worth.
double pacer_budget(const Pacer *pacer);

// Put these around each batch. The second submits the work so far, once it adds up to a step.
void pacer_begin(Pacer *pacer);
void pacer_end(Pacer *pacer, double cost);

// Submits the rest.
void pacer_submit(Pacer *pacer);

// About how long the device needs for what it has been given.
double pacer_queued_seconds(Pacer *pacer);

// Blocks until no more than that is left.
void pacer_wait(Pacer *pacer, double seconds);
