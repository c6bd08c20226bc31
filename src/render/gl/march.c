#include "march.h"

#include "allocate.h"

#include <string.h>

enum {
    BATCH_ITEMS = 8192, // in one draw call; the quads' corners must fit in 16 bits
    LOOP_LIMIT = 65000, // llvmpipe silently leaves every loop after 65,535 iterations of them all together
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

static bool is_software(void)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    const char *device = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; device && i < COUNT_OF(names); i++)
        if (strstr(device, names[i]))
            return true;
    return false;
}

void marcher_init(Marcher *marcher, bool plain, RenderLimits limits)
{
    marcher->plain = plain;
    marcher->software = is_software() && !limits.as_hardware;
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
    texture_buffer_release(&marcher->draw_list);
    target_release(&marcher->sharp_depth);
    visible_release(&marcher->visible);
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
    double far = vec3_distance(camera->eye, box_center(bounds)) + box_diagonal(bounds) + shape->blend;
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
        return (TargetFormat){.colors = {GL_RG32F}};
    if (output == MARCH_SURFACE)
        return (TargetFormat){GL_DEPTH_COMPONENT32F, {GL_RGB10_A2, GL_RGBA8}};
    return (TargetFormat){.depth = GL_DEPTH_COMPONENT32F};
}

static bool bind_target(Marcher *marcher, Error *error)
{
    const Camera *camera = &marcher->view.view.camera;
    (marcher->output == MARCH_STEPS ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    return target_bind(marcher->target, format_of(marcher->output), camera->width, camera->height, error);
}

static bool send_draw_lists(Marcher *marcher, Error *error)
{
    const Words *lists = marcher->visible.lists.items;
    size_t count = 0;
    for (int kind = 0; kind < DRAW_KINDS; kind++)
        count += lists[kind].count;
    if (count > (size_t)marcher->upload.limits.buffer_texels)
        return error_set(error, "this view needs a larger buffer texture than the driver allows");
    texture_buffer_resize(&marcher->draw_list, GL_R32UI, (count + 1) * sizeof(uint32_t));
    for (size_t kind = 0, offset = 0; kind < DRAW_KINDS; kind++) {
        size_t bytes = lists[kind].count * sizeof(uint32_t);
        if (bytes > 0)
            glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, lists[kind].items);
        offset += bytes;
    }
    return true;
}

bool march_begin(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target,
                 Error *error)
{
    marcher->view = shader_view_make(&marcher->upload, shape, view);
    marcher->output = output;
    marcher->target = target;
    marcher->kind = DRAW_CAPSULE_QUADS;
    marcher->drawn = 0;
    marcher->has_sharp_depth = false;
    if (!bind_target(marcher, error))
        return false;
    glClearColor(0, 0, 0, 0);
    glClear(output == MARCH_STEPS ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT);
    if (marcher->plain)
        return true;
    if (!visible_find(&marcher->visible, shape, &marcher->upload.fillets, view, marcher->software))
        return error_out_of_memory(error);
    return send_draw_lists(marcher, error);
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
    GLuint program = use_program(marcher, shape, PROGRAM_PLAIN, shape->blend > 0 ? BLENDED : 0, error);
    if (!program)
        return false;
    int steps = LOOP_LIMIT / ((int)shape->part_slots + 2) - 1;
    uniform_int(program, "part_count", (int)shape->part_slots);
    uniform_int(program, "max_steps", steps < PLAIN_MOST_STEPS ? steps : PLAIN_MOST_STEPS);
    double size = box_diagonal(shape_bounds(shape)) * marcher->view.scale;
    uniform_float(program, "precision_needed", 4e-6 * size + 2e-7 / marcher->view.depth_scale);
    draw_screen(marcher);
    marcher->kind = DRAW_KINDS;
    return true;
}

// Fillets stop their marches at the sharp surface, and a shader may not read the depth buffer that it is drawing to.
static bool copy_sharp_depth(Marcher *marcher, Error *error)
{
    int width = marcher->view.view.camera.width, height = marcher->view.view.camera.height;
    if (!target_bind(&marcher->sharp_depth, format_of(MARCH_DEPTH), width, height, error))
        return false;
    if (marcher->output == MARCH_STEPS) {
        glClear(GL_DEPTH_BUFFER_BIT);
    } else {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, marcher->target->framebuffer);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    }
    marcher->has_sharp_depth = true;
    return bind_target(marcher, error);
}

// Draws the next `count` items of the current kind.
static bool draw_items(Marcher *marcher, const Shape *shape, size_t count, Error *error)
{
    DrawKind kind = marcher->kind;
    bool fillets = kind >= DRAW_FILLET_QUADS, as_points = kind == DRAW_CAPSULE_POINTS || kind == DRAW_FILLET_POINTS;
    if (fillets && !marcher->has_sharp_depth && !copy_sharp_depth(marcher, error))
        return false;
    GLuint program = use_program(marcher, shape, fillets ? PROGRAM_FILLET : PROGRAM_CAPSULE, 0, error);
    if (!program)
        return false;
    const View *view = &marcher->view.view;
    Hairline hairline =
        hairline_of(&view->camera, max_of(view->hairline_px, kind == DRAW_STAND_INS ? 0.25 * view->detail_px : 0));
    uniform_vec2(program, "hairline", hairline.at_origin * marcher->view.scale, hairline.per_distance);
    uniform_int(program, "as_points", as_points);
    uniform_texture("draw_list", GL_TEXTURE_BUFFER, marcher->draw_list.texture);
    uniform_texture("sharp_depth", GL_TEXTURE_2D, marcher->sharp_depth.depth);

    size_t first = marcher->drawn;
    for (DrawKind earlier = 0; earlier < kind; earlier++)
        first += marcher->visible.lists.items[earlier].count;
    glBindVertexArray(marcher->vertex_array);
    for (size_t done = 0; done < count; done += BATCH_ITEMS) {
        GLsizei batch = (GLsizei)(count - done < BATCH_ITEMS ? count - done : BATCH_ITEMS);
        uniform_int(program, "draw_first", (int)(first + done));
        if (as_points)
            glDrawArrays(GL_POINTS, 0, batch);
        else
            glDrawElements(GL_TRIANGLES, 6 * batch, GL_UNSIGNED_SHORT, NULL);
        if (marcher->software) // Its other threads can fill in this batch while this one sets up the next.
            glFlush();
    }
    marcher->drawn += count;
    return true;
}

bool march_continue(Marcher *marcher, const Shape *shape, double budget, Error *error)
{
    if (!bind_target(marcher, error))
        return false;
    if (marcher->plain)
        return draw_plain(marcher, shape, error);
    const DrawLists *lists = &marcher->visible.lists;
    while (!march_is_over(marcher)) {
        size_t total = lists->items[marcher->kind].count, left = total - marcher->drawn;
        if (left == 0) {
            marcher->kind++;
            marcher->drawn = 0;
            continue;
        }
        if (budget <= 0)
            break;
        double cost_each = lists->cost[marcher->kind] / (double)total;
        size_t count = (size_t)min_of((double)left, ceil(budget / cost_each));
        if (!draw_items(marcher, shape, count, error))
            return false;
        budget -= (double)count * cost_each;
    }
    return true;
}

bool march(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target, Error *error)
{
    return march_begin(marcher, shape, view, output, target, error) && march_continue(marcher, shape, INFINITY, error);
}
