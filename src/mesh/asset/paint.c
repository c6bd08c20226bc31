#include "mesh/asset/paint.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/asset/look.h"

enum { BATCH = 1 << 15, CHUNK = 256 }; // colours between progress reports, and for a thread at a time

typedef struct {
    const Shape *shape;
    Mesh *mesh;
    uint32_t first;
} Batch;

static void paint_chunk(void *context, size_t first, size_t end)
{
    const Batch *batch = context;
    for (uint32_t index = batch->first + (uint32_t)first; index < batch->first + end; index++)
        batch->mesh->colors[index] =
            look_with_color(batch->shape, &batch->mesh->report, mesh_position(batch->mesh, index)).color;
}

bool paint_vertices(Mesh *mesh, const Shape *shape, Progress progress, Error *error)
{
    uint32_t count = mesh->report.vertices;
    mesh->colors = allocate_resized(NULL, count, sizeof *mesh->colors);
    if (!mesh->colors)
        return error_out_of_memory(error);
    for (uint32_t first = 0; first < count; first += BATCH) {
        if (!progress_check(progress, (double)first / count, error))
            return false;
        uint32_t size = count - first < BATCH ? count - first : BATCH;
        parallel_for_chunks(size, CHUNK, paint_chunk, &(Batch){shape, mesh, first});
    }
    return true;
}
