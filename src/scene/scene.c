#include "scene/scene.h"

#include "base/allocate.h"
#include "scene/passengers.h"
#include "scene/poses/animation_data.h"

#include <assert.h>
#include <string.h>

Scene *scene_create(void)
{
    Scene *scene = allocate_zeroed(1, sizeof(Scene));
    if (scene && scene_add_group(scene, (SceneGroup){0}, NULL) == NO_INDEX) {
        free(scene);
        return NULL;
    }
    return scene;
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = allocate_resized(NULL, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

Scene *scene_copy(const Scene *scene)
{
    Scene *copy = copy_of(scene, 1, sizeof *scene);
    if (!copy)
        return NULL;
    copy->nodes = copy_of(scene->nodes, copy->node_capacity = scene->node_slots, sizeof(Node));
    copy->segments = copy_of(scene->segments, copy->segment_capacity = scene->segment_slots, sizeof(Segment));
    copy->faces = copy_of(scene->faces, copy->face_capacity = scene->face_slots, sizeof(Face));
    copy->groups = copy_of(scene->groups, copy->group_capacity = scene->group_slots, sizeof(SceneGroup));
    copy->notes = copy_of(scene->notes, copy->note_capacity = scene->note_count, sizeof(uint32_t));
    copy->comments = copy_of(scene->comments, copy->comment_capacity = scene->comment_count, sizeof(Comment));
    copy->folded_sides = copy_of(scene->folded_sides, copy->folded_capacity = scene->folded_count, sizeof(FoldedSide));
    copy->animation = scene->animation ? animation_copy(scene->animation) : NULL;
    copy->passengers = scene->passengers ? passengers_joined(scene->passengers, NULL, NULL) : NULL;
    copy->text = (Text){0};
    copy->journal = journal_fork(&scene->journal);
    text_append_bytes(&copy->text, scene->text.bytes, scene->text.size);
    if (!copy->nodes || !copy->segments || !copy->faces || !copy->groups || !copy->notes || !copy->comments ||
        !copy->folded_sides || copy->text.failed || (scene->animation && !copy->animation) ||
        (scene->passengers && !copy->passengers)) {
        scene_destroy(copy);
        return NULL;
    }
    return copy;
}

void scene_destroy(Scene *scene)
{
    if (!scene)
        return;
    free(scene->nodes);
    free(scene->segments);
    free(scene->faces);
    free(scene->groups);
    free(scene->notes);
    free(scene->comments);
    free(scene->folded_sides);
    animation_destroy(scene->animation);
    passengers_destroy(scene->passengers);
    text_release(&scene->text);
    journal_release(&scene->journal);
    free(scene);
}

uint32_t scene_add_node(Scene *scene, NodeData data, Error *error)
{
    if (scene->node_count >= SCENE_MAX_COUNT) {
        error_write(error, "more than the limit of 4,000,000 nodes");
        return NO_INDEX;
    }
    if (!ARRAY_RESERVE(scene->nodes, scene->node_capacity, scene->node_slots + 1)) {
        error_write(error, "out of memory");
        return NO_INDEX;
    }
    uint32_t node = scene->node_slots++;
    scene->nodes[node] = (Node){.data = data, .first_segment = NO_INDEX, .first_face = NO_INDEX};
    if (data.id > scene->highest_id)
        scene->highest_id = data.id;
    scene_set_node_alive(scene, node, true);
    return node;
}

uint32_t scene_add_segment(Scene *scene, uint32_t parent, uint32_t child, uint32_t keys, Error *error)
{
    assert(parent != child);
    if (scene->segment_count >= SCENE_MAX_COUNT) {
        error_write(error, "more than the limit of 4,000,000 segments");
        return NO_INDEX;
    }
    if (!ARRAY_RESERVE(scene->segments, scene->segment_capacity, scene->segment_slots + 1)) {
        error_write(error, "out of memory");
        return NO_INDEX;
    }
    uint32_t segment = scene->segment_slots++;
    scene->segments[segment] = (Segment){.nodes = {parent, child}, .keys = keys};
    scene_set_segment_alive(scene, segment, true);
    return segment;
}

void scene_set_node(Scene *scene, uint32_t node, NodeData data)
{
    assert(scene->nodes[node].alive);
    scene->nodes_with_radius -= scene->nodes[node].data.style.radius > 0;
    scene->nodes_with_radius += data.style.radius > 0;
    scene->nodes[node].data = data;
    if (data.id > scene->highest_id)
        scene->highest_id = data.id;
    journal_add(&scene->journal, node);
}

void scene_move_node(Scene *scene, uint32_t node, Vec3 position)
{
    NodeData data = scene->nodes[node].data;
    data.position = position;
    scene_set_node(scene, node, data);
}

void scene_set_segment_style(Scene *scene, uint32_t segment, SegmentStyle style)
{
    Segment *changed = &scene->segments[segment];
    assert(changed->alive && style.group < scene->group_slots);
    scene->segments_with_radii -= changed->style.has_radii;
    scene->segments_with_radii += style.has_radii;
    changed->style = style;
    journal_add(&scene->journal, SCENE_CHANGED_SEGMENT + segment);
    for (int end = 0; end < 2; end++) // Their joints have changed.
        journal_add(&scene->journal, changed->nodes[end]);
}

static bool references_equal(const ReferencePicture *a, const ReferencePicture *b)
{
    return a->path == b->path &&
           (!a->path || (a->keys == b->keys && vec3_equal(a->center, b->center) && a->height == b->height &&
                         a->opacity == b->opacity && a->flipped == b->flipped));
}

bool scene_settings_equal(const SceneSettings *a, const SceneSettings *b)
{
    bool equal = a->blend == b->blend && a->z_up == b->z_up && a->unit == b->unit && a->plane_count == b->plane_count &&
                 a->group_count == b->group_count &&
                 memcmp(a->group_order, b->group_order, a->group_count * sizeof *a->group_order) == 0;
    for (uint32_t i = 0; equal && i < a->plane_count; i++)
        equal = vec3_equal(a->planes[i].normal, b->planes[i].normal) && a->planes[i].offset == b->planes[i].offset;
    for (int view = 0; equal && view < REFERENCE_VIEW_COUNT; view++)
        equal = references_equal(&a->references[view], &b->references[view]);
    return equal && a->has_sun == b->has_sun &&
           (!a->has_sun || (a->sun_azimuth == b->sun_azimuth && a->sun_elevation == b->sun_elevation));
}

uint32_t scene_add_group(Scene *scene, SceneGroup group, Error *error)
{
    if (scene->settings.group_count == SCENE_MAX_GROUPS || scene->group_slots > UINT16_MAX) {
        error_write(error, "more than the limit of 2,000 groups");
        return NO_INDEX;
    }
    if (!ARRAY_RESERVE(scene->groups, scene->group_capacity, scene->group_slots + 1)) {
        error_write(error, "out of memory");
        return NO_INDEX;
    }
    scene->groups[scene->group_slots] = group;
    scene->settings.group_order[scene->settings.group_count++] = (uint16_t)scene->group_slots;
    return scene->group_slots++;
}

const char *scene_group_name(const Scene *scene, uint32_t slot)
{
    return scene->groups[slot].name ? scene_text(scene, scene->groups[slot].name) : "main";
}

static bool adds(const Scene *scene, uint32_t slot)
{
    return scene->groups[slot].op == GROUP_ADD;
}

static bool is_in_added_group(const Scene *scene, uint32_t node)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (adds(scene, scene->segments[s].style.group))
            return true;
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (adds(scene, scene->faces[f].style.group))
            return true;
    return node_is_lone(&scene->nodes[node]) && adds(scene, scene->nodes[node].data.style.group);
}

// A cut or paint that shares a node with a solid takes its present radii as its own.
static void keep_radii_of_cuts_and_paint(Scene *scene, uint32_t node)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        SegmentStyle style = {{scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)},
                              scene->segments[s].style.group,
                              .has_radii = true};
        if (!adds(scene, style.group))
            scene->segments[s].style = style;
    }
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        FaceStyle style = {.group = scene->faces[f].style.group, .has_radii = true};
        for (int corner = 0; corner < 3; corner++)
            style.radii[corner] = scene_face_radius(scene, f, corner);
        if (!adds(scene, style.group))
            scene->faces[f].style = style;
    }
}

