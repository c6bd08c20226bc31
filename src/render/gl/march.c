#include "march.h"

#include "software.h"

enum {
    BATCH_ITEMS = 8192, // in one draw call; the quads' corners must fit in 16 bits
    LOOP_LIMIT = 65000, // llvmpipe silently leaves every loop after 65,535 iterations of them all together
    SLABS = 8,
    PLAIN_LEAST_STEPS = 128,
    PLAIN_MOST_STEPS = 1000,
};

static int limit_of(GLenum name, int lowered, int most_useful)
{
    GLint limit = 0;
    glGetIntegerv(name, &limit);
    limit = limit > 0 && limit < most_useful ? limit : most_useful;
    return lowered > 0 && lowered < limit ? lowered : limit;
}

void marcher_init(Marcher *marcher, bool plain, RenderLimits limits)
{
    marcher->plain = plain;
    marcher->programs.software = software_is_driver((const char *)glGetString(GL_RENDERER)) && !limits.as_hardware;
    limits.uniform_block_bytes = limit_of(GL_MAX_UNIFORM_BLOCK_SIZE, limits.uniform_block_bytes, 65536);
    limits.buffer_texels = limit_of(GL_MAX_TEXTURE_BUFFER_SIZE, limits.buffer_texels, INT32_MAX);
    // One long draw trips a GPU's watchdog.
    limits.tile_side = limit_of(GL_MAX_TEXTURE_SIZE, limits.tile_side, plain ? 512 : 4096);
    marcher->upload = (Upload){.limits = limits, .with_fillets = !plain};
    marcher->programs.part_rows = limits.uniform_block_bytes / (int)sizeof(vec4s);

    // No shader has attributes: each finds its data from gl_VertexID.
    static const int corners[6] = {0, 1, 2, 2, 1, 3};
    uint16_t indices[6 * BATCH_ITEMS];
    for (int i = 0; i < 6 * BATCH_ITEMS; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    glGenVertexArrays(1, &marcher->vertex_array);
    glGenBuffers(1, &marcher->quad_indices);
    glBindVertexArray(marcher->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, marcher->quad_indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
}

void marcher_release(Marcher *marcher)
{
    programs_release(&marcher->programs);
    upload_release(&marcher->upload);
    glDeleteVertexArrays(1, &marcher->vertex_array);
    glDeleteBuffers(1, &marcher->quad_indices);
    for (int kind = 0; kind < DRAW_KINDS; kind++)
        texture_buffer_release(&marcher->draw_lists[kind]);
    texture_buffer_release(&marcher->patch_rows);
    texture_buffer_release(&marcher->patch_parts);
    target_release(&marcher->sharp_depth);
    visible_release(&marcher->visible);
    patches_release(&marcher->patches);
    free(marcher->depths);
}

static uint32_t plain_most_parts(const Marcher *marcher)
{
    uint32_t in_block = (uint32_t)marcher->programs.part_rows / PART_ROWS_EACH,
             in_loops = LOOP_LIMIT / (PLAIN_LEAST_STEPS + 1) - 2;
    return in_block < in_loops ? in_block : in_loops;
}

bool marcher_prepare(Marcher *marcher, const Shape *shape, Viewpoint viewpoint, Error *error)
{
    if (marcher->plain && shape->part_slots > plain_most_parts(marcher))
        return error_set(error,
                         "the plain renderer takes at most %u segments, and this scene has %u; use --renderer gpu",
                         plain_most_parts(marcher), shape->part_slots);
    glActiveTexture(GL_TEXTURE0);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DITHER);
    glEnable(GL_PROGRAM_POINT_SIZE);
    return upload_update(&marcher->upload, shape, viewpoint, error);
}

static ShaderView shader_view_make(const Upload *upload, const Shape *shape, const View *view)
{
    const Camera *camera = &view->camera;
    Box bounds = shape_bounds(shape);
    double far = vec3_distance(camera->eye, box_center(bounds)) + box_diagonal(bounds) + shape->swell;
    far += (view->hairline_px + view->detail_px) * camera_pixel_size_at(camera, far);
    mat3s from_view = {.col = {to_floats(camera->right), to_floats(camera->up), to_floats(camera->forward)}};
    // A power of two, so that a distance loses nothing on its way through the depth buffer.
    double depth_scale = ldexp(1, -ilogb(max_of(far * upload->scale, 1e-6)) - 1);
    return (ShaderView){*view, glms_mat3_transpose(from_view), upload_point(upload, camera->eye), upload->scale,
                        depth_scale};
}

void shader_view_bind(const ShaderView *view, GLuint program)
{
    const Camera *camera = &view->view.camera;
    uniform_mat3(program, "to_view", view->to_view);
    uniform_vec3(program, "eye", view->eye);
    uniform_float(program, "perspective", !camera->orthographic);
    uniform_float(program, "pixel_size", camera->pixel_size * (camera->orthographic ? view->scale : 1));
    uniform_vec2(program, "center_px", view->view.center_x_px, view->view.center_y_px);
    uniform_vec2(program, "size_px", camera->width, camera->height);
    uniform_float(program, "depth_scale", view->depth_scale);
}

void draw_screen(const Marcher *marcher)
{
    glBindVertexArray(marcher->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static TargetFormat format_of(MarchOutput output)
{
    if (output == MARCH_STEPS)
        return (TargetFormat){GL_DEPTH_COMPONENT32F, GL_RG32F};
    if (output == MARCH_SURFACE)
        return (TargetFormat){GL_DEPTH_COMPONENT32F, GL_RG32UI};
    return (TargetFormat){.depth = GL_DEPTH_COMPONENT32F};
}

static bool bind_target(Marcher *marcher, Error *error)
{
    const Camera *camera = &marcher->view.view.camera;
    (marcher->output == MARCH_STEPS ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(marcher->output == MARCH_STEPS ? GL_ALWAYS : GL_LEQUAL);
    glDepthMask(GL_TRUE);
    return target_bind(marcher->target, format_of(marcher->output), camera->width, camera->height, error);
}

static GLuint use_program(Marcher *marcher, const Shape *shape, ProgramKind kind, unsigned features, Error *error)
{
    features |= marcher->output | (marcher->upload.in_texture ? PARTS_IN_TEXTURE : 0U);
    GLuint program = programs_use(&marcher->programs, kind, features, error);
    if (program) {
        shader_view_bind(&marcher->view, program);
        upload_bind(&marcher->upload, shape, program);
    }
    return program;
}

static bool draw_plain(Marcher *marcher, const Shape *shape, Error *error)
{
    GLuint program = use_program(marcher, shape, PROGRAM_PLAIN, shape->swell > 0 ? BLENDED : 0, error);
    if (!program)
        return false;
    int steps = LOOP_LIMIT / ((int)shape->part_slots + 2) - 1;
    uniform_int(program, "part_count", (int)shape->part_slots);
    uniform_int(program, "max_steps", steps < PLAIN_MOST_STEPS ? steps : PLAIN_MOST_STEPS);
    double size = box_diagonal(shape_bounds(shape)) * marcher->view.scale;
    uniform_float(program, "precision_needed", 4e-6 * size + 6e-8 / marcher->view.depth_scale);
    draw_screen(marcher);
    marcher->phase = PHASE_OVER;
    return true;
}

// The blend's marches stop at the sharp surface, and a shader may not read the depth buffer that it is drawing to.
static bool copy_sharp_depth(Marcher *marcher, Error *error)
{
    int width = marcher->view.view.camera.width, height = marcher->view.view.camera.height;
    if (!target_bind(&marcher->sharp_depth, format_of(MARCH_DEPTH), width, height, error))
        return false;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, marcher->target->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    return bind_target(marcher, error);
}

// Gives nothing on a GPU, where reading back would stall it, or when out of memory.
static DrawnDepths read_depths(Marcher *marcher)
{
    int width = marcher->view.view.camera.width, height = marcher->view.view.camera.height;
    if (!marcher->programs.software)
        return (DrawnDepths){0};
    return (DrawnDepths){software_read_depths(&marcher->depths, &marcher->depth_capacity, width, height),
                         marcher->view.depth_scale * marcher->view.scale};
}

static double cost_of(const DrawLists *lists)
{
    double cost = 0;
    for (int kind = 0; kind < DRAW_KINDS; kind++)
        cost += lists->cost[kind];
    return cost;
}

// Reading the depths between slabs pays only when the picture is covered several times over.
static bool list_capsules(Marcher *marcher, Error *error)
{
    Visible *visible = &marcher->visible;
    size_t first = marcher->clusters_listed, slab = visible->cluster_count / SLABS + 1;
    bool in_slabs = marcher->in_slabs && first + slab < visible->cluster_count;
    marcher->clusters_listed = in_slabs ? first + slab : visible->cluster_count;
    DrawnDepths drawn = first > 0 && marcher->in_slabs ? read_depths(marcher) : (DrawnDepths){0};
    if (!visible_list(visible, first, marcher->clusters_listed, NULL, drawn))
        return error_out_of_memory(error);
    if (first == 0)
        marcher->in_slabs = cost_of(&visible->lists) > 0.6 * visible->view.camera.width * visible->view.camera.height;
    return true;
}

static bool list_blend(Marcher *marcher, Error *error)
{
    Visible *visible = &marcher->visible;
    DrawnDepths drawn = read_depths(marcher);
    if (!visible_list(visible, 0, visible->cluster_count, &marcher->upload.fillets, drawn))
        return error_out_of_memory(error);
    const PatchList *list = &marcher->patches.list;
    marcher->phase = PHASE_FILLETS;
    if (drawn.values && patches_make(&marcher->patches, visible, drawn, cost_of(&visible->lists)) &&
        list->entry_count <= (size_t)marcher->upload.limits.buffer_texels) {
        marcher->phase = PHASE_PATCHES;
        texture_buffer_fill(&marcher->patch_rows, GL_RGBA32F, list->patches, list->patch_count * sizeof(Patch));
        texture_buffer_fill(&marcher->patch_parts, GL_RGBA32F, list->entries, list->entry_count * sizeof(PatchEntry));
    }
    return copy_sharp_depth(marcher, error);
}

// Moves on to the next lists to draw, once the last are done.
static bool list_more(Marcher *marcher, const Shape *shape, Error *error)
{
    marcher->kind = 0;
    marcher->drawn = 0;
    if (marcher->phase == PHASE_CAPSULES && marcher->clusters_listed < marcher->visible.cluster_count)
        return list_capsules(marcher, error);
    if (marcher->phase == PHASE_CAPSULES && shape->swell > 0 && !marcher->view.view.skip_fillets)
        return list_blend(marcher, error);
    marcher->phase = PHASE_OVER;
    return true;
}

bool march_begin(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target,
                 Error *error)
{
    marcher->view = shader_view_make(&marcher->upload, shape, view);
    marcher->output = output;
    marcher->target = target;
    marcher->phase = PHASE_CAPSULES;
    marcher->clusters_listed = 0;
    marcher->in_slabs = marcher->programs.software;
    marcher->kind = DRAW_KINDS;
    if (!bind_target(marcher, error))
        return false;
    glClearColor(0, 0, 0, 0);
    glClear(GL_DEPTH_BUFFER_BIT | (output == MARCH_STEPS ? GL_COLOR_BUFFER_BIT : 0));
    return visible_find(&marcher->visible, shape, view, marcher->programs.software) || error_out_of_memory(error);
}

// Makes current the program and the list for the phase and the kind. 0 on failure.
static GLuint use_list(Marcher *marcher, const Shape *shape, Error *error)
{
    static const ProgramKind programs[] = {PROGRAM_CAPSULE, PROGRAM_FILLET, PROGRAM_PATCH};
    GLuint program = use_program(marcher, shape, programs[marcher->phase], 0, error);
    if (!program)
        return 0;
    uniform_texture("sharp_depth", GL_TEXTURE_2D, marcher->sharp_depth.depth);
    if (marcher->phase == PHASE_PATCHES) {
        uniform_texture("patch_rows", GL_TEXTURE_BUFFER, marcher->patch_rows.texture);
        uniform_texture("patch_parts", GL_TEXTURE_BUFFER, marcher->patch_parts.texture);
        return program;
    }
    const U32List *list = &marcher->visible.lists.items[marcher->kind];
    if (marcher->drawn == 0)
        texture_buffer_fill(&marcher->draw_lists[marcher->kind], GL_R32UI, list->items,
                            list->count * sizeof *list->items);
    uniform_texture("draw_list", GL_TEXTURE_BUFFER, marcher->draw_lists[marcher->kind].texture);
    const View *view = &marcher->view.view;
    Hairline hairline =
        hairline_of(&view->camera, marcher->kind == DRAW_STAND_INS ? view_stand_in_px(view) : view->hairline_px);
    uniform_vec2(program, "hairline", hairline.at_origin * marcher->view.scale, hairline.per_distance);
    return program;
}

// Draws the next `count` items of the current list.
static bool draw_items(Marcher *marcher, const Shape *shape, size_t count, Error *error)
{
    GLuint program = use_list(marcher, shape, error);
    if (!program)
        return false;
    bool as_points =
        marcher->phase == PHASE_PATCHES || marcher->kind == DRAW_CAPSULE_POINTS || marcher->kind == DRAW_FILLET_POINTS;
    uniform_int(program, "as_points", as_points);
    glBindVertexArray(marcher->vertex_array);
    for (size_t end = marcher->drawn + count; marcher->drawn < end;) {
        size_t batch = end - marcher->drawn < BATCH_ITEMS ? end - marcher->drawn : BATCH_ITEMS;
        uniform_int(program, "draw_first", (int)marcher->drawn);
        if (as_points)
            glDrawArrays(GL_POINTS, 0, (GLsizei)batch);
        else
            glDrawElements(GL_TRIANGLES, 6 * (GLsizei)batch, GL_UNSIGNED_SHORT, NULL);
        marcher->drawn += batch;
        if (marcher->programs.software && batch == BATCH_ITEMS) // So llvmpipe rasterises while we build the next.
            glFlush();
    }
    return true;
}

// Draws as much of the current list as the budget allows, and moves on to the next kind if that is all.
static bool draw_some(Marcher *marcher, const Shape *shape, double *budget, Error *error)
{
    const DrawLists *lists = &marcher->visible.lists;
    bool patches = marcher->phase == PHASE_PATCHES;
    size_t total = patches ? marcher->patches.list.patch_count : lists->items[marcher->kind].count;
    if (total > (size_t)marcher->upload.limits.buffer_texels)
        return error_set(error, "this view needs a larger buffer texture than the driver allows");
    if (total > 0) {
        double cost_each = (patches ? marcher->patches.cost : lists->cost[marcher->kind]) / (double)total;
        size_t count = (size_t)min_of((double)(total - marcher->drawn), ceil(*budget / cost_each));
        *budget -= (double)count * cost_each;
        if (!draw_items(marcher, shape, count, error))
            return false;
    }
    if (marcher->drawn == total) {
        marcher->kind = patches ? DRAW_KINDS : marcher->kind + 1;
        marcher->drawn = 0;
    }
    return true;
}

bool march_continue(Marcher *marcher, const Shape *shape, double budget, Error *error)
{
    if (!bind_target(marcher, error))
        return false;
    if (marcher->plain)
        return draw_plain(marcher, shape, error);
    bool ok = true;
    while (ok && !march_is_over(marcher) && budget > 0)
        ok = marcher->kind == DRAW_KINDS ? list_more(marcher, shape, error) : draw_some(marcher, shape, &budget, error);
    return ok;
}

bool march(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target, Error *error)
{
    return march_begin(marcher, shape, view, output, target, error) && march_continue(marcher, shape, INFINITY, error);
}
