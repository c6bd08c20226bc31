// Balls: lone nodes that sit on a joint, as those of a ball-and-beam lattice do. A node with segments draws no sphere
// of its own, so a ball has to stay lone unless a segment covers it.
#pragma once

#include "edit/history/history.h"

typedef struct {
    double radius;
    uint16_t group;
} Ball;

// Whether they differ by more than the rounding of an interpolation.
static inline bool radii_differ(double a, double b)
{
    return fabs(a - b) > 1e-12 * max_of(a, b);
}

// Whether the ball's group draws a sphere at this node that is at least as large.
bool ball_is_covered(const Scene *scene, Ball ball, uint32_t node);

// Puts a ball where a node is, within the open step. With `in_place` the node, which must be lone, becomes the ball.
void ball_add(History *history, Ball ball, uint32_t node, bool in_place);

// Welds each solid lone node to a node within `reach` that covers it, and returns how many went.
size_t balls_weld_covered(History *history, double reach);
