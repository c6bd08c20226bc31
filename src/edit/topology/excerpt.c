#include "edit/topology/excerpt.h"

#include "base/allocate.h"
#include "edit/groups/group_edit.h"
#include "edit/topology/occupancy.h"
#include "scene/graph/scene_append.h"
#include "scene/group_names.h"
#include "scene/measure.h"

static const double SAME_PLACE = 1e-6; // of a step; sums of steps differ by rounding

static bool is_selected(const void *context, uint32_t segment)
{
    const EditSession *session = context;
    return selection_has_segment(&session->selection, session->scene, segment);
}

static bool is_selected_face(const void *context, uint32_t face)
{
    const EditSession *session = context;
    return selection_has_member(&session->selection, session->scene, member_of_face(face));
}

// A node that is copied without its members stays in the group that it is drawn in.
static bool use_drawn_group(void *context, uint32_t node, NodeData *copy)
{
    copy->style.group = edit_session_style_at(context, node).group;
    return true;
}

// By slot, the groups of the subgraph's members and of the nodes that it leaves alone. NULL when out of memory.
static bool *groups_in_use(const EditSession *session, const Subgraph *subgraph)
{
    const Scene *scene = session->scene;
    bool *used = allocate_zeroed(scene->group_slots, sizeof *used);
    bool *joined = allocate_zeroed(scene->node_slots, sizeof *joined);
    if (!used || !joined) {
        free(used);
        free(joined);
        return NULL;
    }
    for (size_t i = 0; i < subgraph->segments.count; i++) {
        const Segment *segment = &scene->segments[subgraph->segments.items[i]];
        used[segment->style.group] = joined[segment->nodes[0]] = joined[segment->nodes[1]] = true;
    }
    for (size_t i = 0; i < 3 * subgraph->faces.count; i++) {
        const Face *face = &scene->faces[subgraph->faces.items[i / 3]];
        used[face->style.group] = joined[face->nodes[i % 3]] = true;
    }
    for (size_t i = 0; i < subgraph->nodes.count; i++)
        if (!joined[subgraph->nodes.items[i]])
            used[edit_session_style_at(session, subgraph->nodes.items[i]).group] = true;
    free(joined);
    return used;
}

Scene *excerpt_take(const EditSession *session)
{
    const Scene *scene = session->scene;
    Scene *excerpt = scene_create_groupless();
    Subgraph selected = {0};
    bool ok = excerpt &&
              u32_list_append(&selected.nodes, session->selection.nodes.members, session->selection.nodes.count) &&
              subgraph_add_segments(&selected, scene, is_selected, session) &&
              subgraph_add_faces(&selected, scene, is_selected_face, session);
    bool *groups = ok ? groups_in_use(session, &selected) : NULL;
    AppendOptions options = {.groups = groups, .members = &selected, .edit = {use_drawn_group, (void *)session}};
    ok = groups && scene_append(excerpt, scene, options, NULL);
    free(groups);
    subgraph_release(&selected);
    if (!ok) {
        scene_destroy(excerpt);
        return NULL;
    }
    excerpt->settings.blend = scene->settings.blend;
    excerpt->settings.z_up = scene->settings.z_up;
    excerpt->settings.unit = scene->settings.unit;
    return excerpt;
}

typedef struct {
    const Scene *excerpt;
    Subgraph members;
    Occupancy occupancy;
    Vec3 shift;
    double default_radius;
    bool has_image, placing_image; // in the mirror
} Insertion;

static Vec3 shifted_position(const Insertion *insertion, uint32_t node)
{
    return scene_within_limits(vec3_add(insertion->excerpt->nodes[node].data.position, insertion->shift));
}

static bool lands_on_a_node(const Insertion *insertion)
{
    for (size_t i = 0; i < insertion->members.nodes.count; i++) {
        Vec3 p = shifted_position(insertion, insertion->members.nodes.items[i]);
        if (occupancy_has(&insertion->occupancy, p, 0) ||
            (insertion->has_image && occupancy_has(&insertion->occupancy, mirror_point(p), 0)))
            return true;
    }
    return false;
}

static Vec3 usable_step(const Scene *excerpt, Vec3 step, bool mirror)
{
    double length = vec3_length(step) > 0 ? vec3_length(step) : scene_typical_radius(excerpt);
    step.x = mirror ? 0 : step.x;
    return vec3_length(step) >= length / 4 ? step : (Vec3){0, length, length};
}

// False if there is no free place within the limits of a scene.
static bool choose_shift(Insertion *insertion, Vec3 step)
{
    enum { SINGLE_STEPS = 1000 }; // After these the count doubles, to get clear of any scene quickly.
    for (int tries = 1; lands_on_a_node(insertion); tries++) {
        // Near the limit, the way back may be the only free one.
        double count = tries <= SINGLE_STEPS ? tries : SINGLE_STEPS * pow(-2, tries - SINGLE_STEPS);
        insertion->shift = vec3_scale(step, count);
        if (!(vec3_length(insertion->shift) <= 4 * SCENE_MAX_VALUE))
            return false;
    }
    return true;
}

// The mirror image comes second, and shares the nodes that lie on the plane.
static bool place_node(void *context, uint32_t node, NodeData *copy)
{
    const Insertion *insertion = context;
    Vec3 p = shifted_position(insertion, node);
    copy->position = insertion->placing_image ? mirror_point(p) : p;
    copy->style.radius += insertion->default_radius;
    return !insertion->placing_image || !occupancy_same_cell(&insertion->occupancy, p, copy->position);
}

