#include "edit/session/edit_session.h"

// How far from the exact mirror image a twin may be, as a fraction of the scene's diagonal. It allows for files whose
// numbers were once floats.
static const double TWIN_TOLERANCE = 1e-6;

static bool is_ghost_part(const void *context, uint32_t part)
{
    const Shape *shape = context;
    return shape->parts[part].alive && !group_adds(shape_group_of(shape, part));
}

static void follow_ghost_parts(EditSession *session, JournalChanges changes)
{
    const Shape *shape = session->shape;
    if (changes.everything)
        index_set_clear(&session->ghost_parts);
    else if (changes.count > 0)
        index_set_filter(&session->ghost_parts, is_ghost_part, shape);
    size_t count = !shape->has_cuts && !shape->has_paint ? 0 : changes.everything ? shape->part_slots : changes.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = changes.everything ? i : changes.entries[i];
        if (is_ghost_part(shape, part))
            index_set_add(&session->ghost_parts, part);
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
                             .members_before = scene->segment_count + scene->face_count};
    follow_ghost_parts(session, (JournalChanges){.everything = true});
    return true;
}

void edit_session_release(EditSession *session)
{
    index_set_release(&session->ghost_parts);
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
    follow_ghost_parts(session, journal_since(&session->shape->journal, session->shape_seen));
    return true;
}

// Paint that is gone gives way to other paint, so that undoing a brush stroke leaves the brush in hand.
static void repair_active_group(EditSession *session)
{
    const Scene *scene = session->scene;
    uint16_t heir = scene->settings.group_order[0];
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        uint16_t slot = scene->settings.group_order[place];
        if (slot == session->group)
            return;
        if (scene->groups[slot].op == GROUP_PAINT && scene->groups[session->group].op == GROUP_PAINT)
            heir = slot;
    }
    session->group = heir;
}

void edit_session_end_step(EditSession *session, uint32_t focus)
{
    session->members_before = session->scene->segment_count + session->scene->face_count;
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
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        FaceStyle own = member_style(scene, m);
        int end = member_corner(scene, m, node);
        int rank = 8 * !scene->groups[own.group].hidden + 4 * !member_is_face(m) + 2 * (own.group == session->group) +
                   (end == 1);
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
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        if (selection_has_member(&session->selection, scene, m)) {
            group = member_style(scene, m).group;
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

Member edit_session_twin_member(const EditSession *session, Member member)
{
    MemberData image = {.size = member_size(member)};
    for (int i = 0; i < image.size; i++)
        image.nodes[i] = edit_session_twin(session, member_nodes(session->scene, member)[i]);
    Member twin = member_find(session->scene, image);
    return twin != NO_INDEX && member_is_shown(session->scene, twin) ? twin : NO_INDEX;
}

uint32_t edit_session_twin_segment(const EditSession *session, uint32_t segment)
{
    Member twin = edit_session_twin_member(session, member_of_segment(segment));
    return twin != NO_INDEX ? member_slot(twin) : NO_INDEX;
}

void edit_session_add_twin_members(const EditSession *session, IndexSet *members)
{
    for (size_t i = 0, count = members->count; i < count; i++) {
        Member twin = edit_session_twin_member(session, members->members[i]);
        if (twin != NO_INDEX)
            index_set_add(members, twin);
    }
}
