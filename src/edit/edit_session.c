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
    *session = (EditSession){.scene = scene, .shape = shape, .history = {.scene = scene}, .focus = NO_INDEX};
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

// When what was selected is gone, goes back to where the user was before making it.
static void repair_selection(EditSession *session, uint32_t focus)
{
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

uint32_t edit_session_twin(const EditSession *session, uint32_t node)
{
    if (!session->mirror)
        return NO_INDEX;
    Vec3 image = mirror_point(edit_session_position(session, node));
    double least = TWIN_TOLERANCE * box_diagonal(shape_bounds(session->shape));
    if (2 * fabs(image.x) <= least)
        return node;
    uint32_t twin = NO_INDEX;
    TreeWalk walk;
    tree_walk_start(&walk, &session->shape->tree, box_of_sphere(image, least));
    for (uint32_t part; tree_walk_next(&walk, &part);) {
        for (int end = 0; end < 2; end++) {
            uint32_t other = session->shape->parts[part].nodes[end];
            double distance = vec3_distance(edit_session_position(session, other), image);
            if (distance <= least && session->scene->nodes[other].alive && !scene_is_folded(session->scene, other)) {
                least = distance;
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
