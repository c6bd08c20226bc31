#include "edit/faces/fill.h"

#include "base/allocate.h"
#include "edit/faces/triangulate.h"
#include "edit/groups/group_edit.h"
#include "edit/topology/node_along.h"
#include "edit/topology/split.h"
#include "scene/group_names.h"

#include <string.h>

typedef struct {
    EditSession *session;
    FillOptions options;
    IndexSet within; // the nodes of all the outlines, and of the selection
    IndexSet added;  // faces, but for mirror images
    uint32_t first_new_node;
} Filling;

static bool has_node(const Polygon *polygon, uint32_t node)
{
    for (size_t i = 0; i < polygon->nodes.count; i++)
        if (polygon_node(polygon, i) == node)
            return true;
    return false;
}

// Whether a face among the nodes lies on the inner side of one of the outline's edges.
static bool is_spanned(const Polygon *outline, const IndexSet *nodes)
{
    const Scene *scene = outline->scene;
    Vec3 normal = polygon_area(outline);
    for (size_t i = 0; i < outline->nodes.count; i++) {
        uint32_t a = polygon_node(outline, i), b = polygon_node(outline, i + 1);
        for (uint32_t f = edge_next_face(scene, a, b, NO_INDEX); f != NO_INDEX; f = edge_next_face(scene, a, b, f)) {
            uint32_t apex = face_apex(&scene->faces[f], a, b);
            if (index_set_has(nodes, apex) &&
                triangle_turn(normal, polygon_point(outline, i), polygon_point(outline, i + 1),
                              scene->nodes[apex].data.position) > 0)
                return true;
        }
    }
    return false;
}

// The nodes that are added here lie on the mirror, and the shape does not have them yet.
static uint32_t twin_of(const Filling *filling, uint32_t node)
{
    return node >= filling->first_new_node ? node : edit_session_twin(filling->session, node);
}

// The active group if the outline has a node in it, and otherwise its first node's.
static uint16_t group_of(const EditSession *session, const Polygon *outline)
{
    for (size_t i = 0; i < outline->nodes.count; i++)
        if (edit_session_style_at(session, polygon_node(outline, i)).group == session->group)
            return session->group;
    return edit_session_style_at(session, polygon_node(outline, 0)).group;
}

// In its limbs' own blend, a membrane would swell them. So it has a group with none, right after theirs.
static uint16_t membrane_group(EditSession *session, uint16_t limbs)
{
    const Scene *scene = session->scene;
    if (scene_group_blend(scene, limbs) == 0)
        return limbs;
    uint32_t place = group_edit_place(scene, limbs) + 1;
    uint16_t next = place < scene->settings.group_count ? scene->settings.group_order[place] : limbs;
    SceneGroup settings = scene->groups[limbs];
    if (next != limbs && strncmp(scene_group_name(scene, next), "web", 3) == 0 && !scene->groups[next].hidden &&
        scene->groups[next].op == settings.op)
        return next;
    settings.has_blend = true;
    settings.blend = settings.soft = 0;
    settings.keys = 0;
    group_edit_add(session, "web", settings);
    if (!session->history.failed)
        group_edit_move(session, session->group, place);
    return session->group;
}

// A shown face that borders the outline, or NO_INDEX.
static uint32_t find_neighbour(const Polygon *outline)
{
    uint32_t face = NO_INDEX;
    for (size_t i = 0; i < outline->nodes.count && face == NO_INDEX; i++)
        face = edge_next_face(outline->scene, polygon_node(outline, i), polygon_node(outline, i + 1), NO_INDEX);
    return face;
}

// What the faces of one outline are like.
typedef struct {
    uint16_t group;
    double radius;      // their own, unless it is 0
    uint32_t neighbour; // a face whose own radii they carry on, or NO_INDEX
} Sheet;

static Sheet sheet_for(const Filling *filling, const Polygon *outline)
{
    EditSession *session = filling->session;
    uint32_t neighbour = find_neighbour(outline);
    if (filling->options.is_membrane)
        return (Sheet){membrane_group(session, group_of(session, outline)), filling->options.radius, NO_INDEX};
    if (neighbour == NO_INDEX)
        return (Sheet){group_of(session, outline), 0, NO_INDEX};
    FaceStyle style = session->scene->faces[neighbour].style;
    return (Sheet){style.group, 0, style.has_radii ? neighbour : NO_INDEX};
}

