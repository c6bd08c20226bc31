// Runs exported shaders in GLSL ES 3.00, and holds them to the field in C.
#pragma once

#include "base/allocate.h"
#include "field/field.h"
#include "program.h"
#include "render/camera.h"
#include "render/export/scene_shader.h"
#include "render/gl/device/gl_context.h"
#include "screen_program.h"

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT, PROBES = 2 * WIDTH };

// A pixel's probe. The first two rows of pixels have each one once.
#define PROBE "probes[(int(gl_FragCoord.y) * 64 + int(gl_FragCoord.x)) & 127]"

static float pixels[PIXELS][4]; // bottom row first

static inline GLuint use_program(const char *source)
{
    Error error;
    GLuint program = link_screen_program(source, &error);
    if (!program)
        fail_msg("%s", error.text);
    glUseProgram(program);
    glDeleteProgram(program); // It goes once another is used.
    glUniform3f(glGetUniformLocation(program, "iResolution"), WIDTH, HEIGHT, 1);
    return program;
}

static inline void draw(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static inline int open_context(void **state)
{
    Error error;
    *state = headless_context_create(&error);
    if (!*state)
        fail_msg("%s", error.text);
    bind_new_screen(GL_RGBA32F, WIDTH, HEIGHT);
    return 0;
}

static inline int close_context(void **state)
{
    headless_context_destroy(*state);
    return 0;
}

typedef struct {
    Scene *scene;
    Shape *shape;
    Viewpoint viewpoint;
    const char *source; // NULL when it was refused
    Error error;
    Message warning;
    Vec3 origin; // as the shader's comment gives them
    double unit, rounding;
} Export;

static inline void keep_warning(void *context, const char *line)
{
    *(Message *)context = message_format("%s", line);
}

// Takes ownership of the scene.
static inline Export export_as(Scene *scene, ShaderOptions options)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    Export export = {.scene = scene, .shape = shape, .unit = 1};
    options.viewpoint = export.viewpoint = viewpoint_of_scene(scene, export.shape, (double)WIDTH / HEIGHT);
    options.name = options.name ? options.name : "scene";
    options.warnings = (Warnings){keep_warning, &export.warning};
    Text text = {0};
    if (scene_shader_write(scene, export.shape, &options, &text, &export.error))
        export.source = scratch_printf("%s", text.bytes);
    text_release(&text);
    char *at = export.source ? strstr(export.source, "origin = (") : NULL;
    double *stated[] = {&export.origin.x, &export.origin.y, &export.origin.z, &export.unit};
    for (size_t i = 0; at && i < COUNT_OF(stated); i++)
        *stated[i] = strtod(strpbrk(at, "-0123456789"), &at);
    at = export.source ? strstr(export.source, "moves the surface by about ") : NULL;
    export.rounding = at ? strtod(strpbrk(at, "0123456789"), NULL) * export.unit : 0;
    return export;
}

static inline void release(const Export *export)
{
    shape_destroy(export->shape);
    scene_destroy(export->scene);
}

static inline void draw_probes(const Export *export, GLuint program, const Vec3 points[PROBES])
{
    float probes[PROBES][4] = {0};
    for (int i = 0; i < PROBES; i++)
        for (int axis = 0; axis < 3; axis++)
            probes[i][axis] = (float)(vec3_component(vec3_sub(points[i], export->origin), axis) / export->unit);
    glUniform4fv(glGetUniformLocation(program, "probes"), PROBES, probes[0]);
    draw();
}

// The program's red is the field at its probe. Half of the probes lie by a node, where the blend is at work. That
// is steeper than a distance, so it magnifies the rounding of packed nodes.
static inline void check_map(const Export *export, GLuint program)
{
    Box box = shape_bounds(export->shape);
    double size = box_diagonal(box);
    Random random = {7};
    Vec3 points[PROBES];
    for (int i = 0; i < PROBES; i++) {
        Vec3 node = export->scene->nodes[random_below(&random, export->scene->node_slots)].data.position;
        points[i] = vec3_add(i % 2 ? node : box_center(box), random_point(&random, (i % 2 ? 0.06 : 0.4) * size));
    }
    draw_probes(export, program, points);
    for (int i = 0; i < PROBES; i++)
        assert_near(pixels[i][0] * export->unit / size, field_at(export->shape, points[i]) / size,
                    1e-5 + 2 * export->rounding / size);
}

// The program's other channels are the colour at its probe. The probes are where rays toward the nodes meet the
// surface.
static inline void check_colors(const Export *export, GLuint program)
{
    double size = box_diagonal(shape_bounds(export->shape));
    Random random = {8};
    Vec3 points[PROBES];
    for (int i = 0, tries = 0; i < PROBES; tries++) {
        assert_true(tries < 100 * PROBES);
        Vec3 node = export->scene->nodes[random_below(&random, export->scene->node_slots)].data.position;
        Vec3 inside = vec3_add(node, random_point(&random, 0.002 * size * (tries % 16)));
        Vec3 outside = vec3_add(node, random_point(&random, 0.3 * size));
        if (field_at(export->shape, inside) >= 0 || field_at(export->shape, outside) <= 0)
            continue;
        for (int step = 0; step < 24; step++) {
            Vec3 middle = vec3_mix(inside, outside, 0.5);
            *(field_at(export->shape, middle) < 0 ? &inside : &outside) = middle;
        }
        points[i++] = outside;
    }
    draw_probes(export, program, points);
    for (int i = 0; i < PROBES; i++) {
        // Where the colour changes quickly, it may be that of any point within the rounding of packed nodes.
        Box near = box_of_sphere(points[i], export->rounding), colors = box_empty();
        for (int corner = 0; corner < 8; corner++)
            colors = box_union(colors, box_of_sphere(field_surface(export->shape, box_corner(near, corner)).color, 0));
        assert_near(box_distance(colors, (Vec3){pixels[i][1], pixels[i][2], pixels[i][3]}), 0, 0.005);
    }
}
