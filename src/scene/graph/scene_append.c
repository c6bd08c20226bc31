#include "scene/graph/scene_append.h"

#include "base/allocate.h"
#include "scene/passengers.h"
#include "scene/poses/retarget.h"
#include "scene/three_point_soma.h"

#include <string.h>

typedef struct {
    Scene *scene;
    const Scene *from;
    AppendOptions options;
    const Subgraph *members;
    uint16_t *group_of; // by slot of `from`; a group that is not taken maps to the first that is
    uint32_t *node_of, *segment_of, *face_of, *taken_group_of; // by slot of `from`: the slot in the scene, or NO_INDEX
    uint32_t group_count, text_offset;
} Append;

Scene *scene_create_groupless(void)
{
    Scene *scene = scene_create();
    if (scene)
        scene->group_slots = scene->settings.group_count = 0;
    return scene;
}

static uint32_t *create_map(uint32_t slots)
{
    uint32_t *map = allocate_resized(NULL, slots, sizeof *map);
    return map ? memset(map, 0xff, slots * sizeof *map) : NULL; // all NO_INDEX
}

static void assign_slots(Append *append)
{
    const Scene *scene = append->scene, *from = append->from;
    for (uint32_t slot = 0; slot < from->group_slots; slot++)
        append->group_of[slot] = (uint16_t)scene->group_slots;
    for (uint32_t place = 0; place < from->settings.group_count; place++) {
        uint16_t slot = from->settings.group_order[place];
        if (!append->options.groups || append->options.groups[slot])
            append->taken_group_of[slot] = append->group_of[slot] =
                (uint16_t)(scene->group_slots + append->group_count++);
    }
    for (uint32_t i = 0; i < append->members->segments.count; i++)
        append->segment_of[append->members->segments.items[i]] = scene->segment_slots + i;
    for (uint32_t i = 0; i < append->members->faces.count; i++)
        append->face_of[append->members->faces.items[i]] = scene->face_slots + i;
}

// Does all that can fail.
static bool reserve(Append *append, Error *error)
{
    Scene *scene = append->scene;
    const Scene *from = append->from;
    if (!subgraph_reserve(scene, append->members, error))
        return false;
    if (scene->settings.group_count + append->group_count > SCENE_MAX_GROUPS ||
        scene->group_slots + append->group_count > UINT16_MAX)
        return error_set(error, "together, more than the limit of 2,000 groups");
    return (ARRAY_RESERVE(scene->groups, scene->group_capacity, scene->group_slots + append->group_count) &&
            ARRAY_RESERVE(scene->notes, scene->note_capacity, scene->note_count + from->note_count) &&
            ARRAY_RESERVE(scene->comments, scene->comment_capacity, scene->comment_count + from->comment_count) &&
            soma_reserve(scene, from) && scene_import_text(scene, from, &append->text_offset)) ||
           error_out_of_memory(error);
}

static void copy_groups(const Append *append)
{
    const Scene *from = append->from;
    for (uint32_t place = 0; place < from->settings.group_count; place++) {
        uint16_t slot = from->settings.group_order[place];
        SceneGroup group = from->groups[slot];
        group.name = scene_imported_handle(group.name, append->text_offset);
        group.keys = scene_imported_handle(group.keys, append->text_offset);
        group.id_offset = id_shifted(group.id_offset, append->options.id_shift);
        if (append->taken_group_of[slot] != NO_INDEX)
            scene_add_group(append->scene, group, NULL);
    }
}