// As thick as the sheet is at a node, or else as its neighbour is on average.
static double carried_radius(const Scene *scene, Sheet sheet, uint32_t node)
{
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (scene->faces[f].style.group == sheet.group)
            return member_radius_at(scene, member_of_face(f), node);
    const double *radii = scene->faces[sheet.neighbour].style.radii;
    return radii[0] + ((radii[1] - radii[0]) + (radii[2] - radii[0])) / 3;
}

// Where a node is drawn only with own radii, the face takes those.
static MemberData face_over(const EditSession *session, const uint32_t nodes[3], Sheet sheet)
{
    MemberData face = {3, {nodes[0], nodes[1], nodes[2]}, .style.group = sheet.group};
    double radii[3];
    for (int i = 0; i < 3; i++) {
        SegmentStyle at = edit_session_style_at(session, nodes[i]);
        radii[i] = sheet.radius > 0              ? sheet.radius
                   : sheet.neighbour != NO_INDEX ? carried_radius(session->scene, sheet, nodes[i])
                   : at.has_radii                ? at.radii[0]
                                                 : session->scene->nodes[nodes[i]].data.style.radius;
        face.style.has_radii |= at.has_radii || sheet.radius > 0 || sheet.neighbour != NO_INDEX;
    }
    for (int i = 0; i < 3 && face.style.has_radii; i++)
        face.style.radii[i] = radii[i];
    return face;
}

static void span(Filling *filling, const Polygon *outline, bool mirrored)
{
    History *history = &filling->session->history;
    U32List triangles = {0};
    Sheet sheet = sheet_for(filling, outline);
    if (!triangulate(outline, &triangles))
        history_out_of_memory(history);
    for (size_t i = 0; i < triangles.count && !history->failed; i += 3) {
        MemberData face = face_over(filling->session, triangles.items + i, sheet);
        Member added = member_add(history, face);
        if (added != NO_INDEX)
            index_set_add(&filling->added, member_slot(added));
        for (int corner = 0; mirrored && corner < 3; corner++)
            face.nodes[corner] = twin_of(filling, face.nodes[corner]);
        if (mirrored)
            member_add(history, face);
    }
    free(triangles.items);
}

static uint32_t add_node_between(Filling *filling, uint32_t a, uint32_t b)
{
    EditSession *session = filling->session;
    const Scene *scene = session->scene;
    if (edge_is_shown(scene, a, b))
        return split_edge(&session->history, a, b, 0.5);
    uint16_t group = edit_session_style_at(session, a).group;
    NodeData data = node_along_line(&scene->nodes[a].data, &scene->nodes[b].data, &scene->groups[group], 0.5);
    data.style.group = group;
    return history_add_node(&session->history, data);
}

// Spans the part with X >= 0 of an outline that is its own mirror image, and mirrors that.
static void span_by_halves(Filling *filling, const Polygon *outline)
{
    History *history = &filling->session->history;
    Polygon half = {.scene = outline->scene};
    for (size_t i = 0; i < outline->nodes.count && !history->failed; i++) {
        uint32_t node = polygon_node(outline, i), next = polygon_node(outline, i + 1), twin = twin_of(filling, node);
        bool ok = (twin != node && polygon_point(outline, i).x < 0) || u32_list_append(&half.nodes, &node, 1);
        if (twin == next)
            ok = ok && u32_list_append(&half.nodes, &(uint32_t){add_node_between(filling, node, next)}, 1);
        if (!ok)
            history_out_of_memory(history);
    }
    if (!history->failed)
        span(filling, &half, true);
    free(half.nodes.items);
}

typedef enum { IMAGE_NONE, IMAGE_APART, IMAGE_ITSELF } Image;

// An outline whose image overlaps it, or lacks nodes, has none.
static Image image_of(const Filling *filling, const Polygon *outline)
{
    size_t count = outline->nodes.count, shared = 0, crossings = 0, reversed = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = polygon_node(outline, i), twin = twin_of(filling, node);
        if (twin == NO_INDEX)
            return IMAGE_NONE;
        shared += twin != node && has_node(outline, twin);
        crossings += twin == node || twin == polygon_node(outline, i + 1);
        for (size_t j = 0; j < count; j++)
            reversed += polygon_node(outline, j + 1) == twin &&
                        polygon_node(outline, j) == twin_of(filling, polygon_node(outline, i + 1));
    }
    return shared == 0 ? IMAGE_APART : reversed == count && crossings == 2 && count > 3 ? IMAGE_ITSELF : IMAGE_NONE;
}

static int compare_areas(const void *first, const void *second)
{
    double a = vec3_length(polygon_area(first)), b = vec3_length(polygon_area(second));
    return (a < b) - (a > b);
}

