#include "mesh/remesh/patch.h"

#include "base/allocate.h"

#include <float.h>
#include <string.h>

enum { TOP_BOXES = 16 };

static const SmallBox NO_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline float below(double x)
{
    return (float)(x - FLT_EPSILON * fabs(x));
}

static inline SmallBox small_box_of(Box box)
{
    return (SmallBox){{below(box.low.x), below(box.low.y), below(box.low.z)},
                      {-below(-box.high.x), -below(-box.high.y), -below(-box.high.z)}};
}

typedef float Floats __attribute__((vector_size(16)));
typedef int64_t Halves __attribute__((vector_size(16)));

// A box to test many others against. A SmallBox is read as its first four floats and its last four.
typedef struct {
    Floats most, least;
} BoxQuery;

static inline BoxQuery query_of(SmallBox box)
{
    return (BoxQuery){{box.high[0], box.high[1], box.high[2], INFINITY},
                      {-INFINITY, box.low[0], box.low[1], box.low[2]}};
}

static inline bool query_overlaps(const BoxQuery *query, const SmallBox *box)
{
    Floats first, last;
    memcpy(&first, box, sizeof first);
    memcpy(&last, (const char *)(box + 1) - sizeof last, sizeof last);
    Halves overlap = (Halves)((first <= query->most) & (last >= query->least));
    return (overlap[0] & overlap[1]) == -1;
}

static inline bool small_box_holds(const SmallBox *outer, const SmallBox *inner)
{
    bool holds = true;
    for (int axis = 0; axis < 3; axis++)
        holds &= (outer->low[axis] <= inner->low[axis]) & (inner->high[axis] <= outer->high[axis]);
    return holds;
}

static inline void small_box_add(SmallBox *box, const SmallBox *other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = other->low[axis] < box->low[axis] ? other->low[axis] : box->low[axis];
        box->high[axis] = other->high[axis] > box->high[axis] ? other->high[axis] : box->high[axis];
    }
}

static uint32_t boxes_at(const Patch *patch, int level)
{
    return patch->face_count == 0 ? 0 : ((patch->face_count - 1) >> 3 * level) + 1;
}

// The highest level that is kept, which has few boxes.
static int top_level(const Patch *patch)
{
    int level = 0;
    while (level + 1 < BOX_LEVELS && boxes_at(patch, level) > TOP_BOXES)
        level++;
    return level;
}

// Puts a box round each run of 8.
static void gather_boxes(SmallBox *above, const SmallBox *boxes, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += 8) {
        SmallBox all = NO_BOX;
        for (uint32_t i = first; i < first + 8 && i < count; i++)
            small_box_add(&all, &boxes[i]);
        above[first / 8] = all;
    }
}

void patch_tighten(Patch *patch)
{
    for (int level = 1; level < BOX_LEVELS && !patch->failed; level++)
        gather_boxes(patch->boxes[level], patch->boxes[level - 1], boxes_at(patch, level - 1));
}

static inline void link_corner(Patch *patch, uint32_t index, uint32_t i)
{
    PatchFace *face = &patch->faces[index];
    PatchVertex *vertex = &patch->vertices[face->triangle.vertices[i]];
    face->next_corner[i] = vertex->first_corner;
    vertex->first_corner = 3 * index + i;
}

static inline void unlink_corner(Patch *patch, uint32_t index, uint32_t i)
{
    const PatchFace *face = &patch->faces[index];
    uint32_t *link = &patch->vertices[face->triangle.vertices[i]].first_corner;
    while (*link != 3 * index + i)
        link = &patch->faces[*link / 3].next_corner[*link % 3];
    *link = face->next_corner[i];
}

static void link_face(Patch *patch, uint32_t index)
{
    for (uint32_t i = 0; i < 3; i++)
        link_corner(patch, index, i);
}

static void unlink_face(Patch *patch, uint32_t index)
{
    PatchFace *face = &patch->faces[index];
    for (uint32_t i = 0; i < 3; i++)
        unlink_corner(patch, index, i);
    face->triangle.vertices[0] = NO_INDEX;
    patch->boxes[0][index] = NO_BOX;
    patch->tried[index] = TRIED_ALL;
}

static bool reserve(Patch *patch, size_t vertices, size_t faces)
{
    size_t before = patch->face_capacity;
    patch->failed = patch->failed || !ARRAY_RESERVE(patch->vertices, patch->vertex_capacity, vertices) ||
                    !ARRAY_RESERVE(patch->faces, patch->face_capacity, faces) ||
                    !ARRAY_RESERVE(patch->tried, patch->tried_capacity, faces);
    for (int level = 0; level < BOX_LEVELS && !patch->failed && patch->face_capacity > before; level++) {
        SmallBox *grown = allocate_resized(patch->boxes[level], (patch->face_capacity >> 3 * level) + 1, sizeof *grown);
        patch->boxes[level] = grown ? grown : patch->boxes[level];
        patch->failed = !grown;
    }
    return !patch->failed;
}

