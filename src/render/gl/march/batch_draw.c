#include "render/gl/march/batch_draw.h"

bool batch_bind_target(const MarchPass *pass, Error *error)
{
    const Camera *camera = &pass->view.view.camera;
    bool counts = pass->output == MARCH_STEPS;
    TargetFormat format = {GL_DEPTH_COMPONENT32F, counts ? GL_RG32F : pass->output == MARCH_SURFACE ? GL_RG32UI : 0};
    (counts ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(counts ? GL_ALWAYS : GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_SCISSOR_TEST);
    return target_bind(pass->target, format, camera->width, camera->height, error);
}

static void bind_paint(const MarchPass *pass, GLuint program)
{
    const PaintTiles *paint = &pass->paint;
    Vec3 eye = in_shader_space(paint->space, pass->view.view.camera.eye);
    uniform_texture("paint_rows", pass->paint_texture);
    uniform_vec4(program, "paint_tiles", paint->pixels.x, paint->pixels.y, paint->tile_px, paint->columns);
    uniform_vec4(program, "paint_space", eye.x, eye.y, eye.z, paint->space.scale / pass->view.scale);
}

// 0 on failure.
static GLuint use_program(const MarchPass *pass, Programs *programs, const ShapeCache *cache, bool marches_slabs,
                          Error *error)
{
    static const ProgramKind kinds[] = {
        [PHASE_CAPSULES] = PROGRAM_CAPSULE,    [PHASE_FRAGMENTS] = PROGRAM_CAPSULE, [PHASE_FLATS] = PROGRAM_FLAT,
        [PHASE_FLAT_FRAGMENTS] = PROGRAM_FLAT, [PHASE_FILLETS] = PROGRAM_FILLET,    [PHASE_CELLS] = PROGRAM_CELL,
        [PHASE_PATCHES] = PROGRAM_PATCH,       [PHASE_PLAIN] = PROGRAM_PLAIN};
    const Shape *shape = cache->shape;
    const ShaderView *view = &pass->view;
    bool has_own_rows =
        pass->phase == PHASE_FRAGMENTS || pass->phase == PHASE_FLAT_FRAGMENTS || pass->phase == PHASE_CELLS;
    unsigned paint = WITH_PAINT | (pass->paint.has_slabs ? WITH_FACES_IN_PAINT : 0U);
    unsigned features = pass->output | (has_own_rows || cache->upload.in_texture ? PARTS_IN_TEXTURE : 0U) |
                        (cache->plain && shape->reach > 0 ? BLENDED : 0U) | (marches_slabs ? WITH_FACES : 0U) |
                        (pass->paint_texture ? paint : 0U);
    GLuint program = programs_use(programs, kinds[pass->phase], features, error);
    if (!program)
        return 0;
    upload_bind_view(view, program);
    if (has_own_rows)
        uniform_texture("part_texture", pass->row_texture);
    else
        upload_bind(&cache->upload);
    if (kinds[pass->phase] == PROGRAM_FLAT) {
        uniform_texture("third_corners", has_own_rows ? pass->row_texture : cache->upload.third_corners.texture);
        uniform_int(program, "corners_follow", has_own_rows);
    }
    if (pass->paint_texture)
        bind_paint(pass, program);
    uniform_texture("patch_parts", pass->row_texture);
    uniform_texture("sharp_depth", pass->sharp_depth.depth);
    uniform_texture("fillet_words", cache->fillet_texture.texture);
    uniform_float(program, "square_px", pass->cell_walk.square_px);
    uniform_float(program, "scene_scale", view->scale);
    uniform_float(program, "widest_feature", 0.1 * box_diagonal(shape_bounds(shape)) * view->scale);
    Hairline line = hairline_of(&view->view.camera, view->view.hairline_px);
    Hairline lod_proxy = hairline_of(&view->view.camera, view_lod_proxy_px(&view->view));
    uniform_vec4(program, "hairlines", line.at_origin * view->scale, line.per_distance,
                 lod_proxy.at_origin * view->scale, lod_proxy.per_distance);
    return program;
}

static void draw_one_by_one(GLuint program, ListKind kind, size_t first, size_t end)
{
    uniform_int(program, "vertex_bits", kind == LIST_POINTS ? 0 : kind >= LIST_LINES ? 1 : 2);
    if (kind >= LIST_LINES)
        glLineWidth((float)line_width_of((int)kind));
    uniform_int(program, "as_lod_proxies", kind == LIST_LOD_PROXIES);
    for (; first < end; first += DEVICE_INDEXED_QUADS) {
        GLsizei some = (GLsizei)(end - first < DEVICE_INDEXED_QUADS ? end - first : DEVICE_INDEXED_QUADS);
        uniform_int(program, "draw_first", (int)first);
        if (kind == LIST_POINTS)
            glDrawArrays(GL_POINTS, 0, some);
        else if (kind >= LIST_LINES)
            glDrawArrays(GL_LINES, 0, 2 * some);
        else
            glDrawElements(GL_TRIANGLES, 6 * some, GL_UNSIGNED_SHORT, NULL);
    }
}

static void draw_runs(GLuint program, int count, int bits)
{
    uniform_int(program, "run_count", count);
    uniform_int(program, "run_bits", bits);
    glDrawElementsInstanced(GL_TRIANGLES, 6 * RUN_ITEMS, GL_UNSIGNED_SHORT, NULL,
                            ((count << bits) + RUN_ITEMS - 1) / RUN_ITEMS);
}

static bool is_in_runs(const MarchPass *pass)
{
    return !pass->is_software && pass->phase != PHASE_CELLS;
}

// All the lists go into one texture, one after another.
static bool send_batch(MarchPass *pass, Device *device, Error *error)
{
    const Batch *batch = &pass->batch;
    int texel_words = is_in_runs(pass) || batch_is_in_squares(pass) ? ROW_WORDS : 1;
    pass->list_texture = data_stream_send(&device->lists, texel_words, batch->lists, LIST_KINDS);
    if (batch->rows.count > 0)
        pass->row_texture = data_stream_send(&device->rows, ROW_WORDS, &batch->rows, 1);
    if (!is_in_runs(pass) || !pass->has_occlusion)
        return true;
    GLuint *runs = &pass->list_texture;
    *runs = occlusion_cull(&pass->occlusion, device, *runs, batch->lists[LIST_QUADS].count, error);
    return *runs != 0;
}

// Draws this strip's share of the squares. A software rasteriser runs the code for slabs even where a march meets none,
// so there only the squares that need it get it. A GPU skips that code, and is spared a second program.
static bool draw_squares(const MarchPass *pass, Programs *programs, const ShapeCache *cache, size_t strip, Error *error)
{
    ListKind kind = pass->batch.lists[LIST_POINTS].count > 0 ? LIST_POINTS : LIST_QUADS;
    bool are_cells = pass->phase == PHASE_CELLS;
    size_t count = pass->batch.lists[kind].count / (are_cells ? ROW_WORDS : PATCH_WORDS);
    size_t first = count * strip / (size_t)pass->strips, end = count * (strip + 1) / (size_t)pass->strips;
    size_t first_with_slabs = count - (are_cells ? pass->cell_walk.slab_squares.count / ROW_WORDS : 0);
    if (are_cells && cache->shape->has_faces && !pass->culls_on_host)
        first_with_slabs = 0;
    while (first < end) {
        bool has_slabs = first >= first_with_slabs;
        size_t until = has_slabs || end < first_with_slabs ? end : first_with_slabs;
        GLuint program = use_program(pass, programs, cache, has_slabs, error);
        if (!program)
            return false;
        draw_one_by_one(program, kind, first, until);
        first = until;
    }
    return true;
}

bool batch_draw(MarchPass *pass, Device *device, const ShapeCache *cache, Error *error)
{
    glBindVertexArray(device->vertex_array);
    if ((pass->strips_done == 0 && !send_batch(pass, device, error)) || !batch_bind_target(pass, error))
        return false;
    uniform_texture("draw_list", pass->list_texture);
    int strip = pass->strips_done++;
    if (batch_is_in_squares(pass))
        return draw_squares(pass, &device->programs, cache, (size_t)strip, error);
    GLuint program = use_program(pass, &device->programs, cache, cache->plain && cache->shape->has_faces, error);
    if (!program)
        return false;
    const Camera *camera = &pass->view.view.camera;
    if (pass->strips > 1) {
        int bottom = camera->height * strip / pass->strips;
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, bottom, camera->width, camera->height * pass->strips_done / pass->strips - bottom);
    }
    if (cache->plain) {
        plain_bind(&cache->plain_scene, cache->shape, &pass->view, program);
        device_draw_screen(device);
    }
    size_t first = 0;
    for (int kind = 0; kind < LIST_KINDS; first += pass->batch.lists[kind++].count) {
        size_t words = pass->batch.lists[kind].count;
        if (words > 0 && is_in_runs(pass))
            draw_runs(program, (int)(words / RUN_WORDS), pass->run_bits);
        else if (words > 0)
            draw_one_by_one(program, (ListKind)kind, first, first + words);
    }
    glDisable(GL_SCISSOR_TEST);
    return true;
}
