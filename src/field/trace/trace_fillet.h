// Finds where a ray first meets what the blend adds to the capsules: the region where the field's sum exceeds 1.
#pragma once

#include "field/trace/ray_hit.h"
#include "geom/capsule_ray.h"

enum { FILLET_LISTED_PARTS = 256 };

// A part within the blend distance of the ray.
typedef struct {
    double entry, exit; // the ray is within that distance only between these
    double peak;        // the most that the part's closeness, 1 - distance / k, can still be
    uint32_t part, group;
} NearPart;

typedef struct {
    const Shape *shape;
    Ray ray;
    uint32_t count;
    bool overflowed; // more were offered than can be listed, so the search cannot be finished
    NearPart parts[FILLET_LISTED_PARTS];
} FilletSearch;

void fillet_search_start(FilletSearch *search, const Shape *shape, Ray ray);

// Offer every blended part that may be within its blend distance of the ray up to `to`.
void fillet_search_offer(FilletSearch *search, uint32_t part, const SeenCapsule *seen, double to);

// The first point of a fillet before `to`, which must not be past the first capsule that the ray hits.
RayHit fillet_search_finish(FilletSearch *search, double to);
