#include "edit/topology/split.h"

#include "base/allocate.h"
#include "edit/faces/sides.h"
#include "edit/topology/node_along.h"

static uint32_t split_segment(History *history, uint32_t segment, double h)
{
    Segment old = history->scene->segments[segment];
    uint32_t middle = history_add_node(history, node_along_segment(history->scene, segment, h));
    SegmentStyle first = old.style, second = old.style;
    first.radii[1] = second.radii[0] = mix(old.style.radii[0], old.style.radii[1], h);
    history_remove_segment(history, segment);
    history_add_segment(history, old.nodes[0], middle, old.keys, first);
    history_add_segment(history, middle, old.nodes[1], old.keys, second);
    return middle;
}

uint32_t split_edge(History *history, uint32_t a, uint32_t b, double h)
{
    const Scene *scene = history->scene;
    uint32_t segment = edge_segment(scene, a, b), face = edge_next_face(scene, a, b, NO_INDEX), middle = NO_INDEX;
    if (segment != NO_INDEX)
        middle = split_segment(history, segment, scene->segments[segment].nodes[0] == a ? h : 1 - h);
    else if (face != NO_INDEX)
        middle = history_add_node(history, node_along_line(&scene->nodes[a].data, &scene->nodes[b].data,
                                                           &scene->groups[scene->faces[face].style.group], h));
    sides_insert_node(history, a, b, middle, h);
    return middle;
}

void edit_split_edge_at(EditSession *session, uint32_t a, uint32_t b, double h)
{
    uint32_t twin_a = edit_session_twin(session, a), twin_b = edit_session_twin(session, b);
    if (twin_a == b && twin_b == a)
        h = 0.5; // It crosses the mirror, and only there is one node its own image.
    else if (twin_a != a || twin_b != b)
        split_edge(&session->history, twin_a, twin_b, h);
    selection_set_node(&session->selection, session->scene, split_edge(&session->history, a, b, h));
}

// Corners 0 and 1 are mixed first. So equal weights there put a node between twins exactly on the mirror.
static uint32_t split_face(History *history, MemberData whole, const double weights[3])
{
    const Scene *scene = history->scene;
    const SceneGroup *group = &scene->groups[whole.style.group];
    double h = weights[0] + weights[1] > 0 ? weights[1] / (weights[0] + weights[1]) : 0.5;
    NodeData base = node_along_line(&scene->nodes[whole.nodes[0]].data, &scene->nodes[whole.nodes[1]].data, group, h);
    uint32_t middle =
        history_add_node(history, node_along_line(&base, &scene->nodes[whole.nodes[2]].data, group, weights[2]));
    member_remove(history, member_find(scene, whole));
    for (int corner = 0; corner < 3; corner++) {
        MemberData third = whole;
        third.nodes[corner] = middle;
        third.style.radii[corner] =
            mix(mix(whole.style.radii[0], whole.style.radii[1], h), whole.style.radii[2], weights[2]);
        member_add(history, third);
    }
    return middle;
}

// A face with its corners in the order of `nodes`.
static MemberData face_in_order(const Scene *scene, Member face, const uint32_t nodes[3])
{
    MemberData data = member_data(scene, face);
    for (int corner = 0; corner < 3; corner++) {
        data.nodes[corner] = nodes[corner];
        data.style.radii[corner] = member_style(scene, face).radii[member_corner(scene, face, nodes[corner])];
    }
    return data;
}

void edit_split_face_at(EditSession *session, uint32_t face, const double weights[3])
{
    const Scene *scene = session->scene;
    Member own = member_of_face(face), twin = edit_session_twin_member(session, own);
    const uint32_t *corners = scene->faces[face].nodes;
    int first = 0; // of two corners that mirror each other, if there are such
    while (first < 3 && (twin != own || edit_session_twin(session, corners[first]) != corners[(first + 1) % 3]))
        first++;
    uint32_t nodes[3], twins[3];
    double shares[3];
    for (int i = 0; i < 3; i++) {
        nodes[i] = corners[(first + i) % 3];
        twins[i] = edit_session_twin(session, nodes[i]);
        shares[i] = weights[(first + i) % 3];
    }
    if (first < 3)
        shares[0] = shares[1] = (shares[0] + shares[1]) / 2;
    if (twin != NO_INDEX && twin != own)
        split_face(&session->history, face_in_order(scene, twin, twins), shares);
    selection_set_node(&session->selection, scene,
                       split_face(&session->history, face_in_order(scene, own, nodes), shares));
}

typedef struct {
    uint32_t nodes[2];
    bool selected;   // rather than the twin of an edge that is
    double order[6]; // what it is sorted by
} Edge;

typedef struct {
    Edge *items;
    size_t count, capacity;
} Edges;

// The longest side of a face goes first, which keeps its parts well shaped (Rivara 1984). An edge and its mirror image
// sort alike, and after any edge that crosses the mirror, so that symmetric faces stay so.
static void list_edge(EditSession *session, Edges *edges, const uint32_t nodes[2], bool selected)
{
    if (nodes[0] == NO_INDEX || nodes[1] == NO_INDEX)
        return;
    Vec3 a = edit_session_position(session, nodes[0]), b = edit_session_position(session, nodes[1]);
    bool crosses = a.x != 0 && vec3_equal(mirror_point(a), b);
    if (ARRAY_RESERVE(edges->items, edges->capacity, edges->count + 1))
        edges->items[edges->count++] =
            (Edge){{nodes[0], nodes[1]},
                   selected,
                   {!crosses, -vec3_distance(a, b), fabs(a.x + b.x), a.y + b.y, a.z + b.z, !selected}};
    else
        history_out_of_memory(&session->history);
}

static int compare_edges(const void *first, const void *second)
{
    const Edge *a = first, *b = second;
    for (size_t i = 0; i < COUNT_OF(a->order); i++)
        if (a->order[i] != b->order[i])
            return a->order[i] < b->order[i] ? -1 : 1;
    return 0;
}

static void list_selected_edges(EditSession *session, Edges *edges)
{
    const Scene *scene = session->scene;
    IndexSet members = {0};
    selection_gather_members(&session->selection, scene, &members);
    for (size_t i = 0; i < members.count; i++) {
        MemberData data = member_data(scene, members.members[i]);
        for (int side = 0; side < (data.size == 3 ? 3 : 1); side++)
            list_edge(session, edges, (uint32_t[]){data.nodes[side], data.nodes[(side + 1) % 3]}, true);
    }
    if (selection_is_side(&session->selection, scene))
        list_edge(session, edges, session->selection.nodes.members, true);
    edit_session_release_set(session, &members);
}

bool edit_split(EditSession *session)
{
    Edges edges = {0};
    list_selected_edges(session, &edges);
    size_t selected = edges.count;
    for (size_t i = 0; i < selected; i++) {
        const uint32_t *ends = edges.items[i].nodes;
        list_edge(session, &edges,
                  (uint32_t[]){edit_session_twin(session, ends[0]), edit_session_twin(session, ends[1])}, false);
    }
    if (selected > 0 && session->scene->face_count > 0)
        qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
    if (selected > 0)
        selection_clear(&session->selection);
    for (size_t i = 0; i < edges.count; i++) {
        uint32_t middle = split_edge(&session->history, edges.items[i].nodes[0], edges.items[i].nodes[1], 0.5);
        if (edges.items[i].selected && middle != NO_INDEX)
            selection_add_node(&session->selection, session->scene, middle);
    }
    free(edges.items);
    return selected > 0 || session->history.failed;
}
