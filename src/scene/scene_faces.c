// The functions of scene.h that change or find a face.
#include "scene/scene.h"

#include "base/allocate.h"

#include <assert.h>

uint32_t scene_add_face(Scene *scene, const uint32_t nodes[3], uint32_t keys, FaceStyle style, Error *error)
{
    // `nodes` may lie in the array that is about to grow.
    Face face = {.style = style, .nodes = {nodes[0], nodes[1], nodes[2]}, .keys = keys};
    assert(nodes[0] != nodes[1] && nodes[1] != nodes[2] && nodes[2] != nodes[0] && style.group < scene->group_slots);
    if (scene->face_count >= SCENE_MAX_COUNT) {
        error_write(error, "more than the limit of 4,000,000 faces");
        return NO_INDEX;
    }
    if (!ARRAY_RESERVE(scene->faces, scene->face_capacity, scene->face_slots + 1)) {
        error_write(error, "out of memory");
        return NO_INDEX;
    }
    scene->faces[scene->face_slots] = face;
    scene_set_face_alive(scene, scene->face_slots, true);
    return scene->face_slots++;
}

static void list_in_journal(Scene *scene, uint32_t face)
{
    journal_add(&scene->journal, SCENE_CHANGED_FACE + face);
    for (int corner = 0; corner < 3; corner++)
        journal_add(&scene->journal, scene->faces[face].nodes[corner]);
}

void scene_set_face_style(Scene *scene, uint32_t face, FaceStyle style)
{
    Face *changed = &scene->faces[face];
    assert(changed->alive && style.group < scene->group_slots);
    scene->faces_with_radii -= changed->style.has_radii;
    scene->faces_with_radii += style.has_radii;
    changed->style = style;
    list_in_journal(scene, face);
}

// Makes `after` follow `before` in a node's list of faces. Either may be NO_INDEX, for an end of the list.
static void join_in_list(Scene *scene, uint32_t node, uint32_t before, uint32_t after)
{
    Face *faces = scene->faces;
    if (before == NO_INDEX)
        scene->nodes[node].first_face = after;
    else
        faces[before].next[face_corner_of(&faces[before], node)] = after;
    if (after != NO_INDEX)
        faces[after].previous[face_corner_of(&faces[after], node)] = before;
}

void scene_set_face_alive(Scene *scene, uint32_t face, bool alive)
{
    Face *changed = &scene->faces[face];
    assert(changed->alive != alive);
    changed->alive = alive;
    scene->face_count = alive ? scene->face_count + 1 : scene->face_count - 1;
    if (changed->style.has_radii)
        scene->faces_with_radii = alive ? scene->faces_with_radii + 1 : scene->faces_with_radii - 1;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t node = changed->nodes[corner];
        assert(scene->nodes[node].alive);
        if (alive) {
            join_in_list(scene, node, face, scene->nodes[node].first_face);
            join_in_list(scene, node, NO_INDEX, face);
            scene->nodes[node].face_degree++;
        } else {
            join_in_list(scene, node, changed->previous[corner], changed->next[corner]);
            scene->nodes[node].face_degree--;
        }
    }
    list_in_journal(scene, face);
}

uint32_t scene_find_face(const Scene *scene, const uint32_t nodes[3])
{
    uint32_t from = nodes[0];
    for (int corner = 1; corner < 3; corner++)
        from = scene->nodes[nodes[corner]].face_degree < scene->nodes[from].face_degree ? nodes[corner] : from;
    for (uint32_t f = scene->nodes[from].first_face; f != NO_INDEX; f = scene_next_face(scene, f, from)) {
        const Face *face = &scene->faces[f];
        if (face_has_node(face, nodes[0]) && face_has_node(face, nodes[1]) && face_has_node(face, nodes[2]))
            return f;
    }
    return NO_INDEX;
}
