// Each leaf is cut into tetrahedra from its centre to its faces, which are divided to match smaller neighbours. An edge
// that passes right through a wall or a gap is then split inside it, with its tetrahedra, until no edge hides anything
// (the conforming refinement of Ruprecht and Müller, 1998). So a wall needs no cells as thin as itself. And as every
// inside edge is then truly inside and every outside edge truly outside, a knife edge has no pinholes.
//
// Whatever is found at a point, on an edge or in a face is found with the field of the leaf that holds its middle, and
// with its corners in a fixed order. So every tetrahedron that shares it gets the same bits, whichever block it is in.
#include "mesh/contour/contour.h"

#include "base/allocate.h"
#include "mesh/contour/creases.h"
#include "mesh/contour/edge_scan.h"
#include "mesh/contour/tube_ends.h"

#include <assert.h>
#include <string.h>

enum { LEANING_GENERATION = 6 }; // from which edges are split off centre

typedef struct {
    Vec3 position;
    SmoothSurface surface;
    const CellField *field; // that gave the surface, or NULL
    bool inside;
    uint8_t generation; // how many splits led up to it
} Point;

// What is known of a grid point, an edge or a face.
typedef struct {
    uint64_t key;      // 0 in a free slot
    uint32_t found[2]; // the point; an edge's split point and root; or a face's creases. NO_INDEX for none.
} Entry;

#define EDGE_KEY (1ULL << 62)
#define FACE_KEY (1ULL << 63)

typedef struct {
    const Octree *octree;
    Cursor cursor;
    WorkMesh *mesh;
    Point *points;
    size_t point_count, point_capacity;
    Entry *entries;
    size_t entry_count, entry_capacity;

    // The current leaf.
    Cube cube;
    uint32_t center;
    bool has_finer_neighbours, may_split;
} Contour;

static Entry *slot_for(Entry *entries, size_t capacity, uint64_t key, size_t skips)
{
    size_t slot = (size_t)(key * 0x9e3779b97f4a7c15 >> 32);
    for (;; slot++) {
        Entry *entry = &entries[slot & (capacity - 1)];
        if (entry->key == 0 || (entry->key == key && skips-- == 0))
            return entry;
    }
}

// Makes room for all that one tetrahedron can add, so that no pointer moves while it is worked on.
static bool reserve(Contour *contour, size_t count)
{
    WorkMesh *mesh = contour->mesh;
    mesh->failed = mesh->failed ||
                   !ARRAY_RESERVE(contour->points, contour->point_capacity, contour->point_count + count) ||
                   !ARRAY_RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count + count);
    if (mesh->failed || 2 * (contour->entry_count + count) <= contour->entry_capacity)
        return !mesh->failed;
    size_t capacity = contour->entry_capacity ? 4 * contour->entry_capacity : 1024;
    Entry *entries = allocate_zeroed(capacity, sizeof *entries);
    mesh->failed = !entries;
    for (size_t i = 0; entries && i < contour->entry_capacity; i++)
        if (contour->entries[i].key)
            *slot_for(entries, capacity, contour->entries[i].key, SIZE_MAX) = contour->entries[i];
    free(contour->entries);
    contour->entries = entries;
    contour->entry_capacity = capacity;
    return !mesh->failed;
}

static Entry *entry_of(Contour *contour, uint64_t kind, uint32_t a, uint32_t b, bool *is_new)
{
    uint64_t key = kind | (a < b ? (uint64_t)a << 31 | b : (uint64_t)b << 31 | a);
    Entry *entry = slot_for(contour->entries, contour->entry_capacity, key, 0);
    if ((*is_new = entry->key == 0)) {
        *entry = (Entry){key, {NO_INDEX, NO_INDEX}};
        contour->entry_count++;
    }
    return entry;
}

static uint32_t add_point(Contour *contour, Vec3 p)
{
    Leaf leaf = cursor_find(&contour->cursor, p);
    Point *point = &contour->points[contour->point_count];
    *point = (Point){.position = p, .inside = leaf.kind == CELL_INSIDE};
    if (leaf.kind >= CELL_SWEPT) {
        point->field = leaf.field;
        point->surface = cell_field_at(contour->octree, leaf.field, p);
        point->inside = point->surface.value < 0;
    }
    return (uint32_t)contour->point_count++;
}

