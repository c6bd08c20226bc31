// The exported libraries, in GLSL and in HLSL, against the field in C.
#include "exported_shaders.h"
#include "render/selftest/generators.h"
#include "scene_text.h"

static Export export_library(Scene *scene, ShaderKind kind, const char *prefix)
{
    Export export = export_as(scene, (ShaderOptions){.kind = kind, .prefix = message_format("%s", prefix)});
    if (!export.source)
        fail_msg("%s", export.error.text);
    return export;
}

// The library is all that comes between the version and the user's code.
static const char *glsl_using(const char *library, const char *result)
{
    return scratch_printf("#version 300 es\n%s\nuniform vec4 probes[128];\nout vec4 result;\n"
                          "void main() { vec3 p = " PROBE ".xyz; result = %s; }\n",
                          library, result);
}

static void run_tool(const char *const *words)
{
    Outcome outcome = program_run((RunOptions){0}, words);
    if (outcome.status != 0)
        fail_msg("%s: exit status %d: %s%s", words[0], outcome.status, outcome.out, outcome.err);
}

// glslang compiles the HLSL to SPIR-V, and spirv-cross turns that into GLSL. The probes become a plain uniform.
static const char *hlsl_using(const char *library)
{
    const char *hlsl =
        scratch_write("library.hlsl", scratch_printf("%s\ncbuffer probes { float4 points[128]; };\n"
                                                     "float4 main(float4 at : SV_Position) : SV_Target {\n"
                                                     "    float3 p = points[(int(at.y) * 64 + int(at.x)) %% 128].xyz;\n"
                                                     "    return float4(a_map(p), a_color(p));\n}\n",
                                                     library));
    const char *spirv = scratch_path("library.spv"), *glsl = scratch_path("library.frag");
    run_tool((const char *[]){"glslangValidator", "-D", "-V", "-S", "frag", "-e", "main", hlsl, "-o", spirv, NULL});
    run_tool(
        (const char *[]){"spirv-cross", spirv, "--es", "--version", "300", "--flatten-ubo", "--output", glsl, NULL});
    // spirv-cross leaves constant arrays at the default precision.
    const char *source = scratch_read(glsl, NULL), *low = strstr(source, "mediump");
    assert_non_null(low);
    return scratch_printf("%.*shighp%s", (int)(low - source), source, low + strlen("mediump"));
}

// The sides of a face with no area lie on each other, so only rounding says which gives the colour. Such a face gets
// one colour.
static Scene *faced_scene(uint64_t seed, uint32_t node_count)
{
    Scene *scene = random_faced_scene(&(Random){seed}, node_count);
    for (const Face *face = scene->faces; face < scene->faces + scene->face_slots; face++) {
        Vec3 a = scene->nodes[face->nodes[0]].data.position, b = scene->nodes[face->nodes[1]].data.position,
             c = scene->nodes[face->nodes[2]].data.position;
        for (int i = 0; i < 3 && vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) < 1e-4; i++) {
            NodeData data = scene->nodes[face->nodes[i]].data;
            data.style.has_color = false;
            data.style.color = 0;
            scene_set_node(scene, face->nodes[i], data);
        }
    }
    return scene;
}

static void check_library(Scene *scene, ShaderKind kind, bool is_packed)
{
    Export export = export_library(scene, kind, "a_");
    assert_int_equal(export.rounding > 0, is_packed);
    GLuint program = use_program(kind == SHADER_HLSL_LIBRARY ? hlsl_using(export.source)
                                                             : glsl_using(export.source, "vec4(a_map(p), a_color(p))"));
    check_map(&export, program);
    check_colors(&export, program);
    release(&export);
}

static void listed_scenes_have_the_surface_and_colours_of_the_field(void **state)
{
    for (uint64_t seed = 0; seed < 5; seed++) {
        Scene *scene = faced_scene(seed, 20);
        transform_scene(scene, seed == 1 ? 1000 : 1, (Vec3){seed == 2 ? 5000 : 0, 0, 0});
        check_library(scene, SHADER_GLSL_LIBRARY, false);
    }
}

