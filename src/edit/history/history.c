// A change holds the value that the scene does not: applying it swaps the two. So one function serves for undo and for
// redo, run over a step's changes backward or forward.
#include "edit/history/history.h"

#include "base/allocate.h"
#include "edit/history/settings_snapshot.h"
#include "scene/poses/retarget.h"

#include <string.h>

typedef enum {
    CHANGE_POSITION,
    CHANGE_STYLE,
    CHANGE_SEGMENT_STYLE,
    CHANGE_FACE_STYLE,
    CHANGE_SETTINGS,
    CHANGE_ANIMATION,
    CHANGE_HIGHEST_ID,
    CHANGE_NODE_ALIVE,
    CHANGE_SEGMENT_ALIVE,
    CHANGE_FACE_ALIVE,
    CHANGE_SEGMENT_DIRECTION,
} ChangeKind;

struct Change {
    uint8_t kind;        // a ChangeKind
    bool face_has_radii; // With these two, a face's style fits in no more room than a position.
    uint16_t face_group;
    uint32_t index;
    union {
        Vec3 position;
        NodeStyle style;
        SegmentStyle segment_style;
        double face_radii[3];
        SettingsSnapshot *settings; // owned
        Animation *animation;       // likewise; may be NULL
        int64_t highest_id;
    };
};

_Static_assert(sizeof(NodeStyle) <= sizeof(Vec3), "a wider style would make every move cost more to undo");

static void swap_style(Scene *scene, Change *change)
{
    NodeData data = scene->nodes[change->index].data;
    NodeStyle other = change->style;
    change->style = data.style;
    data.style = other;
    scene_set_node(scene, change->index, data);
}

static Change face_style_change(const Scene *scene, uint32_t face)
{
    FaceStyle style = scene->faces[face].style;
    return (Change){CHANGE_FACE_STYLE, style.has_radii, style.group, face,
                    .face_radii = {style.radii[0], style.radii[1], style.radii[2]}};
}

static FaceStyle face_style_of(const Change *change)
{
    const double *radii = change->face_radii;
    return (FaceStyle){{radii[0], radii[1], radii[2]}, change->face_group, change->face_has_radii};
}

static void reverse_segment(Scene *scene, uint32_t segment)
{
    uint32_t *ends = scene->segments[segment].nodes, parent = ends[0];
    double *radii = scene->segments[segment].style.radii, parent_radius = radii[0];
    scene_set_segment_alive(scene, segment, false); // The adjacency lists go by which end a node is.
    ends[0] = ends[1];
    ends[1] = parent;
    radii[0] = radii[1];
    radii[1] = parent_radius;
    scene_set_segment_alive(scene, segment, true);
}

static void apply(Scene *scene, Change *change)
{
    Change other = *change;
    switch ((ChangeKind)change->kind) {
    case CHANGE_POSITION:
        change->position = scene->nodes[change->index].data.position;
        scene_move_node(scene, change->index, other.position);
        break;
    case CHANGE_STYLE:
        swap_style(scene, change);
        break;
    case CHANGE_SEGMENT_STYLE:
        change->segment_style = scene->segments[change->index].style;
        scene_set_segment_style(scene, change->index, other.segment_style);
        break;
    case CHANGE_FACE_STYLE:
        *change = face_style_change(scene, change->index);
        scene_set_face_style(scene, change->index, face_style_of(&other));
        break;
    case CHANGE_SETTINGS:
        settings_snapshot_swap(change->settings, scene);
        break;
    case CHANGE_ANIMATION:
        change->animation = scene->animation;
        scene->animation = other.animation;
        break;
    case CHANGE_HIGHEST_ID:
        change->highest_id = scene->highest_id;
        scene->highest_id = other.highest_id;
        break;
    case CHANGE_NODE_ALIVE:
        scene_set_node_alive(scene, change->index, !scene->nodes[change->index].alive);
        break;
    case CHANGE_SEGMENT_ALIVE:
        scene_set_segment_alive(scene, change->index, !scene->segments[change->index].alive);
        break;
    case CHANGE_FACE_ALIVE:
        scene_set_face_alive(scene, change->index, !scene->faces[change->index].alive);
        break;
    case CHANGE_SEGMENT_DIRECTION:
        reverse_segment(scene, change->index);
        break;
    }
}

static void apply_backward(Scene *scene, Change *changes, size_t count)
{
    while (count > 0)
        apply(scene, &changes[--count]);
}

