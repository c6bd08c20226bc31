// `mesh` of a 3MF that has triangles of its own, or a clipping mesh.
#include "base/allocate.h"
#include "io/3mf/package.h"
#include "program.h"

// Of volume 1500, with a vertex that nothing uses.
#define WEDGE_WITH(type, last)                                                                                         \
    "<object id='1' type='" type "'><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='99' y='99' z='99'/>"         \
    "<vertex x='30' y='0' z='0'/><vertex x='0' y='30' z='0'/><vertex x='0' y='0' z='10'/></vertices><triangles>"       \
    "<triangle v1='0' v2='3' v3='2'/><triangle v1='0' v2='2' v3='4'/><triangle v1='2' v2='3' v3='4'/>"                 \
    "<triangle v1='0' v2='4' v3='" last "'/></triangles></mesh></object>"
#define WEDGE WEDGE_WITH("model", "3")
// From z = 2 to z = 22.
#define POST_WITH(attributes)                                                                                          \
    "<object id='2' name='post'><mesh><vertices><vertex x='2' y='2' z='3'/><vertex x='2' y='2' z='21'/></vertices>"    \
    "<b:beamlattice radius='1' " attributes "><b:beams><b:beam v1='0' v2='1'/></b:beams></b:beamlattice></mesh>"       \
    "</object>"
#define POST POST_WITH("")
#define BOTH "<item objectid='1'/><item objectid='2'/>"

static const double POST_VOLUME = PI * (18 + 4.0 / 3);

static const char *model(const char *objects, const char *items)
{
    const char *xml = scratch_printf("<model><resources>%s</resources><build>%s</build></model>", objects, items);
    Text zip = {0};
    Package package;
    package_start(&package, &zip, false);
    package_write(&package, xml, strlen(xml));
    package_finish(&package);
    const char *path = scratch_write_bytes("part.3mf", zip.bytes, zip.size);
    text_release(&zip);
    return path;
}

// As an STL file has them.
static void assert_solid(Outcome outcome, double volume, Box bounds)
{
    assert_status(outcome, 0);
    size_t size;
    const char *bytes = scratch_read(scratch_path("a.stl"), &size);
    Box found = box_empty();
    double sum = 0;
    for (size_t at = 84; at < size; at += 50) {
        float v[3][3];
        Vec3 p[3];
        memcpy(v, bytes + at + 12, sizeof v);
        for (int i = 0; i < 3; i++)
            found = box_union(found, box_of_sphere(p[i] = (Vec3){v[i][0], v[i][1], v[i][2]}, 0));
        sum += vec3_tetrahedron_volume((Vec3){0, 0, 0}, p[0], p[1], p[2]);
    }
    assert_near(sum, volume, 0.01 * volume);
    assert_near(strtod(strstr(outcome.out, "volume") + strlen("volume"), NULL), sum, 1e-4 * volume);
    assert_near(vec3_distance(found.low, bounds.low) + vec3_distance(found.high, bounds.high), 0,
                0.003 * box_diagonal(bounds));
}

static void a_solid_is_copied_beside_the_beams(void **state)
{
    const char *path = model(WEDGE POST, BOTH);
    Outcome outcome = run_segmarch("mesh", path, "-o", "a.stl");
    assert_solid(outcome, 1500 + POST_VOLUME, (Box){{0, 0, 0}, {30, 30, 22}});
    assert_contains(outcome.out, "shells     2\n");
    assert_string_equal(outcome.err, "");
    assert_solid(run_segmarch("mesh", path, "-o", "a.stl", "--scale", "2"), 8 * (1500 + POST_VOLUME),
                 (Box){{0, 0, 0}, {60, 60, 44}});
    const char *formats[] = {"a.3mf", "a.ply", "a.obj", "a.glb"};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_contains(run_segmarch("mesh", path, "-o", formats[i]).out, "shells     2\n");
}

static void a_fit_a_base_and_a_budget_take_the_solid_in(void **state)
{
    const char *path = model(WEDGE POST, BOTH);
    assert_solid(run_segmarch("mesh", path, "-o", "a.stl", "--fit", "60", "--upright"), 8 * (1500 + POST_VOLUME),
                 (Box){{-30, -30, 0}, {30, 30, 44}});
    Outcome outcome = run_segmarch("mesh", path, "-o", "a.stl", "--triangles", "100");
    assert_solid(outcome, 1500 + POST_VOLUME, (Box){{0, 0, 0}, {30, 30, 22}});
    assert_contains(outcome.out, "triangles  100\n");
}

static void every_copy_is_placed_and_counted(void **state)
{
    const char *path = model(WEDGE POST, BOTH "<item objectid='1' transform='-1 0 0 0 1 0 0 0 1 -5 0 0'/>");
    assert_solid(run_segmarch("mesh", path, "-o", "a.stl"), 3000 + POST_VOLUME, (Box){{-35, 0, 0}, {30, 30, 22}});
    assert_contains(run_segmarch("convert", path, "-o", "a.seg").err, "8 triangles of 1 object are left out");
}

static void a_solid_goes_with_its_file_among_several(void **state)
{
    const char *ball = scratch_write("ball.seg", "segmarch 3\nunit cm\nup z\nnode 1 -2 1 1 0.5\n");
    assert_solid(run_segmarch("mesh", ball, model(WEDGE POST, BOTH), "-o", "a.stl"), 1500 + POST_VOLUME + 500 * PI / 3,
                 (Box){{-25, 0, 0}, {30, 30, 22}});
    assert_refused(
        run_segmarch("mesh", ball,
                     model(WEDGE POST_WITH("clippingmode='inside' clippingmesh='1'"), "<item objectid='2'/>"), "-o",
                     "a.stl"),
        "--unclipped");
}

static void a_support_is_left_out_and_a_broken_solid_is_refused(void **state)
{
    Outcome outcome = run_segmarch("mesh", model(WEDGE_WITH("support", "3") POST, BOTH), "-o", "a.stl");
    assert_solid(outcome, POST_VOLUME, (Box){{1, 1, 2}, {3, 3, 22}});
    assert_contains(outcome.err, "4 triangles of 1 object are left out");
    const char *broken = model(WEDGE_WITH("model", "5") POST, BOTH);
    assert_refused(run_segmarch("mesh", broken, "-o", "a.stl"), "part.3mf:1: a triangle names a vertex");
    assert_status(run_segmarch("info", broken), 0);
}

static void a_clipped_lattice_needs_the_flag_and_its_clipping_mesh_is_no_solid(void **state)
{
    const char *path = model(WEDGE POST_WITH("clippingmode='inside' clippingmesh='1'"), "<item objectid='2'/>");
    assert_refused(run_segmarch("mesh", path, "-o", "a.stl"), "--unclipped");
    assert_solid(run_segmarch("mesh", path, "-o", "a.stl", "--unclipped"), POST_VOLUME, (Box){{1, 1, 2}, {3, 3, 22}});
    assert_status(run_segmarch("mesh", model(WEDGE POST_WITH("clippingmode='none'"), BOTH), "-o", "a.stl"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_solid_is_copied_beside_the_beams),
        cmocka_unit_test(a_fit_a_base_and_a_budget_take_the_solid_in),
        cmocka_unit_test(every_copy_is_placed_and_counted),
        cmocka_unit_test(a_solid_goes_with_its_file_among_several),
        cmocka_unit_test(a_support_is_left_out_and_a_broken_solid_is_refused),
        cmocka_unit_test(a_clipped_lattice_needs_the_flag_and_its_clipping_mesh_is_no_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