static void copy_notes_and_comments(const Append *append)
{
    Scene *scene = append->scene;
    const Scene *from = append->from;
    for (size_t i = 0; i < from->note_count; i++)
        if (!append->options.notes || append->options.notes[i])
            scene->notes[scene->note_count++] = scene_imported_handle(from->notes[i], append->text_offset);
    for (size_t i = 0; i < from->comment_count; i++) {
        Comment comment = from->comments[i];
        comment.text = scene_imported_handle(comment.text, append->text_offset);
        const uint32_t *slots = comment.place == COMMENT_ON_NODE      ? append->node_of
                                : comment.place == COMMENT_ON_SEGMENT ? append->segment_of
                                : comment.place == COMMENT_ON_FACE    ? append->face_of
                                : comment.place == COMMENT_ON_GROUP   ? append->taken_group_of
                                                                      : NULL;
        if (slots)
            comment.index = slots[comment.index];
        if (comment.place == COMMENT_ON_PLANE)
            comment.index = comment.index + scene->settings.plane_count < SCENE_MAX_PLANES
                                ? comment.index + scene->settings.plane_count
                                : SCENE_MAX_PLANES - 1;
        if (comment.index != NO_INDEX)
            scene->comments[scene->comment_count++] = comment;
    }
}

// The scene's poses and clips with the other's after them, for when the nodes have been copied. NULL on failure.
static Animation *joined_animation(const Append *append, Error *error)
{
    const Scene *from = append->from;
    Animation *of_groups = append->options.groups ? animation_for_groups(from, append->options.groups, error) : NULL;
    if (append->options.groups && !of_groups)
        return NULL;
    for (uint32_t i = 0; i < append->members->nodes.count; i++)
        append->node_of[append->members->nodes.items[i]] = append->scene->node_slots + i;
    Animation *joined = animation_joined(append->scene->animation, of_groups ? of_groups : from->animation,
                                         append->node_of, append->text_offset, error);
    animation_destroy(of_groups);
    return joined;
}

static bool append_members(Scene *scene, const Scene *from, const Subgraph *members, AppendOptions options,
                           Error *error)
{
    Append append = {scene,
                     from,
                     options,
                     members,
                     allocate_resized(NULL, from->group_slots, sizeof(uint16_t)),
                     create_map(from->node_slots),
                     create_map(from->segment_slots),
                     create_map(from->face_slots),
                     .taken_group_of = create_map(from->group_slots)};
    bool ok = append.group_of && append.node_of && append.segment_of && append.face_of && append.taken_group_of;
    if (ok)
        assign_slots(&append);
    ok = ok ? reserve(&append, error) : error_out_of_memory(error);
    Passengers *passengers = NULL;
    if (ok && !options.members && from->passengers) {
        passengers = passengers_joined(scene->passengers, from->passengers, append.taken_group_of);
        ok = passengers || error_out_of_memory(error);
    }
    if (ok && !options.members && scene_is_animated(from)) {
        Animation *joined = joined_animation(&append, error);
        ok = joined != NULL;
        if (ok) {
            animation_destroy(scene->animation);
            scene->animation = joined;
        }
    }
    if (passengers) {
        passengers_destroy(ok ? scene->passengers : passengers);
        scene->passengers = ok ? passengers : scene->passengers;
    }
    if (ok) {
        copy_groups(&append);
        SubgraphCopy copy = {
            from, members, append.node_of, append.group_of, append.text_offset, options.id_shift, .edit = options.edit};
        subgraph_copy(scene, copy, NULL);
    }
    if (ok && !options.members)
        copy_notes_and_comments(&append);
    free(append.group_of);
    free(append.node_of);
    free(append.segment_of);
    free(append.face_of);
    free(append.taken_group_of);
    return ok;
}

bool scene_append(Scene *scene, const Scene *from, AppendOptions options, Error *error)
{
    if (options.members)
        return append_members(scene, from, options.members, options, error);
    // Whole groups are copied as a file holds them, so that a soma's sides keep their ids, keys and comments.
    Scene *copy;
    const Scene *whole = soma_unfolded(from, &copy);
    Subgraph members = {0};
    uint32_t first_node = scene->node_slots;
    bool ok = whole && subgraph_of_groups(&members, whole, options.groups)
                  ? append_members(scene, whole, &members, options, error) && soma_fold(scene, first_node)
                  : error_out_of_memory(error);
    subgraph_release(&members);
    scene_destroy(copy);
    return ok;
}
