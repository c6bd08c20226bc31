#include "mesh/brep/model.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"

enum { BATCH = 4096, CHUNK = 16 }; // bodies between progress reports, and for a thread at a time

void model_release_edges(Model *model)
{
    for (uint32_t index = 0; index < model->count; index++) {
        BodyFace *face = &model->faces[index];
        void *owned[] = {face->arcs,   face->knots,       face->edges.items,
                         face->splits, face->inner.items, face->hints.items};
        for (size_t i = 0; i < COUNT_OF(owned); i++)
            free(owned[i]);
        *face = (BodyFace){face->neighbours, .tiles = face->tiles, .box = face->box, .tile_count = face->tile_count,
                           .is_troubled = face->is_troubled};
    }
    free(model->edges);
    model->edges = NULL;
}

void model_release(Model *model)
{
    model_release_edges(model);
    for (uint32_t i = 0; i < model->count; i++) {
        free(model->faces[i].neighbours.items);
        free(model->faces[i].tiles);
    }
    free(model->bodies);
    free(model->faces);
    free(model->vertices.items);
}

bool model_is_troubled(const Model *model)
{
    for (uint32_t i = 0; i < model->count; i++)
        if (model->faces[i].is_troubled)
            return true;
    return false;
}

typedef struct {
    void (*run)(void *context, size_t first, size_t end);
    void *context;
    size_t first;
} Batch;

static void run_chunk(void *context, size_t first, size_t end)
{
    const Batch *batch = context;
    batch->run(batch->context, batch->first + first, batch->first + end);
}

bool model_run(Model *model, double start, double end, void (*run)(void *context, size_t first, size_t end),
               void *context)
{
    for (uint32_t first = 0; first < model->count && !model_has_failed(model); first += BATCH) {
        uint32_t size = model->count - first < BATCH ? model->count - first : BATCH;
        parallel_for_chunks(size, CHUNK, run_chunk, &(Batch){run, context, first});
        model_report(model, mix(start, end, (double)(first + size) / model->count));
    }
    return !model_has_failed(model) && !model_is_troubled(model);
}

void model_report(Model *model, double done)
{
    model->done = done;
    model->is_cancelled = !progress_update(model->progress, done);
}

bool vec3_list_append(Vec3List *list, Vec3 item)
{
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = item;
    return true;
}

void face_request_split(Model *model, BodyFace *face, uint32_t edge, Vec3 near)
{
    if (model_allocated(model, ARRAY_RESERVE(face->splits, face->split_capacity, face->split_count + 1)))
        face->splits[face->split_count++] = (Split){edge, near};
}

void tile_fit_box(Model *model, Tile *tile, const Vec3 corners[3])
{
    Box box = {vec3_min(corners[0], vec3_min(corners[1], corners[2])),
               vec3_max(corners[0], vec3_max(corners[1], corners[2]))};
    tile->box = small_box_of(box_grow(box, model->accuracy.gap));
    small_box_add(&model->faces[tile->body].box, &tile->box);
}
