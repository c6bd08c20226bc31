#include "mesh/remesh/patch.h"

#include "base/allocate.h"

#include <string.h>

void patch_tighten(Patch *patch)
{
    for (int level = 1; level < BOX_LEVELS && !patch->failed; level++)
        small_boxes_gather(patch->boxes[level], patch->boxes[level - 1], patch_boxes_at(patch, level - 1));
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
