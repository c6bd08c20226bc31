#include "edit/faces/outlines.h"

#include "base/allocate.h"
#include "edit/session/member.h"
#include "geom/rotation.h"

bool outlines_add(Outlines *outlines, Polygon polygon)
{
    if (!ARRAY_RESERVE(outlines->items, outlines->capacity, outlines->count + 1)) {
        free(polygon.nodes.items);
        return false;
    }
    outlines->items[outlines->count++] = polygon;
    return true;
}

void outlines_release(Outlines *outlines)
{
    for (size_t i = 0; i < outlines->count; i++)
        free(outlines->items[i].nodes.items);
    free(outlines->items);
    *outlines = (Outlines){0};
}

// The edges that an outline may follow, as a matrix over the nodes' places in their set.
typedef struct {
    const Scene *scene;
    const uint32_t *nodes;
    size_t count;
    enum { UNLINKED, LINKED, TRACED } * links; // at from * count + to
    uint32_t *degrees;
} Graph;

static Vec3 point_of(const Graph *graph, size_t i)
{
    return graph->scene->nodes[graph->nodes[i]].data.position;
}

static bool is_linked(const Graph *graph, size_t i, size_t j)
{
    return graph->links[i * graph->count + j] != UNLINKED;
}

static bool graph_build(Graph *graph, const Scene *scene, const IndexSet *nodes)
{
    size_t count = nodes->count;
    *graph = (Graph){scene, nodes->members, count, allocate_zeroed(count * count, sizeof *graph->links),
                     allocate_zeroed(count, sizeof *graph->degrees)};
    for (size_t i = 0; graph->links && graph->degrees && i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            uint32_t a = nodes->members[i], b = nodes->members[j];
            bool linked = edge_segment(scene, a, b) != NO_INDEX || edge_rim_face(scene, a, b) != NO_INDEX;
            graph->links[i * count + j] = linked ? LINKED : UNLINKED;
            graph->degrees[i] += linked;
        }
    }
    return graph->links && graph->degrees;
}

static void graph_release(Graph *graph)
{
    free(graph->links);
    free(graph->degrees);
}

// The first neighbour other than `except`, or the count if there is none.
static size_t neighbour_of(const Graph *graph, size_t i, size_t except)
{
    size_t j = 0;
    while (j < graph->count && (j == except || !is_linked(graph, i, j)))
        j++;
    return j;
}

static void prune_loose_ends(Graph *graph)
{
    for (size_t start = 0; start < graph->count; start++) {
        for (size_t i = start; graph->degrees[i] == 1;) {
            size_t j = neighbour_of(graph, i, i);
            graph->links[i * graph->count + j] = graph->links[j * graph->count + i] = UNLINKED;
            graph->degrees[i]--;
            graph->degrees[j]--;
            i = j;
        }
    }
}

// The neighbour of `at` that is the sharpest turn to the left for someone who comes from `from`.
static size_t turn_left(const Graph *graph, Vec3 normal, size_t from, size_t at)
{
    Vec3 back = vec3_across(vec3_sub(point_of(graph, from), point_of(graph, at)), normal);
    size_t best = from;
    double least = INFINITY;
    for (size_t to = 0; to < graph->count; to++) {
        if (to == from || !is_linked(graph, at, to))
            continue;
        Vec3 ahead = vec3_sub(point_of(graph, to), point_of(graph, at));
        double angle = atan2(vec3_dot(normal, vec3_cross(ahead, back)), vec3_dot(ahead, back));
        angle += angle < 0 ? 2 * PI : 0;
        if (angle < least) {
            least = angle;
            best = to;
        }
    }
    return best;
}

// The usual walk round a face of a planar graph, which has it on the left.
static bool trace_region(Graph *graph, Vec3 normal, size_t from, size_t to, Polygon *region)
{
    while (graph->links[from * graph->count + to] == LINKED) {
        graph->links[from * graph->count + to] = TRACED;
        if (!u32_list_append(&region->nodes, &graph->nodes[from], 1))
            return false;
        size_t next = turn_left(graph, normal, from, to);
        from = to;
        to = next;
    }
    return true;
}

static bool has_crossing(const Graph *graph, const U32List *edges, Vec3 normal)
{
    const uint32_t *ends = edges->items;
    for (size_t i = 0; i < edges->count; i += 2)
        for (size_t j = 0; j < i; j += 2)
            if (segments_cross(normal, (Vec3[]){point_of(graph, ends[i]), point_of(graph, ends[i + 1])},
                               (Vec3[]){point_of(graph, ends[j]), point_of(graph, ends[j + 1])}))
                return true;
    return false;
}

// Lists the nodes that are linked to one, and both ends of each of their edges. They join `seen`.
static bool list_piece(const Graph *graph, uint32_t start, IndexSet *seen, U32List *nodes, U32List *edges)
{
    size_t first = seen->count;
    index_set_add(seen, start);
    bool ok = true;
    for (size_t i = first; ok && i < seen->count; i++) {
        uint32_t from = seen->members[i];
        ok = u32_list_append(nodes, &graph->nodes[from], 1);
        for (uint32_t to = 0; ok && to < graph->count; to++) {
            if (is_linked(graph, from, to)) {
                index_set_add(seen, to);
                ok = from > to || u32_list_append(edges, (uint32_t[]){from, to}, 2);
            }
        }
    }
    return ok && !seen->failed;
}