static uint32_t grid_point(Contour *contour, Vec3 p)
{
    if (!reserve(contour, 1))
        return 0;
    double scale = contour->cursor.scale;
    uint64_t key = (uint64_t)(int64_t)(p.x * scale) * 0x9e3779b97f4a7c15 +
                   (uint64_t)(int64_t)(p.y * scale) * 0xbf58476d1ce4e5b9 +
                   (uint64_t)(int64_t)(p.z * scale) * 0x94d049bb133111eb;
    key = (key ^ key >> 29) >> 2 | 1;
    for (size_t skips = 0;; skips++) {
        Entry *entry = slot_for(contour->entries, contour->entry_capacity, key, skips);
        if (entry->key == 0) {
            *entry = (Entry){key, {add_point(contour, p), NO_INDEX}};
            contour->entry_count++;
        }
        if (vec3_equal(contour->points[entry->found[0]].position, p))
            return entry->found[0];
    }
}

// Two fields can round differently, and it is the point's own that decides its side. The next edge from a point is
// usually in the same leaf, so it keeps the latest sample.
static EdgeSample end_of(const Contour *contour, Point *point, const CellField *field, double at)
{
    if (point->field != field) {
        point->field = field;
        point->surface = cell_field_at(contour->octree, field, point->position);
    }
    EdgeSample end = {at, point->surface};
    if ((end.surface.value < 0) != point->inside)
        end.surface.value = point->inside ? -1e-30 : 0;
    return end;
}

static void examine_edge(Contour *contour, Point *a, Point *b, Entry *entry)
{
    Edge edge = {contour->octree, cursor_find(&contour->cursor, vec3_mix(a->position, b->position, 0.5)), a->position,
                 .to = b->position};
    int generation = a->generation > b->generation ? a->generation : b->generation;
    if (edge.leaf.kind < CELL_CREASED && a->inside == b->inside)
        return;
    if (!edge.leaf.field) // The bounds that emptied its leaf rule this out.
        edge.leaf.field = cursor_find(&contour->cursor, contour->cube.center).field;
    edge.ends[0] = end_of(contour, a, edge.leaf.field, 0);
    edge.ends[1] = end_of(contour, b, edge.leaf.field, 1);
    // Splits can chase each other along a surface, toward an older edge that is clear of it. Leaning gets there sooner.
    edge.lean = generation < LEANING_GENERATION ? 0.5 : a->generation < b->generation ? 0.15 : 0.85;
    EdgeSample found;
    EdgeFinding finding = edge_examine(&edge, generation, &found);
    if (finding == EDGE_HIDES) {
        contour->points[contour->point_count] =
            (Point){vec3_mix(edge.from, edge.to, found.at), found.surface, edge.leaf.field, found.surface.value < 0,
                    (uint8_t)(generation + 1)};
        entry->found[0] = (uint32_t)contour->point_count++;
    } else if (finding == EDGE_CROSSES) {
        Vertex root = vertex_on(contour->octree, edge.leaf, vec3_mix(edge.from, edge.to, found.at), &found.surface, 1);
        uint32_t tube = found.surface.kind == SURFACE_SOLID
                            ? tubes_at(contour->octree->tubes, found.surface.source, root.position)
                            : NO_INDEX;
        root.tube_end = tube == NO_INDEX ? NO_INDEX : 2 * tube;
        entry->found[1] = work_mesh_add_vertex(contour->mesh, &root);
    }
}

static const Entry *edge_between(Contour *contour, uint32_t a, uint32_t b)
{
    bool is_new;
    Entry *entry = entry_of(contour, EDGE_KEY, a, b, &is_new);
    if (is_new) {
        bool in_order = position_before(contour->points[a].position, contour->points[b].position);
        examine_edge(contour, &contour->points[in_order ? a : b], &contour->points[in_order ? b : a], entry);
    }
    return entry;
}

// Adds the creases between two roots of a loop, which are on the edges from `apex` to each of `far`.
static void add_creases(Contour *contour, uint32_t apex, const uint32_t far[2], const uint32_t roots[2], int face,
                        Loop *loop)
{
    const Vertex *a = &contour->mesh->vertices[roots[0]], *b = &contour->mesh->vertices[roots[1]];
    if (tangents_agree(a->tangents, b->tangents))
        return;
    const Point *points = contour->points;
    int first = position_before(points[far[1]].position, points[far[0]].position);
    bool is_new;
    Entry *entry = entry_of(contour, FACE_KEY, roots[0], roots[1], &is_new);
    if (is_new) {
        CrossedFace crossed = {{points[apex].position, points[far[first]].position, points[far[!first]].position},
                               {first ? *b : *a, first ? *a : *b}};
        Vertex found[MOST_FACE_CREASES];
        for (int i = 0, count = creases_in_face(&contour->cursor, &crossed, found); i < count; i++)
            entry->found[i] = work_mesh_add_vertex(contour->mesh, &found[i]);
    }
    for (int i = 0; i < MOST_FACE_CREASES; i++) {
        if (entry->found[i ^ first] == NO_INDEX)
            continue;
        loop->faces[loop->count] = (uint8_t)(1 << face);
        loop->vertices[loop->count++] = entry->found[i ^ first];
    }
}

