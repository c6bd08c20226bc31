// The balls at the ends of a shape's parts. Parts are joined wherever they have the very same ball, even if the scene
// gives them separate nodes.
#pragma once

#include "field/shape/shape.h"
#include "mesh/brep/model.h"

typedef struct {
    Vec3 center;
    double radius;
    double most_growth, least_growth;
    uint32_t nudges;    // the sum of its parts'
    uint32_t end_count; // of parts
    uint32_t ends[2];   // the first of those, each as twice its part plus 0 or 1
} Ball;

typedef struct {
    Ball *items;
    uint32_t count;
} Balls;

// Starts a body and a stale face for each solid part. False when out of memory; free the items either way.
bool balls_find(Balls *balls, Model *model, const Shape *shape);
