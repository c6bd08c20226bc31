#include "render/gl/march/plain.h"

#include "base/allocate.h"
#include "render/scene/paint_tiles.h"

enum {
    LOOP_LIMIT = 65000, // llvmpipe silently leaves every loop after 65,535 iterations of them all together
    MOST_PARTS = 501,   // which leaves about 120 steps
    MOST_STEPS = 1000,
    USUAL_STEPS = 12, // for estimating costs
};

bool plain_upload(PlainScene *plain, Upload *upload, const Shape *shape, Error *error)
{
    LocalPart parts[MOST_PARTS];
    size_t spare_rows = upload->block_words / ROW_WORDS - shape->plane_count;
    uint32_t count = 0,
             most = (uint32_t)clamp(((double)spare_rows - shape->group_count) / PART_ROWS_EACH, 0, MOST_PARTS);
    uint32_t slots = 0, paint = 0;
    for (uint32_t i = 0; i < shape->part_slots; i++) {
        const Part *part = &shape->parts[i];
        const ShapeGroup *group = shape_group_of(shape, i);
        paint += part->alive && group->paint;
        if (!part->alive || group->paint || (part->kind == PART_SIDE && group->blend == 0)) // Its slab holds it.
            continue;
        slots += part->kind == PART_SLAB ? 2 : 1;
        if (slots <= most)
            parts[count++] = local_part_of(shape, i);
    }
    if (slots > most)
        return error_set(error,
                         "the plain renderer takes at most %u segments, and this scene has %u%s; use --renderer gpu",
                         most, slots, shape->has_faces ? ", with two to five for each face" : "");
    LocalField field = local_field_of(shape, parts, count, false);
    U32List words = {0};
    bool ok = pack_field(&words, &field, upload->space, false, &plain->rows);
    words.count = (size_t)plain->rows.end * ROW_WORDS;
    if (ok)
        upload_rows(upload, &words);
    free(words.items);
    uint32_t loops = count + 2 * (plain->rows.end - plain->rows.first_group) + 3;
    double spare = LOOP_LIMIT - (paint > 0 ? min_of(paint, PAINT_SHORT_LIST) + 4.0 * shape->group_count : 0);
    plain->max_steps = (int)clamp(spare / loops - 6, USUAL_STEPS, MOST_STEPS); // The normal and colour take five more.
    plain->cost_per_px = USUAL_STEPS * 0.3 * (loops + 3 * (slots - count));
    return ok || error_out_of_memory(error);
}

void plain_bind(const PlainScene *plain, const Shape *shape, const ShaderView *view, GLuint program)
{
    uniform_int(program, "first_group", (int)plain->rows.first_group);
    uniform_int(program, "first_plane", (int)plain->rows.first_plane);
    uniform_int(program, "end_of_planes", (int)plain->rows.end);
    uniform_int(program, "max_steps", plain->max_steps);
    double size = box_diagonal(shape_bounds(shape)) * view->scale;
    uniform_float(program, "precision_needed", 4e-6 * size + 6e-8 / view->depth_scale);
}
