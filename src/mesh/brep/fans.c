#include "mesh/brep/fans.h"

#include "base/allocate.h"

bool fans_build(Fans *fans, const Model *model)
{
    size_t count = model->vertices.count;
    *fans = (Fans){NULL, allocate_zeroed(count + 1, sizeof *fans->starts), allocate_zeroed(count, sizeof *fans->next)};
    if (!fans->starts || !fans->next)
        return false;
    for (const BodyFace *face = model->faces; face < model->faces + model->count; face++)
        for (size_t i = 0; i < 3 * face->tile_count; i++)
            fans->starts[face->tiles[i / 3].vertices[i % 3]]++;
    for (uint32_t i = 0; i < count; i++) {
        fans->starts[i + 1] += fans->starts[i];
        fans->next[i] = i;
    }
    fans->tiles = allocate_resized(NULL, fans->starts[count], sizeof(Tile *));
    for (const BodyFace *face = model->faces; fans->tiles && face < model->faces + model->count; face++)
        for (size_t i = 0; i < 3 * face->tile_count; i++)
            fans->tiles[--fans->starts[face->tiles[i / 3].vertices[i % 3]]] = &face->tiles[i / 3];
    return fans->tiles != NULL;
}

void fans_release(Fans *fans)
{
    free((void *)fans->tiles);
    free(fans->starts);
    free(fans->next);
}
