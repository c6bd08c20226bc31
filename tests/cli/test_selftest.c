// segmarch selftest passes on this driver, and fails with a broken shader.
#include "program.h"

static const char *copy_shaders(void)
{
    const char *copy = "rm -rf shaders && cp -R '" SOURCE_FOLDER "/shaders' shaders";
    assert_status(program_run((RunOptions){0}, (const char *[]){"sh", "-c", copy, NULL}), 0);
    return scratch_path("shaders");
}

// Has a copied shader end with one more statement.
static void append_to_main(const char *name, const char *statement)
{
    const char *path = scratch_printf("shaders/%s", name);
    scratch_write(path, scratch_printf("#define main right_main\n%s\n#undef main\nvoid main() { right_main(); %s }\n",
                                       scratch_read(scratch_path(path), NULL), statement));
}

static void the_report_names_the_driver_and_has_times(void **state)
{
    Outcome outcome = run_segmarch("selftest", "--json", "--tuned-for", "hardware", "--seconds", "0.01");
    if (outcome.status != 0)
        fail_msg("%s%s", outcome.out, outcome.err);
    assert_contains(outcome.out, "{\"passed\": true");
    assert_null(strstr(outcome.out, "\"gl_renderer\": \"unknown"));
    assert_contains(outcome.out, "\"tuned_for\": \"hardware\"");
    assert_contains(outcome.out, "{\"name\": \"redraw after a drag\", \"passed\": true");
    assert_contains(outcome.out, "{\"segments\": 10000, \"frame_ms\": ");
    assert_null(strstr(outcome.out, "{\"segments\": 10000, \"frame_ms\": null"));
    assert_contains(outcome.out, "{\"segments\": 1000000, \"frame_ms\": null");
}

// The crack is one pixel wide, and so takes under 1% of the picture.
static void a_wrong_shader_fails_the_pictures_that_use_it(void **state)
{
    const char *folder = copy_shaders();
    append_to_main("march/cell.frag", "if (int(gl_FragCoord.x) == 80) discard;");
    append_to_main("screen/compose.frag", "out_color = out_color.bgra;"); // Only a drag uses this one.
    Outcome outcome = run_segmarch("selftest", "--shaders", folder, "--seconds", "0");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "WRONG, plane: ");
    assert_contains(outcome.out, "WRONG, redraw after a drag: during it");
    assert_contains(outcome.out, "Right: capsules");
}

static void a_shader_that_does_not_compile_is_named(void **state)
{
    const char *folder = copy_shaders();
    append_to_main("march/capsule.frag", "nonsense;");
    Outcome outcome = run_segmarch("selftest", "--shaders", folder);
    assert_status(outcome, 1);
    assert_contains(outcome.out, "WRONG, shaders: march/capsule.frag:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_report_names_the_driver_and_has_times),
        cmocka_unit_test(a_wrong_shader_fails_the_pictures_that_use_it),
        cmocka_unit_test(a_shader_that_does_not_compile_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