// By a bit for each corner that is inside: how many edges are crossed, and their ends, in order round the surface.
static const struct {
    uint8_t count, edges[4][2];
} CASES[16] = {{0, {{0}}},
               {3, {{0, 1}, {0, 2}, {0, 3}}},
               {3, {{1, 0}, {1, 3}, {1, 2}}},
               {4, {{0, 2}, {0, 3}, {1, 3}, {1, 2}}},
               {3, {{2, 3}, {2, 0}, {2, 1}}},
               {4, {{0, 3}, {0, 1}, {2, 1}, {2, 3}}},
               {4, {{1, 0}, {1, 3}, {2, 3}, {2, 0}}},
               {3, {{0, 3}, {1, 3}, {2, 3}}},
               {3, {{3, 2}, {3, 1}, {3, 0}}},
               {4, {{0, 1}, {0, 2}, {3, 2}, {3, 1}}},
               {4, {{1, 2}, {1, 0}, {3, 0}, {3, 2}}},
               {3, {{1, 2}, {0, 2}, {3, 2}}},
               {4, {{2, 0}, {2, 1}, {3, 1}, {3, 0}}},
               {3, {{2, 1}, {3, 1}, {0, 1}}},
               {3, {{3, 0}, {2, 0}, {1, 0}}},
               {0, {{0}}}};

static void march(Contour *contour, const uint32_t corners[4])
{
    assert(contour->points);
    int inside = 0;
    for (int i = 0; i < 4; i++)
        inside |= contour->points[corners[i]].inside << i;
    int count = CASES[inside].count;
    const uint8_t(*edges)[2] = CASES[inside].edges;
    uint32_t roots[4];
    for (int i = 0; i < count; i++)
        roots[i] = edge_between(contour, corners[edges[i][0]], corners[edges[i][1]])->found[1];
    Loop loop;
    loop.count = 0;
    for (int i = 0; i < count; i++) {
        int j = i + 1 < count ? i + 1 : 0, shared = edges[i][1] == edges[j][1];
        const uint8_t *edge = edges[i], *next = edges[j];
        loop.faces[loop.count] = (uint8_t)(15 & ~(1 << edge[0] | 1 << edge[1])); // by the corner that each lacks
        loop.vertices[loop.count++] = roots[i];
        add_creases(contour, corners[edge[shared]], (uint32_t[]){corners[edge[!shared]], corners[next[!shared]]},
                    (uint32_t[]){roots[i], roots[j]}, 6 - edge[0] - edge[1] - next[!shared], &loop);
    }
    if (count > 0)
        loop_fill(&loop, contour->mesh);
}

