// The Shadertoy export: how long it takes to link, and how a frame's cost grows with the scene. Times are the
// processor's, over all threads, so they mean something only on a software rasteriser.
#define _XOPEN_SOURCE 700

#include "base/allocate.h"
#include "machine.h"
#include "render/camera.h"
#include "render/export/scene_shader.h"
#include "render/gl/device/gl_context.h"
#include "scene_by_name.h"
#include "screen_program.h"

#include <stdio.h>
#include <time.h>

enum { WIDTH = 256, HEIGHT = 144, FRAMES = 3 };

typedef struct {
    uint32_t parts;
    double link_s, first_s, frame_s; // llvmpipe makes its machine code during the first frame
} Cost;

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static double time_frame(void)
{
    double start = processor_seconds();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
    return processor_seconds() - start;
}

static bool time_source(const char *source, Cost *cost, Error *error)
{
    Text whole = {0};
    text_printf(&whole,
                "#version 300 es\nprecision highp float; precision highp int;\n"
                "uniform vec3 iResolution; uniform vec4 iMouse; uniform float iTime; out vec4 result;\n"
                "%svoid main() { mainImage(result, gl_FragCoord.xy); }",
                source);
    if (whole.failed)
        return error_out_of_memory(error);
    double start = processor_seconds();
    GLuint program = link_screen_program(whole.bytes, error);
    cost->link_s = processor_seconds() - start;
    text_release(&whole);
    if (!program)
        return false;
    glUseProgram(program);
    glUniform3f(glGetUniformLocation(program, "iResolution"), WIDTH, HEIGHT, 1);
    cost->first_s = time_frame();
    cost->frame_s = INFINITY;
    for (int frame = 0; frame < FRAMES; frame++)
        cost->frame_s = min_of(cost->frame_s, time_frame());
    glDeleteProgram(program);
    return true;
}

static bool time_scene(const char *name, Cost *cost, Error *error)
{
    Scene *scene = scene_by_name(name, error);
    Shape *shape = scene ? shape_create(scene, (ShapeOptions){0}, error) : NULL;
    Text source = {0};
    bool ok = shape != NULL;
    if (ok) {
        ShaderOptions options = {.name = name, .viewpoint = viewpoint_of_scene(scene, shape, (double)WIDTH / HEIGHT)};
        *cost = (Cost){0};
        for (uint32_t i = 0; i < shape->part_slots; i++)
            cost->parts += shape->parts[i].alive;
        ok = scene_shader_write(scene, shape, &options, &source, error) && time_source(source.bytes, cost, error);
    }
    text_release(&source);
    shape_destroy(shape);
    scene_destroy(scene);
    return ok;
}

static bool print_table(Error *error)
{
    // A scene that is `tenfold` has about ten times the parts of the one before it.
    static const struct {
        const char *name;
        bool tenfold;
    } rows[] = {{"creature.seg", false}, {"knot.seg", false}, {"tree.seg", false},  {"tree 40", false},
                {"tree 400", true},      {"tree 4000", true}, {"lattice 6", false}, {"lattice 12", true},
                {"sheet 160", false},    {"sheet 1600", true}};
    printf(
        "| Scene | Parts | Link | With the first frame's compiling | Frame | Against a tenth of the parts | Goals: 5 "
        "s, 3x |\n| --- | ---: | ---: | ---: | ---: | ---: | --- |\n");
    Cost cost = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        double before_s = cost.frame_s;
        if (!time_scene(rows[i].name, &cost, error))
            return error_set(error, "%s: %s", rows[i].name, error->text);
        double ready_s = cost.link_s + cost.first_s - cost.frame_s,
               ratio = rows[i].tenfold ? cost.frame_s / before_s : 0;
        printf("| `%s` | %u | %.1f s | %.1f s | %.2f s | %s | %s |\n", rows[i].name, cost.parts, cost.link_s, ready_s,
               cost.frame_s, rows[i].tenfold ? message_format("%.1fx", ratio).text : "",
               ready_s <= 5 && ratio <= 3 ? "yes" : "**no**");
        (void)fflush(stdout);
    }
    printf("\nThe Shadertoy export at %dx%d on %s, in processor time. ", WIDTH, HEIGHT, glGetString(GL_RENDERER));
    machine_print();
    printf(".\n");
    return true;
}

int main(void)
{
    Error error;
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    HeadlessContext *context = headless_context_create(&error);
    bool ok = context != NULL;
    if (ok) {
        bind_new_screen(GL_RGBA8, WIDTH, HEIGHT);
        ok = print_table(&error);
    }
    headless_context_destroy(context);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    return ok ? 0 : 2;
}