static void a_colour_holds_to_the_edge_of_the_blend(void **state)
{
    Scene *scene = scene_from_text("ball.seg", "segmarch 1\nblend 0.2\nnode 1 0 0 0 0.5 color=ffffff\n");
    Export export = export_library(scene, SHADER_GLSL_LIBRARY, "a_");
    Vec3 points[PROBES];
    for (int i = 0; i < PROBES; i++)
        points[i] = (Vec3){0.695 + 0.006 * i / PROBES, 0, 0};
    draw_probes(&export, use_program(glsl_using(export.source, "vec4(a_map(p), a_color(p))")), points);
    for (int i = 0; i < PROBES; i++)
        assert_near(pixels[i][1], 1, 0.005);
    release(&export);
}

static void packed_scenes_have_the_surface_and_colours_of_the_field(void **state)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        Scene *scene = faced_scene(seed, 130);
        transform_scene(scene, seed == 1 ? 1000 : 1, (Vec3){seed == 2 ? 5000 : 0, 0, 0});
        check_library(scene, SHADER_GLSL_LIBRARY, true);
    }
}

static void hlsl_has_the_surface_and_colours_of_the_field(void **state)
{
    check_library(random_scene(&(Random){1}, 10, 0.1), SHADER_HLSL_LIBRARY, false);
    check_library(faced_scene(3, 20), SHADER_HLSL_LIBRARY, false);
    check_library(faced_scene(3, 130), SHADER_HLSL_LIBRARY, true);
}

// No two of its segments share a node, and the radii and 16 colours vary, so it needs the tightest layout.
static void four_thousand_loose_segments_fit(void **state)
{
    Random random = {1};
    Scene *scene = scene_create();
    for (int i = 0; i < 4000; i++) {
        Vec3 p = random_point(&random, 1);
        uint32_t near = add_node(scene, p, random_between(&random, 0.01, 0.02));
        NodeData data = scene->nodes[near].data;
        data.style.has_color = true;
        data.style.color = 0x0f0a05 * random_below(&random, 16);
        scene_set_node(scene, near, data);
        add_segment(scene, near, add_node(scene, vec3_add(p, random_point(&random, 0.05)), 0.01));
    }
    Export export = export_library(scene, SHADER_GLSL_LIBRARY, "a_");
    assert_true(export.rounding < 1e-3);
    assert_string_equal(export.warning.text, "");
    // The probes are uniforms, which share the shader's room for constants.
    GLuint program = use_program(
        scratch_printf("#version 300 es\n%s\nout vec4 result;\nvoid main() {\n"
                       "    vec3 p = vec3(gl_FragCoord.xy / 32.0 - 1.0, 0.25);\n    result = vec4(a_map(p));\n}\n",
                       export.source));
    assert_true(program != 0);
    draw();
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            assert_near(pixels[row * WIDTH + column][0],
                        field_at(export.shape, (Vec3){(column + 0.5) / 32 - 1, (row + 0.5) / 32 - 1, 0.25}),
                        1.05 * export.rounding);
    release(&export);
}

static void data_past_a_shaders_room_is_refused(void **state)
{
    Export export =
        export_as(generate_scene("hair 7900", NULL), (ShaderOptions){.kind = SHADER_GLSL_LIBRARY, .prefix = {"a_"}});
    assert_null(export.source);
    assert_contains(export.error.text, "a shader has room for 62");
    release(&export);
}

// Node 30 is in two groups, and a face and a segment give it radii of their own.
static const char wing[] = "segmarch 3\nblend 0.1\n"
                           "node 10 0 0 0 0.2 color=d02020\nnode 30 1 0 0 0.1 color=20d020\nnode 20 0 1 0 0.1\n"
                           "node 40 1 1 1 0.1\nsegment 10 30\nface 10 30 20 0.05 0.05 0.05\n"
                           "group b color=2020d0\nsegment 30 40\n"
                           "group sock op=paint color=ffffff\nsegment 20 10\n";

