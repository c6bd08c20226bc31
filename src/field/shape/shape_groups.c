#include "field/shape/shape_groups.h"

#include "base/allocate.h"
#include "field/polytope.h"
#include "field/shape/clipped_bounds.h"
#include "field/shape/part.h"

#include <string.h>

static ShapeGroup group_from_scene(const Scene *scene, uint32_t place, bool shows_hidden)
{
    uint32_t slot = scene->settings.group_order[place];
    const SceneGroup *group = &scene->groups[slot];
    bool hidden = group->hidden && !shows_hidden;
    return (ShapeGroup){.blend = scene_group_blend(scene, slot),
                        .soft = place > 0 && !hidden ? group->soft : 0,
                        .finish = group->finish,
                        .cut = group->op == GROUP_CUT,
                        .paint = group->op == GROUP_PAINT,
                        .slot = slot,
                        .color = group->has_color ? group->color : NO_COLOR,
                        .hidden = hidden};
}

// Where smooth_min's result is within some distance of 0, it depends only on values within `soft` more than that.
static void find_reaches(Shape *shape)
{
    double band = 0, widest_blend = 0, soft_swell = 0;
    shape->has_cuts = shape->has_paint = false;
    shape->reach = shape->paint_reach = 0;
    for (uint32_t place = shape->group_count; place-- > 0;) {
        ShapeGroup *group = &shape->groups[place];
        band += group->paint ? 0 : group->soft;
        group->band = group->paint ? 0.5 * group->soft : band;
        group->reach = max_of(group->blend, group->band);
        if (group->hidden)
            continue;
        if (group->paint) {
            shape->has_paint = true;
            shape->paint_reach = max_of(shape->paint_reach, group->reach);
            continue;
        }
        shape->reach = max_of(shape->reach, group->reach);
        shape->has_cuts = shape->has_cuts || group->cut;
        if (!group->cut) {
            widest_blend = max_of(widest_blend, group->blend);
            soft_swell += 0.25 * group->soft;
        }
    }
    shape->band = band;
    shape->has_soft = soft_swell > 0;
    shape->swell = widest_blend + soft_swell;
}

bool shape_follow_groups(Shape *shape, const Scene *scene, bool *stale_parts)
{
    if (!ARRAY_RESERVE(shape->groups, shape->group_capacity, scene->settings.group_count) ||
        !ARRAY_RESERVE(shape->group_of_slot, shape->slot_capacity, scene->group_slots))
        return false;
    memset(shape->group_of_slot, 0, scene->group_slots * sizeof *shape->group_of_slot);
    bool changed = scene->settings.group_count != shape->group_count;
    *stale_parts = scene->settings.group_count < shape->group_count;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        ShapeGroup group = group_from_scene(scene, place, shape->options.shows_hidden), *old = &shape->groups[place];
        if (place < shape->group_count) {
            changed = changed || group.blend != old->blend || group.soft != old->soft;
            *stale_parts = *stale_parts || group.slot != old->slot || group.cut != old->cut ||
                           group.paint != old->paint || group.color != old->color || group.hidden != old->hidden ||
                           group.finish != old->finish;
        }
        *old = group;
        shape->group_of_slot[group.slot] = (uint16_t)place;
    }
    shape->group_count = scene->settings.group_count;
    shape->group_revision += changed;
    find_reaches(shape);
    return true;
}

void shape_follow_planes(Shape *shape, const Scene *scene)
{
    bool changed = scene->settings.plane_count != shape->plane_count;
    for (uint32_t i = 0; i < scene->settings.plane_count; i++) {
        ScenePlane plane = plane_normalized(scene->settings.planes[i]), *old = &shape->planes[i];
        changed = changed || !vec3_equal(plane.normal, old->normal) || plane.offset != old->offset;
        *old = plane;
    }
    shape->plane_count = scene->settings.plane_count;
    shape->plane_revision += changed;
}

// Grows the box around the parts that add.
static void include_solids(Shape *shape, const TreeNode *node)
{
    if (box_is_empty(node->box) || box_contains(shape->bounds, node->box))
        return;
    if (node->left) {
        include_solids(shape, &shape->tree.nodes[node->left]);
        include_solids(shape, &shape->tree.nodes[node->left + 1]);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        if (part_is_solid(shape, part))
            shape->bounds = box_union(shape->bounds, part_box(shape, part));
    }
}

void shape_find_bounds(Shape *shape)
{
    shape->bounds = shape->has_cuts || shape->has_paint ? box_empty() : shape->tree.nodes[0].box;
    include_solids(shape, shape->tree.nodes);
    Box corners = shape->plane_count > 1 && !box_is_empty(shape->bounds)
                      ? polytope_bounds(box_grow(shape->bounds, shape->swell), shape->planes, shape->plane_count)
                      : box_empty();
    for (uint32_t i = 0; i < shape->plane_count && !box_is_empty(shape->bounds); i++) {
        Box left = box_clipped(shape->bounds, shape->planes[i]);
        shape->bounds = box_is_empty(left) ? shape->bounds : left; // The blend may still reach this side.
    }
    if (box_overlaps(corners, shape->bounds))
        shape->bounds = (Box){vec3_max(corners.low, shape->bounds.low), vec3_min(corners.high, shape->bounds.high)};
}
