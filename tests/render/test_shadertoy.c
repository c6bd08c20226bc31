// Wraps the exported shader as Shadertoy does, in GLSL ES 3.00, runs it, and holds it to the field in C.
#include "base/allocate.h"
#include "field/field.h"
#include "hard_cases.h"
#include "program.h"
#include "render/cpu/cpu_depth.h"
#include "render/export/shadertoy.h"
#include "render/gl/device/gl_context.h"
#include "render/light.h"

#include <glad/gl.h>

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT, PROBES = 2 * WIDTH };

static const char preamble[] = "#version 300 es\n"
                               "precision highp float;\nprecision highp int;\n"
                               "uniform vec3 iResolution;\nuniform vec4 iMouse;\nout vec4 result;\n";
static const char picture_main[] = "void main() { mainImage(result, gl_FragCoord.xy); }\n";
// Red is the field at one of the probes, and green is the march through the pixel.
static const char probe_main[] = "uniform vec3 probes[128];\nvoid main() {\n"
                                 "    result.r = map(probes[(int(gl_FragCoord.y) * 64 + int(gl_FragCoord.x)) % 128]);\n"
                                 "    result.gba = vec3(march(camera_ray(camera_axes(), gl_FragCoord.xy)).hit);\n}\n";

static float pixels[PIXELS][4]; // bottom row first

static void attach(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail_msg("%s", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint use_program(const char *shader, const char *main_function)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, "
           "1); }");
    attach(program, GL_FRAGMENT_SHADER, scratch_printf("%s%s%s", preamble, shader, main_function));
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteProgram(program); // It goes once another is used.
    glUniform3f(glGetUniformLocation(program, "iResolution"), WIDTH, HEIGHT, 1);
    return program;
}

static void draw(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static int open_context(void **state)
{
    Error error;
    *state = headless_context_create(&error);
    if (!*state)
        fail_msg("%s", error.text);
    GLuint framebuffer = 0, target = 0, vertices = 0;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, WIDTH, HEIGHT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glViewport(0, 0, WIDTH, HEIGHT);
    return 0;
}

static int close_context(void **state)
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
    Vec3 origin; // as the shader's comment gives them
    double unit;
} Export;

static Export export_scene(Scene *scene, const char *name)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    Export export = {.scene = scene, .shape = shape, .unit = 1};
    export.viewpoint = viewpoint_of_scene(scene, export.shape, (double)WIDTH / HEIGHT);
    Text text = {0};
    if (shadertoy_write(scene, export.shape, (ShadertoyOptions){export.viewpoint, name, NULL}, &text, &export.error))
        export.source = scratch_printf("%s", text.bytes);
    text_release(&text);
    char *at = export.source ? strstr(export.source, "origin = (") : NULL;
    double *stated[] = {&export.origin.x, &export.origin.y, &export.origin.z, &export.unit};
    for (size_t i = 0; at && i < COUNT_OF(stated); i++)
        *stated[i] = strtod(strpbrk(at, "-0123456789"), &at);
    return export;
}

static void release(const Export *export)
{
    shape_destroy(export->shape);
    scene_destroy(export->scene);
}

// Half of the probes lie by a node, where the blend is at work.
static void check_map(const Export *export, GLuint program)
{
    Box box = shape_bounds(export->shape);
    double size = box_diagonal(box);
    Random random = {7};
    Vec3 points[PROBES];
    float probes[PROBES][3];
    for (int i = 0; i < PROBES; i++) {
        Vec3 node = export->scene->nodes[random_below(&random, export->scene->node_slots)].data.position;
        points[i] = vec3_add(i % 2 ? node : box_center(box), random_point(&random, (i % 2 ? 0.06 : 0.4) * size));
        for (int axis = 0; axis < 3; axis++)
            probes[i][axis] = (float)(vec3_component(vec3_sub(points[i], export->origin), axis) / export->unit);
    }
    glUniform3fv(glGetUniformLocation(program, "probes"), PROBES, probes[0]);
    draw();
    for (int i = 0; i < PROBES; i++)
        assert_near(pixels[i][0] * export->unit / size, field_at(export->shape, points[i]) / size, 1e-5);
}