static bool changes_something(const Scene *scene, const Change *change)
{
    if (change->kind == CHANGE_POSITION)
        return !vec3_equal(change->position, scene->nodes[change->index].data.position);
    if (change->kind == CHANGE_STYLE)
        return !node_style_equal(&change->style, &scene->nodes[change->index].data.style);
    if (change->kind == CHANGE_SEGMENT_STYLE) {
        SegmentStyle then = change->segment_style, now = scene->segments[change->index].style;
        return then.group != now.group || then.has_radii != now.has_radii ||
               (now.has_radii && (then.radii[0] != now.radii[0] || then.radii[1] != now.radii[1]));
    }
    if (change->kind == CHANGE_FACE_STYLE) {
        FaceStyle then = face_style_of(change), now = scene->faces[change->index].style;
        bool differs = then.group != now.group || then.has_radii != now.has_radii;
        for (int corner = 0; corner < 3 && now.has_radii; corner++)
            differs = differs || then.radii[corner] != now.radii[corner];
        return differs;
    }
    if (change->kind == CHANGE_ANIMATION)
        return !animation_equal(change->animation, scene->animation);
    return change->kind != CHANGE_SETTINGS || !settings_snapshot_matches(change->settings, scene);
}

static void free_snapshots(const Change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (changes[i].kind == CHANGE_SETTINGS)
            free(changes[i].settings);
        else if (changes[i].kind == CHANGE_ANIMATION)
            animation_destroy(changes[i].animation);
    }
}

static void empty_open_step(History *history)
{
    free_snapshots(history->open, history->open_count);
    history->open_count = 0;
    history->kept_settings = history->kept_animation = history->adds_nodes = history->failed = false;
}

void history_fail(History *history, const char *reason)
{
    if (!history->failed)
        error_write(&history->error, "%s", reason);
    history->failed = true;
}

void history_out_of_memory(History *history)
{
    history_fail(history, "out of memory");
}

static bool make_room(History *history)
{
    if (!history->failed && !ARRAY_RESERVE(history->open, history->open_capacity, history->open_count + 1))
        history_out_of_memory(history);
    return !history->failed;
}

static bool record(History *history, Change change)
{
    if (!make_room(history))
        return false;
    history->open[history->open_count++] = change;
    return true;
}

static void record_and_apply(History *history, ChangeKind kind, uint32_t index)
{
    Change change = {.kind = (uint8_t)kind, .index = index};
    if (record(history, change))
        apply(history->scene, &change);
}

bool history_keep_position(History *history, uint32_t node)
{
    return record(history,
                  (Change){CHANGE_POSITION, .index = node, .position = history->scene->nodes[node].data.position});
}

bool history_keep_style(History *history, uint32_t node)
{
    return record(history, (Change){CHANGE_STYLE, .index = node, .style = history->scene->nodes[node].data.style});
}

bool history_keep_segment_style(History *history, uint32_t segment)
{
    SegmentStyle style = history->scene->segments[segment].style;
    return record(history, (Change){CHANGE_SEGMENT_STYLE, .index = segment, .segment_style = style});
}

bool history_keep_face_style(History *history, uint32_t face)
{
    return record(history, face_style_change(history->scene, face));
}

bool history_keep_settings(History *history)
{
    if (history->kept_settings || !make_room(history))
        return !history->failed;
    SettingsSnapshot *settings = settings_snapshot_take(history->scene);
    if (!settings)
        history_out_of_memory(history);
    history->kept_settings = settings && record(history, (Change){CHANGE_SETTINGS, .settings = settings});
    return history->kept_settings;
}

Animation *history_keep_animation(History *history)
{
    if (!history->kept_animation && make_room(history)) {
        Animation *copy = animation_copy(history->scene->animation);
        if (!copy)
            history_out_of_memory(history);
        history->kept_animation =
            copy && record(history, (Change){CHANGE_ANIMATION, .animation = history->scene->animation});
        history->scene->animation = copy ? copy : history->scene->animation;
    }
    return history->failed ? NULL : history->scene->animation;
}

static uint32_t record_addition(History *history, ChangeKind kind, uint32_t index)
{
    history->failed = index == NO_INDEX;
    record(history, (Change){.kind = (uint8_t)kind, .index = index});
    return index;
}

// Taking the step back frees the ids that it gave out.
static void keep_highest_id(History *history)
{
    const Scene *scene = history->scene;
    if (!history->adds_nodes)
        history->adds_nodes =
            record(history, (Change){CHANGE_HIGHEST_ID, .index = scene->node_slots, .highest_id = scene->highest_id});
}

uint32_t history_add_node(History *history, NodeData data)
{
    keep_highest_id(history);
    if (!scene_unused_id(history->scene, &data.id))
        history_out_of_memory(history);
    if (!make_room(history))
        return NO_INDEX;
    return record_addition(history, CHANGE_NODE_ALIVE, scene_add_node(history->scene, data, &history->error));
}

