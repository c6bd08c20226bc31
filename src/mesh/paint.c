#include "mesh/paint.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"
#include "scene/color.h"

#define CORNER_INSET 0.25 // of the way to the far edge, so that a corner on a crease takes its own side's colour
enum { BATCH = 1 << 15, CHUNK = 256 }; // colours between progress reports, and for a thread at a time

static Vec3 point_of(const PlainMesh *source, MeshColors kind, uint32_t index)
{
    if (kind == MESH_COLORS_BY_VERTEX)
        return source->vertices[index];
    const uint32_t *at = source->triangles[index / 3];
    Vec3 far = vec3_mix(source->vertices[at[(index + 1) % 3]], source->vertices[at[(index + 2) % 3]], 0.5);
    return vec3_mix(source->vertices[at[index % 3]], far, CORNER_INSET);
}

typedef struct {
    const Shape *shape;
    const PlainMesh *source;
    MeshColors kind;
    Mesh *mesh;
    uint32_t first;
} Batch;

static void paint_chunk(void *context, size_t first, size_t end)
{
    const Batch *batch = context;
    for (uint32_t index = batch->first + (uint32_t)first; index < batch->first + end; index++) {
        Vec3 point = point_of(batch->source, batch->kind, index);
        batch->mesh->colors[index] = color_from_linear(field_surface(batch->shape, point).color);
    }
}

bool paint_mesh(const Shape *shape, const PlainMesh *source, MeshColors kind, Progress progress, Mesh *mesh,
                Error *error)
{
    if (kind == MESH_COLORS_NONE)
        return true;
    uint32_t count = kind == MESH_COLORS_BY_VERTEX ? source->vertex_count : 3 * source->triangle_count;
    mesh->colors = allocate_resized(NULL, count, sizeof *mesh->colors);
    if (!mesh->colors)
        return error_out_of_memory(error);
    for (uint32_t first = 0; first < count; first += BATCH) {
        if (!progress_check(progress, (double)first / count, error))
            return false;
        uint32_t size = count - first < BATCH ? count - first : BATCH;
        parallel_for_chunks(size, CHUNK, paint_chunk, &(Batch){shape, source, kind, mesh, first});
    }
    return true;
}