static void one_edit_of_the_node_function_moves_the_surface_and_its_colours(void **state)
{
    Export export = export_library(scene_from_text("scene.seg", wing), SHADER_GLSL_LIBRARY, "a_");
    assert_contains(export.source, "/* 1: id 30 */ vec4(1.0, 0.0, 0.0, 0.1)");
    const char *end = strstr(export.source, "    return sphere;\n");
    assert_non_null(end);
    const char *edited = scratch_printf("%.*s    if (i == 1) sphere.xyz += vec3(2.0, -1.0, 0.5);\n%s",
                                        (int)(end - export.source), export.source, end);
    scene_move_node(export.scene, 1, (Vec3){3, -1, 0.5});
    assert_true(shape_update(export.shape, export.scene, NULL));
    GLuint program = use_program(glsl_using(edited, "vec4(a_map(p), a_color(p))"));
    check_map(&export, program);
    check_colors(&export, program);
    release(&export);
}

static void two_shapes_share_a_shader_that_has_the_same_names_itself(void **state)
{
    static const char own[] = "#define ZERO 1\n#define TINY 2\nstruct Surface { int a; };\nconst float FAR = 9.0;\n"
                              "float map(vec3 p) { return min(a_map(p), b_map(p - vec3(0, 0, 9))); }\n"
                              "float smooth_min(float a, float b, float soft) { return a; }\n";
    Export small = export_library(scene_from_text("scene.seg", wing), SHADER_GLSL_LIBRARY, "a_");
    Export large = export_library(generate_scene("tree 300", NULL), SHADER_GLSL_LIBRARY, "b_");
    assert_null(strchr(large.source, '#'));
    const char *both = scratch_printf("%s%s%s", small.source, large.source, own);
    const char *source = glsl_using(both, "vec4(map(p), b_node(299).x, a_bounds().w, a_finish(p))");
    check_map(&small, use_program(source));
    assert_near(pixels[0][1], large.scene->nodes[299].data.position.x, large.rounding);
    assert_near(pixels[0][2], 1.2, 0.2);
    run_tool((const char *[]){"glslangValidator", scratch_write("es.frag", source), NULL});
    const char *desktop = scratch_printf("#version 330%s", strchr(source, '\n'));
    run_tool((const char *[]){"glslangValidator", scratch_write("desktop.frag", desktop), NULL});
    release(&small);
    release(&large);
}

static void running_out_of_memory_is_an_error(void **state)
{
    for (int packed = 0; packed < 2; packed++) {
        Scene *scene = packed ? generate_scene("tree 260", NULL) : scene_from_text("scene.seg", wing);
        Export export = export_library(scene, SHADER_HLSL_LIBRARY, "a_");
        ShaderOptions options = {.kind = SHADER_HLSL_LIBRARY, .prefix = {"a_"}, .name = "scene"};
        for (long count = 0, left = -1; left < 0; count++) {
            Text text = {0};
            allocate_fail_after(count);
            bool ok = scene_shader_write(export.scene, export.shape, &options, &text, &export.error);
            left = allocate_fail_after(-1);
            if (ok)
                assert_string_equal(text.bytes, export.source);
            assert_true(ok || left < 0);
            text_release(&text);
        }
        release(&export);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_scenes_have_the_surface_and_colours_of_the_field),
        cmocka_unit_test(a_colour_holds_to_the_edge_of_the_blend),
        cmocka_unit_test(packed_scenes_have_the_surface_and_colours_of_the_field),
        cmocka_unit_test(hlsl_has_the_surface_and_colours_of_the_field),
        cmocka_unit_test(four_thousand_loose_segments_fit),
        cmocka_unit_test(data_past_a_shaders_room_is_refused),
        cmocka_unit_test(one_edit_of_the_node_function_moves_the_surface_and_its_colours),
        cmocka_unit_test(two_shapes_share_a_shader_that_has_the_same_names_itself),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