// The corners have positive volume. Splitting in one fixed order divides a shared face alike from both sides.
static void contour_tetrahedron(Contour *contour, const uint32_t corners[4])
{
    static const uint8_t EDGES[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
    if (!reserve(contour, 6 + MOST_LOOP + 1))
        return;
    const Point *best = NULL;
    const uint8_t *ends = NULL;
    for (int i = 0; i < 6 && contour->may_split; i++) {
        uint32_t split = edge_between(contour, corners[EDGES[i][0]], corners[EDGES[i][1]])->found[0];
        if (split == NO_INDEX)
            continue;
        const Point *point = &contour->points[split];
        if (!best || (point->generation != best->generation ? point->generation < best->generation
                                                            : position_before(point->position, best->position))) {
            best = point;
            ends = EDGES[i];
        }
    }
    if (!best) {
        march(contour, corners);
        return;
    }
    uint32_t split = (uint32_t)(best - contour->points);
    for (int side = 0; side < 2; side++) {
        uint32_t half[4] = {corners[0], corners[1], corners[2], corners[3]};
        half[ends[side]] = split;
        contour_tetrahedron(contour, half);
    }
}

static bool is_finer_at(Contour *contour, Vec3 p, int depth)
{
    return contour->has_finer_neighbours && cursor_find(&contour->cursor, p).depth > depth;
}

// A square on a face of the leaf. u × v points out of the leaf, and all three are half a side long.
typedef struct {
    Vec3 center, u, v, out;
    int depth;
} Square;

// Whether any of the four cells around an edge is smaller than it. `across` and `out` lead to their centres.
static bool is_divided(Contour *contour, Vec3 middle, Vec3 across, Vec3 out, int depth)
{
    for (int i = 0; i < 4 && contour->has_finer_neighbours; i++)
        if (is_finer_at(contour, vec3_step(vec3_step(middle, across, i & 1 ? 1 : -1), out, i & 2 ? 1 : -1), depth))
            return true;
    return false;
}

static void cone_edge(Contour *contour, uint32_t apex, Vec3 from, Vec3 to, Vec3 across, Vec3 out, int depth)
{
    Vec3 middle = vec3_mix(from, to, 0.5);
    if (is_divided(contour, middle, across, out, depth)) {
        cone_edge(contour, apex, from, middle, vec3_scale(across, 0.5), vec3_scale(out, 0.5), depth + 1);
        cone_edge(contour, apex, middle, to, vec3_scale(across, 0.5), vec3_scale(out, 0.5), depth + 1);
    } else {
        uint32_t first = grid_point(contour, from), second = grid_point(contour, to);
        contour_tetrahedron(contour, (uint32_t[]){contour->center, apex, first, second});
    }
}

static void cone_square(Contour *contour, Square square)
{
    static const double SIGNS[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    Vec3 corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = vec3_step(vec3_step(square.center, square.u, SIGNS[i][0]), square.v, SIGNS[i][1]);
    if (is_finer_at(contour, vec3_add(square.center, square.out), square.depth)) {
        for (int i = 0; i < 4; i++)
            cone_square(contour, (Square){vec3_mix(square.center, corners[i], 0.5), vec3_scale(square.u, 0.5),
                                          vec3_scale(square.v, 0.5), vec3_scale(square.out, 0.5), square.depth + 1});
        return;
    }
    bool is_plain = true;
    for (int i = 0; i < 4 && is_plain; i++)
        is_plain = !is_divided(contour, vec3_mix(corners[i], corners[(i + 1) % 4], 0.5), i % 2 ? square.u : square.v,
                               square.out, square.depth);
    if (is_plain) { // The diagonal joins the lowest corner to the highest, from whichever side it is seen.
        uint32_t at[4];
        for (int i = 0; i < 4; i++)
            at[i] = grid_point(contour, corners[i]);
        contour_tetrahedron(contour, (uint32_t[]){contour->center, at[0], at[1], at[2]});
        contour_tetrahedron(contour, (uint32_t[]){contour->center, at[0], at[2], at[3]});
        return;
    }
    uint32_t apex = grid_point(contour, square.center);
    for (int i = 0; i < 4; i++)
        cone_edge(contour, apex, corners[i], corners[(i + 1) % 4], i % 2 ? square.u : square.v, square.out,
                  square.depth);
}

// Only a neighbour that shares a face or an edge can divide one of the leaf's faces, or split one of its edges.
static void survey_neighbours(Contour *contour, CellKind kind)
{
    Cube cube = contour->cube;
    contour->has_finer_neighbours = false;
    contour->may_split = kind >= CELL_CREASED;
    for (int i = 0; i < 27 && !contour->has_finer_neighbours; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        if (i == 13 || x * y * z != 0)
            continue;
        Leaf leaf = cursor_find(&contour->cursor, vec3_step(cube.center, (Vec3){x, y, z}, 2 * cube.half));
        contour->has_finer_neighbours = leaf.depth > cube.depth;
        contour->may_split =
            contour->may_split || leaf.depth > cube.depth || (leaf.kind >= CELL_CREASED && x + y + z > 0);
    }
}

static void contour_cell(Contour *contour, Block block)
{
    CellKind kind = block.parent->kinds[block.child];
    for (int child = 0; child < 8 && kind == CELL_BRANCH; child++)
        contour_cell(contour,
                     (Block){block.parent->children[block.child].branch, child, cube_child(block.cube, child)});
    if (kind < CELL_SMOOTH || !reserve(contour, 1))
        return;
    contour->cube = block.cube;
    contour->center = add_point(contour, block.cube.center);
    survey_neighbours(contour, kind);
    double half = block.cube.half;
    Vec3 axes[3] = {{half, 0, 0}, {0, half, 0}, {0, 0, half}};
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, low = face % 2;
        Vec3 out = vec3_scale(axes[axis], low ? -1 : 1);
        cone_square(contour, (Square){vec3_add(block.cube.center, out), axes[(axis + 1 + low) % 3],
                                      axes[(axis + 2 - low) % 3], out, block.cube.depth});
    }
}

void contour_block(const Octree *octree, Block block, WorkMesh *mesh)
{
    Contour contour = {.octree = octree, .cursor = cursor_of(octree), .mesh = mesh};
    contour_cell(&contour, block);
    free(contour.points);
    free(contour.entries);
    if (octree->tubes->count > 0 && !mesh->failed)
        tube_ends_cut(octree->tubes, mesh);
}
