#include "mesh/paint.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"
#include "scene/color.h"

enum { BATCH = 1 << 15, CHUNK = 256 }; // colours between progress reports, and for a thread at a time

typedef struct {
    const Shape *shape;
    const PlainMesh *source;
    Mesh *mesh;
    uint32_t first;
} Batch;

static void paint_chunk(void *context, size_t first, size_t end)
{
    const Batch *batch = context;
    for (uint32_t index = batch->first + (uint32_t)first; index < batch->first + end; index++) {
        Vec3 point = batch->source->vertices[index];
        batch->mesh->colors[index] = color_from_linear(field_surface(batch->shape, point).color);
    }
}

bool paint_mesh(const Shape *shape, const PlainMesh *source, MeshColors kind, Progress progress, Mesh *mesh,
                Error *error)
{
    if (kind != MESH_COLORS_BY_VERTEX)
        return true;
    uint32_t count = source->vertex_count;
    mesh->colors = allocate_resized(NULL, count, sizeof *mesh->colors);
    if (!mesh->colors)
        return error_out_of_memory(error);
    for (uint32_t first = 0; first < count; first += BATCH) {
        if (!progress_check(progress, (double)first / count, error))
            return false;
        uint32_t size = count - first < BATCH ? count - first : BATCH;
        parallel_for_chunks(size, CHUNK, paint_chunk, &(Batch){shape, source, mesh, first});
    }
    return true;
}