uint32_t history_add_segment(History *history, uint32_t parent, uint32_t child, uint32_t keys, SegmentStyle style)
{
    if (!make_room(history))
        return NO_INDEX;
    uint32_t segment = scene_add_segment(history->scene, parent, child, keys, &history->error);
    if (segment != NO_INDEX && (style.group != 0 || style.has_radii))
        scene_set_segment_style(history->scene, segment, style);
    return record_addition(history, CHANGE_SEGMENT_ALIVE, segment);
}

uint32_t history_add_face(History *history, const uint32_t nodes[3], uint32_t keys, FaceStyle style)
{
    if (!make_room(history))
        return NO_INDEX;
    return record_addition(history, CHANGE_FACE_ALIVE,
                           scene_add_face(history->scene, nodes, keys, style, &history->error));
}

uint32_t history_add_group(History *history, SceneGroup group)
{
    if (!history_keep_settings(history))
        return NO_INDEX;
    uint32_t slot = scene_add_group(history->scene, group, &history->error);
    history->failed = slot == NO_INDEX;
    return slot;
}

static bool mark_and_reserve(History *history, size_t additions, SceneMark *mark)
{
    *mark = (SceneMark){history->scene->node_slots, history->scene->segment_slots, history->scene->face_slots};
    if (!history->failed && !ARRAY_RESERVE(history->open, history->open_capacity, history->open_count + additions + 1))
        history_out_of_memory(history);
    return !history->failed;
}

bool history_mark(History *history, size_t additions, SceneMark *mark)
{
    history_keep_settings(history);
    history_keep_animation(history);
    return mark_and_reserve(history, additions, mark);
}

void history_take_additions(History *history, SceneMark mark)
{
    for (uint32_t node = mark.node_slots; node < history->scene->node_slots; node++)
        if (history->scene->nodes[node].alive)
            record(history, (Change){.kind = CHANGE_NODE_ALIVE, .index = node});
    for (uint32_t segment = mark.segment_slots; segment < history->scene->segment_slots; segment++)
        if (history->scene->segments[segment].alive)
            record(history, (Change){.kind = CHANGE_SEGMENT_ALIVE, .index = segment});
    for (uint32_t face = mark.face_slots; face < history->scene->face_slots; face++)
        if (history->scene->faces[face].alive)
            record(history, (Change){.kind = CHANGE_FACE_ALIVE, .index = face});
}

void history_add_subgraph(History *history, SubgraphCopy copy)
{
    SceneMark mark;
    keep_highest_id(history);
    if (!mark_and_reserve(
            history, copy.subgraph->nodes.count + copy.subgraph->segments.count + copy.subgraph->faces.count, &mark))
        return;
    copy.new_ids = true;
    bool ok = subgraph_copy(history->scene, copy, &history->error);
    history_take_additions(history, mark);
    history->failed = !ok;
}

void history_reverse_segment(History *history, uint32_t segment)
{
    record_and_apply(history, CHANGE_SEGMENT_DIRECTION, segment);
}

// For a node that is about to lose a segment or a face of that group.
static void keep_group_if_left_alone(History *history, uint32_t node, uint16_t group)
{
    Node held = history->scene->nodes[node];
    if (held.degree + held.face_degree == 1 && held.data.style.group != group && history_keep_style(history, node)) {
        held.data.style.group = group;
        scene_set_node(history->scene, node, held.data);
    }
}

void history_remove_segment(History *history, uint32_t segment)
{
    const Segment *removed = &history->scene->segments[segment];
    if (!removed->alive)
        return;
    for (int end = 0; end < 2; end++)
        keep_group_if_left_alone(history, removed->nodes[end], removed->style.group);
    record_and_apply(history, CHANGE_SEGMENT_ALIVE, segment);
}

void history_remove_face(History *history, uint32_t face)
{
    const Face *removed = &history->scene->faces[face];
    if (!removed->alive)
        return;
    for (int corner = 0; corner < 3; corner++)
        keep_group_if_left_alone(history, removed->nodes[corner], removed->style.group);
    record_and_apply(history, CHANGE_FACE_ALIVE, face);
}

void history_remove_node(History *history, uint32_t node)
{
    const Node *removed = &history->scene->nodes[node];
    while (!history->failed && removed->first_segment != NO_INDEX)
        history_remove_segment(history, removed->first_segment);
    while (!history->failed && removed->first_face != NO_INDEX)
        history_remove_face(history, removed->first_face);
    if (removed->alive)
        record_and_apply(history, CHANGE_NODE_ALIVE, node);
}

static size_t step_bytes(const Step *step)
{
    size_t bytes = sizeof *step + step->count * sizeof *step->changes;
    for (size_t i = 0; i < step->count; i++) {
        if (step->changes[i].kind == CHANGE_SETTINGS)
            bytes += settings_snapshot_bytes(step->changes[i].settings);
        else if (step->changes[i].kind == CHANGE_ANIMATION)
            bytes += step->animation_bytes;
    }
    return bytes;
}

