#include "render/gl/march/runs.h"

void runs_add_range(Batch *batch, Run run, uint32_t count)
{
    for (uint32_t done = 0; done < count; done += RUN_ITEMS, run.first += RUN_ITEMS * run.spacing) {
        run.drawn = count - done >= RUN_ITEMS ? UINT64_MAX : (UINT64_C(1) << (count - done)) - 1;
        runs_add(batch, run);
    }
}

void runs_from_items(Batch *batch)
{
    U32List *lists = batch->lists;
    if (!u32_list_append(&lists[LIST_POINTS], lists[LIST_QUADS].items, lists[LIST_QUADS].count))
        batch->failed = true;
    lists[LIST_QUADS].count = 0;
    for (int kind = LIST_POINTS; kind <= LIST_LOD_PROXIES; lists[kind++].count = 0)
        for (size_t i = 0; i < lists[kind].count; i++)
            runs_add(batch, (Run){lists[kind].items[i], 1, 1, .lod_proxies = kind == LIST_LOD_PROXIES});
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
    Tile squares = {0, 0, (width + RUN_SQUARE_PX - 1) / RUN_SQUARE_PX, (height + RUN_SQUARE_PX - 1) / RUN_SQUARE_PX};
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
