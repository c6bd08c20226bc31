#include "mesh/remesh/crossings.h"

#include "base/allocate.h"

#define FOLDED_FLAT (1e-8 - 1) // the cosine between two normals
enum { TOP_BOXES = 16 };

// The highest level that is kept, which has few boxes.
static int top_level(const Patch *patch)
{
    int level = 0;
    while (level + 1 < BOX_LEVELS && patch_boxes_at(patch, level) > TOP_BOXES)
        level++;
    return level;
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
    uint32_t count = patch_boxes_at(walk->patch, level) - first, left = 0;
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
    return min_of(a, min_of(b, c)) > strip->high || max_of(a, max_of(b, c)) < strip->low;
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

// Two wide faces can keep the gap and yet be folded so flat that another program takes them to overlap. With no gap
// only a true crossing counts, as the last resort against one can make others.
static inline bool are_clear(const Facet *a, const Facet *b, double gap)
{
    int shared = 0;
    if (gap > 0 && vec3_dot(a->normal, b->normal) < FOLDED_FLAT)
        for (int i = 0; i < 9; i++)
            shared += a->vertices[i / 3] == b->vertices[i % 3];
    return shared < 2 && facets_are_clear(a, b, gap);
}

// A swept tube's faces are in no patch. Those at its ring keep clear of them by staying behind the ring's plane.
static bool overhangs_a_tube(const Patch *patch, const Facet *facet, double gap)
{
    uint32_t ends[3];
    for (int i = 0; i < 3; i++) {
        const Vertex *vertex =
            facet->vertices[i] < patch->vertex_count ? patch_vertex(patch, facet->vertices[i]) : NULL;
        ends[i] = vertex && vertex->ring_slot ? vertex->tube_end : NO_INDEX;
    }
    for (int i = 0; i < 3; i++) {
        if (ends[i] == NO_INDEX)
            continue;
        Vec3 inward = vec3_scale(patch->cursor.octree->tubes->tubes[ends[i] / 2].axis, ends[i] % 2 ? -1 : 1);
        for (int j = 0; j < 3; j++)
            if (ends[j] != ends[i] && vec3_dot(vec3_sub(facet->corners[j], facet->corners[i]), inward) > -gap)
                return true;
    }
    return false;
}

bool patch_allows(const Patch *patch, const Swap *swap, double gap)
{
    for (uint32_t i = 0; i < swap->added_count; i++) {
        if (overhangs_a_tube(patch, &swap->added[i], gap))
            return false;
        for (uint32_t j = 0; j < i; j++)
            if (!are_clear(&swap->added[i], &swap->added[j], gap))
                return false;
    }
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
            if (query_overlaps(&queries[i], &patch->boxes[0][face]) && !are_clear(&swap->added[i], &other, gap))
                return face;
    }
    return NO_INDEX;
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
    if (facet_height(&facet) < gap || overhangs_a_tube(patch, &facet, gap))
        face->triangle.flags |= IS_SUSPECT;
    for (const uint32_t *found = near; found < near + count; found++) {
        if (*found <= index && is_unchecked(patch, *found))
            continue;
        Facet other = patch_facet(patch, *found);
        if (!are_clear(&facet, &other, gap)) {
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
    for (uint32_t index = first; index < end && index < patch_boxes_at(patch, level); index++) {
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
        for (uint32_t i = 0, all = patch_boxes_at(patch, level - 1); i < found; i++) {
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
        small_boxes_gather(check->reaches[level], check->reaches[level - 1], patch_boxes_at(patch, level - 1));
}

void patch_check(Patch *patch)
{
    patch_tighten(patch);
    Check check = {.patch = patch};
    int top = top_level(patch);
    size_t all = 0;
    for (int level = 0; level < BOX_LEVELS; level++)
        all += patch_boxes_at(patch, level);
    SmallBox *reaches = allocate_resized(NULL, all, sizeof *reaches);
    uint32_t *lists = allocate_resized(NULL, all, 2 * sizeof *lists);
    patch->failed = patch->failed || !reaches || !lists;
    if (!patch->failed) {
        size_t start = 0;
        for (int level = 0; level < BOX_LEVELS; start += patch_boxes_at(patch, level++)) {
            check.reaches[level] = reaches + start;
            check.near[level] = lists + start;
            check.around[level] = lists + all + start;
        }
        find_reaches(&check, top);
        for (uint32_t i = 0; i < patch_boxes_at(patch, top); i++)
            check.around[top][i] = i;
        check_boxes(&check, top, 0, patch_boxes_at(patch, top), patch_boxes_at(patch, top));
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
