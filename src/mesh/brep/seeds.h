// The points that a face has within its outline, before any triangle is made.
#pragma once

#include "mesh/brep/model.h"

#define EDGE_MARGIN 1.7 // in sags: a triangle from an edge to a nearer point would stand on end

typedef struct {
    Model *model;
    uint32_t index;
    const Body *body;
    BodyFace *face;
    uint32_t cover; // the neighbour that last covered a point
} FaceSite;

static inline FaceSite face_site(Model *model, uint32_t index)
{
    return (FaceSite){model, index, &model->bodies[index], &model->faces[index], 0};
}

// Whether no other body covers this point of the surface.
bool site_is_bare(FaceSite *site, Vec3 p);

// Whether the face has no outline, because other bodies cover it all.
bool site_is_buried(FaceSite *site);

// Whether a point is within `margin` of an edge, or so near that the arc may pass on its other side.
static inline bool edge_is_against(const Model *model, const Edge *edge, Vec3 p, double margin)
{
    Vec3 a = model->vertices.items[edge->vertices[0]], b = model->vertices.items[edge->vertices[1]];
    double h = clamp(segment_projection(p, a, b), 0, 1),
           reach = max_of(EDGE_MARGIN * edge->sag * 4 * h * (1 - h), margin);
    Vec3 offset = segment_offset(p, a, b, h);
    return vec3_dot(offset, offset) < reach * reach;
}

// The edge that a point is against, or NO_INDEX.
uint32_t site_edge_against(const FaceSite *site, Vec3 p, double margin);

// Replaces what the list holds. False when out of memory.
bool seeds_find(FaceSite *site, Vec3List *seeds);

// How many seeds a ring round the body's middle would have.
size_t seeds_count_at_waist(FaceSite *site);
