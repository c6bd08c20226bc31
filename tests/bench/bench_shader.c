// The Shadertoy export: how long it takes to link, and how a frame's cost grows with the scene. Times are the
// processor's, over all threads, so they mean something only on a software rasteriser.
#define _XOPEN_SOURCE 700

#include "base/allocate.h"
#include "machine.h"
#include "render/camera.h"
#include "render/export/scene_shader.h"
#include "render/gl/device/gl_context.h"
#include "scene_by_name.h"

#include <glad/gl.h>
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

static void attach(GLuint program, GLenum stage, const char *before, const char *source, const char *after)
{
    const char *texts[] = {"#version 300 es\n", before, source, after};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(texts), texts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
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
    double start = processor_seconds();
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "",
           "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }", "");
    attach(program, GL_FRAGMENT_SHADER,
           "precision highp float; precision highp int;\n"
           "uniform vec3 iResolution; uniform vec4 iMouse; uniform float iTime; out vec4 result;\n",
           source, "void main() { mainImage(result, gl_FragCoord.xy); }");
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    cost->link_s = processor_seconds() - start;
    if (linked) {
        glUseProgram(program);
        glUniform3f(glGetUniformLocation(program, "iResolution"), WIDTH, HEIGHT, 1);
        cost->first_s = time_frame();
        cost->frame_s = INFINITY;
        for (int frame = 0; frame < FRAMES; frame++)
            cost->frame_s = min_of(cost->frame_s, time_frame());
    }
    glDeleteProgram(program);
    return linked || error_set(error, "the shader does not link");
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
        GLuint framebuffer = 0, target = 0, vertices = 0;
        glGenRenderbuffers(1, &target);
        glBindRenderbuffer(GL_RENDERBUFFER, target);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
        glGenVertexArrays(1, &vertices);
        glBindVertexArray(vertices);
        glViewport(0, 0, WIDTH, HEIGHT);
        ok = print_table(&error);
    }
    headless_context_destroy(context);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    return ok ? 0 : 2;
}
