#include "mesh/remesh/untangle.h"

#include "mesh/remesh/repair.h"

enum { MOST_SWEEPS = 8, NUDGES = 8 };

static bool collapse_any(Patch *patch, uint32_t face, EditCheck check)
{
    Fan fan;
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t gone = patch_vertex_at(patch, 3 * face, i / 2),
                 kept = patch_vertex_at(patch, 3 * face, i / 2 + 1 + i % 2);
        const Vertex *vertex = patch_vertex(patch, gone);
        bool is_short = vec3_distance(vertex->position, patch_position(patch, kept)) < vertex->tolerance;
        if (fan_around_vertex(patch, gone, &fan) && fan_may_fill_from(patch, &fan, kept) &&
            fan_fill_from(patch, &fan, kept) &&
            (is_short || (fan_passes_near(&fan, vertex->position, vertex->tolerance) &&
                          (check != CHECK_ALWAYS || fan_faces_outward(patch, &fan)))) &&
            (check == CHECK_NOTHING || fan_strays_no_further(patch, &fan)) && fan_commit(patch, &fan, check))
            return true;
    }
    return false;
}

static bool flip_any(Patch *patch, uint32_t face)
{
    Fan fan;
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        if (!fan_across_edge(patch, corner, &fan) || !fan_may_fill_from(patch, &fan, fan.rim[0][1]) ||
            !fan_fill_from(patch, &fan, fan.rim[0][1]))
            continue;
        Vertex middle = *patch_vertex(patch, fan.rim[0][0]);
        middle.position = vec3_mix(middle.position, patch_position(patch, fan.rim[2][0]), 0.5);
        if (fan_passes_near(&fan, middle.position, middle.tolerance) && fan_strays_no_further(patch, &fan) &&
            fan_commit(patch, &fan, CHECK_ALWAYS))
            return true;
    }
    return false;
}

// Tries the way to the middle of its neighbours, and both ways along its normal, by a little and then by more.
static bool nudge(Patch *patch, uint32_t index)
{
    Fan fan;
    if (!fan_around_vertex(patch, index, &fan))
        return false;
    Vertex old = *patch_vertex(patch, index);
    Vec3 middle = {0, 0, 0}, normal = tangent_normal(old.tangents);
    for (uint32_t i = 0; i < fan.rim_count; i++)
        middle = vec3_add(middle, vec3_normalize(vec3_sub(patch_position(patch, fan.rim[i][0]), old.position)));
    Vec3 ways[3] = {vec3_normalize(middle), vec3_scale(normal, -1), normal};
    for (int size = 0; size < NUDGES; size++) {
        double length = 2 * patch->accuracy->gap * pow(2.5, size);
        if (size >= 2 && length >= old.tolerance)
            break;
        for (int way = 0; way < 3; way++) {
            Vertex moved = old;
            moved.position = vec3_step(old.position, ways[way], length);
            moved.is_thin = true;
            for (int i = 0; i < old.rank; i++)
                moved.tangents[i].offset += (float)(length * vec3_dot(ways[way], tangent_normal(&old.tangents[i])));
            if (fan_fill_around(patch, &fan, &moved) && fan_commit(patch, &fan, CHECK_ALWAYS))
                return true;
        }
    }
    return false;
}

// A neighbour's edit may have freed it.
static bool is_clear_now(Patch *patch, uint32_t face)
{
    if (!patch_face_is_clear(patch, face, patch->accuracy->gap))
        return false;
    patch->faces[face].triangle.flags &= (uint8_t)~IS_SUSPECT;
    return true;
}

static bool mend(Patch *patch, uint32_t face)
{
    if (is_clear_now(patch, face) || collapse_any(patch, face, CHECK_ALWAYS) || flip_any(patch, face))
        return true;
    for (uint32_t corner = 0; corner < 3; corner++)
        if (nudge(patch, patch_vertex_at(patch, 3 * face, corner)))
            return true;
    // Several suspects together may have no one edit that clears them, but each collapse leaves fewer.
    return collapse_any(patch, face, CHECK_CROSSING_ONLY) ||
           (!patch_face_is_clear(patch, face, 0) && collapse_any(patch, face, CHECK_NOTHING));
}

void untangle(Patch *patch)
{
    for (int sweep = 0; sweep < MOST_SWEEPS && !patch->failed; sweep++) {
        uint32_t before = patch->edits;
        for (uint32_t face = 0; face < patch->face_count && !patch->failed; face++)
            if (patch_owns(patch, face) && patch->faces[face].triangle.flags & IS_SUSPECT)
                mend(patch, face);
        if (patch->edits == before)
            return;
        patch_check(patch);
    }
}
