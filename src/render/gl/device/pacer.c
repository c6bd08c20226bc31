#include "render/gl/device/pacer.h"

#include "base/os/platform.h"
#include "geom/vec3.h"

static const double STEP_SECONDS = 0.004;
static const double SOFTWARE_STEP_SECONDS = 0.0015; // Its threads can start only on what has been submitted.
static const double SLOW_SECONDS = 0.05;
static const double FIRST_SPEED = 1e8; // about llvmpipe's on two cores; any GPU is faster
static const double LEAST_SPEED = 1e6, MOST_SPEED = 2e11;

void pacer_init(Pacer *pacer, bool software)
{
    *pacer = (Pacer){.software = software, .speed = FIRST_SPEED};
    glGenQueries(PACER_QUERIES, pacer->queries);
}

void pacer_release(Pacer *pacer)
{
    pacer_submit(pacer);
    glDeleteQueries(PACER_QUERIES, pacer->queries);
}

double pacer_budget(const Pacer *pacer)
{
    return (pacer->software ? SOFTWARE_STEP_SECONDS : STEP_SECONDS) * pacer->speed;
}

// Costs are rough, so no one measurement moves the speed far. A small, quick batch is mostly overhead.
static void learn(Pacer *pacer, double cost, double seconds)
{
    double measured = cost / max_of(seconds, 1e-9);
    if (measured > pacer->speed || cost > 0.5 * pacer_budget(pacer) || seconds > SLOW_SECONDS)
        pacer->speed = clamp(pacer->speed * clamp(sqrt(measured / pacer->speed), 0.5, 2), LEAST_SPEED, MOST_SPEED);
}

// False if the oldest submission is not done, and `wait` is not set.
static bool collect(Pacer *pacer, bool wait)
{
    unsigned oldest = pacer->collected % PACER_QUERIES;
    GLuint ready = wait, nanoseconds = 0;
    if (!wait)
        glGetQueryObjectuiv(pacer->queries[oldest], GL_QUERY_RESULT_AVAILABLE, &ready);
    if (!ready)
        return false;
    glGetQueryObjectuiv(pacer->queries[oldest], GL_QUERY_RESULT, &nanoseconds);
    learn(pacer, pacer->costs[oldest], 1e-9 * nanoseconds);
    pacer->queued_cost = ++pacer->collected == pacer->submitted ? 0 : pacer->queued_cost - pacer->costs[oldest];
    return true;
}

void pacer_begin(Pacer *pacer)
{
    if (pacer->is_open)
        return;
    pacer->is_open = true;
    if (pacer->software) {
        pacer->busy_since_s = pacer->queued_cost > 0 ? pacer->busy_since_s : platform_seconds();
        return;
    }
    if (pacer->submitted - pacer->collected == PACER_QUERIES)
        collect(pacer, true);
    glBeginQuery(GL_TIME_ELAPSED, pacer->queries[pacer->submitted % PACER_QUERIES]);
}

void pacer_end(Pacer *pacer, double cost)
{
    pacer->open_cost += cost;
    pacer->total_cost += cost;
    if (pacer->open_cost >= 0.7 * pacer_budget(pacer))
        pacer_submit(pacer);
}

void pacer_submit(Pacer *pacer)
{
    if (!pacer->is_open)
        return;
    if (!pacer->software) {
        glEndQuery(GL_TIME_ELAPSED);
        pacer->costs[pacer->submitted++ % PACER_QUERIES] = pacer->open_cost;
    }
    glFlush(); // So the device draws this while we build the next.
    pacer->queued_cost += pacer->open_cost;
    pacer->open_cost = 0;
    pacer->is_open = false;
}

double pacer_queued_seconds(Pacer *pacer)
{
    while (pacer->collected != pacer->submitted && collect(pacer, false))
        continue;
    return (pacer->queued_cost + pacer->open_cost) / pacer->speed;
}

void pacer_wait(Pacer *pacer, double seconds)
{
    if (seconds > 0 && pacer_queued_seconds(pacer) <= seconds)
        return;
    pacer_submit(pacer);
    while (pacer->collected != pacer->submitted && pacer->queued_cost >= seconds * pacer->speed)
        collect(pacer, true);
    if (pacer->software && pacer->queued_cost > 0) {
        glFinish();
        learn(pacer, pacer->queued_cost, platform_seconds() - pacer->busy_since_s);
        pacer->queued_cost = 0;
    }
}
