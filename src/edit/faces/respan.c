#include "edit/faces/respan.h"

#include "base/containers/index_set.h"
#include "edit/faces/triangulate.h"

#include <stdlib.h>

static const double FLAT = 1e-9;  // how far out of its neighbour's plane a face may lean, as a sine
static const double FOLDED = 0.7; // the cosine of the widest angle between two faces that is a fold, not a crease

// Faces that have been removed, and their outline.
typedef struct {
    History *history;
    Polygon outline;
    U32List faces;
    uint32_t first_new_node; // unless NO_INDEX, it takes only faces at the nodes from this one on, in one plane
    bool failed;
} Gap;

static void take_face(Gap *gap, uint32_t face)
{
    history_remove_face(gap->history, face);
    gap->failed |= !u32_list_append(&gap->faces, &face, 1) || gap->history->failed;
}

// A shown face of the group on an edge, or NO_INDEX.
static uint32_t face_in_group(const Scene *scene, uint32_t a, uint32_t b, uint16_t group)
{
    uint32_t face = edge_next_face(scene, a, b, NO_INDEX);
    while (face != NO_INDEX && scene->faces[face].style.group != group)
        face = edge_next_face(scene, a, b, face);
    return face;
}

// The radius that the removed faces had at a node.
static double radius_before(const Gap *gap, uint32_t node)
{
    const Scene *scene = gap->history->scene;
    size_t i = 0;
    while (i + 1 < gap->faces.count && !face_has_node(&scene->faces[gap->faces.items[i]], node))
        i++;
    return member_radius_at(scene, member_of_face(gap->faces.items[i]), node);
}

// The new faces are like the first that was removed. Releases the gap.
static void span_gap(Gap *gap)
{
    U32List triangles = {0};
    if (gap->failed || !triangulate(&gap->outline, &triangles))
        history_out_of_memory(gap->history);
    for (size_t i = 0; gap->faces.count > 0 && i + 2 < triangles.count; i += 3) {
        MemberData face = member_data(gap->history->scene, member_of_face(gap->faces.items[0]));
        for (size_t corner = 0; corner < 3; corner++) {
            face.nodes[corner] = triangles.items[i + corner];
            face.style.radii[corner] = face.style.has_radii ? radius_before(gap, face.nodes[corner]) : 0;
        }
        member_add(gap->history, face);
    }
    free(gap->outline.nodes.items);
    free(gap->faces.items);
    free(triangles.items);
}

// Takes the faces round a node one after another, from the outline's last node on.
static void take_fan(Gap *gap, uint32_t node, uint16_t group)
{
    const Scene *scene = gap->history->scene;
    Polygon *outline = &gap->outline;
    while (!gap->failed && outline->nodes.count < POLYGON_MAX_NODES) {
        uint32_t last = polygon_node(outline, outline->nodes.count - 1), face = face_in_group(scene, node, last, group);
        if (face == NO_INDEX)
            return;
        uint32_t next = face_apex(&scene->faces[face], node, last);
        take_face(gap, face);
        if (next == polygon_node(outline, 0))
            return;
        gap->failed |= !u32_list_append(&outline->nodes, &next, 1);
    }
}

void respan_without_node(History *history, uint32_t node)
{
    const Scene *scene = history->scene;
    for (uint32_t face = scene->nodes[node].first_face; face != NO_INDEX && !history->failed;) {
        if (!face_is_shown(scene, face)) {
            face = scene_next_face(scene, face, node);
            continue;
        }
        Face first = scene->faces[face];
        Gap gap = {history, .outline.scene = scene, .first_new_node = NO_INDEX};
        gap.failed = !u32_list_append(&gap.outline.nodes, &first.nodes[first.nodes[0] == node], 1);
        for (int way = 0; way < 2 && !gap.failed; way++) {
            polygon_reverse(&gap.outline, 0, gap.outline.nodes.count - 1);
            take_fan(&gap, node, first.style.group);
        }
        span_gap(&gap);
        face = scene->nodes[node].first_face;
    }
}

// From an edge into one of its faces, square to the edge and of length 1.
static Vec3 way_into(const Scene *scene, uint32_t face, uint32_t a, uint32_t b)
{
    Vec3 from = scene->nodes[a].data.position, along = vec3_sub(scene->nodes[b].data.position, from);
    Vec3 apex = vec3_sub(scene->nodes[face_apex(&scene->faces[face], a, b)].data.position, from);
    return vec3_normalize(vec3_cross(along, vec3_cross(apex, along)));
}

