// Convex bodies that together hold the solid, and random lines through them.
//
// Each part that adds has an outer body, itself grown by as much as the surface can swell. Where that is much more
// than its radius, it also has an inner one with denser lines, since most of the surface stays near the part. A slab's
// lines are those through a box that lies along it, and it holds its sides, which have no bodies.
#pragma once

#include "field/volume/line_spans.h"

#define ALL_GROUPS NO_INDEX

typedef struct {
    double inner, outer;
} Layers;

typedef struct {
    double end; // the running total of density times area, with its own
    uint32_t part;
    uint32_t box; // stands for a piece of the outer body, unless it is one of the two below
} CoverBody;

#define BODY_INNER NO_INDEX
#define BODY_OUTER (NO_INDEX - 1)

// Starts zeroed but for the shape, and can be built again and again.
typedef struct {
    const Shape *shape;
    uint32_t group;        // the only one that adds, or ALL_GROUPS
    const uint32_t *parts; // the caller's
    uint32_t part_count;
    double total; // of density times area
    double widest_margin;
    Layers *densities; // by part: how thickly the lines cross each of its bodies; 0 if it has none

    CoverBody *bodies;
    Box *boxes;
    size_t body_count, body_capacity, box_count, box_capacity;
} LineCover;

// `parts` are those with bodies of the group, or of all the groups that add. Both are false when out of memory.
bool line_cover_build(LineCover *cover, uint32_t group, const uint32_t *parts, uint32_t count);
// Replaces outer bodies with boxes around the solid in them, where those have less area: cuts may leave very little.
bool line_cover_tighten(LineCover *cover);
void line_cover_release(LineCover *cover);

static inline bool line_cover_has_body(const Shape *shape, const Part *part)
{
    return part_is_solid(shape, part) && part->kind != PART_SIDE;
}

// Whether a part shapes the solid that is covered.
static inline bool line_cover_counts(const LineCover *cover, uint32_t part)
{
    uint32_t group = cover->shape->parts[part].group;
    return cover->group == ALL_GROUPS || group == cover->group ||
           (group > cover->group && cover->shape->groups[group].cut);
}

// By how much a part is grown to give its bodies.
Layers line_cover_margins(const LineCover *cover, uint32_t part);

// The stretch of a line that lies in one body.
typedef struct {
    Ray ray;
    double from, to;
    Interval kept;         // what the planes leave of it, which may be empty
    double density, scale; // the body's, and about its radius
} Chord;

// Turns four numbers that are uniform from 0 to 1 into a body, chosen by density times area, and an isotropic uniform
// line through that. The total must be above 0.
Chord line_cover_chord(const LineCover *cover, const double u[4]);
