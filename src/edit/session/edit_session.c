#include "edit/session/edit_session.h"

// How far from the exact mirror image a twin may be, as a fraction of the scene's diagonal. It allows for files whose
// numbers were once floats.
static const double TWIN_TOLERANCE = 1e-6;

static bool is_cut_part(const void *context, uint32_t part)
{
    const Shape *shape = context;
    return shape->parts[part].alive && shape_group_of(shape, part)->cut;
}

static void follow_cut_parts(EditSession *session, JournalChanges changes)
{
    const Shape *shape = session->shape;
    if (changes.everything)
        index_set_clear(&session->cut_parts);
    else if (changes.count > 0)
        index_set_filter(&session->cut_parts, is_cut_part, shape);
    size_t count = !shape->has_cuts ? 0 : changes.everything ? shape->part_slots : changes.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = changes.everything ? i : changes.entries[i];
        if (is_cut_part(shape, part))
            index_set_add(&session->cut_parts, part);
    }
    session->shape_seen = shape->journal.revision;
}

bool edit_session_start(EditSession *session, Scene *scene, Error *error)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    if (!shape) {
        scene_destroy(scene);
        return false;
    }
    *session = (EditSession){.scene = scene,
                             .shape = shape,
                             .history = {.scene = scene},
                             .group = scene->settings.group_order[0],
                             .focus = NO_INDEX,
                             .segments_before = scene->segment_count};
    follow_cut_parts(session, (JournalChanges){.everything = true});
    return true;
}

void edit_session_release(EditSession *session)
{
    index_set_release(&session->cut_parts);
    index_set_release(&session->copies);
    index_set_release(&session->meeting_twins);
    shape_destroy(session->unhidden_shape);
    selection_release(&session->selection);
    history_release(&session->history);
    shape_destroy(session->shape);
    scene_destroy(session->scene);
    *session = (EditSession){0};
}

bool edit_session_refresh(EditSession *session, Error *error)
{
    if (session->history.open_count == 0)
        session->focus = selection_last_node(&session->selection);
    if (session->selection.nodes.count > 0 && session->selection_seen != session->selection.nodes.revision)
        session->group = edit_session_selected_group(session);
    session->selection_seen = session->selection.nodes.revision;
    if (!shape_update(session->shape, session->scene, error))
        return false;
    follow_cut_parts(session, journal_since(&session->shape->journal, session->shape_seen));
    return true;
}

static void repair_active_group(EditSession *session)
{
    const Scene *scene = session->scene;
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (scene->settings.group_order[place] == session->group)
            return;
    session->group = scene->settings.group_order[0];
}

void edit_session_end_step(EditSession *session, uint32_t focus)
{
    session->segments_before = session->scene->segment_count;
    index_set_clear(&session->copies);
    index_set_clear(&session->meeting_twins);
    repair_active_group(session);
    size_t before = session->selection.nodes.count;
    selection_prune(&session->selection, session->scene);
    if (before > 0 && session->selection.nodes.count == 0 && focus != NO_INDEX)
        selection_add_node(&session->selection, session->scene, focus);
}

void edit_session_note_copy(EditSession *session, uint32_t node)
{
    if (node != NO_INDEX)
        index_set_add(&session->copies, node);
}

void edit_session_note_twins(EditSession *session, uint32_t node, uint32_t twin)
{
    IndexSet *pairs = &session->meeting_twins;
    if (index_set_has(pairs, node) || index_set_has(pairs, twin))
        return;
    index_set_add(pairs, node);
    index_set_add(pairs, twin);
}

void edit_session_cancel(EditSession *session)
{
    history_cancel(&session->history);
    edit_session_end_step(session, session->focus);
}

const char *edit_session_undo(EditSession *session)
{
    const Step *step = history_undo(&session->history);
    edit_session_end_step(session, step ? step->label.focus : NO_INDEX);
    return step ? step->label.name : NULL;
}

const char *edit_session_redo(EditSession *session)
{
    const Step *step = history_redo(&session->history);
    edit_session_end_step(session, NO_INDEX);
    return step ? step->label.name : NULL;
}

void edit_session_release_set(EditSession *session, IndexSet *set)
{
    if (set->failed)
        history_out_of_memory(&session->history);
    index_set_release(set);
}