// Joins on the later outlines that lie inside one, and empties them.
static void take_holes(Filling *filling, Outlines *outlines, size_t outer)
{
    Polygon *all = outlines->items;
    for (size_t i = outer + 1; i < outlines->count; i++) {
        if (all[i].nodes.count == 0 || !polygon_encloses(&all[outer], &all[i]))
            continue;
        if (!polygon_add_hole(&all[outer], &all[i], all + outer, outlines->count - outer))
            history_out_of_memory(&filling->session->history);
        all[i].nodes.count = 0;
    }
}

// An outline that no segment leads out of is now one thing with its faces, and is selected with them.
static void select_free_outline(EditSession *session, const IndexSet *nodes)
{
    const Scene *scene = session->scene;
    for (int selects = 0; selects < 2; selects++) {
        for (size_t i = 0; i < nodes->count; i++) {
            uint32_t node = nodes->members[i];
            for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
                if (!index_set_has(nodes, scene_other_end(scene, s, node)))
                    return;
                if (selects && segment_is_shown(scene, s))
                    selection_add_member(&session->selection, scene, member_of_segment(s));
            }
        }
    }
}

FillOutcome fill_outlines(EditSession *session, Outlines *outlines, FillOptions options)
{
    Filling filling = {session, options, .first_new_node = session->scene->node_slots};
    for (size_t i = 0; i < session->selection.nodes.count; i++)
        index_set_add(&filling.within, session->selection.nodes.members[i]);
    for (size_t i = 0; i < outlines->count; i++)
        for (size_t j = 0; j < outlines->items[i].nodes.count; j++)
            index_set_add(&filling.within, polygon_node(&outlines->items[i], j));
    for (size_t i = 0; i < outlines->count && !session->history.failed; i++) {
        Polygon *outline = &outlines->items[i];
        if (outline->nodes.count < 3 || (!options.may_overlap && is_spanned(outline, &filling.within)))
            continue;
        if (options.has_holes)
            take_holes(&filling, outlines, i);
        Image image = image_of(&filling, outline);
        if (image == IMAGE_ITSELF)
            span_by_halves(&filling, outline);
        else
            span(&filling, outline, image == IMAGE_APART);
    }
    bool done = filling.added.count > 0 || session->history.failed;
    if (done)
        selection_clear(&session->selection);
    for (size_t i = 0; i < filling.added.count; i++)
        if (session->scene->faces[filling.added.members[i]].alive)
            selection_add_member(&session->selection, session->scene, member_of_face(filling.added.members[i]));
    if (done && !options.is_membrane)
        select_free_outline(session, &filling.within);
    edit_session_release_set(session, &filling.within);
    edit_session_release_set(session, &filling.added);
    return done ? FILL_DONE : FILL_NOTHING_NEW;
}

static bool is_corner_within(const Scene *scene, uint32_t node, const IndexSet *nodes)
{
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        const uint32_t *corners = scene->faces[f].nodes;
        if (face_is_shown(scene, f) && index_set_has(nodes, corners[0]) && index_set_has(nodes, corners[1]) &&
            index_set_has(nodes, corners[2]))
            return true;
    }
    return false;
}

FillOutcome fill_selection(EditSession *session)
{
    const Scene *scene = session->scene;
    const IndexSet *nodes = &session->selection.nodes;
    if (nodes->count < 3 || nodes->count > POLYGON_MAX_NODES)
        return nodes->count < 3 ? FILL_TOO_FEW : FILL_TOO_MANY;
    if (vec3_length(polygon_plane_of(scene, nodes->members, nodes->count)) == 0)
        return FILL_IN_LINE;
    bool all_spanned = true;
    for (size_t i = 0; i < nodes->count; i++)
        all_spanned = all_spanned && is_corner_within(scene, nodes->members[i], nodes);
    Outlines outlines = {0};
    if (!outlines_find_enclosed(&outlines, scene, nodes))
        history_out_of_memory(&session->history);
    if (outlines.count > 1)
        qsort(outlines.items, outlines.count, sizeof *outlines.items, compare_areas);
    FillOutcome outcome = fill_outlines(session, &outlines, (FillOptions){.has_holes = true});
    outlines_release(&outlines);
    if (outcome == FILL_DONE || all_spanned)
        return outcome;
    if (!outlines_find_tour(&outlines, scene, nodes))
        history_out_of_memory(&session->history);
    outcome = fill_outlines(session, &outlines, (FillOptions){.may_overlap = true});
    outlines_release(&outlines);
    return outcome;
}
