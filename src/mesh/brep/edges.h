// Joins the arcs at their corners, and divides them into straight edges that two faces share.
#pragma once

#include "mesh/brep/model.h"

// Both are false if the model has failed or is troubled.
bool edges_make(Model *model);
// Carries out the splits that the faces ask for, at most one for each edge. The faces on both sides become stale.
bool edges_split(Model *model);

static inline Vec3 edge_middle(const Model *model, const Edge *edge)
{
    return vec3_mix(model->vertices.items[edge->vertices[0]], model->vertices.items[edge->vertices[1]], 0.5);
}

static inline void face_request_halving(Model *model, BodyFace *face, uint32_t edge)
{
    face_request_split(model, face, edge, edge_middle(model, &model->edges[edge]));
}

// The end at which an edge starts, when it runs with this body's face on its left.
static inline int edge_first_end(const Edge *edge, uint32_t body)
{
    return edge->arc->bodies[0] != body;
}
