#include "mesh/remesh/fan.h"

#define RISKY_FACING 0.1 // below this, faces can fold over each other

static void add_rim(const Patch *patch, Fan *fan, uint32_t corner, uint32_t steps)
{
    fan->rim[fan->rim_count][0] = patch_vertex_at(patch, corner, steps);
    fan->rim[fan->rim_count++][1] = patch_vertex_at(patch, corner, steps + 1);
}

bool fan_around_vertex(const Patch *patch, uint32_t vertex, Fan *fan)
{
    fan->swap.removed_count = fan->rim_count = 0;
    fan->apex = vertex;
    if (!patch_is_free(patch, vertex))
        return false;
    for (uint32_t c = patch->vertices[vertex].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
        if (fan->rim_count == MOST_SWAPPED)
            return false;
        fan->swap.removed[fan->swap.removed_count++] = c / 3;
        add_rim(patch, fan, c, 1);
    }
    return true;
}

bool fan_across_edge(const Patch *patch, uint32_t corner, Fan *fan)
{
    uint32_t sides[2] = {corner,
                         patch_find_edge(patch, patch_vertex_at(patch, corner, 1), patch_vertex_at(patch, corner, 0))};
    fan->swap.removed_count = fan->rim_count = 0;
    fan->apex = patch->vertex_count;
    for (int i = 0; i < 2; i++) {
        if (sides[i] == NO_INDEX || !patch->faces[sides[i] / 3].own)
            return false;
        fan->swap.removed[fan->swap.removed_count++] = sides[i] / 3;
        add_rim(patch, fan, sides[i], 1);
        add_rim(patch, fan, sides[i], 2);
    }
    return true;
}

// Two open vertices may be joined by faces that the patch cannot see.
bool fan_may_fill_from(const Patch *patch, const Fan *fan, uint32_t vertex)
{
    uint32_t before = NO_INDEX, after = NO_INDEX, others[MOST_SWAPPED], count = 0, degree = 0;
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        before = fan->rim[i][1] == vertex ? fan->rim[i][0] : before;
        after = fan->rim[i][0] == vertex ? fan->rim[i][1] : after;
    }
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        uint32_t other = fan->rim[i][0];
        if (other == vertex || other == before || other == after)
            continue;
        if (patch->vertices[vertex].is_open && patch->vertices[other].is_open)
            return false;
        others[count++] = other;
    }
    for (uint32_t c = patch->vertices[vertex].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c), degree++) {
        uint32_t a = patch_vertex_at(patch, c, 1), b = patch_vertex_at(patch, c, 2);
        for (uint32_t i = 0; i < count; i++)
            if (others[i] == a || others[i] == b)
                return false;
    }
    return degree + count < MOST_SWAPPED - 8 && (count > 0 || degree > 3 || !patch_is_free(patch, vertex));
}

static bool join_rim(const Patch *patch, Fan *fan, const Vertex *apex)
{
    double height_sq = INFINITY;
    fan->swap.added_count = 0;
    fan->facing = 1;
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        uint32_t a = fan->rim[i][0], b = fan->rim[i][1];
        if (a == fan->apex || b == fan->apex)
            continue;
        const Vertex *first = patch_vertex(patch, a), *second = patch_vertex(patch, b);
        Vec3 u = vec3_sub(first->position, apex->position), v = vec3_sub(second->position, apex->position);
        Vec3 w = vec3_sub(v, u), cross = vec3_cross(u, v);
        double size_sq = vec3_dot(cross, cross);
        if (!(size_sq > 0))
            return false;
        Vec3 normal = vec3_scale(cross, 1 / sqrt(size_sq));
        fan->swap.added[fan->swap.added_count++] =
            (Facet){{fan->apex, a, b}, {apex->position, first->position, second->position}, normal};
        height_sq = min_of(height_sq, size_sq / max_of(vec3_dot(u, u), max_of(vec3_dot(v, v), vec3_dot(w, w))));
        fan->facing = min_of(min_of(fan->facing, vertex_alignment(apex, normal)),
                             min_of(vertex_alignment(first, normal), vertex_alignment(second, normal)));
    }
    fan->height = sqrt(height_sq);
    return true;
}

bool fan_fill_from(const Patch *patch, Fan *fan, uint32_t vertex)
{
    fan->apex = vertex;
    fan->is_on_rim = true;
    return join_rim(patch, fan, patch_vertex(patch, vertex));
}

bool fan_fill_around(const Patch *patch, Fan *fan, const Vertex *apex)
{
    fan->vertex = *apex;
    fan->is_on_rim = false;
    return box_contains(box_grow(patch->bounds, -patch->accuracy->gap), box_of_sphere(apex->position, 0)) &&
           join_rim(patch, fan, apex);
}

double face_facing(const Patch *patch, uint32_t face)
{
    double least = 1;
    for (uint32_t i = 0; i < 3; i++)
        least = min_of(least, vertex_alignment(patch_vertex(patch, patch_vertex_at(patch, 3 * face, i)),
                                               patch->faces[face].normal));
    return least;
}

bool fan_faces_outward(const Patch *patch, const Fan *fan)
{
    for (uint32_t i = 0; i < fan->swap.removed_count && fan->facing < GOOD_FACING; i++)
        if (face_facing(patch, fan->swap.removed[i]) <= fan->facing + 1e-6)
            return true;
    return fan->facing >= GOOD_FACING;
}

bool fan_passes_near(const Fan *fan, Vec3 p, double distance)
{
    for (uint32_t i = 0; i < fan->swap.added_count; i++)
        if (facet_distance(&fan->swap.added[i], p) < distance)
            return true;
    return false;
}

static bool may_cross(const Patch *patch, const Fan *fan)
{
    bool is_thin = patch->is_careful || fan->facing < RISKY_FACING || (!fan->is_on_rim && fan->vertex.is_thin);
    for (uint32_t i = 0; i < fan->rim_count && !is_thin; i++)
        is_thin = patch_vertex(patch, fan->rim[i][0])->is_thin;
    return is_thin;
}

bool fan_commit(Patch *patch, const Fan *fan, EditCheck check)
{
    double gap = check >= CHECK_CROSSING_ONLY ? 0 : patch->accuracy->gap;
    bool checks = check == CHECK_WHERE_THIN ? may_cross(patch, fan) : check != CHECK_NOTHING;
    if (fan->height < 1.01 * gap || (checks && !patch_allows(patch, &fan->swap, gap)) || !patch_reserve(patch))
        return false;
    if (!fan->is_on_rim)
        patch_set_vertex(patch, fan->apex, &fan->vertex);
    patch_apply(patch, &fan->swap, checks && gap > 0 ? IS_CHECKED : 0);
    return true;
}
