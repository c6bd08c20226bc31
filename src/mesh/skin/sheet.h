// A skin as a rubber sheet: where each vertex would lie among its neighbours, and where the sheet is creased.
#pragma once

#include "mesh/asset/shading.h"
#include "mesh/retopo/corners.h"

// Starts zeroed.
typedef struct {
    const Mesh *mesh;
    CornerLists lists;
    uint32_t *neighbours; // by place in the lists
    float *shares;        // likewise: each neighbour's, which add up to 1
    uint32_t *across;     // by corner: the triangle on the other side of its edge
} Sheet;

// `rest` is by vertex. False when out of memory; release it either way.
bool sheet_build(Sheet *sheet, MeshedShape meshed, const Vec3 *rest);
void sheet_release(Sheet *sheet);

// The mean of a vertex's neighbours' values. Of their places on a flat sheet, however stretched, that is its own place.
Vec3 sheet_mean(const Sheet *sheet, const Vec3 *values, uint32_t vertex);

Vec3 sheet_vertex_normal(const Sheet *sheet, const Vec3 *places, uint32_t vertex);
Vec3 sheet_triangle_normal(const Sheet *sheet, const Vec3 *places, uint32_t triangle);
