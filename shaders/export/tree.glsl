// Each group's parts are the leaves of a balanced tree of boxes (a BVH), so a point visits only those near it.
// The root is branch 1, and the children of branch n are 2n and 2n + 1. Their two boxes are the tree's row n of DATA.

// A box is two corners, each with 10 bits for each axis. `grid` has the least corner in xyz, and the step in w.
float box_distance(vec3 p, uvec2 box, vec4 grid)
{
    vec3 low = vec3((uvec3(box.x) >> uvec3(0u, 10u, 20u)) & 1023u), high = vec3((uvec3(box.y) >> uvec3(0u, 10u, 20u)) & 1023u);
    return length(max(max(grid.xyz + grid.w * low - p, p - grid.xyz - grid.w * high), 0.0));
}

// A walk needs no stack. It is a branch, and a bit for each level up from there at which a sibling is still to visit.
const ivec2 NEW_WALK = ivec2(0, 1);

// Walks on to the next leaf of group g that is within `radius` of p, nearer children first, and gives the range of its
// parts. False when there is none.
bool next_leaf(inout ivec2 walk, int g, vec3 p, float radius, out ivec2 parts)
{
    int first_row = TREES[g].x, depth = TREES[g].y, leaf = -1;
    vec4 grid = TREE_GRIDS[g];
    bool descends = false;
    while (leaf < 0 && (descends || walk.y != 0)) {
        if (!descends)
            walk = (walk >> int(log2(float(walk.y & -walk.y)) + 0.5)) ^ 1;
        uvec4 boxes = DATA[first_row + (descends ? walk.x : walk.x >> 1)];
        float left = box_distance(p, boxes.xy, grid), right = box_distance(p, boxes.zw, grid);
        if (descends)
            walk = 2 * walk + ivec2(int(right < left), int(max(left, right) <= radius));
        descends = ((walk.x & 1) == 0 ? left : right) <= radius;
        leaf = descends ? walk.x - (1 << depth) : -1;
    }
    int first = GROUP_STARTS[g], count = GROUP_STARTS[g + 1] - first;
    parts = first + ((count * max(ivec2(leaf, leaf + 1), 0)) >> depth);
    return leaf >= 0;
}

// No part of a group that is further than this can change the field of the groups before it.
float group_reach(float before, Group group)
{
    return group.soft + (group.cut ? -before : before);
}
