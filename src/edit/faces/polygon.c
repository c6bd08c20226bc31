#include "edit/faces/polygon.h"

#include "geom/capsule.h"

#include <stdlib.h>

static const double IN_LINE = 1e-9; // as a share of the nodes' extent

Vec3 polygon_area(const Polygon *polygon)
{
    Vec3 sum = {0, 0, 0}, first = polygon_point(polygon, 0);
    for (size_t i = 1; i + 1 < polygon->nodes.count; i++)
        sum = vec3_add(sum, vec3_cross(vec3_sub(polygon_point(polygon, i), first),
                                       vec3_sub(polygon_point(polygon, i + 1), first)));
    return vec3_scale(sum, 0.5);
}

// With equal points, the line is just that point.
static Vec3 furthest_from_line(const Scene *scene, const uint32_t *nodes, size_t count, Vec3 a, Vec3 b)
{
    Vec3 furthest = a;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        Vec3 p = scene->nodes[nodes[i]].data.position;
        double distance = vec3_length(segment_offset(p, a, b, segment_projection(p, a, b)));
        if (distance > most) {
            most = distance;
            furthest = p;
        }
    }
    return furthest;
}

// Turns a plane about a line in it until it fits the nodes best, by least squares.
static Vec3 fit_about(const Scene *scene, const uint32_t *nodes, size_t count, Vec3 along, Vec3 normal)
{
    Vec3 center = {0, 0, 0}, across = vec3_normalize(vec3_cross(normal, along));
    for (size_t i = 0; i < count; i++)
        center = vec3_mix(center, scene->nodes[nodes[i]].data.position, 1.0 / (double)(i + 1));
    double sine = 0, cosine = 0; // of twice the angle, scaled alike
    for (size_t i = 0; i < count; i++) {
        Vec3 offset = vec3_sub(scene->nodes[nodes[i]].data.position, center);
        double u = vec3_dot(offset, across), v = vec3_dot(offset, normal);
        sine += 2 * u * v;
        cosine += u * u - v * v;
    }
    double angle = atan2(sine, cosine) / 2;
    return vec3_step(vec3_scale(normal, cos(angle)), across, -sin(angle));
}

Vec3 polygon_plane_of(const Scene *scene, const uint32_t *nodes, size_t count)
{
    Vec3 first = scene->nodes[nodes[0]].data.position, a = furthest_from_line(scene, nodes, count, first, first);
    Vec3 b = furthest_from_line(scene, nodes, count, a, a), c = furthest_from_line(scene, nodes, count, a, b);
    Vec3 along = vec3_sub(b, a), normal = vec3_cross(along, vec3_sub(c, a));
    if (!(vec3_length(normal) > IN_LINE * vec3_dot(along, along)))
        return (Vec3){0, 0, 0};
    return fit_about(scene, nodes, count, along, vec3_normalize(normal));
}

static bool separates(Vec3 normal, const Vec3 line[2], const Vec3 ends[2])
{
    Vec3 along = vec3_sub(line[1], line[0]);
    double a = triangle_turn(normal, line[0], line[1], ends[0]), b = triangle_turn(normal, line[0], line[1], ends[1]);
    return (a < 0) != (b < 0) && min_of(fabs(a), fabs(b)) > IN_LINE * vec3_dot(along, along);
}

bool segments_cross(Vec3 normal, const Vec3 first[2], const Vec3 second[2])
{
    return separates(normal, first, second) && separates(normal, second, first);
}

static bool crosses_an_edge(const Polygon *polygon, Vec3 normal, const Vec3 segment[2])
{
    for (size_t i = 0; i < polygon->nodes.count; i++)
        if (segments_cross(normal, segment, (Vec3[]){polygon_point(polygon, i), polygon_point(polygon, i + 1)}))
            return true;
    return false;
}

