#include "scene/graph/roots.h"

#include "base/allocate.h"
#include "base/containers/index_set.h"

uint32_t segment_from_parent(const Scene *scene, uint32_t node)
{
    uint32_t s = scene->nodes[node].first_segment;
    while (s != NO_INDEX && scene->segments[s].nodes[1] != node)
        s = scene_next_segment(scene, s, node);
    return s;
}

bool is_root_of_tracing(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].alive && scene->nodes[node].data.style.has_type &&
           segment_from_parent(scene, node) == NO_INDEX;
}

// As drawn: segments and faces with radii of their own override their node's.
static double radius_at(const Scene *scene, uint32_t node)
{
    if (scene->segments_with_radii + scene->faces_with_radii == 0 || node_is_lone(&scene->nodes[node]))
        return scene->nodes[node].data.style.radius;
    double radius = 0;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        radius = max_of(radius, scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node));
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        radius = max_of(radius, scene_face_radius(scene, f, face_corner_of(&scene->faces[f], node)));
    return radius;
}

RootRank root_rank_of(const Scene *scene, uint32_t node)
{
    RootKind kind = scene->nodes[node].data.style.is_root ? ROOT_SET
                    : is_root_of_tracing(scene, node)     ? ROOT_OF_TRACING
                                                          : ROOT_BY_RADIUS;
    return (RootRank){kind, radius_at(scene, node), node};
}

bool root_rank_is_above(RootRank a, RootRank b)
{
    if (a.kind != b.kind)
        return a.kind > b.kind;
    return a.radius != b.radius ? a.radius > b.radius : a.node < b.node;
}

// Breadth first. With `first_better` it returns the first node that outranks the start, rather than the best.
static uint32_t search_piece(const Scene *scene, uint32_t start, bool first_better)
{
    IndexSet seen = {0};
    index_set_add(&seen, start);
    RootRank best = root_rank_of(scene, start);
    for (size_t i = 0; i < seen.count && !(first_better && best.node != start); i++) {
        uint32_t node = seen.members[i];
        RootRank rank = root_rank_of(scene, node);
        best = root_rank_is_above(rank, best) ? rank : best;
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            index_set_add(&seen, scene_other_end(scene, s, node));
        for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
            for (int corner = 0; corner < 3; corner++)
                index_set_add(&seen, scene->faces[f].nodes[corner]);
    }
    uint32_t found = seen.failed ? NO_INDEX : best.node;
    index_set_release(&seen);
    return found;
}

uint32_t root_of_piece(const Scene *scene, uint32_t node)
{
    return search_piece(scene, node, false);
}

bool root_is_at(const Scene *scene, uint32_t node)
{
    return search_piece(scene, node, true) == node;
}

uint32_t *roots_find(const Scene *scene, const Components *components)
{
    RootRank *best = allocate_resized(NULL, components->piece_count, sizeof *best);
    uint32_t *roots = best ? allocate_resized(NULL, components->piece_count, sizeof *roots) : NULL;
    for (uint32_t piece = 0; roots && piece < components->piece_count; piece++)
        roots[piece] = NO_INDEX;
    for (uint32_t node = 0; roots && node < scene->node_slots; node++) {
        uint32_t piece = components->piece_of[node];
        if (piece == NO_INDEX)
            continue;
        RootRank rank = root_rank_of(scene, node);
        if (roots[piece] == NO_INDEX || root_rank_is_above(rank, best[piece])) {
            best[piece] = rank;
            roots[piece] = node;
        }
    }
    free(best);
    return roots;
}
