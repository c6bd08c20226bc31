#include "race.h"

#include "base/containers/sort.h"
#include "base/os/platform.h"

#include <stdlib.h>

// A turn lasts long enough that the caches and threads left by the last racer count for little.
static const double TURN_SECONDS = 0.15;
// Slow races stop early, though never before the second round.
static const double RACE_SECONDS = 12;

static bool take_turn(Racer *racer, Error *error)
{
    double start = platform_seconds();
    for (int i = 0; i < RACE_TURN_RUNS && platform_seconds() - start < TURN_SECONDS; i++)
        if (!racer->run(racer->context, &racer->times[racer->count++], error))
            return false;
    return true;
}

bool race(Racer *racers, int count, Error *error)
{
    double start = platform_seconds();
    for (int round = 0; round < RACE_ROUNDS && (round < 2 || platform_seconds() - start < RACE_SECONDS); round++)
        for (int i = 0; i < count; i++)
            if (!take_turn(&racers[i], error))
                return false;
    for (Racer *racer = racers; racer < racers + count; racer++) {
        sort_doubles(racer->times, racer->count);
        racer->median = 0.5 * (racer->times[(racer->count - 1) / 2] + racer->times[racer->count / 2]);
    }
    return true;
}
