#include "scene/graph/scene_append.h"

#include "base/allocate.h"

typedef struct {
    Scene *scene;
    const Scene *from;
    AppendOptions options;
    uint32_t *groups, *nodes, *segments; // for each slot of `from`, its slot in the scene, or NO_INDEX
    uint32_t group_count, node_count, segment_count;
    uint32_t first_group, text_start;
} Append;

Scene *scene_create_groupless(void)
{
    Scene *scene = scene_create();
    if (scene)
        scene->group_slots = scene->settings.group_count = 0;
    return scene;
}

static bool takes_segment(const Append *append, uint32_t s)
{
    return append->from->segments[s].alive && append->groups[append->from->segments[s].style.group] != NO_INDEX;
}

static bool takes_node(const Append *append, uint32_t node)
{
    const Scene *from = append->from;
    for (uint32_t s = from->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(from, s, node))
        if (takes_segment(append, s))
            return true;
    return from->nodes[node].alive && from->nodes[node].degree == 0 &&
           append->groups[from->nodes[node].data.style.group] != NO_INDEX;
}

static void assign_slots(Append *append)
{
    const Scene *scene = append->scene, *from = append->from;
    for (uint32_t slot = 0; slot < from->group_slots; slot++)
        append->groups[slot] = NO_INDEX;
    for (const uint16_t *slot = from->settings.group_order;
         slot < from->settings.group_order + from->settings.group_count; slot++)
        if (!append->options.groups || append->options.groups[*slot])
            append->groups[*slot] = scene->group_slots + append->group_count++;
    for (uint32_t node = 0; node < from->node_slots; node++)
        append->nodes[node] = takes_node(append, node) ? scene->node_slots + append->node_count++ : NO_INDEX;
    for (uint32_t s = 0; s < from->segment_slots; s++)
        append->segments[s] = takes_segment(append, s) ? scene->segment_slots + append->segment_count++ : NO_INDEX;
}

// Does all that can fail.
static bool make_room(Append *append, Error *error)
{
    Scene *scene = append->scene;
    const Scene *from = append->from;
    if (scene->node_count + append->node_count > SCENE_MAX_COUNT ||
        scene->segment_count + append->segment_count > SCENE_MAX_COUNT)
        return error_set(error, "together, more than the limit of 4,000,000 nodes or segments");
    if (scene->settings.group_count + append->group_count > SCENE_MAX_GROUPS ||
        scene->group_slots + append->group_count > UINT16_MAX)
        return error_set(error, "together, more than the limit of 2,000 groups");
    return (ARRAY_RESERVE(scene->groups, scene->group_capacity, scene->group_slots + append->group_count) &&
            ARRAY_RESERVE(scene->nodes, scene->node_capacity, scene->node_slots + append->node_count) &&
            ARRAY_RESERVE(scene->segments, scene->segment_capacity, scene->segment_slots + append->segment_count) &&
            ARRAY_RESERVE(scene->notes, scene->note_capacity, scene->note_count + from->note_count) &&
            ARRAY_RESERVE(scene->comments, scene->comment_capacity, scene->comment_count + from->comment_count) &&
            scene->text.size + from->text.size < UINT32_MAX &&
            (from->text.size == 0 ||
             scene_store_text(scene, from->text.bytes, from->text.size, &append->text_start))) ||
           error_out_of_memory(error);
}

static uint32_t moved_text(const Append *append, uint32_t handle)
{
    return handle ? append->text_start + handle : 0;
}

static void copy_graph(const Append *append)
{
    Scene *scene = append->scene;
    const Scene *from = append->from;
    for (const uint16_t *slot = from->settings.group_order;
         slot < from->settings.group_order + from->settings.group_count; slot++) {
        SceneGroup group = from->groups[*slot];
        group.name = moved_text(append, group.name);
        group.keys = moved_text(append, group.keys);
        group.id_offset = id_shifted(group.id_offset, append->options.id_shift);
        if (append->groups[*slot] != NO_INDEX)
            scene_add_group(scene, group, NULL);
    }
    for (uint32_t node = 0; node < from->node_slots; node++) {
        NodeData data = from->nodes[node].data;
        if (append->nodes[node] == NO_INDEX)
            continue;
        data.id = id_shifted(data.id, append->options.id_shift);
        data.style.keys = moved_text(append, data.style.keys);
        data.style.group = (uint16_t)(append->groups[data.style.group] != NO_INDEX ? append->groups[data.style.group]
                                                                                   : append->first_group);
        scene_add_node(scene, data, NULL);
    }
    for (uint32_t s = 0; s < from->segment_slots; s++) {
        Segment segment = from->segments[s];
        if (append->segments[s] == NO_INDEX)
            continue;
        scene_add_segment(scene, append->nodes[segment.nodes[0]], append->nodes[segment.nodes[1]],
                          moved_text(append, segment.keys), NULL);
        segment.style.group = (uint16_t)append->groups[segment.style.group];
        scene_set_segment_style(scene, append->segments[s], segment.style);
    }
}

static void copy_words(const Append *append)
{
    Scene *scene = append->scene;
    const Scene *from = append->from;
    for (size_t i = 0; i < from->note_count; i++)
        if (!append->options.notes || append->options.notes[i])
            scene->notes[scene->note_count++] = moved_text(append, from->notes[i]);
    for (size_t i = 0; i < from->comment_count; i++) {
        Comment comment = from->comments[i];
        comment.text = moved_text(append, comment.text);
        const uint32_t *slots = comment.place == COMMENT_ON_NODE      ? append->nodes
                                : comment.place == COMMENT_ON_SEGMENT ? append->segments
                                : comment.place == COMMENT_ON_GROUP   ? append->groups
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

bool scene_append(Scene *scene, const Scene *from, AppendOptions options, Error *error)
{
    Append append = {scene,
                     from,
                     options,
                     allocate_resized(NULL, from->group_slots, sizeof(uint32_t)),
                     allocate_resized(NULL, from->node_slots, sizeof(uint32_t)),
                     allocate_resized(NULL, from->segment_slots, sizeof(uint32_t)),
                     .first_group = scene->group_slots};
    bool ok = (append.groups && append.nodes && append.segments) || error_out_of_memory(error);
    if (ok)
        assign_slots(&append);
    ok = ok && make_room(&append, error);
    if (ok) {
        copy_graph(&append);
        copy_words(&append);
    }
    free(append.groups);
    free(append.nodes);
    free(append.segments);
    return ok;
}