bool patch_reserve(Patch *patch)
{
    return reserve(patch, patch->vertex_count + 1, patch->face_count + MOST_SWAPPED);
}

// A hash table from a vertex's index in the whole mesh to its index in the patch, plus 1.
typedef struct {
    uint32_t *slots, mask;
} VertexTable;

static uint32_t load_vertex(Patch *patch, VertexTable table, const WorkMesh *mesh, uint32_t source)
{
    // Runs of 8 stay together, as neighbouring vertices mostly have neighbouring indices.
    for (uint32_t place = (uint32_t)(source / 8 * 0x9e3779b97f4a7c15 >> 32) * 8 + source % 8;; place++) {
        uint32_t *slot = &table.slots[place & table.mask];
        if (*slot == 0) {
            patch->vertices[patch->vertex_count] =
                (PatchVertex){mesh->vertices[source], source, .first_corner = NO_INDEX};
            *slot = ++patch->vertex_count;
        }
        if (patch->vertices[*slot - 1].source == source)
            return *slot - 1;
    }
}

// Round a closed vertex, each neighbour comes once before it in a face and once after it.
static void find_open_vertices(Patch *patch)
{
    uint64_t(*sums)[2] = allocate_zeroed(patch->vertex_count, sizeof *sums);
    if ((patch->failed = !sums))
        return;
    for (const PatchFace *face = patch->faces; face < patch->faces + patch->face_count; face++) {
        const uint32_t *at = face->triangle.vertices;
        for (int i = 0; i < 3; i++) {
            uint64_t after = at[(i + 1) % 3], before = at[(i + 2) % 3];
            sums[at[i]][0] += after - before;
            sums[at[i]][1] += after * after - before * before;
        }
    }
    for (uint32_t i = 0; i < patch->vertex_count; i++) {
        PatchVertex *vertex = &patch->vertices[i];
        vertex->is_open = (!vertex->is_on_seam && (sums[i][0] != 0 || sums[i][1] != 0)) || vertex->vertex.ring_slot > 0;
        vertex->is_on_seam = vertex->is_on_seam || (vertex->is_open && vertex->vertex.ring_slot == 0);
    }
    free(sums);
}

Patch patch_load(const WorkMesh *mesh, const uint32_t *triangles, uint32_t count, Box bounds, const Octree *octree)
{
    Patch patch = {.bounds = bounds, .cursor = cursor_of(octree), .accuracy = &octree->accuracy};
    VertexTable table = {.mask = 63};
    while (table.mask < 3 * count)
        table.mask = 2 * table.mask + 1;
    table.slots = allocate_zeroed(table.mask + 1, sizeof *table.slots);
    patch.failed = !table.slots;
    reserve(&patch, count * 2 / 3 + 3, count + count / 4 + MOST_SWAPPED);
    for (uint32_t index = 0; index < count && reserve(&patch, patch.vertex_count + 3, count); index++) {
        PatchFace *face = &patch.faces[patch.face_count++];
        *face = (PatchFace){.triangle = mesh->triangles[triangles ? triangles[index] : index]};
        uint32_t *at = face->triangle.vertices;
        for (int i = 0; i < 3; i++)
            at[i] = load_vertex(&patch, table, mesh, at[i]);
        link_face(&patch, index);
        patch.tried[index] = 0;
        Facet facet =
            facet_of(at, patch_position(&patch, at[0]), patch_position(&patch, at[1]), patch_position(&patch, at[2]));
        face->normal = facet.normal;
        face->own = box_contains(bounds, facet_box(&facet));
        patch.boxes[0][index] = small_box_of(facet_box(&facet));
        for (int i = 0; i < 3; i++)
            patch.vertices[at[i]].is_on_seam |= !face->own;
    }
    free(table.slots);
    if (!patch.failed)
        find_open_vertices(&patch);
    patch_tighten(&patch);
    return patch;
}