bool polygon_is_simple(const Polygon *polygon, Vec3 normal)
{
    for (size_t i = 0; i < polygon->nodes.count; i++)
        if (crosses_an_edge(polygon, normal, (Vec3[]){polygon_point(polygon, i), polygon_point(polygon, i + 1)}))
            return false;
    return true;
}

void polygon_reverse(Polygon *polygon, size_t first, size_t last)
{
    for (uint32_t *nodes = polygon->nodes.items; first < last; first++, last--) {
        uint32_t node = nodes[first];
        nodes[first] = nodes[last];
        nodes[last] = node;
    }
}

// By the winding number. A point on the outline is not inside it.
static bool contains(const Polygon *polygon, Vec3 normal, Vec3 p)
{
    double angle = 0;
    for (size_t i = 0; i < polygon->nodes.count; i++) {
        Vec3 a = vec3_sub(polygon_point(polygon, i), p), b = vec3_sub(polygon_point(polygon, i + 1), p);
        a = vec3_step(a, normal, -vec3_dot(a, normal));
        b = vec3_step(b, normal, -vec3_dot(b, normal));
        if (distanceToSegment((Vec3){0, 0, 0}, a, b) <= IN_LINE * vec3_distance(a, b))
            return false;
        angle += atan2(vec3_dot(normal, vec3_cross(a, b)), vec3_dot(a, b));
    }
    return angle > PI;
}

bool polygon_encloses(const Polygon *polygon, const Polygon *other)
{
    Vec3 normal = vec3_normalize(polygon_area(polygon));
    for (size_t i = 0; i < other->nodes.count; i++)
        if (!contains(polygon, normal, polygon_point(other, i)) ||
            crosses_an_edge(polygon, normal, (Vec3[]){polygon_point(other, i), polygon_point(other, i + 1)}))
            return false;
    return true;
}

// Whether a point lies within the angle at a corner. It tells the two listings of a bridge's end apart.
static bool corner_faces(const Polygon *polygon, Vec3 normal, size_t corner, Vec3 p)
{
    Vec3 before = polygon_point(polygon, corner + polygon->nodes.count - 1), at = polygon_point(polygon, corner),
         after = polygon_point(polygon, corner + 1);
    bool left_of_first = triangle_turn(normal, before, at, p) > 0,
         left_of_second = triangle_turn(normal, at, after, p) > 0;
    return triangle_turn(normal, before, at, after) > 0 ? left_of_first && left_of_second
                                                        : left_of_first || left_of_second;
}

bool polygon_add_hole(Polygon *polygon, Polygon *hole, const Polygon *obstacles, size_t obstacle_count)
{
    Vec3 normal = vec3_normalize(polygon_area(polygon));
    if (vec3_dot(normal, polygon_area(hole)) > 0)
        polygon_reverse(hole, 0, hole->nodes.count - 1);
    size_t outer = 0, inner = 0;
    double least = INFINITY;
    for (size_t i = 0; i < polygon->nodes.count; i++) {
        for (size_t j = 0; j < hole->nodes.count; j++) {
            Vec3 bridge[2] = {polygon_point(polygon, i), polygon_point(hole, j)};
            bool is_better = vec3_distance(bridge[0], bridge[1]) < least && corner_faces(polygon, normal, i, bridge[1]);
            for (size_t k = 0; is_better && k < obstacle_count; k++)
                is_better = !crosses_an_edge(&obstacles[k], normal, bridge);
            if (is_better) {
                least = vec3_distance(bridge[0], bridge[1]);
                outer = i;
                inner = j;
            }
        }
    }
    U32List joined = {0};
    const uint32_t *own = polygon->nodes.items, *round = hole->nodes.items;
    bool ok = u32_list_append(&joined, own, outer + 1) &&
              u32_list_append(&joined, round + inner, hole->nodes.count - inner) &&
              u32_list_append(&joined, round, inner + 1) &&
              u32_list_append(&joined, own + outer, polygon->nodes.count - outer);
    free(ok ? polygon->nodes.items : joined.items);
    polygon->nodes = ok ? joined : polygon->nodes;
    return ok;
}
