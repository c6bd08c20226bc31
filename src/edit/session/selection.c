#include "edit/session/selection.h"

void selection_release(Selection *selection)
{
    index_set_release(&selection->nodes);
    index_set_release(&selection->segments);
    index_set_release(&selection->faces);
}

void selection_unpick(Selection *selection)
{
    index_set_clear(&selection->segments);
    index_set_clear(&selection->faces);
}

void selection_clear(Selection *selection)
{
    index_set_clear(&selection->nodes);
    selection_unpick(selection);
}

static IndexSet *picks_like(Selection *selection, Member member)
{
    return member_is_face(member) ? &selection->faces : &selection->segments;
}

static bool is_picked(const Selection *selection, Member member)
{
    return index_set_has(member_is_face(member) ? &selection->faces : &selection->segments, member_slot(member));
}

bool selection_can_take(const Scene *scene, uint32_t node)
{
    if (!scene->nodes[node].alive)
        return false;
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        if (member_is_shown(scene, m))
            return true;
    return node_is_lone(&scene->nodes[node]) && !scene->groups[scene->nodes[node].data.style.group].hidden;
}

void selection_set_node(Selection *selection, const Scene *scene, uint32_t node)
{
    selection_clear(selection);
    if (node != NO_INDEX)
        selection_add_node(selection, scene, node);
}

void selection_add_node(Selection *selection, const Scene *scene, uint32_t node)
{
    if (selection_can_take(scene, node))
        index_set_add(&selection->nodes, node);
}

void selection_add_member(Selection *selection, const Scene *scene, Member member)
{
    index_set_add(picks_like(selection, member), member_slot(member));
    for (int i = 0; i < member_size(member); i++)
        selection_add_node(selection, scene, member_nodes(scene, member)[i]);
}

void selection_add_segment(Selection *selection, const Scene *scene, uint32_t segment)
{
    selection_add_member(selection, scene, member_of_segment(segment));
}

void selection_toggle_node(Selection *selection, const Scene *scene, uint32_t node)
{
    if (!index_set_has(&selection->nodes, node)) {
        selection_add_node(selection, scene, node);
        return;
    }
    index_set_remove(&selection->nodes, node);
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        index_set_remove(picks_like(selection, m), member_slot(m));
}

void selection_toggle_member(Selection *selection, const Scene *scene, Member member)
{
    if (!selection_has_member(selection, scene, member)) {
        selection_add_member(selection, scene, member);
        return;
    }
    index_set_remove(picks_like(selection, member), member_slot(member));
    for (int i = 0; i < member_size(member); i++)
        if (!selection_is_picked_end(selection, scene, member_nodes(scene, member)[i]))
            index_set_remove(&selection->nodes, member_nodes(scene, member)[i]);
}

void selection_add_all(Selection *selection, const Scene *scene)
{
    selection_unpick(selection);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        selection_add_node(selection, scene, node);
}

void selection_add_connected(Selection *selection, const Scene *scene)
{
    selection_unpick(selection);
    for (size_t i = 0; i < selection->nodes.count; i++) { // The list grows as it is read.
        uint32_t node = selection->nodes.members[i];
        for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
            for (int corner = 0; corner < member_size(m); corner++)
                if (!index_set_has(&selection->nodes, member_nodes(scene, m)[corner]))
                    selection_add_node(selection, scene, member_nodes(scene, m)[corner]);
    }
}

static bool node_is_selectable(const void *context, uint32_t node)
{
    return selection_can_take(context, node);
}

static bool segment_is_selectable(const void *context, uint32_t segment)
{
    return ((const Scene *)context)->segments[segment].alive && segment_is_shown(context, segment);
}

static bool face_is_selectable(const void *context, uint32_t face)
{
    return ((const Scene *)context)->faces[face].alive && face_is_shown(context, face);
}

void selection_prune(Selection *selection, const Scene *scene)
{
    index_set_filter(&selection->nodes, node_is_selectable, scene);
    index_set_filter(&selection->segments, segment_is_selectable, scene);
    index_set_filter(&selection->faces, face_is_selectable, scene);
}

bool selection_has_member(const Selection *selection, const Scene *scene, Member member)
{
    if (selection_pick_count(selection) > 0)
        return is_picked(selection, member);
    for (int i = 0; i < member_size(member); i++)
        if (!index_set_has(&selection->nodes, member_nodes(scene, member)[i]))
            return false;
    return member_is_shown(scene, member);
}

void selection_gather_members(const Selection *selection, const Scene *scene, IndexSet *members)
{
    for (size_t i = 0; i < selection->nodes.count; i++) {
        uint32_t node = selection->nodes.members[i];
        for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
            if (selection_has_member(selection, scene, m))
                index_set_add(members, m);
    }
}

bool selection_is_picked_end(const Selection *selection, const Scene *scene, uint32_t node)
{
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        if (is_picked(selection, m))
            return true;
    return false;
}

uint32_t selection_last_node(const Selection *selection)
{
    return selection->nodes.count > 0 ? selection->nodes.members[selection->nodes.count - 1] : NO_INDEX;
}

uint32_t selection_only_segment(const Selection *selection, const Scene *scene)
{
    const IndexSet *nodes = &selection->nodes;
    return nodes->count == 2 ? edge_segment(scene, nodes->members[0], nodes->members[1]) : NO_INDEX;
}

uint32_t selection_only_face(const Selection *selection, const Scene *scene)
{
    uint32_t face = selection->nodes.count == 3 ? scene_find_face(scene, selection->nodes.members) : NO_INDEX;
    return face != NO_INDEX && selection_has_member(selection, scene, member_of_face(face)) ? face : NO_INDEX;
}

bool selection_is_side(const Selection *selection, const Scene *scene)
{
    const uint32_t *nodes = selection->nodes.members;
    return selection->nodes.count == 2 && edge_segment(scene, nodes[0], nodes[1]) == NO_INDEX &&
           edge_next_face(scene, nodes[0], nodes[1], NO_INDEX) != NO_INDEX;
}

Box selection_bounds(const Selection *selection, const Scene *scene)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < selection->nodes.count; i++)
        bounds = box_union(bounds, box_of_sphere(scene->nodes[selection->nodes.members[i]].data.position, 0));
    return bounds;
}
