#include "mesh_checks.h"
#include "program.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "io/3mf/package.h"
#include "io/mesh/mesh_file.h"
#include "io/scene_file.h"

static const char *figure(void)
{
    return scratch_write("figure.seg",
                         "segmarch 1\nblend 0.2\nnode 1 0 0 0 0.3 color=ff0000\n"
                         "node 2 2 0.5 0 0.2 color=0000ff\nnode 3 1 1 0.5 0.1\nsegment 1 2\nsegment 1 3\n");
}

static double number_after(const char *text, const char *label)
{
    assert_contains(text, label);
    const char *rest = strstr(text, label) + strlen(label);
    return strtod(rest + strspn(rest, " :"), NULL);
}

static Mesh *figure_mesh(void)
{
    Scene *scene = scene_load(figure(), (Warnings){0}, NULL).scene;
    Mesh *mesh = mesh_create(scene, (MeshOptions){0}, (Progress){0}, (Warnings){0}, NULL);
    assert_watertight(mesh);
    scene_destroy(scene);
    return mesh;
}

static const char *exported(const char *name, size_t *size)
{
    Outcome outcome = run_segmarch("mesh", figure(), "-o", name);
    assert_status(outcome, 0);
    return scratch_read(scratch_path(name), size);
}

// These compare with the machine's own byte order, which is little-endian wherever the tests run.
static void stl_holds_the_mesh(void **state)
{
    Mesh *mesh = figure_mesh();
    size_t size;
    const char *bytes = exported("figure.STL", &size);
    assert_int_equal(size, 84 + 50 * (size_t)mesh->report.triangles);
    assert_memory_not_equal(bytes, "solid", 5);
    assert_memory_equal(bytes + 80, &mesh->report.triangles, 4);
    for (size_t i = 0; i < 3 * (size_t)mesh->report.triangles; i++)
        assert_memory_equal(bytes + 96 + 50 * (i / 3) + 12 * (i % 3), mesh->positions[mesh->triangles[i / 3][i % 3]],
                            12);
    mesh_destroy(mesh);
}

static void ply_holds_the_mesh_and_its_colours(void **state)
{
    Scene *scene = scene_load(figure(), (Warnings){0}, NULL).scene;
    Asset *asset =
        asset_create(scene, mesh_options_for_path(".ply", (AssetOptions){0}), (Progress){0}, (Warnings){0}, NULL);
    const Mesh *mesh = asset->mesh;
    assert_watertight(mesh);
    size_t size;
    const char *bytes = exported("figure.ply", &size);
    assert_near(number_after(bytes, "element vertex"), mesh->report.vertices, 0);
    assert_near(number_after(bytes, "element face"), mesh->report.triangles, 0);
    const char *at = strstr(bytes, "end_header\n") + strlen("end_header\n");
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++, at += 27) {
        assert_memory_equal(at, mesh->positions[vertex], 12);
        float normal[3];
        memcpy(normal, at + 12, sizeof normal);
        if (mesh->positions[vertex][0] < -0.25) {
            assert_memory_equal(at + 24, "\xff\0\0", 3);
            Vec3 outward = vec3_normalize(mesh_position(mesh, vertex));
            assert_near(vec3_distance((Vec3){normal[0], normal[1], normal[2]}, outward), 0, 1e-3);
        }
        if (mesh->positions[vertex][0] > 2.15)
            assert_memory_equal(at + 24, "\0\0\xff", 3);
    }
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++, at += 13) {
        assert_int_equal(at[0], 3);
        assert_memory_equal(at + 1, mesh->triangles[triangle], 12);
    }
    assert_int_equal(at - bytes, size);
    asset_destroy(asset);
    scene_destroy(scene);
}

