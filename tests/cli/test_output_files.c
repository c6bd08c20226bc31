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

static void a_shell_pattern_destroys_nothing(void **state)
{
    const char *first = "1 1 0 0 0 1 -1\n2 3 4 0 0 1 1\n", *second = "1 1 9 9 9 2 -1\n";
    scratch_write("p1.swc", first);
    const char *path = scratch_write("p2.SWC", second);
    assert_refused(shell("\"$0\" convert p?.*"), "end with -o p");
    assert_refused(shell("\"$0\" repair p?.*"), "end with -o p");
    assert_status(shell("\"$0\" render -o p2.SWC p1.swc"), 2);
    assert_status(shell("\"$0\" shader -o p2.SWC p1.swc"), 2);
    assert_refused(shell("\"$0\" convert p?.* -o p2.SWC"), "one of the input files");
    assert_refused(shell("\"$0\" repair p?.* -o out.swc"), "unexpected argument");
    assert_string_equal(scratch_read(path, NULL), second);
    assert_status(shell("\"$0\" convert p1.swc -o p2.SWC"), 0);
    assert_string_equal(scratch_read(path, NULL), first);
    assert_status(shell("\"$0\" convert p1.swc p2.SWC && \"$0\" repair p1.swc p2.SWC"), 0); // Nothing would change.

    const char *wire = "v 0 0 0\nv 1 0 0\nl 1 2\n";
    path = scratch_write("w1.obj", wire);
    scratch_write("w2.obj", wire);
    assert_refused(shell("\"$0\" mesh -o w?.obj"), "looks like one more input");
    assert_string_equal(scratch_read(path, NULL), wire);
    assert_status(shell("\"$0\" mesh w2.obj -o w1.obj && \"$0\" mesh -o w1.obj w2.obj"), 0);
}

static void a_file_converted_onto_itself_loses_nothing(void **state)
{
    static const char *const cases[][3] = {
        {"n.csv", "# surveyed 2019\nx1 (mm),y1 (mm),x2 (mm),y2 (mm)\n0,0,1,1\n", "surveyed 2019"},
        {"t.csv", "Roof truss\nx1,y1,x2,y2\n0,0,1,1\n", "Roof truss"},
        {"u.csv", "x1 (ft),y1 (ft),x2 (ft),y2 (ft)\n0,0,1,1\n", "(ft)"},
        {"e.csv", "id,x,y,z,parent,label\n1,0,0,0,-1,hip\n2,1,0,0,1,knee\n", "knee"},
        {"c.obj", "v 0 0 0\nv 1 0 0 # knee\nl 1 2\n", "knee"},
        {"l.vtk",
         "# vtk DataFile Version 3.0\nt\nASCII\nDATASET POLYDATA\nPOINTS 3 float\n0 0 0 1 0 0 1 1 0\n"
         "LINES 1 4\n3 0 1 2\n",
         "POLYDATA"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = scratch_write(cases[i][0], cases[i][1]);
        assert_null(strstr(run_segmarch("convert", path, "-o", path).err, "its its"));
        assert_contains(scratch_read(path, NULL), cases[i][2]);
    }
}

static void a_hidden_group_that_is_asked_for_is_written(void **state)
{
    scratch_write("hidden.seg", "segmarch 2\ngroup a hidden=1\nnode 1 0 0 0 1\n");
    assert_refused(run_segmarch("convert", "hidden.seg", "-o", "hidden.obj"), "name a group with --group");
    assert_status(run_segmarch("convert", "hidden.seg", "-o", "hidden.obj", "--group", "a"), 0);
    assert_status(run_segmarch("convert", "hidden.seg", "-o", "still.seg", "--group", "a"), 0);
    assert_contains(scratch_read(scratch_path("still.seg"), NULL), "hidden=1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shell_pattern_destroys_nothing),
        cmocka_unit_test(a_file_converted_onto_itself_loses_nothing),
        cmocka_unit_test(a_hidden_group_that_is_asked_for_is_written),
        cmocka_unit_test(a_file_size_limit_is_an_error_that_leaves_nothing),
        cmocka_unit_test(standard_input_is_not_written_over),
        cmocka_unit_test(a_dangling_link_is_written_through),
        cmocka_unit_test(a_link_that_leads_nowhere_is_refused_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