// The march stops within a fiftieth of a pixel of the surface, so it may differ along the outlines.
static void check_march(const Export *export, Viewpoint viewpoint)
{
    static float expected[PIXELS];
    Camera camera = camera_make(viewpoint, WIDTH, HEIGHT);
    cpu_depth_draw(export->shape, &camera, expected);
    int hits = 0, agreeing = 0;
    for (int i = 0; i < PIXELS; i++) {
        double wanted = expected[i], got = pixels[(HEIGHT - 1 - i / WIDTH) * WIDTH + i % WIDTH][1] * export->unit;
        hits += wanted > 0 || got > 0;
        agreeing += wanted > 0 && fabs(got - wanted) <= 0.5 * camera_pixel_size_at(&camera, wanted);
    }
    assert_true(hits > PIXELS / 20);
    assert_near((double)agreeing / hits, 1, 0.1);
}

static void check_against_the_field(Scene *scene)
{
    Export export = export_scene(scene, "scene");
    assert_non_null(export.source);
    check_map(&export, use_program(export.source, probe_main));
    check_march(&export, export.viewpoint);
    release(&export);
}

static void map_and_march_match_the_field_in_hard_cases(void **state)
{
    for (size_t i = 0; i < HARD_CASE_COUNT; i++)
        check_against_the_field(hard_case_scene(&HARD_CASES[i], true));
}

static void map_and_march_match_the_field_in_random_scenes(void **state)
{
    Random random = {1};
    check_against_the_field(random_scene(&random, 30, 0));
    check_against_the_field(random_scene(&random, 30, 0.15));
}

static void groups_cuts_and_planes_are_the_same_in_both_languages(void **state)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 25);
        scene->settings.z_up = seed % 2;
        transform_scene(scene, 1, (Vec3){seed == 2 ? 5000 : 0, 0, 0});
        check_against_the_field(scene);
    }
}

// The export holds the renderers' own light.glsl. Each pixel is one normal, and each row has one finish.
static void light_is_the_same_in_both_languages(void **state)
{
    static const char main_function[] =
        "void main() {\n"
        "    vec2 xy = gl_FragCoord.xy / iResolution.xy * 1.4 - 0.7;\n"
        "    LightRig rig = LightRig(vec3(-0.48, 0.6, 0.64), vec3(0, 1, 0), vec4(1));\n"
        "    result.rgb = shade_surface(rig, vec3(0.7, 0.3, 0.1), int(gl_FragCoord.y) % 4,\n"
        "                               vec3(xy, sqrt(1.0 - dot(xy, xy))), vec3(0, 0, -1), Exposure(0.9, 0.8));\n}\n";
    Random random = {1};
    Export export = export_scene(random_scene(&random, 3, 0), "scene");
    use_program(export.source, main_function);
    draw();
    LightRig rig = {.sun_direction = {-0.48, 0.6, 0.64}, .up = {0, 1, 0}};
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            double x = (column + 0.5) / WIDTH * 1.4 - 0.7, y = (row + 0.5) / HEIGHT * 1.4 - 0.7;
            Surface surface = {{x, y, sqrt(1 - x * x - y * y)}, {0.7, 0.3, 0.1}, (Finish)(row % 4)};
            Vec3 light = shade_surface(&rig, surface, (Vec3){0, 0, -1}, (Exposure){0.9, 0.8});
            for (int channel = 0; channel < 3; channel++)
                assert_near(pixels[row * WIDTH + column][channel], vec3_component(light, channel), 1e-3);
        }
    }
    release(&export);
}

static void build_arm(Scene *scene)
{
    uint32_t shoulder = add_node(scene, (Vec3){-0.8, -0.5, 0}, 0.4), elbow = add_node(scene, (Vec3){0, 0.6, 0}, 0.2);
    add_segment(scene, shoulder, elbow);
    add_segment(scene, elbow, add_node(scene, (Vec3){0.9, -0.4, 0.3}, 0.1));
}

// The middle two scales are about the most extreme that keep the scene's own units.
static void map_and_march_hold_at_any_scale(void **state)
{
    const double scales[] = {1e-20, 4e-6, 2e7, 1e14};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        HardCase odd = {"arm", build_arm, {.eye = {1, 0.5, 3}, .fov_degrees = 40}, 0.15, scales[i], 0};
        check_against_the_field(hard_case_scene(&odd, true));
    }
}

static void ordinary_scenes_keep_their_own_coordinates(void **state)
{
    Scene *scene = scene_create();
    uint32_t first = add_node(scene, (Vec3){10, 20, 30}, 2);
    add_segment(scene, first, add_node(scene, (Vec3){14, 20.5, 30}, 0.25));
    Export export = export_scene(scene, "scene");
    assert_contains(export.source, "vec4(14.0, 20.5, 30.0, 0.25)");
    assert_contains(export.source, "float distanceToSegment(vec3 p, vec3 a, vec3 b)");
    assert_null(strstr(export.source, "#version"));
    assert_null(strstr(export.source, "#include"));
    release(&export);
}