void scene_set_all_radii(Scene *scene, double radius)
{
    bool only_solids = scene_has_radii(scene);
    scene->nodes_with_radius = scene->segments_with_radii = scene->faces_with_radii = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeStyle *style = &scene->nodes[node].data.style;
        if (scene->nodes[node].alive && (!only_solids || is_in_added_group(scene, node))) {
            if (only_solids)
                keep_radii_of_cuts_and_paint(scene, node);
            style->radius = radius;
        }
        scene->nodes_with_radius += scene->nodes[node].alive && style->radius > 0;
    }
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        Segment *segment = &scene->segments[s];
        if (segment->alive && adds(scene, segment->style.group))
            segment->style = (SegmentStyle){.group = segment->style.group};
        scene->segments_with_radii += segment->alive && segment->style.has_radii;
    }
    for (uint32_t f = 0; f < scene->face_slots; f++) {
        Face *face = &scene->faces[f];
        if (face->alive && adds(scene, face->style.group))
            face->style = (FaceStyle){.group = face->style.group};
        scene->faces_with_radii += face->alive && face->style.has_radii;
    }
    for (size_t i = 0; i < scene->folded_count; i++) { // They take the radius too, and stay where they are.
        FoldedSide *side = &scene->folded_sides[i];
        if (only_solids && !adds(scene, scene->segments[side->segment].style.group))
            continue;
        scene->nodes[side->node].data.style.radius = side->center_as_read.style.radius = radius;
        scene->segments[side->segment].style.has_radii = false;
    }
    journal_add_everything(&scene->journal);
}

