#include "mesh/remesh/patch.h"

#include "base/allocate.h"

#include <string.h>

enum { RUN = 16 }; // faces that are near in the list are near in space, so a box around a run of them is a cheap BVH

static Box box_of_corners(const Vec3 corners[3])
{
    return (Box){vec3_min(vec3_min(corners[0], corners[1]), corners[2]),
                 vec3_max(vec3_max(corners[0], corners[1]), corners[2])};
}

static void link_face(Patch *patch, uint32_t index)
{
    PatchFace *face = &patch->faces[index];
    Vec3 corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        PatchVertex *vertex = &patch->vertices[face->face.vertices[i]];
        face->next_corner[i] = vertex->first_corner;
        vertex->first_corner = 3 * index + i;
        corners[i] = vertex->vertex.position;
    }
    face->box = box_of_corners(corners);
    if (index == patch->face_count && patch->face_count++ % RUN == 0)
        patch->run_boxes[index / RUN] = box_empty();
    patch->run_boxes[index / RUN] = box_union(patch->run_boxes[index / RUN], face->box);
}

static void unlink_face(Patch *patch, uint32_t index)
{
    PatchFace *face = &patch->faces[index];
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t *link = &patch->vertices[face->face.vertices[i]].first_corner;
        while (*link != 3 * index + i)
            link = &patch->faces[*link / 3].next_corner[*link % 3];
        *link = face->next_corner[i];
    }
    face->alive = false;
    face->box = box_empty();
}

static bool reserve(Patch *patch, size_t vertices, size_t faces)
{
    patch->failed = patch->failed || !ARRAY_RESERVE(patch->vertices, patch->vertex_capacity, vertices) ||
                    !ARRAY_RESERVE(patch->faces, patch->face_capacity, faces) ||
                    !ARRAY_RESERVE(patch->run_boxes, patch->run_capacity, faces / RUN + 1);
    return !patch->failed;
}

bool patch_reserve(Patch *patch, uint32_t vertices)
{
    return reserve(patch, patch->vertex_count + vertices, patch->face_count + MOST_SWAPPED);
}

// A hash table from a vertex's index in the whole mesh to its index in the patch, plus 1.
typedef struct {
    uint32_t *slots, mask;
} VertexTable;

static uint32_t load_vertex(Patch *patch, VertexTable table, const WorkMesh *mesh, uint32_t source)
{
    for (uint32_t place = source * 2654435761U >> 8;; place++) {
        uint32_t *slot = &table.slots[place & table.mask];
        if (*slot == 0) {
            patch->vertices[patch->vertex_count] = (PatchVertex){mesh->vertices[source], source, NO_INDEX, 0, false};
            *slot = ++patch->vertex_count;
        }
        if (patch->vertices[*slot - 1].source == source)
            return *slot - 1;
    }
}

Patch patch_load(const WorkMesh *mesh, const uint32_t *faces, uint32_t count, Box bounds, const ErrorModel *model)
{
    Patch patch = {.bounds = bounds, .gap = model->gap, .checks_edits = true};
    VertexTable table = {.mask = 63};
    while (table.mask < 3 * count)
        table.mask = 2 * table.mask + 1;
    table.slots = allocate_zeroed(table.mask + 1, sizeof *table.slots);
    patch.failed = !table.slots;
    Box owned = box_empty();
    for (uint32_t index = 0; index < count && reserve(&patch, patch.vertex_count + 3, count); index++) {
        PatchFace *face = &patch.faces[index];
        *face = (PatchFace){.face = mesh->faces[faces[index]], .alive = true};
        for (int i = 0; i < 3; i++)
            face->face.vertices[i] = load_vertex(&patch, table, mesh, face->face.vertices[i]);
        link_face(&patch, index);
        face->own = box_contains(bounds, face->box);
        owned = face->own ? box_union(owned, face->box) : owned;
        for (int i = 0; i < 3; i++)
            patch.vertices[face->face.vertices[i]].fixed |= !face->own;
    }
    free(table.slots);
    if (!patch.failed && !box_is_empty(owned))
        patch.failed = !surface_error_from_shape(&patch.whole, model, owned);
    return patch;
}

void patch_release(Patch *patch)
{
    free(patch->vertices);
    free(patch->faces);
    free(patch->run_boxes);
    surface_error_release(&patch->whole);
    surface_error_release(&patch->local);
}

uint32_t patch_find_edge(const Patch *patch, uint32_t from, uint32_t to)
{
    uint32_t corner = patch->vertices[from].first_corner;
    while (corner != NO_INDEX && patch_vertex_at(patch, corner, 1) != to)
        corner = patch_next_corner(patch, corner);
    return corner;
}

