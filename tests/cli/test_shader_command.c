// segmarch shader, and through it the loading and the output checks that commands share.
#include "base/allocate.h"
#include "base/os/platform.h"
#include "program.h"

static const char arm[] = "segmarch 1\nblend 0.25\nnode 1 0 0 0 0.5\nnode 2 2 0 0 0.125\nsegment 1 2\n";

static void a_file_and_standard_output_get_the_same_shader(void **state)
{
    const char *path = scratch_write("arm.seg", arm);
    Outcome saved = run_segmarch("shader", path, "-o", "arm.glsl"), printed = run_segmarch("shader", path, "-o", "-");
    assert_status(saved, 0);
    assert_string_equal(saved.err, "");
    assert_string_equal(scratch_read(scratch_path("arm.glsl"), NULL), printed.out);
    assert_memory_equal(printed.out, "// arm.seg\n", 11);
    assert_contains(printed.out, "const float BLEND = 0.25;");
    assert_contains(printed.out, "vec4(2.0, 0.0, 0.0, 0.125)");
}

static void blend_and_radius_override_the_file(void **state)
{
    Outcome outcome =
        run_segmarch_with((RunOptions){.input = arm}, "shader", "-", "-o", "-", "--blend=0", "--radius=3");
    assert_contains(outcome.out, "const float BLEND = 0.0;");
    assert_contains(outcome.out, "vec4(2.0, 0.0, 0.0, 3.0)");
}

static void a_blend_too_wide_for_floats_gets_a_warning(void **state)
{
    const char *path = scratch_write("arm.seg", arm);
    assert_string_equal(run_segmarch("shader", path, "-o", "-", "--blend=1e4").err, "");
    assert_contains(run_segmarch("shader", path, "-o", "-", "--blend=1e6").err, "too wide for a shader's floats");
}

static void a_default_radius_is_announced(void **state)
{
    scratch_write("bare.seg", "segmarch 1\nnode 1 0 0 0 0\nnode 2 2 0 0 0\nsegment 1 2\n");
    Outcome outcome = run_segmarch("shader", "bare.seg", "-o", "bare.glsl");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "bare.seg: no radii: using ");
    assert_contains(outcome.err, "; set it with --radius");
    assert_string_equal(run_segmarch("shader", "bare.seg", "-o", "bare.glsl", "--radius", "1").err, "");
}

static void a_failure_leaves_existing_files_alone(void **state)
{
    const char *input = scratch_write("arm.txt", arm), *output = scratch_write("old.glsl", "old");
    scratch_write("bad.seg", "segmarch 1\nnode 1 0 0 0 nan\n");
    assert_refused(run_segmarch("shader", "bad.seg", "-o", output), "bad.seg:2: ");
    assert_refused(run_segmarch("shader", "absent.seg", "-o", output), "absent.seg: ");
    assert_string_equal(scratch_read(output, NULL), "old");
    assert_refused(run_segmarch("shader", input, "-o", "./arm.txt"), "this is the input file");
    assert_string_equal(scratch_read(input, NULL), arm);
    assert_refused(run_segmarch("shader", input, "-o", "other.seg"), "a scene's extension");
    assert_refused(run_segmarch("shader", input, "-o", "absent/arm.glsl"), "absent/arm.glsl: cannot write");
}

static void the_flag_and_the_extension_choose_the_language(void **state)
{
    const char *path = scratch_write("arm.seg", arm);
    assert_contains(run_segmarch("shader", path, "--library", "arm", "-o", "-").out, "\nfloat armmap(vec3 p)\n");
    assert_status(run_segmarch("shader", path, "-o", "left arm.HLSL"), 0);
    assert_contains(scratch_read(scratch_path("left arm.HLSL"), NULL), "\nfloat left_arm_map(float3 p)\n");
    assert_status(run_segmarch("shader", path, "-o", "2.hlsl"), 0);
    assert_contains(scratch_read(scratch_path("2.hlsl"), NULL), "\nfloat3 shape_2_color(float3 p)\n");
    assert_status(run_segmarch("shader", path, "-o", "arm.frag"), 0);
    assert_contains(scratch_read(scratch_path("arm.frag"), NULL), "void mainImage(");
    static const char *const foreign[] = {"arm.wgsl", "arm.METAL", "arm.spv", "arm.osl", "arm.gdshader", "arm.shader"};
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        assert_refused(run_segmarch("shader", path, "-o", foreign[i]), "another language's");
        assert_int_equal(platform_status(scratch_path(foreign[i])).kind, PATH_MISSING);
    }
    static const char *const bad[] = {"2a", "a b", "a__", "gl_", "a;\n", "\xc3\xa9"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(run_segmarch("shader", path, "--library", bad[i], "-o", "-"), "cannot begin a name");
}

static void a_clip_plays_unless_the_shader_is_held_still(void **state)
{
    const char *path = scratch_write("wave.seg", "segmarch 3\nnode 1 0 0 0 0.5 root=1\npose up\nshift 1 0 3 0\n"
                                                 "clip rise\nkey 0 rest\nkey 1 up\nclip fall\nkey 0 up\nkey 1 rest\n");
    assert_contains(run_segmarch("shader", path, "-o", "-").out, "The clip \"rise\"");
    assert_contains(run_segmarch("shader", path, "-o", "-", "--clip=fall").out, "The clip \"fall\"");
    assert_refused(run_segmarch("shader", path, "-o", "-", "--clip=fly"), "rise");
    assert_refused(run_segmarch("shader", path, "-o", "-", "--clip=fall", "--library=a"), "add --time");
    Outcome still[] = {run_segmarch("shader", path, "-o", "-", "--pose=up"),
                       run_segmarch("shader", path, "-o", "-", "--clip=rise", "--time=1"),
                       run_segmarch("shader", path, "-o", "-", "--pose=up", "--library=a")};
    for (size_t i = 0; i < COUNT_OF(still); i++) {
        assert_contains(still[i].out, "/* 0: id 1 */ vec4(0.0, 3.0, 0.0, 0.5)");
        assert_null(strstr(still[i].out, "iTime"));
    }
    assert_null(strstr(run_segmarch("shader", path, "-o", "-", "--library=a").out, "iTime"));
}

static void a_full_disk_is_an_error(void **state)
{
    if (platform_status("/dev/full").kind != PATH_OTHER)
        skip_because("there is no /dev/full");
    RunOptions full = {.input = arm, .output_path = "/dev/full"};
    assert_refused(run_segmarch_with(full, "shader", "-", "-o", "-"), "cannot write to standard output");
    assert_refused(run_segmarch_with(full, "--version"), "cannot write to standard output: No space");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_and_standard_output_get_the_same_shader),
        cmocka_unit_test(blend_and_radius_override_the_file),
        cmocka_unit_test(a_blend_too_wide_for_floats_gets_a_warning),
        cmocka_unit_test(a_default_radius_is_announced),
        cmocka_unit_test(a_failure_leaves_existing_files_alone),
        cmocka_unit_test(the_flag_and_the_extension_choose_the_language),
        cmocka_unit_test(a_clip_plays_unless_the_shader_is_held_still),
        cmocka_unit_test(a_full_disk_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