void patch_store(Patch *patch, WorkMesh *mesh, const uint32_t *triangles, uint32_t count)
{
    mesh->failed = mesh->failed || patch->failed;
    for (uint32_t i = 0; i < patch->vertex_count && !mesh->failed; i++) {
        PatchVertex *vertex = &patch->vertices[i];
        if (patch_is_free(patch, i) && vertex->source == NO_INDEX)
            vertex->source = work_mesh_add_vertex(mesh, &vertex->vertex);
        else if (patch_is_free(patch, i) && vertex->edited > 0)
            mesh->vertices[vertex->source] = vertex->vertex;
    }
    mesh->failed = mesh->failed || !ARRAY_RESERVE(mesh->triangles, mesh->triangle_capacity,
                                                  (size_t)mesh->triangle_count + patch->face_count - count);
    for (uint32_t index = 0; index < patch->face_count && !mesh->failed; index++) {
        Triangle triangle = patch->faces[index].triangle;
        if (!patch->faces[index].own || (index >= count && !patch_owns(patch, index)))
            continue;
        for (int i = 0; i < 3 && patch_owns(patch, index); i++)
            triangle.vertices[i] = patch->vertices[triangle.vertices[i]].source;
        mesh->triangles[index >= count ? mesh->triangle_count++ : triangles ? triangles[index] : index] = triangle;
    }
}

void patch_release(Patch *patch)
{
    free(patch->vertices);
    free(patch->faces);
    free(patch->tried);
    for (int level = 0; level < BOX_LEVELS; level++)
        free(patch->boxes[level]);
}

// Visits the faces whose boxes overlap one box.
typedef struct {
    const Patch *patch;
    BoxQuery query;
    int top, level;
    uint32_t first[BOX_LEVELS], left[BOX_LEVELS]; // a run of boxes, and a bit for each that is still to be visited
} FaceWalk;

static inline void walk_enter(FaceWalk *walk, int level, uint32_t first, uint32_t most)
{
    const SmallBox *boxes = walk->patch->boxes[level] + first;
    uint32_t count = boxes_at(walk->patch, level) - first, left = 0;
    for (uint32_t i = count < most ? count : most; i-- > 0;)
        left = 2 * left + query_overlaps(&walk->query, &boxes[i]);
    walk->level = level;
    walk->first[level] = first;
    walk->left[level] = left;
}

static void walk_start(FaceWalk *walk, const Patch *patch, SmallBox box)
{
    walk->patch = patch;
    walk->query = query_of(box);
    walk->top = top_level(patch);
    walk_enter(walk, walk->top, 0, TOP_BOXES);
}

static inline uint32_t walk_next(FaceWalk *walk)
{
    while (walk->level <= walk->top) {
        uint32_t *left = &walk->left[walk->level];
        if (*left == 0) {
            walk->level++;
            continue;
        }
        uint32_t at = walk->first[walk->level] + (uint32_t)__builtin_ctz(*left);
        *left &= *left - 1;
        if (walk->level == 0)
            return at;
        walk_enter(walk, walk->level - 1, 8 * at, 8);
    }
    return NO_INDEX;
}

// The space between two parallel planes. Round long faces that lie askew, two of these are far tighter than a box.
typedef struct {
    Vec3 normal;
    double low, high;
} Strip;

static Strip strip_along(const Swap *swap, Vec3 normal, double gap)
{
    Strip strip = {normal, INFINITY, -INFINITY};
    for (const Facet *facet = swap->added; facet < swap->added + swap->added_count; facet++) {
        for (int i = 0; i < 3; i++) {
            strip.low = min_of(strip.low, vec3_dot(facet->corners[i], normal) - gap);
            strip.high = max_of(strip.high, vec3_dot(facet->corners[i], normal) + gap);
        }
    }
    return strip;
}

static inline bool is_beyond(const Strip *strip, const Facet *facet)
{
    double a = vec3_dot(facet->corners[0], strip->normal), b = vec3_dot(facet->corners[1], strip->normal),
           c = vec3_dot(facet->corners[2], strip->normal);
    return (min_of(a, min_of(b, c)) > strip->high) | (max_of(a, max_of(b, c)) < strip->low);
}

// Both lie along the longest edge from the apex.
static void find_strips(const Swap *swap, double gap, Strip strips[2])
{
    Vec3 along = {0, 0, 0}, normal = {0, 0, 0};
    for (const Facet *facet = swap->added; facet < swap->added + swap->added_count; facet++) {
        Vec3 edge = vec3_sub(facet->corners[1], facet->corners[0]);
        if (vec3_dot(edge, edge) > vec3_dot(along, along)) {
            along = edge;
            normal = facet->normal;
        }
    }
    strips[0] = strip_along(swap, normal, 2 * gap);
    strips[1] = strip_along(swap, vec3_normalize(vec3_cross(along, normal)), 2 * gap);
}

