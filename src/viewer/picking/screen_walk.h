// Visits the parts of a shape that may project near a pixel, roughly the nearest first:
//
//     ScreenWalk walk;
//     screen_walk_start(&walk, shape, camera, pixel, reach_px);
//     for (const Part *part; (part = screen_walk_next(&walk));)
#pragma once

#include "render/camera.h"
#include "viewer/input/input.h"

// A tree node still to be visited, with lower bounds on its distance from the pixel and its depth.
typedef struct {
    uint32_t node;
    double least_px, least_depth;
} ScreenBranch;

typedef struct {
    double reach_px, max_depth; // both may be lowered along the way
    const Shape *shape;
    const Camera *camera;
    Ray ray;
    uint32_t next, end;
    int count;
    ScreenBranch stack[TREE_MAX_DEPTH + 1];
} ScreenWalk;

void screen_walk_start(ScreenWalk *walk, const Shape *shape, const Camera *camera, Pixel pixel, double reach_px);

// Gives only parts that are alive, and NULL at the end. The caller tests how near they really are.
const Part *screen_walk_next(ScreenWalk *walk);