static void obj_holds_the_mesh(void **state)
{
    Mesh *mesh = figure_mesh();
    char *at = strchr(exported("figure.obj", NULL), '\n') + 1;
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++, at++) {
        assert_int_equal(*at++, 'v');
        for (int axis = 0; axis < 3; axis++)
            assert_near(strtof(at, &at), mesh->positions[vertex][axis], 0);
    }
    Vec3 *normals = scratch_memory(3 * (size_t)mesh->report.triangles * sizeof *normals);
    long count = 0;
    for (; strncmp(at, "vn ", 3) == 0; at++, count++) {
        normals[count].x = strtod(at + 2, &at);
        normals[count].y = strtod(at, &at);
        normals[count].z = strtod(at, &at);
    }
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++, at++) {
        assert_int_equal(*at++, 'f');
        for (int corner = 0; corner < 3; corner++) {
            assert_int_equal(strtol(at, &at, 10), mesh->triangles[triangle][corner] + 1);
            assert_memory_equal(at, "//", 2);
            long normal = strtol(at + 2, &at, 10);
            assert_in_range(normal, 1, count);
            Vec3 p = mesh_position(mesh, mesh->triangles[triangle][corner]);
            if (p.x < -0.25)
                assert_near(vec3_distance(normals[normal - 1], vec3_normalize(p)), 0, 1e-3);
        }
    }
    assert_string_equal(at, "");
    mesh_destroy(mesh);
}

// Also that ADMesh agrees with the report.
static void assert_nothing_to_repair(Outcome meshed, const char *name)
{
    static const char *const repairs[] = {
        "Total disconnected facets", "Degenerate facets", "Edges fixed",  "Facets removed", "Facets added",
        "Facets reversed",           "Backwards edges",   "Normals fixed"};
    assert_status(meshed, 0);
    Outcome checked = program_run((RunOptions){0}, (const char *[]){"admesh", name, NULL});
    assert_status(checked, 0);
    for (size_t i = 0; i < COUNT_OF(repairs); i++)
        if (number_after(checked.out, repairs[i]) != 0)
            fail_msg("%s", checked.out);
    assert_near(number_after(checked.out, "Number of facets"), number_after(meshed.out, "triangles"), 0);
    assert_near(number_after(checked.out, "Number of parts"), number_after(meshed.out, "shells"), 0);
    double volume = number_after(meshed.out, "volume");
    assert_near(number_after(checked.out, "Volume"), volume, 0.01 * volume + 1e-6);
}

static void admesh_finds_nothing_to_repair_at_any_size_or_place(void **state)
{
    assert_nothing_to_repair(run_segmarch("mesh", figure(), "-o", "a.stl"), "a.stl");
    assert_nothing_to_repair(run_segmarch("mesh", figure(), "-o", "a.stl", "--fit", "0.001"), "a.stl");
    const char *radii[] = {"0.1", "13"};
    const char *far = scratch_write("far.seg", "segmarch 1\nnode 1 1e6 1e6 1e6 1\nnode 2 1000003 1000001 1e6 1\n"
                                               "segment 1 2\n");
    for (size_t i = 0; i < COUNT_OF(radii); i++)
        assert_nothing_to_repair(run_segmarch("mesh", far, "-o", "a.stl", "--radius", radii[i]), "a.stl");
}

static void a_real_neuron_prints_as_one_piece(void **state)
{
    Outcome outcome = run_segmarch("mesh", real_data_path("swc/allen_v1_interneuron.swc"), "-o", "neuron.stl");
    assert_nothing_to_repair(outcome, "neuron.stl");
    assert_contains(outcome.out, "shells     1\n");
    assert_null(strstr(outcome.err, "thickened"));
}