void scene_set_all_blends(Scene *scene, double blend)
{
    scene->settings.blend = blend;
    for (uint32_t slot = 0; slot < scene->group_slots; slot++)
        scene->groups[slot].has_blend = false;
}

void scene_set_node_alive(Scene *scene, uint32_t node, bool alive)
{
    assert(scene->nodes[node].alive != alive && scene->nodes[node].degree == 0 && scene->nodes[node].face_degree == 0);
    scene->nodes[node].alive = alive;
    scene->node_count = alive ? scene->node_count + 1 : scene->node_count - 1;
    if (scene->nodes[node].data.style.radius > 0)
        scene->nodes_with_radius = alive ? scene->nodes_with_radius + 1 : scene->nodes_with_radius - 1;
    journal_add(&scene->journal, node);
}

// Makes `after` follow `before` in a node's list of segments. Either may be NO_INDEX, for an end of the list.
static void join_in_list(Scene *scene, uint32_t node, uint32_t before, uint32_t after)
{
    Segment *segments = scene->segments;
    if (before == NO_INDEX)
        scene->nodes[node].first_segment = after;
    else
        segments[before].next[segments[before].nodes[1] == node] = after;
    if (after != NO_INDEX)
        segments[after].previous[segments[after].nodes[1] == node] = before;
}

void scene_set_segment_alive(Scene *scene, uint32_t segment, bool alive)
{
    Segment *changed = &scene->segments[segment];
    assert(changed->alive != alive);
    changed->alive = alive;
    scene->segment_count = alive ? scene->segment_count + 1 : scene->segment_count - 1;
    if (changed->style.has_radii)
        scene->segments_with_radii = alive ? scene->segments_with_radii + 1 : scene->segments_with_radii - 1;
    journal_add(&scene->journal, SCENE_CHANGED_SEGMENT + segment);
    for (int end = 0; end < 2; end++) {
        uint32_t node = changed->nodes[end];
        assert(scene->nodes[node].alive);
        if (alive) {
            join_in_list(scene, node, segment, scene->nodes[node].first_segment);
            join_in_list(scene, node, NO_INDEX, segment);
            scene->nodes[node].degree++;
        } else {
            join_in_list(scene, node, changed->previous[end], changed->next[end]);
            scene->nodes[node].degree--;
        }
        journal_add(&scene->journal, node);
    }
}

bool scene_unused_id(const Scene *scene, int64_t *id)
{
    if (scene->highest_id < INT64_MAX) {
        *id = scene->highest_id + 1;
        return true;
    }
    // There are fewer slots than ids from 1 to slots + 1, so one of those is free.
    bool *taken = allocate_zeroed((size_t)scene->node_slots + 2, sizeof *taken);
    if (!taken)
        return false;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].data.id >= 1 && scene->nodes[node].data.id <= scene->node_slots)
            taken[scene->nodes[node].data.id] = true;
    *id = 1;
    while (taken[*id])
        ++*id;
    free(taken);
    return true;
}

uint32_t scene_find_segment(const Scene *scene, uint32_t a, uint32_t b)
{
    uint32_t from = scene->nodes[a].degree <= scene->nodes[b].degree ? a : b, to = from == a ? b : a;
    for (uint32_t s = scene->nodes[from].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, from))
        if (scene_other_end(scene, s, from) == to)
            return s;
    return NO_INDEX;
}

bool scene_store_text(Scene *scene, const char *bytes, size_t size, uint32_t *handle)
{
    // Each string follows a NUL, which ends the one before and keeps handle 0 empty.
    size_t start = scene->text.size + 1;
    if (start > UINT32_MAX || !ARRAY_RESERVE(scene->text.bytes, scene->text.capacity, start + size + 1))
        return false;
    text_append_bytes(&scene->text, "", 1);
    text_append_bytes(&scene->text, bytes, size);
    *handle = (uint32_t)start;
    return true;
}

const char *scene_text(const Scene *scene, uint32_t handle)
{
    return handle ? scene->text.bytes + handle : "";
}

bool scene_import_text(Scene *scene, const Scene *from, uint32_t *offset)
{
    *offset = 0;
    return scene->text.size + from->text.size < UINT32_MAX &&
           (from->text.size == 0 || scene_store_text(scene, from->text.bytes, from->text.size, offset));
}

bool scene_add_note(Scene *scene, const char *bytes, size_t size)
{
    if (!ARRAY_RESERVE(scene->notes, scene->note_capacity, scene->note_count + 1) ||
        !scene_store_text(scene, bytes, size, &scene->notes[scene->note_count]))
        return false;
    scene->note_count++;
    return true;
}

bool scene_add_comment(Scene *scene, const char *bytes, size_t size)
{
    Comment comment = {.place = COMMENT_AT_END};
    if (!ARRAY_RESERVE(scene->comments, scene->comment_capacity, scene->comment_count + 1) ||
        !scene_store_text(scene, bytes, size, &comment.text))
        return false;
    scene->comments[scene->comment_count++] = comment;
    return true;
}
