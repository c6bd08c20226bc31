#include "edit/topology/own_radius.h"

#include "base/allocate.h"

OwnRadiusState own_radius_state(const EditSession *session)
{
    const Scene *scene = session->scene;
    OwnRadiusState state = OWN_RADIUS_NO_SEGMENT;
    for (size_t i = 0; i < session->selection.nodes.count; i++) {
        uint32_t node = session->selection.nodes.members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
            if (!selection_has_segment(&session->selection, scene, s))
                continue;
            if (!scene->segments[s].style.has_radii)
                return OWN_RADIUS_NOT_ALL;
            state = OWN_RADIUS_ALL;
        }
    }
    return state;
}

static void set_node_radius(EditSession *session, uint32_t node, double radius)
{
    NodeData data = session->scene->nodes[node].data;
    data.style.radius = radius;
    if (history_keep_style(&session->history, node))
        scene_set_node(session->scene, node, data);
}

void own_radius_set(EditSession *session, bool own)
{
    Scene *scene = session->scene;
    IndexSet segments = {0};
    selection_gather_segments(&session->selection, scene, &segments);
    edit_session_add_twin_segments(session, &segments);
    if (own && segments.count > 0)
        edit_session_adopt_default_radius(session);
    for (size_t i = 0; i < segments.count; i++) {
        uint32_t segment = segments.members[i];
        Segment old = scene->segments[segment];
        SegmentStyle style = {.group = old.style.group, .has_radii = own};
        for (int end = 0; end < 2; end++) {
            double radius = scene_segment_radius(scene, segment, end);
            if (own)
                style.radii[end] = radius;
            else if (scene->nodes[old.nodes[end]].data.style.radius == 0) // The segment would vanish there.
                set_node_radius(session, old.nodes[end], radius);
        }
        if (history_keep_segment_style(&session->history, segment))
            scene_set_segment_style(scene, segment, style);
    }
    if (segments.failed)
        history_out_of_memory(&session->history);
    index_set_release(&segments);
}

typedef struct {
    bool any_selected, sets_node;
    double radius;
} Resizing;

static Resizing resizing_at(const EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    Resizing resizing = {.sets_node = true, .radius = edit_session_radius(session, node)};
    if (scene->segments_with_radii == 0 || scene->nodes[node].degree == 0)
        return resizing;
    bool shows_node[2] = {false, false}; // among the unselected segments, and the selected
    double thickest[2] = {0, 0};
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        bool selected = selection_has_segment(&session->selection, scene, s);
        resizing.any_selected |= selected;
        shows_node[selected] |= !scene->segments[s].style.has_radii;
        thickest[selected] =
            max_of(thickest[selected], scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node));
    }
    resizing.sets_node = shows_node[resizing.any_selected];
    if (!resizing.sets_node)
        resizing.radius = thickest[resizing.any_selected];
    return resizing;
}

double own_radius_at(const EditSession *session, uint32_t node)
{
    return resizing_at(session, node).radius;
}

static void list_end(EditSession *session, uint32_t segment, uint32_t node, double share, OwnEndList *list)
{
    if (segment == NO_INDEX || !session->scene->segments[segment].style.has_radii)
        return;
    if (ARRAY_RESERVE(list->ends, list->capacity, list->count + 1))
        list->ends[list->count++] = (OwnEnd){segment, session->scene->segments[segment].nodes[1] == node, share};
    else
        history_out_of_memory(&session->history);
}

bool own_radius_list_ends(EditSession *session, uint32_t node, uint32_t twin, OwnEndList *list)
{
    const Scene *scene = session->scene;
    Resizing resizing = resizing_at(session, node);
    if (resizing.sets_node && !resizing.any_selected)
        return true;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        if (!scene->segments[s].style.has_radii ||
            (resizing.any_selected && !selection_has_segment(&session->selection, scene, s)))
            continue;
        double radius = scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node);
        double share = resizing.radius > 0 ? radius / resizing.radius : 1;
        list_end(session, s, node, share, list);
        uint32_t other_twin = edit_session_twin(session, scene_other_end(scene, s, node));
        if (twin != NO_INDEX && other_twin != NO_INDEX)
            list_end(session, scene_find_segment(scene, twin, other_twin), twin, share, list);
    }
    return resizing.sets_node;
}