static void dragging_orbits_from_the_scene_camera(void **state)
{
    Random random = {2};
    Export export = export_scene(random_scene(&random, 12, 0.1), "scene");
    GLint mouse = glGetUniformLocation(use_program(export.source, probe_main), "iMouse");
    glUniform4f(mouse, 0.5F * WIDTH, 0.5F * HEIGHT, 1, 1);
    draw();
    check_march(&export, export.viewpoint);
    glUniform4f(mouse, 0.75F * WIDTH, 0.375F * HEIGHT, 1, 1);
    draw();
    check_march(&export, viewpoint_orbit(export.viewpoint, -PI / 2, PI / 8));
    release(&export);
}

static Scene *row_of_spheres(int count)
{
    Scene *scene = scene_create();
    for (int i = 0; i < count; i++) {
        bool last = i == count - 1;
        uint32_t node = add_node(scene, (Vec3){last ? 0 : 2 + 0.002 * i, 0, 0}, last ? 1 : 0.1);
        NodeData data = scene->nodes[node].data;
        data.style.has_color = true;
        data.style.color = last ? 0x20d020 : 0xd02020;
        scene_set_node(scene, node, data);
    }
    scene->settings.blend = 0.05;
    scene->viewpoint = (Viewpoint){.eye = {0, 1, 5}, .fov_degrees = 45};
    scene->has_viewpoint = true;
    return scene;
}

static void the_largest_scene_is_lit_in_its_colours(void **state)
{
    Export export = export_scene(row_of_spheres(SHADERTOY_MAX_CAPSULES), "scene");
    use_program(export.source, picture_main);
    draw();
    for (int i = 0; i < PIXELS; i++)
        for (int channel = 0; channel < 4; channel++)
            assert_near(pixels[i][channel], 0.5, 0.51);
    const int middle = HEIGHT / 2 * WIDTH + WIDTH / 2;
    const float *lit = pixels[middle + 5 * WIDTH - 5], *shaded = pixels[middle - 7 * WIDTH + 6];
    assert_true(lit[1] > 0.7 && lit[1] > 1.5 * lit[0]);
    assert_true(shaded[1] > 1.5 * shaded[0] && shaded[1] < 0.7 * lit[1]);
    assert_true(pixels[middle + 23][0] > 1.5 * pixels[middle + 23][1]);
    release(&export);
}

static void empty_and_oversized_scenes_are_refused(void **state)
{
    Export export = export_scene(row_of_spheres(SHADERTOY_MAX_CAPSULES + 1), "scene");
    assert_null(export.source);
    assert_contains(export.error.text, "has 257 segments and lone nodes, and a shader may have at most 256");
    release(&export);
    export = export_scene(scene_create(), "scene");
    assert_null(export.source);
    assert_contains(export.error.text, "empty");
    release(&export);
}

static void names_and_notes_stay_inside_their_comments(void **state)
{
    Scene *scene = row_of_spheres(2);
    const char *notes[] = {"Traced by Ram\xc3\xb3n */ x", "a\rb\x0b", "ends in a backslash \\"};
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        assert_true(scene_add_note(scene, notes[i], strlen(notes[i])));
    Export export = export_scene(scene, "two\nlines.seg");
    assert_contains(export.source, "// two?lines.seg\n// Traced by Ram?n */ x\n// a?b?\n// ends in a backslash /\n");
    // The reference compiler is stricter about GLSL ES than a desktop driver is.
    const char *path = scratch_write("wrapped.frag", scratch_printf("%s%s%s", preamble, export.source, picture_main));
    Outcome outcome = program_run((RunOptions){0}, (const char *[]){"glslangValidator", path, NULL});
    if (outcome.status != 0)
        fail_msg("glslangValidator: exit status %d: %s", outcome.status, outcome.out);
    release(&export);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(map_and_march_match_the_field_in_hard_cases),
        cmocka_unit_test(map_and_march_match_the_field_in_random_scenes),
        cmocka_unit_test(groups_cuts_and_planes_are_the_same_in_both_languages),
        cmocka_unit_test(light_is_the_same_in_both_languages),
        cmocka_unit_test(map_and_march_hold_at_any_scale),
        cmocka_unit_test(ordinary_scenes_keep_their_own_coordinates),
        cmocka_unit_test(dragging_orbits_from_the_scene_camera),
        cmocka_unit_test(the_largest_scene_is_lit_in_its_colours),
        cmocka_unit_test(empty_and_oversized_scenes_are_refused),
        cmocka_unit_test(names_and_notes_stay_inside_their_comments),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