static bool add_regions(Outlines *outlines, Graph *graph, const U32List *nodes, const U32List *edges)
{
    bool is_ring = edges->count == 2 * nodes->count; // That needs no drawing, however it is bent.
    Vec3 normal = polygon_plane_of(graph->scene, nodes->items, nodes->count);
    if (!is_ring && has_crossing(graph, edges, normal))
        return true;
    for (size_t i = 0; i < edges->count && (i == 0 || !is_ring); i++) {
        Polygon region = {.scene = graph->scene};
        bool ok = trace_region(graph, normal, edges->items[i], edges->items[i ^ 1], &region);
        if (ok && region.nodes.count >= 3 && (is_ring || vec3_dot(normal, polygon_area(&region)) > 0))
            ok = outlines_add(outlines, region);
        else
            free(region.nodes.items);
        if (!ok)
            return false;
    }
    return true;
}

bool outlines_find_enclosed(Outlines *outlines, const Scene *scene, const IndexSet *nodes)
{
    Graph graph;
    IndexSet seen = {0};
    bool ok = graph_build(&graph, scene, nodes);
    if (ok)
        prune_loose_ends(&graph);
    for (uint32_t i = 0; ok && i < graph.count; i++) {
        U32List piece = {0}, edges = {0};
        if (graph.degrees[i] > 0 && !index_set_has(&seen, i))
            ok = list_piece(&graph, i, &seen, &piece, &edges) && add_regions(outlines, &graph, &piece, &edges);
        free(piece.items);
        free(edges.items);
    }
    index_set_release(&seen);
    graph_release(&graph);
    return ok;
}

// Whether the edges form one open chain through all the nodes. If not, `order` is spoiled.
static bool follow_chain(const Graph *graph, uint32_t *order)
{
    size_t at = 0, before = graph->count, count = 0;
    while (at < graph->count && graph->degrees[at] != 1)
        at++;
    while (at < graph->count && graph->degrees[at] <= 2 && count < graph->count) {
        order[count++] = graph->nodes[at];
        size_t next = neighbour_of(graph, at, before);
        before = at;
        at = next;
    }
    return count == graph->count;
}

static void sort_by_angle(Polygon *tour, Vec3 normal)
{
    size_t count = tour->nodes.count;
    Vec3 center = {0, 0, 0}, right = vec3_square_to(normal, (Vec3){1, 0, 0}), up = vec3_cross(normal, right);
    for (size_t i = 0; i < count; i++)
        center = vec3_mix(center, polygon_point(tour, i), 1.0 / (double)(i + 1));
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0; j--) {
            Vec3 a = vec3_sub(polygon_point(tour, j - 1), center), b = vec3_sub(polygon_point(tour, j), center);
            if (atan2(vec3_dot(a, up), vec3_dot(a, right)) <= atan2(vec3_dot(b, up), vec3_dot(b, right)))
                break;
            polygon_reverse(tour, j - 1, j);
        }
    }
}

// An edge that is there already counts for less, so that the tour tends to follow it.
static double tour_length(const Polygon *tour, size_t i, size_t j)
{
    bool exists = edge_is_shown(tour->scene, polygon_node(tour, i), polygon_node(tour, j));
    return (exists ? 0.5 : 1) * vec3_distance(polygon_point(tour, i), polygon_point(tour, j));
}

// By 2-opt moves (Croes 1958), which also take out crossings.
static void shorten(Polygon *tour)
{
    enum { MAX_ROUNDS = 50 };
    bool improved = true;
    for (int round = 0; improved && round < MAX_ROUNDS; round++) {
        improved = false;
        for (size_t i = 0; i + 2 < tour->nodes.count; i++) {
            for (size_t j = i + 2; j < tour->nodes.count; j++) {
                double now = tour_length(tour, i, i + 1) + tour_length(tour, j, j + 1);
                if (tour_length(tour, i, j) + tour_length(tour, i + 1, j + 1) < (1 - 1e-9) * now) {
                    polygon_reverse(tour, i + 1, j);
                    improved = true;
                }
            }
        }
    }
}

bool outlines_find_tour(Outlines *outlines, const Scene *scene, const IndexSet *nodes)
{
    Graph graph;
    Polygon tour = {.scene = scene};
    bool ok = graph_build(&graph, scene, nodes) && u32_list_append(&tour.nodes, nodes->members, nodes->count);
    Vec3 normal = polygon_plane_of(scene, nodes->members, nodes->count);
    if (ok && !follow_chain(&graph, tour.nodes.items))
        for (size_t i = 0; i < nodes->count; i++)
            tour.nodes.items[i] = nodes->members[i];
    if (ok && !polygon_is_simple(&tour, normal)) {
        sort_by_angle(&tour, normal);
        shorten(&tour);
    }
    graph_release(&graph);
    return outlines_add(outlines, tour) && ok;
}
