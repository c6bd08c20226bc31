// Two convex shapes are disjoint if their projections on some axis are (the separating axis theorem).
#include "mesh/remesh/clearance.h"

#include "geom/capsule.h"

double facet_height(const Facet *facet)
{
    const Vec3 *at = facet->corners;
    Vec3 u = vec3_sub(at[1], at[0]), v = vec3_sub(at[2], at[0]), w = vec3_sub(at[2], at[1]);
    double longest_sq = max_of(vec3_dot(u, u), max_of(vec3_dot(v, v), vec3_dot(w, w)));
    return longest_sq > 0 ? vec3_dot(vec3_cross(u, v), facet->normal) / sqrt(longest_sq) : 0;
}

double facet_distance(const Facet *facet, Vec3 p)
{
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        Vec3 a = facet->corners[i], b = facet->corners[(i + 1) % 3];
        if (vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(p, a)), facet->normal) <= 0)
            least = min_of(least, distanceToSegment(p, a, b));
    }
    return least < INFINITY ? least : fabs(vec3_dot(vec3_sub(p, facet->corners[0]), facet->normal));
}

typedef struct {
    const Vec3 *points;
    int count;
} Hull;

static bool apart_along(Hull a, Hull b, Vec3 axis, double gap)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int side = 0; side < 2; side++) {
        Hull hull = side ? b : a;
        for (int i = 0; i < hull.count; i++) {
            double at = vec3_dot(vec3_sub(hull.points[i], a.points[0]), axis);
            low[side] = min_of(low[side], at);
            high[side] = max_of(high[side], at);
        }
    }
    double space = max_of(low[0] - high[1], low[1] - high[0]);
    return space > 0 && space * space > gap * gap * vec3_dot(axis, axis);
}

static Vec3 side_of(Hull hull, int i)
{
    return vec3_sub(hull.points[(i + 1) % hull.count], hull.points[i]);
}

// `other` is a point, an edge or a triangle.
static bool is_apart(const Facet *facet, Hull other, double gap)
{
    Hull triangle = {facet->corners, 3};
    int sides = other.count == 3 ? 3 : other.count - 1;
    if (apart_along(triangle, other, facet->normal, gap))
        return true;
    for (int i = 0; i < 3; i++)
        if (apart_along(triangle, other, vec3_cross(facet->normal, side_of(triangle, i)), gap))
            return true;
    for (int j = 0; j < sides; j++) {
        if (apart_along(triangle, other, vec3_cross(facet->normal, side_of(other, j)), gap))
            return true;
        for (int i = 0; i < 3; i++)
            if (apart_along(triangle, other, vec3_cross(side_of(triangle, i), side_of(other, j)), gap))
                return true;
    }
    return false;
}

// The corners of `facet` that `other` lacks.
static inline Hull unshared(const Facet *facet, const Facet *other, Vec3 buffer[3])
{
    int count = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = facet->vertices[i];
        if (vertex != other->vertices[0] && vertex != other->vertices[1] && vertex != other->vertices[2])
            buffer[count++] = facet->corners[i];
    }
    return (Hull){buffer, count};
}

static inline double taxicab_length(Vec3 v)
{
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

// The usual case, in short: `other` is beyond one of the facet's edges, in its plane. Rounding can turn a short edge a
// long way, so a point must be the further beyond it the further it is from that edge's start.
static inline bool is_beside(const Facet *facet, Hull other, int shared, double gap)
{
    for (int i = 0; i < 3; i++) {
        int next = i == 2 ? 0 : i + 1;
        if (shared >= 0 && shared != i && shared != next)
            continue;
        Vec3 start = facet->corners[shared >= 0 ? shared : i], side = vec3_sub(facet->corners[next], facet->corners[i]);
        Vec3 outward = vec3_cross(side, facet->normal);
        double length = taxicab_length(side);
        bool is_beyond = true;
        for (int j = 0; j < other.count; j++) {
            Vec3 offset = vec3_sub(other.points[j], start);
            is_beyond &= vec3_dot(offset, outward) > gap * (length + (shared >= 0 ? taxicab_length(offset) : 0));
        }
        if (is_beyond)
            return true;
    }
    return false;
}

// A corner of `facet` that `other` has too, or -1.
static inline int shared_corner(const Facet *facet, const Facet *other)
{
    for (int i = 0; i < 3; i++)
        if (facet->vertices[i] == other->vertices[0] || facet->vertices[i] == other->vertices[1] ||
            facet->vertices[i] == other->vertices[2])
            return i;
    return -1;
}

// Triangles with a vertex in common meet elsewhere only if the far edge of one meets the other. With an edge in common
// they meet only by folding flat.
bool facets_are_clear(const Facet *a, const Facet *b, double gap)
{
    Vec3 buffers[2][3];
    Hull of_b = unshared(b, a, buffers[1]);
    if (of_b.count == 0)
        return false;
    double cosine = vec3_dot(a->normal, b->normal);
    if (of_b.count == 1 && cosine > 0)
        return true;
    if (of_b.count > 1 && is_beside(a, of_b, of_b.count == 2 ? shared_corner(a, b) : -1, gap))
        return true;
    Hull of_a = unshared(a, b, buffers[0]);
    if ((of_b.count > 1 && is_beside(b, of_a, of_b.count == 2 ? shared_corner(b, a) : -1, gap)) ||
        apart_along((Hull){a->corners, 1}, of_b, a->normal, gap))
        return true;
    if (of_b.count == 1)
        return false;
    if (apart_along((Hull){b->corners, 1}, of_a, b->normal, gap))
        return true;
    return is_apart(a, of_b, gap) && (of_b.count == 3 || is_apart(b, of_a, gap));
}
