// Following the middle of a narrow pit or tunnel, or inside the solid that of a spike or a rod.
#pragma once

#include "mesh/octree/probe.h"

typedef struct {
    Vec3 position, direction;
    double sign;   // of the field in it
    double radius; // at the position; negative past its end
    double tolerance;
    int steps; // starts at 0
} PitWalk;

// Goes on by a step that grows with the radius and with the steps so far. False once it has gone too far.
bool pit_step(Cursor *cursor, PitWalk *walk);

// Whether a tunnel or a rod that passes near p, about along `direction`, could not be closed within the tolerance. It
// is then too wide there, or fairly wide all the way through.
bool pit_must_stay_open(Cursor *cursor, Vec3 p, Vec3 direction);