static Vec3 twice_area(const Vec3 corners[3])
{
    return vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
}

Facet patch_facet(const Patch *patch, uint32_t face)
{
    Facet facet;
    for (int i = 0; i < 3; i++) {
        facet.vertices[i] = patch->faces[face].face.vertices[i];
        facet.corners[i] = patch_position(patch, facet.vertices[i]);
    }
    facet.normal = vec3_normalize(twice_area(facet.corners));
    return facet;
}

bool patch_focus(Patch *patch, Box box)
{
    patch->failed = patch->failed || !surface_error_narrow(&patch->local, &patch->whole, box);
    return !patch->failed && patch->local.field.count <= CROWDED_PARTS;
}

Deviation patch_deviation(Patch *patch, uint32_t face)
{
    Deviation *deviation = &patch->faces[face].face.deviation;
    if (deviation->relative < 0)
        *deviation = surface_error_triangle(&patch->local, patch_facet(patch, face).corners);
    return *deviation;
}

bool swap_add(Swap *swap, const uint32_t vertices[3], const Vec3 corners[3], double gap)
{
    Vec3 area = twice_area(corners);
    double area_sq = vec3_dot(area, area);
    for (int i = 0; i < 3; i++) {
        Vec3 side = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (!(area_sq > 4 * gap * gap * vec3_dot(side, side)))
            return false;
    }
    Facet *facet = &swap->added[swap->added_count++];
    memcpy(facet->vertices, vertices, sizeof facet->vertices);
    memcpy(facet->corners, corners, sizeof facet->corners);
    facet->normal = vec3_scale(area, 1 / sqrt(area_sq));
    return true;
}

static bool is_replaced(const Swap *swap, uint32_t face)
{
    for (uint32_t i = 0; i < swap->removed_count; i++)
        if (swap->removed[i] == face)
            return true;
    return false;
}

bool patch_allows(const Patch *patch, const Swap *swap)
{
    Box boxes[MOST_SWAPPED], all = box_empty();
    for (uint32_t i = 0; i < swap->added_count; i++) {
        boxes[i] = box_grow(box_of_corners(swap->added[i].corners), patch->gap);
        all = box_union(all, boxes[i]);
        for (uint32_t j = 0; j < i; j++)
            if (!facets_are_clear(&swap->added[i], &swap->added[j], patch->gap))
                return false;
    }
    for (uint32_t first = 0; first < patch->face_count; first += RUN) {
        if (!box_overlaps(patch->run_boxes[first / RUN], all))
            continue;
        for (uint32_t face = first; face < first + RUN && face < patch->face_count; face++) {
            if (!box_overlaps(patch->faces[face].box, all) || is_replaced(swap, face))
                continue;
            Facet other = patch_facet(patch, face);
            for (uint32_t i = 0; i < swap->added_count; i++)
                if (box_overlaps(patch->faces[face].box, boxes[i]) &&
                    !facets_are_clear(&swap->added[i], &other, patch->gap))
                    return false;
        }
    }
    return true;
}

void patch_set_vertex(Patch *patch, uint32_t index, Vertex vertex)
{
    if (index == patch->vertex_count)
        patch->vertices[patch->vertex_count++] = (PatchVertex){.source = NO_INDEX, .first_corner = NO_INDEX};
    patch->vertices[index].vertex = vertex;
    patch->vertices[index].edited = patch->edits + 1;
}

void patch_apply(Patch *patch, const Swap *swap)
{
    for (uint32_t i = 0; i < swap->removed_count; i++)
        unlink_face(patch, swap->removed[i]);
    for (uint32_t i = 0; i < swap->added_count; i++) {
        uint32_t index = i < swap->removed_count ? swap->removed[i] : patch->face_count;
        PatchFace *face = &patch->faces[index];
        *face = (PatchFace){.face.deviation = UNMEASURED, .alive = true, .own = true, .is_new = true};
        memcpy(face->face.vertices, swap->added[i].vertices, sizeof face->face.vertices);
        link_face(patch, index);
    }
    patch->edits++;
}

bool patch_is_clear(Patch *patch)
{
    for (uint32_t face = 0; face < patch->face_count; face++) {
        Box *run = &patch->run_boxes[face / RUN];
        *run = box_union(face % RUN ? *run : box_empty(), patch->faces[face].box);
    }
    Swap swap;
    swap.removed_count = swap.added_count = 1;
    for (uint32_t face = 0; face < patch->face_count; face++) {
        if (!patch->faces[face].alive || !patch->faces[face].is_new)
            continue;
        swap.removed[0] = face;
        swap.added[0] = patch_facet(patch, face);
        if (!patch_allows(patch, &swap))
            return false;
    }
    return true;
}
