// What a command must not destroy or leave behind when it writes a file.
#include "program.h"

static const char bone[] = "segmarch 1\nnode 1 0 0 0 0.5\nnode 2 3 0 0 0.5\nsegment 1 2\n";
static const char triangle[] = "v 0 0 0\nv 4 0 0\nv 0 3 0\nf 1 2 3\n";

// In the script, "$0" is segmarch.
static Outcome shell(const char *script)
{
    return program_run((RunOptions){0}, (const char *[]){"sh", "-c", script, SEGMARCH_PROGRAM, NULL});
}

static void a_file_size_limit_is_an_error_that_leaves_nothing(void **state)
{
    scratch_write("bone.seg", bone);
    assert_refused(shell("mkdir limited; ulimit -f 2; \"$0\" mesh bone.seg --cell 0.2 -o limited/a.stl"),
                   "File too large");
    assert_string_equal(shell("ls -A limited").out, "");
}

static void standard_input_is_not_written_over(void **state)
{
    const char *path = scratch_write("r.obj", triangle);
    assert_refused(shell("\"$0\" convert - r.obj < r.obj"), "would destroy its faces");
    assert_refused(shell("cat r.obj | \"$0\" convert - r.obj"), "would destroy its faces");
    assert_refused(shell("\"$0\" mesh - -o r.obj < r.obj"), "this is the input file");
    assert_string_equal(scratch_read(path, NULL), triangle);

    const char *other = scratch_write("other.obj", "v 0 0 0\nv 1 0 0\nv 0 10 0\nf 1 2 3\n");
    assert_status(shell("\"$0\" convert - other.obj < r.obj"), 0);
    assert_contains(scratch_read(other, NULL), "v 4 0 0");
}

static void a_dangling_link_is_written_through(void **state)
{
    scratch_write("bone.seg", bone);
    assert_status(shell("mkdir a b && ln -s ../b/second.seg a/first.seg && ln -s end.seg b/second.seg && "
                        "\"$0\" convert bone.seg a/first.seg && test -L a/first.seg && test -L b/second.seg"),
                  0);
    assert_contains(scratch_read(scratch_path("b/end.seg"), NULL), "segment 1 2");
}

static void a_link_that_leads_nowhere_is_refused_and_kept(void **state)
{
    scratch_write("bone.seg", bone);
    assert_refused(shell("ln -s loop.seg loop.seg; \"$0\" convert bone.seg loop.seg"), "symbolic links");
    assert_refused(shell("ln -s gone/a.seg lost.seg; \"$0\" convert bone.seg lost.seg"), "No such file");
    assert_status(shell("test -L loop.seg && test -L lost.seg"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_size_limit_is_an_error_that_leaves_nothing),
        cmocka_unit_test(standard_input_is_not_written_over),
        cmocka_unit_test(a_dangling_link_is_written_through),
        cmocka_unit_test(a_link_that_leads_nowhere_is_refused_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
