// Finds which of a crowd of capsules is nearest to a point, four at a time. Floats are enough for that, as they are
// measured from somewhere near the point.
#pragma once

#include "field/smooth_surfaces.h"

// Four cones (see Cone). Each starts at the point of its axis that is nearest to the pack's origin.
typedef struct {
    float start[3][4], axis[3][4];
    float from[4], to[4]; // along the axis
    float radius[4], sine[4], tangent[4];
} ConeQuad;

typedef struct {
    Vec3 origin;
    uint32_t quad_count;
    bool tapers;
    ConeQuad quads[];
} ConePack;

// 0 if the field is not worth packing, or is anything but a union of capsules. It must have been narrowed.
size_t cone_pack_bytes(const LocalField *field);
void cone_pack_fill(ConePack *pack, const LocalField *field, const Cone *cones, Vec3 origin);

// These two fill in a value for each part, of which there must be no more than this.
enum { MOST_LISTED = 64 };
void cone_pack_distances(const ConePack *pack, Vec3 p, float distances[MOST_LISTED]);
// Where a ray's line enters and leaves each. It misses unless the entry is the less.
void cone_pack_spans(const ConePack *pack, Ray ray, float entries[MOST_LISTED], float exits[MOST_LISTED]);

// Its place among the field's parts.
uint32_t cone_pack_nearest(const ConePack *pack, Vec3 p);