static uint16_t adopt_group(EditSession *session, const Scene *excerpt, uint32_t slot, uint32_t text_offset)
{
    Scene *scene = session->scene;
    SceneGroup group = excerpt->groups[slot];
    uint32_t namesake = group_find(scene, scene_group_name(excerpt, slot));
    if (namesake != NO_INDEX && scene->groups[namesake].op == group.op)
        return (uint16_t)namesake;
    group.moved = (Vec3){0, 0, 0};
    group.blend = scene_group_blend(excerpt, slot);
    group.has_blend |= group.blend != scene->settings.blend;
    group.keys = scene_imported_handle(group.keys, text_offset);
    group_edit_add(session, scene_group_name(excerpt, slot), group);
    return session->group;
}

static void show_group(EditSession *session, uint16_t slot)
{
    if (session->scene->groups[slot].hidden && history_keep_settings(&session->history))
        session->scene->groups[slot].hidden = false;
}

// Shows the groups that the copies went into, and selects the copies.
static void reveal(EditSession *session, SceneMark since)
{
    const Scene *scene = session->scene;
    for (uint32_t s = since.segment_slots; s < scene->segment_slots; s++)
        show_group(session, scene->segments[s].style.group);
    for (uint32_t face = since.face_slots; face < scene->face_slots; face++)
        show_group(session, scene->faces[face].style.group);
    selection_clear(&session->selection);
    for (uint32_t node = since.node_slots; node < scene->node_slots && !session->history.failed; node++) {
        if (node_is_lone(&scene->nodes[node]))
            show_group(session, scene->nodes[node].data.style.group);
        selection_add_node(&session->selection, scene, node);
    }
}

static void insert(EditSession *session, Insertion *insertion, SubgraphCopy copy, uint16_t *group_of)
{
    Scene *scene = session->scene;
    const Scene *excerpt = insertion->excerpt;
    // Whichever of the two has no radii would otherwise vanish beside the other.
    if (scene_has_radii(excerpt))
        edit_session_adopt_default_radius(session);
    else if (scene_has_radii(scene))
        insertion->default_radius = scene_typical_radius(scene);
    if (scene->node_count == 0 && history_keep_settings(&session->history)) {
        scene->settings.blend = excerpt->settings.blend;
        scene->settings.unit = scene->settings.unit == UNIT_UNKNOWN ? excerpt->settings.unit : scene->settings.unit;
    }
    for (uint32_t place = 0; place < excerpt->settings.group_count; place++) {
        uint16_t slot = excerpt->settings.group_order[place];
        group_of[slot] = adopt_group(session, excerpt, slot, copy.text_offset);
    }
    SceneMark before = {scene->node_slots, scene->segment_slots, scene->face_slots};
    history_add_subgraph(&session->history, copy);
    reveal(session, before);
    insertion->placing_image = true;
    if (insertion->has_image)
        history_add_subgraph(&session->history, copy);
}

void excerpt_insert(EditSession *session, const Scene *excerpt, Vec3 step)
{
    step = usable_step(excerpt, step, session->mirror);
    Box bounds = scene_bounds(excerpt);
    Insertion insertion = {excerpt, .occupancy = {session->scene, .cell_size = SAME_PLACE * vec3_length(step)},
                           .has_image = session->mirror && (bounds.low.x >= 0 || bounds.high.x <= 0)};
    uint16_t *group_of = allocate_zeroed(excerpt->group_slots, sizeof *group_of);
    SubgraphCopy copy = {excerpt, &insertion.members, allocate_zeroed(excerpt->node_slots, sizeof(uint32_t)), group_of,
                         .edit = {place_node, &insertion}};
    if (!group_of || !copy.node_of || !subgraph_of_groups(&insertion.members, excerpt, NULL) ||
        !occupancy_fill(&insertion.occupancy) || !scene_import_text(session->scene, excerpt, &copy.text_offset))
        history_out_of_memory(&session->history);
    else if (!choose_shift(&insertion, step))
        history_fail(&session->history, "there is no free place for it within the limit of 1e15");
    else
        insert(session, &insertion, copy, group_of);
    index_table_release(&insertion.occupancy.table);
    subgraph_release(&insertion.members);
    free(copy.node_of);
    free(group_of);
}

bool excerpt_step_off_original(const Scene *scene, Scene *file, Vec3 step)
{
    step = usable_step(file, step, false);
    Insertion insertion = {file,
                           .occupancy = {scene, SAME_PLACE * vec3_length(step), .by_radius = scene_has_radii(file)}};
    const U32List *nodes = &insertion.members.nodes;
    bool repeats = file->node_count > 0 && file->node_count <= scene->node_count &&
                   subgraph_of_groups(&insertion.members, file, NULL) && occupancy_fill(&insertion.occupancy);
    for (size_t i = 0; repeats && i < nodes->count; i++) {
        const NodeData *node = &file->nodes[nodes->items[i]].data;
        repeats = occupancy_has(&insertion.occupancy, node->position, node->style.radius);
    }
    index_table_release(&insertion.occupancy.table);
    insertion.occupancy = (Occupancy){scene, .cell_size = insertion.occupancy.cell_size};
    repeats = repeats && occupancy_fill(&insertion.occupancy) && choose_shift(&insertion, step);
    for (size_t i = 0; repeats && i < nodes->count; i++)
        scene_move_node(file, nodes->items[i], shifted_position(&insertion, nodes->items[i]));
    index_table_release(&insertion.occupancy.table);
    subgraph_release(&insertion.members);
    return repeats;
}
