#include "edit/repair/rewire/faces.h"

#include "edit/repair/rewire/balls.h"

#include <string.h>

// A face with its radii filled in, whether or not they are its own.
static Face face_with_radii(const Scene *scene, uint32_t face)
{
    Face copy = scene->faces[face];
    for (int corner = 0; corner < 3; corner++)
        copy.style.radii[corner] = scene_face_radius(scene, face, corner);
    return copy;
}

static void add_face(History *history, Face face)
{
    for (int corner = 0; corner < 3; corner++)
        face.style.has_radii |=
            radii_differ(face.style.radii[corner], history->scene->nodes[face.nodes[corner]].data.style.radius);
    history_add_face(history, face.nodes, face.keys,
                     face.style.has_radii ? face.style : (FaceStyle){.group = face.style.group});
}

static bool has_three_corners(const Face *face)
{
    return face->nodes[0] != face->nodes[1] && face->nodes[1] != face->nodes[2] && face->nodes[2] != face->nodes[0];
}

static bool can_be_added(const Scene *scene, const Face *face)
{
    return has_three_corners(face) && scene_find_face(scene, face->nodes) == NO_INDEX;
}

static Face welded_face(const Scene *scene, uint32_t face, const uint32_t *into, uint32_t count)
{
    Face welded = face_with_radii(scene, face);
    for (uint32_t *node = welded.nodes; node < welded.nodes + 3; node++)
        *node = *node < count ? into[*node] : *node;
    return welded;
}

size_t faces_follow_welds(Repair *repair, const uint32_t *into, uint32_t node)
{
    History *history = repair->history;
    const Scene *scene = history->scene;
    size_t moved = 0;
    for (uint32_t f = scene->nodes[node].first_face, next; f != NO_INDEX && !history->failed; f = next) {
        next = scene_next_face(scene, f, node);
        Face welded = welded_face(scene, f, into, scene->node_slots);
        if (scope_has_face(&repair->scope, f) && can_be_added(scene, &welded)) {
            add_face(history, welded);
            history_remove_face(history, f);
            moved++;
        }
    }
    return moved;
}

// Whether each of the face's spheres lies within one of these. A part is the convex hull of its spheres.
static bool spheres_cover(const Face *face, const uint32_t *nodes, const double *radii, int count)
{
    for (int corner = 0; corner < 3; corner++) {
        int i = 0;
        while (i < count && nodes[i] != face->nodes[corner])
            i++;
        if (i == count || (radii[i] < face->style.radii[corner] && radii_differ(radii[i], face->style.radii[corner])))
            return false;
    }
    return true;
}

// A face with keys is covered only by one that has the same, so that none is lost.
static bool is_covered(const Scene *scene, const Face *welded, uint32_t self)
{
    uint32_t node = welded->nodes[0];
    for (const uint32_t *other = welded->nodes + 1; other < welded->nodes + 3; other++)
        node = scene->nodes[*other].face_degree < scene->nodes[node].face_degree ? *other : node;
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        Face other = face_with_radii(scene, f);
        if (f != self && other.style.group == welded->style.group &&
            spheres_cover(welded, other.nodes, other.style.radii, 3) &&
            (!welded->keys || strcmp(scene_text(scene, welded->keys), scene_text(scene, other.keys)) == 0))
            return true;
    }
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX && !welded->keys;
         s = scene_next_segment(scene, s, node)) {
        double radii[] = {scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)};
        if (scene->segments[s].style.group == welded->style.group &&
            spheres_cover(welded, scene->segments[s].nodes, radii, 2))
            return true;
    }
    return false;
}

void faces_drop_covered(Repair *repair, const uint32_t *into, uint32_t count)
{
    History *history = repair->history;
    const Scene *scene = history->scene;
    for (uint32_t node = 0; scene->face_count > 0 && node < count; node++) {
        uint32_t f = into[node] != node ? scene->nodes[node].first_face : NO_INDEX;
        for (uint32_t next; f != NO_INDEX && !history->failed; f = next) {
            next = scene_next_face(scene, f, node);
            Face old = scene->faces[f], welded = welded_face(scene, f, into, count);
            if (!scope_has_face(&repair->scope, f) || !is_covered(scene, &welded, f))
                continue;
            history_remove_face(history, f);
            repair->counts.dropped_faces++;
            for (const uint32_t *corner = old.nodes; corner < old.nodes + 3; corner++) {
                if (node_is_lone(&scene->nodes[*corner])) {
                    history_remove_node(history, *corner);
                    repair->counts.welded++;
                }
            }
        }
    }
}

// The i-th of the count + 1 faces that fan out from the corner opposite a side.
static Face face_of_fan(Face face, int from, int to, const SegmentSplit *splits, size_t count, size_t i)
{
    double first = face.style.radii[from], last = face.style.radii[to];
    if (i > 0) {
        face.nodes[from] = splits[i - 1].node;
        face.style.radii[from] = mix(first, last, splits[i - 1].h);
    }
    if (i < count) {
        face.nodes[to] = splits[i].node;
        face.style.radii[to] = mix(first, last, splits[i].h);
    }
    return face;
}

// A face that cannot be split stays whole, and has the same surface.
void faces_follow_splits(Repair *repair, uint32_t a, uint32_t b, const SegmentSplit *splits, size_t count)
{
    History *history = repair->history;
    const Scene *scene = history->scene;
    uint32_t node = scene->nodes[a].face_degree <= scene->nodes[b].face_degree ? a : b;
    for (uint32_t f = scene->nodes[node].first_face, next; f != NO_INDEX && !history->failed; f = next) {
        next = scene_next_face(scene, f, node);
        Face whole = face_with_radii(scene, f);
        int from = face_corner_of(&whole, a), to = face_corner_of(&whole, b);
        bool fits = face_has_node(&whole, a) && face_has_node(&whole, b) && scope_has_face(&repair->scope, f);
        for (size_t i = 0; fits && i <= count; i++) {
            Face part = face_of_fan(whole, from, to, splits, count, i);
            fits = can_be_added(scene, &part);
        }
        for (size_t i = 0; fits && i <= count; i++)
            add_face(history, face_of_fan(whole, from, to, splits, count, i));
        if (fits)
            history_remove_face(history, f);
    }
}

void faces_move_corner(Repair *repair, uint32_t node, uint32_t copy)
{
    History *history = repair->history;
    const Scene *scene = history->scene;
    for (uint32_t f = scene->nodes[node].first_face, next; f != NO_INDEX && !history->failed; f = next) {
        next = scene_next_face(scene, f, node);
        Face moved = face_with_radii(scene, f);
        moved.nodes[face_corner_of(&moved, node)] = copy;
        if (scope_has_face(&repair->scope, f)) {
            add_face(history, moved);
            history_remove_face(history, f);
        }
    }
}