bool patch_allows(const Patch *patch, const Swap *swap, double gap)
{
    for (uint32_t i = 0; i < swap->added_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (!facets_are_clear(&swap->added[i], &swap->added[j], gap))
                return false;
    return patch_find_obstacle(patch, swap, gap) == NO_INDEX;
}

uint32_t patch_find_obstacle(const Patch *patch, const Swap *swap, double gap)
{
    BoxQuery queries[MOST_SWAPPED];
    SmallBox all = NO_BOX;
    for (uint32_t i = 0; i < swap->added_count; i++) {
        SmallBox box = small_box_of(box_grow(facet_box(&swap->added[i]), gap));
        queries[i] = query_of(box);
        small_box_add(&all, &box);
    }
    Strip strips[2];
    find_strips(swap, patch->accuracy->gap, strips);
    FaceWalk walk;
    walk_start(&walk, patch, all);
    for (uint32_t face; (face = walk_next(&walk)) != NO_INDEX;) {
        Facet other = patch_facet(patch, face);
        if (is_beyond(&strips[0], &other) || is_beyond(&strips[1], &other) || swap_removes(swap, face))
            continue;
        for (uint32_t i = 0; i < swap->added_count; i++)
            if (query_overlaps(&queries[i], &patch->boxes[0][face]) && !facets_are_clear(&swap->added[i], &other, gap))
                return face;
    }
    return NO_INDEX;
}

void patch_set_vertex(Patch *patch, uint32_t index, const Vertex *vertex)
{
    if (index == patch->vertex_count)
        patch->vertices[patch->vertex_count++] = (PatchVertex){.source = NO_INDEX, .first_corner = NO_INDEX};
    patch->vertices[index].vertex = *vertex;
    patch->vertices[index].edited = patch->edits + 1;
}

// Gives a linked face the rest of what a new one has.
static void renew_face(Patch *patch, uint32_t index, const Facet *facet, uint8_t flags, bool is_extra)
{
    PatchFace *face = &patch->faces[index];
    face->triangle.sag = face->triangle.distance = 0;
    face->triangle.flags = flags;
    face->normal = facet->normal;
    face->own = face->is_new = true;
    patch->tried[index] = 0;
    SmallBox own = patch->boxes[0][index] = small_box_of(facet_box(facet));
    for (int level = 1; level < BOX_LEVELS; level++) {
        SmallBox *box = &patch->boxes[level][index >> 3 * level];
        if (!is_extra && small_box_holds(box, &own))
            break;
        *box = is_extra && (index >> 3 * level) << 3 * level == index ? NO_BOX : *box;
        small_box_add(box, &own);
    }
    for (int corner = 0; corner < 3; corner++) {
        patch->vertices[facet->vertices[corner]].is_pending = true;
        patch->vertices[facet->vertices[corner]].next_cost = 0;
    }
}

// Most new faces differ from an old one only in their first corner, so the other two can stay linked.
static bool relink_apex(Patch *patch, uint32_t index, const Facet *facet)
{
    uint32_t *at = patch->faces[index].triangle.vertices;
    uint32_t apex = at[0] == facet->vertices[1] ? 2 : at[2] == facet->vertices[1];
    if (at[(apex + 1) % 3] != facet->vertices[1] || at[(apex + 2) % 3] != facet->vertices[2])
        return false;
    if (at[apex] != facet->vertices[0]) {
        unlink_corner(patch, index, apex);
        at[apex] = facet->vertices[0];
        link_corner(patch, index, apex);
    }
    return true;
}

void patch_apply(Patch *patch, const Swap *swap, uint8_t flags)
{
    uint32_t vacant[MOST_SWAPPED], vacant_count = 0;
    const Facet *facet = swap->added, *end = facet + swap->added_count;
    for (const uint32_t *index = swap->removed; index < swap->removed + swap->removed_count; index++) {
        if (facet < end && relink_apex(patch, *index, facet)) {
            renew_face(patch, *index, facet++, flags, false);
        } else {
            unlink_face(patch, *index);
            vacant[vacant_count++] = *index;
        }
    }
    for (uint32_t i = 0; facet < end; i++, facet++) {
        uint32_t index = i < vacant_count ? vacant[i] : patch->face_count++;
        memcpy(patch->faces[index].triangle.vertices, facet->vertices, sizeof facet->vertices);
        link_face(patch, index);
        renew_face(patch, index, facet, flags, i >= vacant_count);
    }
    patch->edits++;
}

static bool is_unchecked(const Patch *patch, uint32_t face)
{
    return patch_owns(patch, face) && !(patch->faces[face].triangle.flags & IS_CHECKED);
}

// A pair is tested from the earlier of its unchecked faces.
static void check_face(Patch *patch, uint32_t index, const uint32_t *near, uint32_t count)
{
    double gap = patch->accuracy->gap;
    PatchFace *face = &patch->faces[index];
    Facet facet = patch_facet(patch, index);
    if (facet_height(&facet) < gap)
        face->triangle.flags |= IS_SUSPECT;
    for (const uint32_t *found = near; found < near + count; found++) {
        if (*found <= index && is_unchecked(patch, *found))
            continue;
        Facet other = patch_facet(patch, *found);
        if (!facets_are_clear(&facet, &other, gap)) {
            face->triangle.flags |= IS_SUSPECT;
            patch->faces[*found].triangle.flags |= IS_SUSPECT;
        }
    }
}

// Descends the boxes once for all the unchecked faces, so that neighbours share most of their search.
typedef struct {
    Patch *patch;
    SmallBox *reaches[BOX_LEVELS]; // like the patch's boxes, but round the unchecked faces, and grown by the gap
    uint32_t *near[BOX_LEVELS];    // the boxes that overlap the reach that is being checked
    uint32_t *around[BOX_LEVELS];  // and those that overlap its parent
} Check;

static bool is_no_box(const SmallBox *box)
{
    return box->low[0] > box->high[0];
}

// Checks the faces under the boxes from `first` to `end` of a level, against the `count` that are around them.
static void check_boxes(const Check *check, int level, uint32_t first, uint32_t end, uint32_t count)
{
    const Patch *patch = check->patch;
    const uint32_t *around = check->around[level];
    uint32_t *near = check->near[level];
    for (uint32_t index = first; index < end && index < boxes_at(patch, level); index++) {
        if (is_no_box(&check->reaches[level][index]))
            continue;
        BoxQuery reach = query_of(check->reaches[level][index]);
        uint32_t found = 0, below = 0;
        for (uint32_t i = 0; i < count; i++) {
            near[found] = around[i];
            found += query_overlaps(&reach, &patch->boxes[level][around[i]]);
        }
        if (level == 0) {
            check_face(check->patch, index, near, found);
            continue;
        }
        for (uint32_t i = 0, all = boxes_at(patch, level - 1); i < found; i++) {
            for (uint32_t child = 8 * near[i], last = child + 8 < all ? child + 8 : all; child < last; child++) {
                check->around[level - 1][below] = child;
                below += query_overlaps(&reach, &patch->boxes[level - 1][child]);
            }
        }
        check_boxes(check, level - 1, 8 * index, 8 * index + 8, below);
    }
}

static void find_reaches(const Check *check, int top)
{
    const Patch *patch = check->patch;
    for (uint32_t face = 0; face < patch->face_count; face++) {
        check->reaches[0][face] = NO_BOX;
        if (is_no_box(&patch->boxes[0][face]) || !is_unchecked(patch, face))
            continue;
        Facet facet = patch_facet(patch, face);
        check->reaches[0][face] = small_box_of(box_grow(facet_box(&facet), patch->accuracy->gap));
    }
    for (int level = 1; level <= top; level++)
        gather_boxes(check->reaches[level], check->reaches[level - 1], boxes_at(patch, level - 1));
}

void patch_check(Patch *patch)
{
    patch_tighten(patch);
    Check check = {.patch = patch};
    int top = top_level(patch);
    size_t all = 0;
    for (int level = 0; level < BOX_LEVELS; level++)
        all += boxes_at(patch, level);
    SmallBox *reaches = allocate_resized(NULL, all, sizeof *reaches);
    uint32_t *lists = allocate_resized(NULL, all, 2 * sizeof *lists);
    patch->failed = patch->failed || !reaches || !lists;
    if (!patch->failed) {
        size_t start = 0;
        for (int level = 0; level < BOX_LEVELS; start += boxes_at(patch, level++)) {
            check.reaches[level] = reaches + start;
            check.near[level] = lists + start;
            check.around[level] = lists + all + start;
        }
        find_reaches(&check, top);
        for (uint32_t i = 0; i < boxes_at(patch, top); i++)
            check.around[top][i] = i;
        check_boxes(&check, top, 0, boxes_at(patch, top), boxes_at(patch, top));
        for (uint32_t face = 0; face < patch->face_count; face++)
            patch->faces[face].triangle.flags |= patch->faces[face].own ? IS_CHECKED : 0;
    }
    free(reaches);
    free(lists);
}

bool patch_face_is_clear(const Patch *patch, uint32_t face, double gap)
{
    Swap swap;
    swap.removed[0] = face;
    swap.added[0] = patch_facet(patch, face);
    swap.removed_count = swap.added_count = 1;
    return facet_height(swap.added) >= gap && patch_allows(patch, &swap, gap);
}
