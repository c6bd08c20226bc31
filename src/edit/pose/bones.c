#include "edit/pose/bones.h"

uint32_t bones_parent_by_face(Bones *bones, uint32_t node)
{
    const Scene *scene = bones->scene;
    if (scene->nodes[node].face_degree == 0)
        return NO_INDEX;
    if (!bones->has_rig) {
        bones->has_rig = true;
        bones->failed = !rig_build(&bones->rig, scene);
    }
    uint32_t parent = bones->failed ? NO_INDEX : bones->rig.parents[node];
    return parent != NO_INDEX && scene_find_segment(scene, node, parent) == NO_INDEX ? parent : NO_INDEX;
}

// Of the faces that share a side.
static bool is_first_face(const Scene *scene, uint32_t face, uint32_t child, uint32_t parent)
{
    uint32_t first = scene->nodes[child].first_face;
    while (!face_has_node(&scene->faces[first], parent))
        first = scene_next_face(scene, first, child);
    return first == face;
}

bool bones_list(Bones *bones, uint32_t node, U32List *ends)
{
    const Scene *scene = bones->scene;
    bool ok = true;
    ends->count = 0;
    for (uint32_t s = scene->nodes[node].first_segment; ok && s != NO_INDEX; s = scene_next_segment(scene, s, node))
        ok = u32_list_append(ends, &(uint32_t){scene_other_end(scene, s, node)}, 1);
    uint32_t parent = bones_parent_by_face(bones, node);
    ok = ok && (parent == NO_INDEX || u32_list_append(ends, &parent, 1));
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        for (const uint32_t *corner = scene->faces[f].nodes; ok && corner < scene->faces[f].nodes + 3; corner++)
            if (bones_parent_by_face(bones, *corner) == node && is_first_face(scene, f, *corner, node))
                ok = u32_list_append(ends, corner, 1);
    return ok && !bones->failed;
}

void bones_release(Bones *bones)
{
    if (bones->has_rig)
        rig_release(&bones->rig);
    *bones = (Bones){0};
}
