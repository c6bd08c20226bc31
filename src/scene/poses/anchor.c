#include "scene/poses/anchor.h"

#include "geom/capsule.h"

Vec3 anchor_point(const Anchor *anchor, const Vec3 *points)
{
    Vec3 first = points[anchor->nodes[0]], point = first;
    for (int i = 1; i < anchor->count; i++)
        point = vec3_step(point, vec3_sub(points[anchor->nodes[i]], first), anchor->weights[i]);
    return point;
}

// False if p is not over the triangle, or that has no area.
static bool set_inside_face(Anchor *anchor, const Vec3 *points, Vec3 p)
{
    Vec3 a = points[anchor->nodes[0]], u = vec3_sub(points[anchor->nodes[1]], a),
         v = vec3_sub(points[anchor->nodes[2]], a), normal = vec3_cross(u, v), offset = vec3_sub(p, a);
    double area_sq = vec3_dot(normal, normal);
    if (!(area_sq > 0))
        return false;
    anchor->weights[1] = vec3_dot(normal, vec3_cross(offset, v)) / area_sq;
    anchor->weights[2] = vec3_dot(normal, vec3_cross(u, offset)) / area_sq;
    anchor->weights[0] = 1 - anchor->weights[1] - anchor->weights[2];
    return anchor->weights[0] >= 0 && anchor->weights[1] >= 0 && anchor->weights[2] >= 0;
}

void anchor_move_near(Anchor *anchor, const Vec3 *points, Vec3 p)
{
    if (anchor->count == 3 && set_inside_face(anchor, points, p))
        return;
    double least = INFINITY;
    for (int side = 0; side < (anchor->count == 3 ? 3 : 1); side++) {
        int next = (side + 1) % anchor->count;
        Vec3 a = points[anchor->nodes[side]], b = points[anchor->nodes[next]];
        double h = clamp(segment_projection(p, a, b), 0, 1), distance = vec3_length(segment_offset(p, a, b, h));
        if (distance >= least)
            continue;
        least = distance;
        anchor->weights[0] = anchor->weights[1] = anchor->weights[2] = 0;
        anchor->weights[side] = 1 - h;
        anchor->weights[next] += h;
    }
}

static Quat turn_of(const Anchor *anchor, const Vec3 *rest, const NodeFrame *frames)
{
    const uint32_t *nodes = anchor->nodes;
    Quat turn = frames[nodes[0]].turn;
    if (anchor->count == 1)
        return turn;
    Vec3 from[2] = {{0, 0, 0}, {0, 0, 0}}, to[2] = {{0, 0, 0}, {0, 0, 0}};
    for (int i = 1; i < anchor->count; i++) {
        from[i - 1] = quat_apply(turn, vec3_sub(rest[nodes[i]], rest[nodes[0]]));
        to[i - 1] = vec3_sub(frames[nodes[i]].position, frames[nodes[0]].position);
    }
    // A face is led by its median, so that it treats two of its corners alike, and a mirror image turns as it does.
    return quat_after(anchor->count == 2 ? quat_between(from[0], to[0])
                                         : quat_between_pairs(vec3_add(from[0], from[1]), vec3_sub(from[1], from[0]),
                                                              vec3_add(to[0], to[1]), vec3_sub(to[1], to[0])),
                      turn);
}

NodeFrame anchor_carry(const Anchor *anchor, const Vec3 *rest, const NodeFrame *frames, Vec3 p)
{
    Vec3 travel = {0, 0, 0};
    for (int i = 0; i < anchor->count; i++)
        travel =
            vec3_step(travel, vec3_sub(frames[anchor->nodes[i]].position, rest[anchor->nodes[i]]), anchor->weights[i]);
    Quat turn = turn_of(anchor, rest, frames);
    return (NodeFrame){turn, vec3_add(p, vec3_add(travel, quat_shift(turn, vec3_sub(p, anchor_point(anchor, rest)))))};
}
