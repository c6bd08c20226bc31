// Boxes of floats, for testing many at a time.
#pragma once

#include "geom/box.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

// Rounded outward.
typedef struct {
    float low[3], high[3];
} SmallBox;

static const SmallBox NO_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline float float_below(double x)
{
    return (float)(x - FLT_EPSILON * fabs(x));
}

static inline SmallBox small_box_of(Box box)
{
    return (SmallBox){{float_below(box.low.x), float_below(box.low.y), float_below(box.low.z)},
                      {-float_below(-box.high.x), -float_below(-box.high.y), -float_below(-box.high.z)}};
}

typedef float BoxFloats __attribute__((vector_size(16)));
typedef int64_t BoxMask __attribute__((vector_size(16)));

// A box to test many others against. A SmallBox is read as its first four floats and its last four.
typedef struct {
    BoxFloats most, least;
} BoxQuery;

static inline BoxQuery query_of(SmallBox box)
{
    return (BoxQuery){{box.high[0], box.high[1], box.high[2], INFINITY},
                      {-INFINITY, box.low[0], box.low[1], box.low[2]}};
}

static inline bool query_overlaps(const BoxQuery *query, const SmallBox *box)
{
    BoxFloats first, last;
    memcpy(&first, box, sizeof first);
    memcpy(&last, (const char *)(box + 1) - sizeof last, sizeof last);
    BoxMask overlap = (BoxMask)((first <= query->most) & (last >= query->least));
    return (overlap[0] & overlap[1]) == -1;
}

static inline bool small_box_holds(const SmallBox *outer, const SmallBox *inner)
{
    bool holds = true;
    for (int axis = 0; axis < 3; axis++)
        holds &= (outer->low[axis] <= inner->low[axis]) & (inner->high[axis] <= outer->high[axis]);
    return holds;
}

static inline void small_box_add(SmallBox *box, const SmallBox *other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = other->low[axis] < box->low[axis] ? other->low[axis] : box->low[axis];
        box->high[axis] = other->high[axis] > box->high[axis] ? other->high[axis] : box->high[axis];
    }
}

// Puts a box round each run of 8.
static inline void small_boxes_gather(SmallBox *above, const SmallBox *boxes, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += 8) {
        SmallBox all = NO_BOX;
        for (uint32_t i = first; i < first + 8 && i < count; i++)
            small_box_add(&all, &boxes[i]);
        above[first / 8] = all;
    }
}
