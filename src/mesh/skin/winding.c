#include "mesh/skin/winding.h"

static Box box_of_triangle(const void *context, uint32_t triangle)
{
    const Winding *winding = context;
    const uint32_t *at = winding->triangles[triangle];
    Vec3 a = winding->positions[at[0]], b = winding->positions[at[1]], c = winding->positions[at[2]];
    return (Box){vec3_min(a, vec3_min(b, c)), vec3_max(a, vec3_max(b, c))};
}

bool winding_update(Winding *winding)
{
    TreeSource source = {box_of_triangle, winding};
    if (!winding->tree.nodes)
        return tree_build(&winding->tree, winding->triangle_count, source);
    tree_refit(&winding->tree, source);
    return true;
}

void winding_release(Winding *winding)
{
    tree_release(&winding->tree);
}

// Seen from +Z. An edge through the origin has it on the left one way, and on the right the other.
static bool has_origin_on_left(Vec3 a, Vec3 b)
{
    double area = a.x * b.y - a.y * b.x;
    return area != 0 ? area > 0 : a.x != b.x ? a.x < b.x : a.y < b.y;
}

// Along a ray toward +Z, each triangle that faces that way counts 1, and each that faces back counts -1.
int winding_number(const Winding *winding, Vec3 p)
{
    int number = 0;
    TreeWalk walk;
    tree_walk_start(&walk, &winding->tree, (Box){p, {p.x, p.y, INFINITY}});
    for (uint32_t triangle; tree_walk_next(&walk, &triangle);) {
        const uint32_t *at = winding->triangles[triangle];
        Vec3 a = vec3_sub(winding->positions[at[0]], p), b = vec3_sub(winding->positions[at[1]], p),
             c = vec3_sub(winding->positions[at[2]], p);
        int lefts = has_origin_on_left(a, b) + has_origin_on_left(b, c) + has_origin_on_left(c, a);
        int facing = (lefts == 3) - (lefts == 0);
        number += facing * vec3_dot(a, vec3_cross(b, c)) > 0 ? facing : 0;
    }
    return number;
}
