#include "properties.h"

#include "color.h"
#include "grip.h"

void summary_update(SelectionSummary *summary, const Draft *draft)
{
    const IndexSet *nodes = &draft->selection.nodes;
    uint32_t last = selection_last_node(&draft->selection);
    if (summary->serial == draft->shape->serial && summary->revision == draft->scene->journal.revision &&
        summary->selection_revision == nodes->revision)
        return;
    *summary = (SelectionSummary){box_center(selection_bounds(&draft->selection, draft->scene)),
                                  draft_radius(draft, last),
                                  color_of_node(&draft->scene->nodes[last].data),
                                  draft->shape->serial,
                                  draft->scene->journal.revision,
                                  nodes->revision};
    for (size_t i = 0; i < nodes->count && !isnan(summary->radius); i++)
        if (draft_radius(draft, nodes->members[i]) != summary->radius)
            summary->radius = NAN;
}

// Each setting replaces the last in the open step, which would otherwise grow with every movement of a slider.
static Grip take_afresh(Draft *draft)
{
    Grip grip = {0};
    history_cancel(&draft->history);
    grip_take_selection(&grip, draft, selection_last_node(&draft->selection));
    return grip;
}

void property_set_coordinate(Draft *draft, int axis, double value)
{
    Grip grip = take_afresh(draft);
    double center = vec3_component(box_center(selection_bounds(&draft->selection, draft->scene)), axis);
    for (size_t i = 0; i < grip.count; i++) {
        Vec3 p = grip.held[i].start;
        double moved = value + (vec3_component(p, axis) - center);
        grip_place(&grip, draft, i, (Vec3){axis == 0 ? moved : p.x, axis == 1 ? moved : p.y, axis == 2 ? moved : p.z});
    }
    grip_release(&grip);
}

void property_set_radius(Draft *draft, double radius)
{
    Grip grip = take_afresh(draft);
    for (size_t i = 0; i < grip.count; i++)
        grip_resize(&grip, draft, i, radius);
    grip_release(&grip);
}

void property_set_color(Draft *draft, uint32_t color)
{
    Grip grip = take_afresh(draft);
    for (size_t i = 0; i < grip.count; i++)
        grip_paint(&grip, draft, i, color);
    grip_release(&grip);
}

bool property_set_length(Draft *draft, double length)
{
    const uint32_t *ends = draft->scene->segments[selection_only_segment(&draft->selection, draft->scene)].nodes;
    Vec3 from = draft_position(draft, ends[0]), along = vec3_sub(draft_position(draft, ends[1]), from);
    if (vec3_length(along) == 0)
        return false;
    uint32_t twin = draft_twin(draft, ends[1]);
    Grip grip = {0};
    grip_take(&grip, draft, ends[1], twin);
    if (twin == ends[0]) { // The other end mirrors this one, so each goes half the way.
        from = vec3_step(from, along, 0.5);
        length /= 2;
    }
    if (grip.count > 0)
        grip_place(&grip, draft, 0, vec3_step(from, vec3_normalize(along), length));
    grip_release(&grip);
    return true;
}

void property_set_blend(Draft *draft, double blend)
{
    history_cancel(&draft->history);
    if (history_keep_blend(&draft->history))
        draft->scene->blend = clamp(blend, 0, SCENE_MAX_VALUE);
}
