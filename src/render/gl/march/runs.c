#include "render/gl/march/runs.h"

enum { SQUARE_PX = 8 }; // as in shaders/screen/far_depth.frag

void runs_add(Batch *batch, Run run)
{
    uint32_t *words = run.drawn ? batch_extend(batch, &batch->lists[LIST_QUADS], RUN_WORDS) : NULL;
    if (!words)
        return;
    Tile pixels = run.footprint.pixels;
    uint32_t x = (uint32_t)pixels.x / SQUARE_PX, y = (uint32_t)pixels.y / SQUARE_PX;
    uint32_t width = (uint32_t)(pixels.x + pixels.width + SQUARE_PX - 1) / SQUARE_PX - x;
    uint32_t height = (uint32_t)(pixels.y + pixels.height + SQUARE_PX - 1) / SQUARE_PX - y;
    words[0] = run.first;
    words[1] = run.spacing | (uint32_t)run.lod_proxies << 8;
    words[2] = (uint32_t)run.drawn;
    words[3] = (uint32_t)(run.drawn >> 32);
    words[4] = x | y << 16;
    words[5] = width | height << 16;
    words[6] = words[7] = float_word(run.footprint.nearest);
}

void runs_add_range(Batch *batch, Run run, uint32_t count)
{
    for (uint32_t done = 0; done < count; done += RUN_ITEMS, run.first += RUN_ITEMS * run.spacing) {
        run.drawn = count - done >= RUN_ITEMS ? UINT64_MAX : (UINT64_C(1) << (count - done)) - 1;
        runs_add(batch, run);
    }
}

static GLuint begin(Target *target, GLenum format, Tile size, Device *device, ProgramKind kind, Error *error)
{
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    return target_bind(target, (TargetFormat){.color = format}, size.width, size.height, error)
               ? programs_use(&device->programs, kind, 0, error)
               : 0;
}

bool occlusion_update(Occlusion *occlusion, Device *device, GLuint depths, const View *view, Error *error)
{
    int width = view->camera.width, height = view->camera.height;
    Tile squares = {0, 0, (width + SQUARE_PX - 1) / SQUARE_PX, (height + SQUARE_PX - 1) / SQUARE_PX};
    GLuint program = begin(&occlusion->far_depths, GL_R32UI, squares, device, PROGRAM_FAR_DEPTH, error);
    if (!program)
        return false;
    uniform_texture("depths", depths);
    uniform_vec2(program, "size_px", width, height);
    device_draw_screen(device);
    return true;
}

GLuint occlusion_cull(Occlusion *occlusion, Device *device, GLuint list, size_t words, Error *error)
{
    int texels = (int)(words / ROW_WORDS);
    Tile size = {0, 0, texels < DATA_WIDTH ? texels : DATA_WIDTH, (texels + DATA_WIDTH - 1) / DATA_WIDTH};
    if (!begin(&occlusion->culled, GL_RGBA32UI, size, device, PROGRAM_CULL, error))
        return 0;
    uniform_texture("draw_list", list);
    uniform_texture("far_depths", occlusion->far_depths.color);
    device_draw_screen(device);
    return occlusion->culled.color;
}

void occlusion_release(Occlusion *occlusion)
{
    target_release(&occlusion->far_depths);
    target_release(&occlusion->culled);
}