static void release_step(History *history, Step *step)
{
    history->bytes -= step_bytes(step);
    free_snapshots(step->changes, step->count);
    free(step->changes);
}

static void forget_oldest_steps(History *history)
{
    size_t forgotten = 0;
    while (history->bytes > HISTORY_MAX_BYTES && forgotten + 1 < history->step_count) {
        history->forgotten_serial = history->steps[forgotten].serial;
        release_step(history, &history->steps[forgotten++]);
    }
    history->done = history->step_count -= forgotten;
    if (forgotten > 0)
        memmove(history->steps, history->steps + forgotten, history->step_count * sizeof *history->steps);
}

static void push_open_step(History *history, StepLabel label)
{
    while (history->step_count > history->done)
        release_step(history, &history->steps[--history->step_count]);
    Change *trimmed = allocate_resized(history->open, history->open_count, sizeof *trimmed);
    Step step = {label, ++history->last_serial, trimmed ? trimmed : history->open, history->open_count,
                 animation_bytes(history->scene->animation)};
    history->steps[history->step_count++] = step;
    history->bytes += step_bytes(&step);
    history->open = NULL;
    history->open_count = history->open_capacity = 0;
    forget_oldest_steps(history);
}

// A step may remove nodes that it made, as the mirror does with a twin that lands on the plane. Renumber the rest.
static void close_id_gaps(History *history)
{
    Scene *scene = history->scene;
    const Change *first = history->open;
    while (first->kind != CHANGE_HIGHEST_ID)
        first++;
    if (scene->highest_id == INT64_MAX)
        return; // The new ids fill gaps among the old.
    int64_t id = first->highest_id;
    for (uint32_t node = first->index; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        if (!scene->nodes[node].alive) {
            scene->nodes[node].data.id = first->highest_id; // It is alive only partway through an undo or a redo.
        } else if (data.id != ++id) {
            data.id = id;
            scene_set_node(scene, node, data);
        }
    }
    scene->highest_id = id;
}

void history_carry_poses(History *history)
{
    Scene *scene = history->scene;
    if (history->failed || history->open_count == history->kept_animation ||
        animation_move_count(scene->animation) == 0)
        return;
    apply_backward(scene, history->open, history->open_count);
    Scene *before = scene_copy(scene);
    for (size_t i = 0; i < history->open_count; i++)
        apply(scene, &history->open[i]);
    Animation *carried = before ? animation_copy(scene->animation) : NULL;
    if (!carried)
        history_out_of_memory(history);
    else if (!animation_retarget(carried, before, scene, &history->error))
        history->failed = true;
    if (!history->failed && !animation_equal(carried, scene->animation) && history_keep_animation(history)) {
        Animation *replaced = scene->animation;
        scene->animation = carried;
        carried = replaced;
    }
    animation_destroy(carried);
    scene_destroy(before);
}

bool history_commit(History *history, StepLabel label, Error *error)
{
    bool changed = false;
    for (size_t i = 0; !changed && i < history->open_count; i++)
        changed = changes_something(history->scene, &history->open[i]);
    if (changed && !ARRAY_RESERVE(history->steps, history->step_capacity, history->done + 1))
        history_out_of_memory(history);
    if (history->adds_nodes && !history->failed)
        close_id_gaps(history);
    if (changed)
        history_carry_poses(history);
    if (history->failed) {
        history_cancel(history);
        return error_set(error, "%s", history->error.text);
    }
    if (changed)
        push_open_step(history, label);
    empty_open_step(history);
    return true;
}

void history_cancel(History *history)
{
    apply_backward(history->scene, history->open, history->open_count);
    empty_open_step(history);
}

const Step *history_undo(History *history)
{
    history_cancel(history);
    if (history->done == 0)
        return NULL;
    Step *step = &history->steps[--history->done];
    apply_backward(history->scene, step->changes, step->count);
    return step;
}

const Step *history_redo(History *history)
{
    history_cancel(history);
    if (history->done == history->step_count)
        return NULL;
    Step *step = &history->steps[history->done++];
    for (size_t i = 0; i < step->count; i++)
        apply(history->scene, &step->changes[i]);
    return step;
}

uint64_t history_state(const History *history)
{
    return history->done > 0 ? history->steps[history->done - 1].serial : history->forgotten_serial;
}

void history_release(History *history)
{
    for (size_t i = 0; i < history->step_count; i++)
        release_step(history, &history->steps[i]);
    empty_open_step(history);
    free(history->steps);
    free(history->open);
    *history = (History){0};
}
