#include "edit_session.h"

// How far from the exact mirror image a twin may be, as a share of the scene's diagonal. It allows for files whose
// numbers were once floats.
static const double TWIN_TOLERANCE = 1e-6;

bool edit_session_start(EditSession *session, Scene *scene, Error *error)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    if (!shape) {
        scene_destroy(scene);
        return false;
    }
    *session = (EditSession){
        .scene = scene, .shape = shape, .history = {.scene = scene}, .group = scene->group_order[0], .focus = NO_INDEX};
    return true;
}

void edit_session_release(EditSession *session)
{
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
    return shape_update(session->shape, session->scene, error);
}

static void repair_active_group(EditSession *session)
{
    const Scene *scene = session->scene;
    for (uint32_t place = 0; place < scene->group_count; place++)
        if (scene->group_order[place] == session->group)
            return;
    session->group = scene->group_order[0];
}

// When what was selected is gone, goes back to where the user was before making it.
static void repair_selection(EditSession *session, uint32_t focus)
{
    repair_active_group(session);
    size_t before = session->selection.nodes.count;
    selection_prune(&session->selection, session->scene);
    if (before > 0 && session->selection.nodes.count == 0 && focus != NO_INDEX)
        selection_add_node(&session->selection, session->scene, focus);
}

bool edit_session_commit(EditSession *session, const char *name, Error *error)
{
    bool ok = history_commit(&session->history, (StepLabel){name, session->focus}, error);
    repair_selection(session, ok ? NO_INDEX : session->focus);
    return ok;
}

void edit_session_cancel(EditSession *session)
{
    history_cancel(&session->history);
    repair_selection(session, session->focus);
}

const char *edit_session_undo(EditSession *session)
{
    const Step *step = history_undo(&session->history);
    repair_selection(session, step ? step->label.focus : NO_INDEX);
    return step ? step->label.name : NULL;
}

const char *edit_session_redo(EditSession *session)
{
    const Step *step = history_redo(&session->history);
    repair_selection(session, NO_INDEX);
    return step ? step->label.name : NULL;
}

SegmentStyle edit_session_style_at(const EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    SegmentStyle style = {.group = scene->nodes[node].data.group};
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

uint32_t edit_session_twin(const EditSession *session, uint32_t node)
{
    if (!session->mirror)
        return NO_INDEX;
    Vec3 image = mirror_point(edit_session_position(session, node));
    double tolerance = TWIN_TOLERANCE * box_diagonal(session->shape->tree.nodes[0].box), least = INFINITY;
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
            if (distance <= tolerance && rank <= least && session->scene->nodes[other].alive &&
                !scene_is_folded(session->scene, other)) {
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
    return a != NO_INDEX && b != NO_INDEX ? scene_find_segment(session->scene, a, b) : NO_INDEX;
}