// A face at a node that lies folded back over its neighbour, or NO_INDEX.
static uint32_t find_fold(const Scene *scene, uint32_t node)
{
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        for (int side = 0; side < 3 && face_is_shown(scene, f); side++) {
            uint32_t a = scene->faces[f].nodes[side], b = scene->faces[f].nodes[(side + 1) % 3];
            uint32_t other = edge_next_face(scene, a, b, NO_INDEX);
            other = other == f ? edge_next_face(scene, a, b, f) : other;
            if (other != NO_INDEX && edge_segment(scene, a, b) == NO_INDEX &&
                vec3_dot(way_into(scene, f, a, b), way_into(scene, other, a, b)) > FOLDED)
                return f;
        }
    }
    return NO_INDEX;
}

static Vec3 normal_of(const Scene *scene, uint32_t face)
{
    return vec3_normalize(polygon_area(&(Polygon){scene, {.items = scene->faces[face].nodes, .count = 3}}));
}

static bool may_take(const Gap *gap, uint32_t face)
{
    const Scene *scene = gap->history->scene;
    const uint32_t *nodes = scene->faces[face].nodes, first = gap->first_new_node, model = gap->faces.items[0];
    return first == NO_INDEX || ((nodes[0] >= first || nodes[1] >= first || nodes[2] >= first) &&
                                 scene->faces[face].style.has_radii == scene->faces[model].style.has_radii &&
                                 vec3_length(vec3_cross(normal_of(scene, face), normal_of(scene, model))) < FLAT);
}

// Takes the faces beyond the outline's edges, short of segments, the mirror and nodes that it has already. False when
// there were none.
static bool widen(Gap *gap, IndexSet *nodes, uint16_t group)
{
    const Scene *scene = gap->history->scene;
    Polygon old = gap->outline;
    gap->outline.nodes = (U32List){0};
    for (size_t i = 0; i < old.nodes.count && !gap->failed; i++) {
        uint32_t a = polygon_node(&old, i), b = polygon_node(&old, i + 1), face = face_in_group(scene, a, b, group);
        uint32_t apex = face != NO_INDEX ? face_apex(&scene->faces[face], a, b) : a;
        bool is_barred = edge_segment(scene, a, b) != NO_INDEX ||
                         (polygon_point(&old, i).x == 0 && polygon_point(&old, i + 1).x == 0 &&
                          scene->nodes[apex].data.position.x != 0);
        bool takes =
            !is_barred && !index_set_has(nodes, apex) && nodes->count < POLYGON_MAX_NODES && may_take(gap, face);
        if (takes) {
            take_face(gap, face);
            index_set_add(nodes, apex);
        }
        gap->failed |= !u32_list_append(&gap->outline.nodes, (uint32_t[]){a, apex}, takes ? 2 : 1) || nodes->failed;
    }
    free(old.nodes.items);
    return !gap->failed && gap->outline.nodes.count > old.nodes.count;
}

// Spans afresh as much as a gap can take from one face on. Its nodes join `done`.
static void respan_from(Gap gap, uint32_t face, IndexSet *done)
{
    const Scene *scene = gap.history->scene;
    IndexSet nodes = {0};
    for (int corner = 0; corner < 3; corner++)
        index_set_add(&nodes, scene->faces[face].nodes[corner]);
    gap.failed = !u32_list_append(&gap.outline.nodes, scene->faces[face].nodes, 3);
    take_face(&gap, face);
    while (!gap.failed && widen(&gap, &nodes, scene->faces[face].style.group))
        continue;
    for (size_t i = 0; i < nodes.count; i++)
        index_set_add(done, nodes.members[i]);
    index_set_release(&nodes);
    span_gap(&gap);
}

void respan_new_nodes(History *history, uint32_t first)
{
    const Scene *scene = history->scene;
    IndexSet done = {0};
    for (int folds = 0; folds < 2; folds++) {
        index_set_clear(&done);
        for (uint32_t node = first; node < scene->node_slots && !history->failed; node++) {
            if (index_set_has(&done, node))
                continue;
            uint32_t face = folds ? find_fold(scene, node) : scene->nodes[node].first_face;
            if (face != NO_INDEX && face_is_shown(scene, face))
                respan_from((Gap){history, .outline.scene = scene, .first_new_node = folds ? NO_INDEX : first}, face,
                            &done);
        }
    }
    index_set_release(&done);
}