static void real_files_are_watertight(void **state)
{
    const char *names[] = {"swc/flywire_exponent_ids.swc", "swc/snt_zero_radius.swc",
                           "swc/neuromorpho_three_point_soma.swc", "obj/trefoil_knot.obj"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Scene *scene = scene_load(real_data_path(names[i]), (Warnings){0}, NULL).scene;
        assert_non_null(scene);
        Mesh *mesh = mesh_create(scene, (MeshOptions){0}, (Progress){0}, (Warnings){0}, NULL);
        MeshFacts facts = assert_watertight(mesh);
        assert_int_equal(facts.solids, 1);
        assert_int_equal(facts.cavities, 0);
        assert_no_crossings(mesh);
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

static void the_file_does_not_depend_on_the_threads(void **state)
{
    RunOptions one = {.environment = {"OMP_NUM_THREADS=1"}}, many = {.environment = {"OMP_NUM_THREADS=7"}};
    for (int is_sharp = 0; is_sharp < 2; is_sharp++) { // for each of the two meshers
        const char *scene = is_sharp ? SOURCE_FOLDER "/assets/knot.seg" : figure();
        assert_status(run_segmarch_with(one, "mesh", scene, "-o", "one.ply"), 0);
        assert_status(run_segmarch_with(many, "mesh", scene, "-o", "many.ply"), 0);
        size_t size, other_size;
        const char *bytes = scratch_read(scratch_path("one.ply"), &size);
        const char *other = scratch_read(scratch_path("many.ply"), &other_size);
        assert_true(size == other_size && memcmp(bytes, other, size) == 0);
    }
}

static void flags_reach_the_mesh(void **state)
{
    const char *wire = scratch_write("wire.seg", "segmarch 1\nnode 1 0 0 0 0.01\nnode 2 0 8 0 0.01\nsegment 1 2\n");
    Outcome outcome = run_segmarch("mesh", wire, "-o", "a.stl", "--cell", "0.5");
    assert_near(number_after(outcome.out, "size"), 0.02, 0.002);
    assert_near(number_after(outcome.out, "cell"), 0.5, 0);
    assert_near(number_after(run_segmarch("mesh", wire, "-o", "a.stl", "--min-radius", "1").out, "size"), 2, 0.01);

    outcome = run_segmarch("mesh", wire, "-o", "a.stl", "--min-radius", "1", "--fit", "50");
    assert_near(number_after(outcome.out, "size"), 10, 0.05);
    assert_contains(outcome.out, " x 50 x ");
    assert_contains(outcome.err, "write 1mm");
    outcome = run_segmarch("mesh", wire, "-o", "a.stl", "--min-radius", "1mm", "--fit", "50");
    assert_near(number_after(outcome.out, "size"), 2,
                2 * 3e-4 * 50); // Vertices straddle the surface, within the error.
}

static void the_error_says_whether_and_how_far_to_simplify(void **state)
{
    Outcome grid = run_segmarch("mesh", figure(), "-o", "a.stl", "--cell", "0.05");
    assert_null(strstr(grid.out, "error"));
    assert_string_equal(run_segmarch("mesh", figure(), "-o", "a.stl", "--cell", "0.05", "--error", "0").out, grid.out);
    Outcome simple = run_segmarch("mesh", figure(), "-o", "a.stl", "--cell", "0.05", "--error", "0.005");
    assert_near(number_after(simple.out, "error"), 0.004, 0.001);
    assert_true(number_after(simple.out, "triangles") < number_after(grid.out, "triangles") / 4);
    Outcome fitted = run_segmarch("mesh", figure(), "-o", "a.stl", "--fit", "25", "--error", "0.05mm", "--nozzle", "3");
    assert_near(number_after(fitted.out, "error"), 0.004, 0.001);
    assert_contains(fitted.err, "thinner than a nozzle of 3");
}

static void a_3mf_is_upright_in_millimetres_and_has_the_colours(void **state)
{
    size_t size;
    const char *bytes = exported("figure.3mf", &size);
    Package package = {0};
    uint64_t length;
    assert_true(package_open(&package, (Span){bytes, size}));
    Message name;
    assert_true(package_first_part(&package, &name));
    while (!package_is_model(name.text))
        assert_true(package_next_part(&package, &name));
    assert_true(package_open_part(&package, &length));
    char *model = allocate_zeroed(length + 1, 1);
    assert_int_equal(package_read(&package, model, (unsigned)length), length);
    package_close(&package);
    assert_contains(model, "unit=\"millimeter\"");
    assert_contains(model, "<m:color color=\"#0000FF\"/>");
    assert_contains(model, "<m:color color=\"#FF0000\"/>");

    Outcome upright = run_segmarch("mesh", figure(), "-o", "a.obj", "--upright");
    char *obj = strchr(scratch_read(scratch_path("a.obj"), NULL), '\n') + 1, *at = model;
    double lowest = INFINITY, highest = -INFINITY, triangles = 0;
    for (; strncmp(obj, "v ", 2) == 0; obj++) {
        obj++;
        for (int axis = 0; axis < 3; axis++) {
            at = strstr(at, (const char *[]){" x=\"", " y=\"", " z=\""}[axis]) + strlen(" x=\"");
            assert_near(strtod(at, NULL), strtod(obj, &obj), 0);
        }
        lowest = fmin(lowest, strtod(at, NULL));
        highest = fmax(highest, strtod(at, NULL));
    }
    assert_near(lowest, 0, 0);
    assert_near(highest, 1.4, 0.01);
    while ((at = strstr(at + 1, "<triangle ")) != NULL)
        triangles++;
    assert_near(triangles, number_after(upright.out, "triangles"), 0);
    free(model);
}

static void a_refusal_leaves_the_old_file(void **state)
{
    const char *old = scratch_write("old.stl", "precious");
    assert_refused(run_segmarch("mesh", figure(), "-o", old, "--cell", "1e-4"), "would do");
    assert_refused(run_segmarch("mesh", figure(), "-o", old, "--min-radius", "1mm"), "needs --fit");
    assert_refused(run_segmarch("mesh", figure(), "-o", old, "--min-radius", "-1"), "--min-radius must be");
    assert_refused(run_segmarch("mesh", figure(), "-o", old, "--min-radius", "nanmm"), "--min-radius must be");
    assert_refused(run_segmarch("mesh", scratch_write("none.seg", "segmarch 1\n"), "-o", old), "empty");
    assert_string_equal(scratch_read(old, NULL), "precious");
    assert_refused(run_segmarch("mesh", figure(), "-o", "figure.amf"), ".stl, .3mf, .ply, .obj or .glb");
    assert_refused(run_segmarch("mesh", figure(), "-o", old, "--rig"), "--rig needs a .glb file");
    assert_refused(run_segmarch("mesh", figure(), "-o", old, "--error", "1mm"), "--error 1mm needs --fit");
    assert_refused(run_segmarch("mesh", figure(), "-o", old, "--error", "-1"), "--error must be");
    assert_refused(run_segmarch("mesh", figure(), "-o", "missing/figure.stl"), "missing/figure.stl");
    const char *lines = scratch_write("lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    assert_refused(run_segmarch("mesh", lines, "-o", lines), "input");
}

static bool cancel_while_writing(void *context, double fraction)
{
    return fraction <= 0.9;
}

static void cancelling_the_write_leaves_the_old_file(void **state)
{
    Scene *scene = scene_load(figure(), (Warnings){0}, NULL).scene;
    for (int i = 0; i < 3; i++) {
        MeshExport request = {.path = scratch_write((const char *[]){"old.3mf", "old.ply", "old.glb"}[i], "precious"),
                              .progress = {cancel_while_writing, NULL}};
        MeshReport report;
        Error error;
        assert_false(mesh_export(scene, request, &report, &error));
        assert_string_equal(error.text, "cancelled");
        assert_string_equal(scratch_read(request.path, NULL), "precious");
    }
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stl_holds_the_mesh),
        cmocka_unit_test(ply_holds_the_mesh_and_its_colours),
        cmocka_unit_test(obj_holds_the_mesh),
        cmocka_unit_test(admesh_finds_nothing_to_repair_at_any_size_or_place),
        cmocka_unit_test(a_real_neuron_prints_as_one_piece),
        cmocka_unit_test(real_files_are_watertight),
        cmocka_unit_test(the_file_does_not_depend_on_the_threads),
        cmocka_unit_test(flags_reach_the_mesh),
        cmocka_unit_test(the_error_says_whether_and_how_far_to_simplify),
        cmocka_unit_test(a_3mf_is_upright_in_millimetres_and_has_the_colours),
        cmocka_unit_test(a_refusal_leaves_the_old_file),
        cmocka_unit_test(cancelling_the_write_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
