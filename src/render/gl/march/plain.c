#include "render/gl/march/plain.h"

#include "base/allocate.h"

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
    for (uint32_t i = 0; i < shape->part_slots; i++)
        if (shape->parts[i].alive && count++ < most)
            parts[count - 1] = local_part_of(shape, i);
    if (count > most)
        return error_set(error,
                         "the plain renderer takes at most %u segments, and this scene has %u; use --renderer gpu",
                         most, count);
    LocalField field = local_field_of(shape, parts, count, false);
    U32List words = {0};
    bool ok = pack_field(&words, &field, upload->space, false, &plain->rows);
    words.count = (size_t)plain->rows.end * ROW_WORDS;
    if (ok)
        upload_rows(upload, &words);
    free(words.items);
    uint32_t loops = count + 2 * (plain->rows.end - plain->rows.first_group) + 3;
    plain->max_steps = (int)min_of(LOOP_LIMIT / (double)loops - 6, MOST_STEPS); // The normal and colour take five more.
    plain->cost_per_px = USUAL_STEPS * 0.3 * loops;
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
