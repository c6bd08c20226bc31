// Compares a renderer's pictures with the `cpu` renderer's. A share of pixels can hide a whole crack, so this also
// counts the wrong pixels that no outline explains.
#pragma once

#include "base/image.h"
#include "field/shape/shape.h"
#include "render/render_settings.h"

typedef struct {
    int hit;       // pixels that show the shape in either picture
    int different; // of those, the ones that are empty in one picture, or further apart than the tolerance

    // The different pixels that are away from any outline.
    int empty;            // they show nothing where there is a surface
    int misplaced;        // they show another surface, or one where there is none
    int first_x, first_y; // of the first of them, from the top left
} DepthDifference;

// Both pictures are of this shape with these settings, and `expected` is from `cpu`. The tolerance is in scene units.
DepthDifference picture_compare_depths(const Shape *shape, const RenderSettings *settings, const DepthImage *expected,
                                       const DepthImage *actual, double tolerance);

// At most 1% of the hits differ, and all of those are on outlines.
static inline bool picture_depths_agree(DepthDifference difference)
{
    return difference.different <= difference.hit / 100 && difference.empty == 0 && difference.misplaced == 0;
}

typedef struct {
    double mean;      // in levels of 255, over red, green and blue
    double far_share; // of the channels that differ by more than 24 levels
} ColorDifference;

// The pictures are opaque, and of one size.
ColorDifference picture_compare_colors(const Image *expected, const Image *actual);
