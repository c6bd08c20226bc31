#include "viewer/commands/properties.h"

#include "edit/session/drag_set.h"
#include "scene/color.h"
#include "scene/graph/shortest_paths.h"
#include "scene/swc_types.h"

// A node with no colour of its own shows that of each group that it is in. This looks at its selected segments, or else
// at all that are shown.
static bool has_only_color(const EditSession *session, uint32_t node, uint32_t color)
{
    const Scene *scene = session->scene;
    const NodeData *data = &scene->nodes[node].data;
    if (data->style.has_color || scene->nodes[node].degree == 0)
        return color_in_group(data, &scene->groups[data->style.group]) == color;
    bool any_selected = false, selected_match = true, shown_match = true;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        const SceneGroup *group = &scene->groups[scene->segments[s].style.group];
        bool selected = selection_has_segment(&session->selection, scene, s),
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
    uint64_t selection_revision = selection->nodes.revision + selection->segments.revision;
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

// Each setting replaces the last in the open step, which would otherwise grow with every movement of a slider.
static DragSet take_afresh(EditSession *session)
{
    DragSet drag_set = {0};
    history_cancel(&session->history);
    drag_set_take_selection(&drag_set, session, selection_last_node(&session->selection));
    return drag_set;
}

bool property_set_coordinate(EditSession *session, int axis, double value)
{
    DragSet drag_set = take_afresh(session);
    double center = vec3_component(box_center(selection_bounds(&session->selection, session->scene)), axis);
    bool movable = axis != 0 || !drag_set.straddles || value == center;
    for (size_t i = 0; movable && i < drag_set.count; i++) {
        Vec3 p = drag_set.held[i].start;
        double moved = value + (vec3_component(p, axis) - center);
        drag_set_place(&drag_set, session, i,
                       (Vec3){axis == 0 ? moved : p.x, axis == 1 ? moved : p.y, axis == 2 ? moved : p.z});
    }
    drag_set_release(&drag_set);
    return movable;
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

bool property_set_length(EditSession *session, double length)
{
    const uint32_t *ends = session->scene->segments[selection_only_segment(&session->selection, session->scene)].nodes;
    Vec3 from = edit_session_position(session, ends[0]),
         along = vec3_sub(edit_session_position(session, ends[1]), from);
    if (vec3_length(along) == 0)
        return false;
    uint32_t twin = edit_session_twin(session, ends[1]);
    DragSet drag_set = {0};
    drag_set_take(&drag_set, session, ends[1], twin);
    if (twin == ends[0]) { // The other end mirrors this one, so each goes half the way.
        from = vec3_step(from, along, 0.5);
        length /= 2;
    }
    if (drag_set.count > 0)
        drag_set_place(&drag_set, session, 0, vec3_step(from, vec3_normalize(along), length));
    drag_set_release(&drag_set);
    return true;
}

void property_set_blend(EditSession *session, double blend)
{
    history_cancel(&session->history);
    if (history_keep_settings(&session->history))
        session->scene->settings.blend = clamp(blend, 0, SCENE_MAX_VALUE);
}
