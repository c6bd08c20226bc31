// A closed outline of a scene's nodes. It need be neither convex nor flat: it is judged as seen along its normal.
#pragma once

#include "base/containers/u32_list.h"
#include "scene/scene.h"

enum { POLYGON_MAX_NODES = 600 }; // Triangulating takes cubic time.

// Release `nodes.items` with free(). A node is listed twice where a hole has been joined on.
typedef struct {
    const Scene *scene;
    U32List nodes;
} Polygon;

// The index wraps round.
static inline uint32_t polygon_node(const Polygon *polygon, size_t index)
{
    return polygon->nodes.items[index % polygon->nodes.count];
}

static inline Vec3 polygon_point(const Polygon *polygon, size_t index)
{
    return polygon->scene->nodes[polygon_node(polygon, index)].data.position;
}

// Twice the area of a triangle as seen against a unit normal: positive when it runs anticlockwise.
static inline double triangle_turn(Vec3 normal, Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_dot(normal, vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
}

// The vector area, by Newell's method. The outline runs anticlockwise about it.
Vec3 polygon_area(const Polygon *polygon);

// The unit normal of a plane that fits some nodes, whatever their order. Zero when they are in line.
Vec3 polygon_plane_of(const Scene *scene, const uint32_t *nodes, size_t count);

// Whether two segments cross at a point inside both, as seen along a normal.
bool segments_cross(Vec3 normal, const Vec3 first[2], const Vec3 second[2]);

// Whether no two of its edges cross.
bool polygon_is_simple(const Polygon *polygon, Vec3 normal);

// Reverses the nodes from `first` to `last`, both included.
void polygon_reverse(Polygon *polygon, size_t first, size_t last);

bool polygon_encloses(const Polygon *polygon, const Polygon *other);

// Joins on an enclosed polygon as a hole, by a bridge that crosses none of the `obstacles`, which include both. The
// hole may be reversed. False when out of memory.
bool polygon_add_hole(Polygon *polygon, Polygon *hole, const Polygon *obstacles, size_t obstacle_count);
