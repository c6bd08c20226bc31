#include "render/gl/march/batch_draw.h"

enum { INDEXED_QUADS = 8192 }; // in one draw call; their corners must fit in 16 bits

// No shader has attributes: each finds its data from gl_VertexID.
void batch_draw_init(Marcher *marcher)
{
    static const int corners[6] = {0, 1, 2, 2, 1, 3};
    uint16_t indices[6 * INDEXED_QUADS];
    for (int i = 0; i < 6 * INDEXED_QUADS; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    glGenVertexArrays(1, &marcher->vertex_array);
    glGenBuffers(1, &marcher->quad_indices);
    glBindVertexArray(marcher->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, marcher->quad_indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
}

void draw_screen(const Marcher *marcher)
{
    glBindVertexArray(marcher->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

bool batch_bind_target(Marcher *marcher, Error *error)
{
    const Camera *camera = &marcher->view.view.camera;
    bool counts = marcher->output == MARCH_STEPS;
    TargetFormat format = {GL_DEPTH_COMPONENT32F, counts ? GL_RG32F : marcher->output == MARCH_SURFACE ? GL_RG32UI : 0};
    (counts ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(counts ? GL_ALWAYS : GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_SCISSOR_TEST);
    return target_bind(marcher->target, format, camera->width, camera->height, error);
}

// 0 on failure.
static GLuint use_program(Marcher *marcher, const Shape *shape, Error *error)
{
    static const ProgramKind kinds[] = {PROGRAM_CAPSULE, PROGRAM_CAPSULE, PROGRAM_FILLET,
                                        PROGRAM_CELL,    PROGRAM_PATCH,   PROGRAM_PLAIN};
    const ShaderView *view = &marcher->view;
    bool has_own_rows = marcher->phase == PHASE_FRAGMENTS || marcher->phase == PHASE_CELLS;
    unsigned features = marcher->output | (has_own_rows || marcher->upload.in_texture ? PARTS_IN_TEXTURE : 0U) |
                        (marcher->plain && shape->reach > 0 ? BLENDED : 0U);
    GLuint program = programs_use(&marcher->programs, kinds[marcher->phase], features, error);
    if (!program)
        return 0;
    shader_view_bind(view, program);
    if (has_own_rows)
        uniform_texture("part_texture", marcher->sent_rows);
    else
        upload_bind(&marcher->upload);
    uniform_texture("patch_parts", marcher->sent_rows);
    uniform_texture("sharp_depth", marcher->sharp_depth.depth);
    uniform_texture("fillet_words", marcher->fillets.texture.texture);
    uniform_float(program, "square_px", marcher->cell_walk.square_px);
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
    for (; first < end; first += INDEXED_QUADS) {
        GLsizei some = (GLsizei)(end - first < INDEXED_QUADS ? end - first : INDEXED_QUADS);
        uniform_int(program, "draw_first", (int)first);
        if (kind == LIST_POINTS)
            glDrawArrays(GL_POINTS, 0, some);
        else if (kind >= LIST_LINES)
            glDrawArrays(GL_LINES, 0, 2 * some);
        else
            glDrawElements(GL_TRIANGLES, 6 * some, GL_UNSIGNED_SHORT, NULL);
    }
}

static bool is_in_runs(const Marcher *marcher)
{
    return !marcher->programs.software && marcher->phase != PHASE_CELLS;
}

// The lists travel one after another, in one texture.
static bool send_batch(Marcher *marcher, Error *error)
{
    const Batch *batch = &marcher->batch;
    int texel_words = is_in_runs(marcher) || batch_is_in_squares(marcher) ? ROW_WORDS : 1;
    marcher->sent_lists = data_stream_send(&marcher->lists, texel_words, batch->lists, LIST_KINDS);
    if (batch->rows.count > 0)
        marcher->sent_rows = data_stream_send(&marcher->rows, ROW_WORDS, &batch->rows, 1);
    if (!is_in_runs(marcher) || !marcher->culls)
        return true;
    GLuint *runs = &marcher->sent_lists;
    *runs = occlusion_cull(&marcher->occlusion, &marcher->programs, *runs, batch->lists[LIST_QUADS].count, error);
    return *runs != 0;
}

bool batch_draw(Marcher *marcher, const Shape *shape, Error *error)
{
    glBindVertexArray(marcher->vertex_array);
    if (marcher->strips_done == 0 && !send_batch(marcher, error))
        return false;
    GLuint program = batch_bind_target(marcher, error) ? use_program(marcher, shape, error) : 0;
    if (!program)
        return false;
    const Camera *camera = &marcher->view.view.camera;
    size_t strip = (size_t)marcher->strips_done++, strips = (size_t)marcher->strips;
    if (strips > 1 && !batch_is_in_squares(marcher)) {
        int bottom = camera->height * (int)strip / marcher->strips;
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, bottom, camera->width, camera->height * marcher->strips_done / marcher->strips - bottom);
    }
    if (marcher->plain) {
        plain_bind(&marcher->plain_scene, shape, &marcher->view, program);
        draw_screen(marcher);
    }
    uniform_texture("draw_list", marcher->sent_lists);
    size_t first = 0;
    for (int kind = 0; kind < LIST_KINDS; first += marcher->batch.lists[kind++].count) {
        size_t words = marcher->batch.lists[kind].count,
               squares = words / (marcher->phase == PHASE_PATCHES ? PATCH_WORDS : ROW_WORDS);
        if (words == 0)
            continue;
        if (is_in_runs(marcher))
            glDrawElementsInstanced(GL_TRIANGLES, 6 * RUN_ITEMS, GL_UNSIGNED_SHORT, NULL, (GLsizei)(words / RUN_WORDS));
        else if (batch_is_in_squares(marcher))
            draw_one_by_one(program, (ListKind)kind, squares * strip / strips, squares * (strip + 1) / strips);
        else
            draw_one_by_one(program, (ListKind)kind, first, first + words);
    }
    glDisable(GL_SCISSOR_TEST);
    return true;
}