bool edit_session_hides_any(const EditSession *session)
{
    const Scene *scene = session->scene;
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (scene->groups[scene->settings.group_order[place]].hidden)
            return true;
    return false;
}

const Shape *edit_session_unhidden_shape(EditSession *session)
{
    if (!edit_session_hides_any(session))
        return session->shape;
    if (!session->unhidden_shape)
        return session->unhidden_shape = shape_create(session->scene, (ShapeOptions){.shows_hidden = true}, NULL);
    return shape_update(session->unhidden_shape, session->scene, NULL) ? session->unhidden_shape : NULL;
}

SegmentStyle edit_session_style_at(const EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    SegmentStyle style = {.group = scene->nodes[node].data.style.group};
    int best = -1;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        SegmentStyle own = scene->segments[s].style;
        int end = scene->segments[s].nodes[1] == node;
        int rank = 4 * !scene->groups[own.group].hidden + 2 * (own.group == session->group) + end;
        if (rank > best) {
            best = rank;
            style = (SegmentStyle){{own.radii[end], own.radii[end]}, own.group, own.has_radii};
        }
    }
    return style;
}

uint16_t edit_session_group_for_new(EditSession *session)
{
    SceneGroup *group = &session->scene->groups[session->group];
    if (group->hidden && history_keep_settings(&session->history))
        group->hidden = false;
    return session->group;
}

uint16_t edit_session_selected_group(const EditSession *session)
{
    const Scene *scene = session->scene;
    uint32_t node = selection_last_node(&session->selection);
    uint16_t group = edit_session_style_at(session, node).group;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        if (selection_has_segment(&session->selection, scene, s)) {
            group = scene->segments[s].style.group;
            if (group == session->group)
                break;
        }
    }
    return group;
}

void edit_session_adopt_default_radius(EditSession *session)
{
    Scene *scene = session->scene;
    if (scene_has_radii(scene))
        return;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.style.radius = min_of(session->shape->default_radius, SCENE_MAX_VALUE);
        if (scene->nodes[node].alive && history_keep_style(&session->history, node))
            scene_set_node(scene, node, data);
    }
}

uint32_t edit_session_find_image(const EditSession *session, uint32_t node)
{
    Vec3 image = mirror_point(edit_session_position(session, node));
    double tolerance = TWIN_TOLERANCE * box_diagonal(session->shape->tree.nodes[0].box), least = INFINITY;
    if (session->model_twins)
        return session->model_twins[node] == node && 2 * fabs(image.x) <= tolerance ? node : NO_INDEX;
    if (2 * fabs(image.x) <= tolerance)
        return node;
    uint32_t twin = NO_INDEX, group = edit_session_style_at(session, node).group;
    TreeWalk walk;
    tree_walk_start(&walk, &session->shape->tree, box_of_sphere(image, tolerance));
    for (uint32_t part; tree_walk_next(&walk, &part);) {
        for (int end = 0; end < 2; end++) {
            uint32_t other = session->shape->parts[part].nodes[end];
            double distance = vec3_distance(edit_session_position(session, other), image);
            // An eye and its socket may share a centre.
            double rank = distance + (shape_group_of(session->shape, part)->slot == group ? 0 : 2 * tolerance);
            if (distance <= tolerance && rank <= least && session->scene->nodes[other].alive) {
                least = rank;
                twin = other;
            }
        }
    }
    return twin;
}

uint32_t edit_session_twin_segment(const EditSession *session, uint32_t segment)
{
    const uint32_t *ends = session->scene->segments[segment].nodes;
    uint32_t a = edit_session_twin(session, ends[0]), b = edit_session_twin(session, ends[1]);
    uint32_t twin = a != NO_INDEX && b != NO_INDEX ? scene_find_segment(session->scene, a, b) : NO_INDEX;
    return twin != NO_INDEX && segment_is_shown(session->scene, twin) ? twin : NO_INDEX;
}

void edit_session_add_twin_segments(const EditSession *session, IndexSet *segments)
{
    for (size_t i = 0, count = segments->count; i < count; i++) {
        uint32_t twin = edit_session_twin_segment(session, segments->members[i]);
        if (twin != NO_INDEX)
            index_set_add(segments, twin);
    }
}
