// Wraps the exported shader as Shadertoy does, runs it, and holds it to the field in C.
#include "exported_shaders.h"
#include "hard_cases.h"
#include "render/cpu/cpu_depth.h"
#include "render/light.h"
#include "render/selftest/generators.h"
#include "scene/poses/posed_scene.h"
#include "scene_text.h"

static const char picture_main[] = "void main() { mainImage(result, gl_FragCoord.xy); }\n";
// Red is the field at one of the probes, and green is the march through the pixel.
static const char probe_main[] = "uniform vec4 probes[128];\nvoid main() {\n"
                                 "    result.r = map(" PROBE ".xyz);\n"
                                 "    result.gba = vec3(march(camera_ray(camera_axes(), gl_FragCoord.xy)).hit);\n}\n";

static const char *wrapped(const Export *export, const char *main_function)
{
    if (!export->source)
        fail_msg("%s", export->error.text);
    return scratch_printf("#version 300 es\nprecision highp float;\nprecision highp int;\nuniform vec3 iResolution;\n"
                          "uniform vec4 iMouse;\nuniform float iTime;\nout vec4 result;\n%s%s",
                          export->source, main_function);
}

static Export export_scene(Scene *scene, const char *name)
{
    return export_as(scene, (ShaderOptions){.name = name});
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
    check_map(&export, use_program(wrapped(&export, probe_main)));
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
        "                               vec3(xy, sqrt(1.0 - dot(xy, xy))), vec3(0, 0, -1), Exposure(0.9, 0.8, "
        "vec3(0)));\n}\n";
    Random random = {1};
    Export export = export_scene(random_scene(&random, 3, 0), "scene");
    use_program(wrapped(&export, main_function));
    draw();
    LightRig rig = {.sun_direction = {-0.48, 0.6, 0.64}, .up = {0, 1, 0}};
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            double x = (column + 0.5) / WIDTH * 1.4 - 0.7, y = (row + 0.5) / HEIGHT * 1.4 - 0.7;
            Surface surface = {{x, y, sqrt(1 - x * x - y * y)}, {0.7, 0.3, 0.1}, (Finish)(row % 4)};
            Vec3 light = shade_surface(&rig, surface, (Vec3){0, 0, -1}, (Exposure){.sun = 0.9, .sky = 0.8});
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
    GLint mouse = glGetUniformLocation(use_program(wrapped(&export, probe_main)), "iMouse");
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

static void the_largest_listed_scene_is_lit_in_its_colours(void **state)
{
    Export export = export_scene(row_of_spheres(SHADER_MAX_LISTED_PARTS), "scene");
    use_program(wrapped(&export, picture_main));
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
    Export export = export_scene(row_of_spheres(SHADER_MAX_PARTS + 1), "scene");
    assert_null(export.source);
    assert_contains(export.error.text, "has 8001 parts");
    release(&export);
    export = export_scene(scene_create(), "scene");
    assert_null(export.source);
    assert_contains(export.error.text, "empty");
    release(&export);
    export = export_scene(generate_scene("hub 600 0.1", NULL), "scene");
    assert_null(export.source);
    assert_contains(export.error.text, "600 parts crowd one place");
    release(&export);
}

static void faces_and_paint_are_the_same_in_both_languages(void **state)
{
    for (uint64_t seed = 0; seed < 2; seed++)
        check_against_the_field(random_faced_scene(&(Random){seed}, 16));
}

static void a_small_scene_has_only_the_code_that_it_needs(void **state)
{
    Export export = export_scene(row_of_spheres(3), "scene");
    int lines = 0;
    for (const char *at = export.source; (at = strchr(at, '\n')); at++)
        lines++;
    assert_in_range(lines, 400, 620);
    static const char *const unneeded[] = {"slab", "PAINTS", "next_leaf", "iTime", "end_sphere", "WITH_"};
    for (size_t i = 0; i < COUNT_OF(unneeded); i++)
        assert_null(strstr(export.source, unneeded[i]));
    release(&export);
}

static Scene *example(const char *name)
{
    return scene_from_text("example.seg", scratch_read(scratch_printf(SOURCE_FOLDER "/assets/%s.seg", name), NULL));
}

// llvmpipe leaves a shader's loops early if they run too long, and the last loop is the one that finds the colour.
static void the_knot_is_marched_and_lit_to_the_end(void **state)
{
    static const char main_function[] = "void main() {\n"
                                        "    mainImage(result, gl_FragCoord.xy);\n"
                                        "    result.a = 0.0;\n"
                                        "    for (int i = ZERO; i < 1000; i++) result.a += exp2(min(result.a, 0.0));\n"
                                        "}\n";
    Export export = export_scene(example("knot"), "scene");
    check_map(&export, use_program(wrapped(&export, probe_main)));
    check_march(&export, export.viewpoint);
    use_program(wrapped(&export, main_function));
    draw();
    for (int i = 0; i < PIXELS; i++)
        assert_near(pixels[i][3], 1000, 0.5);
    release(&export);
}

// A wing of one face with a stud that rests on it, on a body that turns and shifts. The keys are unevenly spaced.
static const char flier[] = "segmarch 3\nblend 0.1\n"
                            "node 1 0 0 0 0.3 root=1\nnode 2 1 0 0 0.1\nnode 3 2 0 0 0.08\nnode 4 0 0 1.5 0.08\n"
                            "node 5 1 0.07 0.3 0.04 root=1\nnode 6 0 1 0 0.2\n"
                            "segment 1 2\nsegment 2 3\nsegment 1 4\nsegment 1 6\nface 2 3 4\n"
                            "pose up\nturn 3 0 0 1 70\nturn 1 0 1 0 170\nshift 1 0 1 0\n"
                            "pose down\nturn 2 0 1 1 -50\nturn 1 0 1 0 -170\nshift 6 0.5 0 0\nturn 5 1 0 0 40\n"
                            "clip fly loop=1\nkey 0 rest\nkey 0.4 up\nkey 1.5 down\nkey 2 rest\n"
                            "clip land\nkey 0 up\nkey 1 down\nclip hold\nkey 0 down\n";

// Takes ownership of the scene.
static void check_clip(Scene *scene, Stance asked, uint32_t clip)
{
    static const char main_function[] = "uniform vec4 probes[128];\nvoid main() {\n"
                                        "    play_clip(iTime);\n"
                                        "    vec4 sphere = node(int(gl_FragCoord.x) % 6);\n"
                                        "    result = vec4(map(" PROBE ".xyz));\n"
                                        "    result.g = REACH - distance(sphere.xyz, CENTER) - sphere.w;\n}\n";
    Export export = export_as(scene, (ShaderOptions){.clip = asked});
    GLuint program = use_program(wrapped(&export, main_function));
    assert_contains(export.source, "    play_clip(iTime);\n    mat3 axes");
    for (int step = -1; step < 12; step++) {
        Export posed = export;
        posed.scene = scene_copy(scene);
        assert_true(scene_apply_stance(posed.scene, stance_of_clip(clip, 0.23 * step), NULL));
        posed.shape = shape_create(posed.scene, (ShapeOptions){0}, NULL);
        glUniform1f(glGetUniformLocation(program, "iTime"), (float)(0.23 * step));
        check_map(&posed, program);
        for (int i = 0; i < WIDTH; i++)
            assert_true(pixels[i][1] >= 0);
        release(&posed);
    }
    release(&export);
}

static void the_first_clip_or_the_chosen_one_plays_from_the_time(void **state)
{
    check_clip(scene_from_text("scene.seg", flier), (Stance){0}, 0);
    for (uint32_t clip = 1; clip < 3; clip++)
        check_clip(scene_from_text("scene.seg", flier), stance_of_clip(clip, 0), clip);
    Export export = export_scene(scene_from_text("scene.seg", flier), "scene");
    assert_contains(export.source, "CARRIERS");
    release(&export);
}

static void a_clip_plays_in_a_scene_with_a_tree(void **state)
{
    Scene *scene = scene_from_text("scene.seg", flier);
    for (uint32_t i = 0, last = 2; i < SHADER_MAX_LISTED_PARTS; i++) {
        uint32_t next = add_node(scene, (Vec3){2 + 0.01 * i, 0.3 * sin(0.2 * i), 0.3 * cos(0.2 * i)}, 0.03);
        add_segment(scene, last, next);
        last = next;
    }
    check_clip(scene, (Stance){0}, 0);
}

static void a_clip_past_the_limit_is_refused_or_left_out_with_a_warning(void **state)
{
    const char *text = "segmarch 3\nnode 1 0 0 0 1 root=1\npose up\nshift 1 0 1 0\nclip long\n";
    for (int key = 0; key < 257; key++)
        text = scratch_printf("%skey %d %s\n", text, key, key % 2 ? "up" : "rest");
    Export export = export_scene(scene_from_text("scene.seg", text), "scene");
    assert_null(strstr(export.source, "iTime"));
    assert_contains(export.warning.text, "is still, since it cannot play the clip \"long\": it has 257 keys");
    release(&export);
    export = export_as(scene_from_text("scene.seg", text), (ShaderOptions){.clip = stance_of_clip(0, 0)});
    assert_null(export.source);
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
    const char *path = scratch_write("wrapped.frag", wrapped(&export, picture_main));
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
        cmocka_unit_test(the_largest_listed_scene_is_lit_in_its_colours),
        cmocka_unit_test(empty_and_oversized_scenes_are_refused),
        cmocka_unit_test(faces_and_paint_are_the_same_in_both_languages),
        cmocka_unit_test(a_small_scene_has_only_the_code_that_it_needs),
        cmocka_unit_test(the_knot_is_marched_and_lit_to_the_end),
        cmocka_unit_test(the_first_clip_or_the_chosen_one_plays_from_the_time),
        cmocka_unit_test(a_clip_plays_in_a_scene_with_a_tree),
        cmocka_unit_test(a_clip_past_the_limit_is_refused_or_left_out_with_a_warning),
        cmocka_unit_test(names_and_notes_stay_inside_their_comments),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
