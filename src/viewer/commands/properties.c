#include "viewer/commands/properties.h"

#include "edit/session/drag_set.h"
#include "scene/color.h"
#include "scene/graph/shortest_paths.h"
#include "scene/swc_types.h"
#include "viewer/editor.h"

// A node with no colour of its own shows that of each group that it is in. This looks at its selected members, or else
// at all that are shown.
static bool has_only_color(const EditSession *session, uint32_t node, uint32_t color)
{
    const Scene *scene = session->scene;
    const NodeData *data = &scene->nodes[node].data;
    if (data->style.has_color || node_is_lone(&scene->nodes[node]))
        return color_in_group(data, &scene->groups[data->style.group]) == color;
    bool any_selected = false, selected_match = true, shown_match = true;
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        const SceneGroup *group = &scene->groups[member_style(scene, m).group];
        bool selected = selection_has_member(&session->selection, scene, m),
             matches = color_in_group(data, group) == color;
        any_selected |= selected;
        selected_match &= matches || !selected;
        shown_match &= matches || group->hidden;
    }
    return any_selected ? selected_match : shown_match;
}

void summary_update(SelectionSummary *summary, const EditSession *session)
{
    const Scene *scene = session->scene;
    const Selection *selection = &session->selection;
    uint64_t revision = scene->journal.revision + session->shape->journal.revision; // The latter follows the groups.
    uint64_t selection_revision = selection->nodes.revision + selection->segments.revision + selection->faces.revision;
    if (summary->serial == session->shape->serial && summary->revision == revision &&
        summary->selection_revision == selection_revision)
        return;
    const NodeData *last = &scene->nodes[selection_last_node(selection)].data;
    *summary = (SelectionSummary){.center = box_center(selection_bounds(selection, scene)),
                                  .radius = own_radius_of_selection(session),
                                  .color = color_in_group(last, &scene->groups[edit_session_selected_group(session)]),
                                  .own_radius = own_radius_state(session),
                                  .type = swc_type_of(last),
                                  .serial = session->shape->serial,
                                  .revision = revision,
                                  .selection_revision = selection_revision};
    for (size_t i = 0; i < selection->nodes.count; i++) {
        uint32_t node = selection->nodes.members[i];
        summary->has_mixed_types |= swc_type_of(&scene->nodes[node].data) != summary->type;
        summary->has_mixed_colors = summary->has_mixed_colors || !has_only_color(session, node, summary->color);
    }
}

double summary_path_length(SelectionSummary *summary, const EditSession *session)
{
    const uint32_t *nodes = session->selection.nodes.members;
    if (!summary->has_path && session->history.open_count > 0)
        return NAN;
    if (!summary->has_path)
        summary->path_length = shortest_path_between(session->scene, nodes[0], nodes[1], NULL);
    summary->has_path = true;
    return summary->path_length;
}

// Each call replaces the open step, which would otherwise grow with every movement of a slider.
static DragSet take_afresh(EditSession *session)
{
    DragSet drag_set = {0};
    history_cancel(&session->history);
    drag_set_take_selection(&drag_set, session, selection_last_node(&session->selection));
    return drag_set;
}

// Releases the drag set. If the move did not come out as asked, takes it back and says why.
static bool check_move(DragSet *drag_set, EditSession *session, bool as_asked, Error *error)
{
    bool locked = drag_set_is_locked(drag_set);
    drag_set_release(drag_set);
    if ((as_asked && !locked) || session->history.failed)
        return true;
    history_cancel(&session->history);
    return error_set(error, locked ? HELD_BY_HIDDEN_GROUP : "That would go past the scene's limit of 1e15");
}

bool property_set_center(EditSession *session, int axis, double value, Error *error)
{
    DragSet drag_set = take_afresh(session);
    double center = vec3_component(box_center(selection_bounds(&session->selection, session->scene)), axis);
    if (axis == 0 && drag_set.straddles && value != center) {
        drag_set_release(&drag_set);
        return error_set(error, HELD_BY_MIRROR);
    }
    bool within_limits = true;
    for (size_t i = 0; i < drag_set.count; i++) {
        Vec3 p = drag_set.held[i].start;
        double moved = value + (vec3_component(p, axis) - center);
        within_limits &= fabs(moved) <= SCENE_MAX_VALUE;
        drag_set_place(&drag_set, session, i,
                       (Vec3){axis == 0 ? moved : p.x, axis == 1 ? moved : p.y, axis == 2 ? moved : p.z});
    }
    return check_move(&drag_set, session, within_limits, error);
}

void property_set_radius(EditSession *session, double radius)
{
    DragSet drag_set = take_afresh(session);
    for (size_t i = 0; i < drag_set.count; i++)
        drag_set_set_radius(&drag_set, session, i, radius);
    drag_set_release(&drag_set);
}

void property_set_color(EditSession *session, uint32_t color)
{
    DragSet drag_set = take_afresh(session);
    for (size_t i = 0; i < drag_set.count; i++)
        drag_set_paint(&drag_set, session, i, color);
    drag_set_release(&drag_set);
}

bool property_set_segment_length(EditSession *session, double length, Error *error)
{
    const uint32_t *ends = session->scene->segments[selection_only_segment(&session->selection, session->scene)].nodes;
    bool second_stays =
        edit_session_twin(session, ends[1]) == ends[1] && edit_session_twin(session, ends[0]) != ends[0];
    uint32_t fixed = ends[second_stays], moving = ends[!second_stays], twin = edit_session_twin(session, moving);
    Vec3 from = edit_session_position(session, fixed), along = vec3_sub(edit_session_position(session, moving), from);
    if (vec3_length(along) == 0)
        return error_set(error, "A segment of no length has no direction: move one end first");
    if (twin == fixed) { // The ends mirror each other, so each goes half the way.
        from = vec3_step(from, along, 0.5);
        length /= 2;
    }
    Vec3 to = vec3_step(from, vec3_normalize(along), length);
    DragSet drag_set = {0};
    drag_set_take(&drag_set, session, moving, twin);
    if (drag_set.count > 0)
        drag_set_place(&drag_set, session, 0, to);
    return check_move(&drag_set, session, vec3_equal(to, scene_within_limits(to)), error);
}

void property_set_blend(EditSession *session, double blend)
{
    history_cancel(&session->history);
    if (history_keep_settings(&session->history))
        session->scene->settings.blend = clamp(blend, 0, SCENE_MAX_VALUE);
}
