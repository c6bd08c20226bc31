#include "draft.h"

// How far from the exact mirror image a twin may be, as a share of the scene's diagonal. It allows for files whose
// numbers were once floats.
static const double TWIN_TOLERANCE = 1e-6;

bool draft_start(Draft *draft, Scene *scene, Error *error)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    if (!shape) {
        scene_destroy(scene);
        return false;
    }
    *draft = (Draft){.scene = scene, .shape = shape, .history = {.scene = scene}, .focus = NO_INDEX};
    return true;
}

void draft_release(Draft *draft)
{
    selection_release(&draft->selection);
    history_release(&draft->history);
    shape_destroy(draft->shape);
    scene_destroy(draft->scene);
    *draft = (Draft){0};
}

bool draft_refresh(Draft *draft, Error *error)
{
    if (draft->history.open_count == 0)
        draft->focus = selection_last_node(&draft->selection);
    return shape_update(draft->shape, draft->scene, error);
}

// When what was selected is gone, goes back to where the user was before making it.
static void repair_selection(Draft *draft, uint32_t focus)
{
    size_t before = draft->selection.nodes.count;
    selection_prune(&draft->selection, draft->scene);
    if (before > 0 && draft->selection.nodes.count == 0 && focus != NO_INDEX)
        selection_add_node(&draft->selection, draft->scene, focus);
}

bool draft_commit(Draft *draft, const char *name, Error *error)
{
    bool ok = history_commit(&draft->history, (StepLabel){name, draft->focus}, error);
    repair_selection(draft, ok ? NO_INDEX : draft->focus);
    return ok;
}

void draft_cancel(Draft *draft)
{
    history_cancel(&draft->history);
    repair_selection(draft, draft->focus);
}

const char *draft_undo(Draft *draft)
{
    const Step *step = history_undo(&draft->history);
    repair_selection(draft, step ? step->label.focus : NO_INDEX);
    return step ? step->label.name : NULL;
}

const char *draft_redo(Draft *draft)
{
    const Step *step = history_redo(&draft->history);
    repair_selection(draft, NO_INDEX);
    return step ? step->label.name : NULL;
}

uint32_t draft_twin(const Draft *draft, uint32_t node)
{
    if (!draft->mirror)
        return NO_INDEX;
    Vec3 image = mirror_point(draft_position(draft, node));
    double least = TWIN_TOLERANCE * box_diagonal(shape_bounds(draft->shape));
    if (2 * fabs(image.x) <= least)
        return node;
    uint32_t twin = NO_INDEX;
    TreeWalk walk;
    tree_walk_start(&walk, &draft->shape->tree, box_of_sphere(image, least));
    for (uint32_t part; tree_walk_next(&walk, &part);) {
        for (int end = 0; end < 2; end++) {
            uint32_t other = draft->shape->parts[part].nodes[end];
            double distance = vec3_distance(draft_position(draft, other), image);
            if (distance <= least && draft->scene->nodes[other].alive && !scene_is_folded(draft->scene, other)) {
                least = distance;
                twin = other;
            }
        }
    }
    return twin;
}

uint32_t draft_twin_segment(const Draft *draft, uint32_t segment)
{
    const uint32_t *ends = draft->scene->segments[segment].nodes;
    uint32_t a = draft_twin(draft, ends[0]), b = draft_twin(draft, ends[1]);
    return a != NO_INDEX && b != NO_INDEX ? scene_find_segment(draft->scene, a, b) : NO_INDEX;
}
