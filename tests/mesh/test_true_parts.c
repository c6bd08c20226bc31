// Families of parts whose volume, shells and holes are known, at any angle and over a hundredfold range of wall and
// gap.
#include "mesh_checks.h"
#include "meshers.h"
#include "program.h"

#include "base/warning_list.h"

#include <stdlib.h>

// A scene that is built along +Z about the origin, and then turned and moved.
typedef struct {
    Scene *scene;
    Vec3 axes[3], origin;
    uint16_t group;
    Random random;
    uint64_t seed;
    double thinness; // from 0.001 to 0.1, for a wall or a gap as a share of the diagonal
    bool pinches;    // a gap thins to nothing, where the error may be twice its limit
} Workpiece;

typedef struct {
    double volume;
    uint32_t solids, cavities;
    int64_t genus;
} Truth;

// MESH_SEEDS asks for more.
static uint64_t seed_count(void)
{
    const char *wanted = getenv("MESH_SEEDS");
    return wanted ? strtoull(wanted, NULL, 10) : 2;
}

// The first is the thinnest, and lies along the axes.
static Workpiece workpiece(uint64_t seed)
{
    Workpiece piece = {scene_create(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .random = {seed}, .seed = seed};
    piece.thinness = 0.001 * pow(100, fmod(0.618034 * (double)seed, 1));
    if (seed % 8 == 0)
        return piece;
    piece.axes[2] = vec3_normalize(random_point(&piece.random, 1));
    piece.axes[0] = vec3_normalize(vec3_cross(piece.axes[2], random_point(&piece.random, 1)));
    piece.axes[1] = vec3_cross(piece.axes[2], piece.axes[0]);
    piece.origin = random_point(&piece.random, 50);
    return piece;
}

static Vec3 turned(const Workpiece *piece, Vec3 v)
{
    return vec3_step(vec3_step(vec3_scale(piece->axes[0], v.x), piece->axes[1], v.y), piece->axes[2], v.z);
}

static void start_group(Workpiece *piece, GroupOp op)
{
    piece->group = (uint16_t)scene_add_group(piece->scene, (SceneGroup){.op = op}, NULL);
}

static uint32_t add_ball(Workpiece *piece, Vec3 center, double radius)
{
    uint32_t node = add_node(piece->scene, vec3_add(piece->origin, turned(piece, center)), radius);
    NodeData data = piece->scene->nodes[node].data;
    data.style.group = piece->group;
    scene_set_node(piece->scene, node, data);
    return node;
}

static void add_rod(Workpiece *piece, Vec3 a, Vec3 b, double radius)
{
    uint32_t first = add_ball(piece, a, radius);
    scene_set_segment_style(piece->scene, add_segment(piece->scene, first, add_ball(piece, b, radius)),
                            (SegmentStyle){.group = piece->group});
}

// Takes away what is beyond `offset` in this direction.
static void add_plane(Workpiece *piece, Vec3 direction, double offset)
{
    Vec3 normal = turned(piece, direction);
    piece->scene->settings.planes[piece->scene->settings.plane_count++] =
        (ScenePlane){normal, offset + vec3_dot(normal, piece->origin)};
}

static void keep_heights(Workpiece *piece, double low, double high)
{
    add_plane(piece, (Vec3){0, 0, -1}, -low);
    add_plane(piece, (Vec3){0, 0, 1}, high);
}

// Destroys the scene.
static void assert_true_mesh(Workpiece *piece, Truth truth)
{
    WarningList warned = {0};
    Mesh *mesh = make_mesh(piece->scene, (MeshOptions){0}, warning_list_sink(&warned));
    MeshFacts facts = assert_watertight(mesh);
    assert_no_crossings(mesh);
    if (facts.solids != truth.solids || facts.cavities != truth.cavities || facts.genus != truth.genus ||
        !(fabs(facts.volume / truth.volume - 1) <= 0.01) || warning_list_text(&warned)[0])
        fail_msg("seed %d: %u solids, %u cavities, %d holes and %g of the volume. %s", (int)piece->seed, facts.solids,
                 facts.cavities, (int)facts.genus, facts.volume / truth.volume, warning_list_text(&warned));
    if (mesh->report.error > (piece->pinches ? 2 : 1.2) * 3e-4 * box_diagonal(facts.bounds))
        fail_msg("seed %d: an error of %g of the diagonal", (int)piece->seed,
                 mesh->report.error / box_diagonal(facts.bounds));
    mesh_destroy(mesh);
    scene_destroy(piece->scene);
}

// Of a ball about the origin, below a height.
static double ball_volume(double radius, double below)
{
    double h = clamp(below + radius, 0, 2 * radius);
    return PI * h * h * (radius - h / 3);
}

static void pipes_and_cups(void **state)
{
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double radius = 20, height = random_between(&piece.random, 30, 100);
        double bore = radius - piece.thinness * sqrt(8 * radius * radius + height * height);
        bool is_cup = seed % 2;
        add_rod(&piece, (Vec3){0, 0, -1}, (Vec3){0, 0, height + 1}, radius);
        start_group(&piece, GROUP_CUT);
        add_rod(&piece, (Vec3){0, 0, is_cup ? radius : -1}, (Vec3){0, 0, height + 1}, bore);
        keep_heights(&piece, 0, height);
        double hollow = PI * bore * bore * (is_cup ? height - radius + 2 * bore / 3 : height);
        assert_true_mesh(&piece, (Truth){PI * radius * radius * height - hollow, 1, 0, !is_cup});
    }
}

static void bowls_and_hollow_balls(void **state)
{
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double radius = 50, inner = radius - piece.thinness * sqrt(12) * radius;
        double rim = seed % 3 == 2 ? radius : random_between(&piece.random, -0.8, 0.8) * inner;
        add_ball(&piece, (Vec3){0, 0, 0}, radius);
        start_group(&piece, GROUP_CUT);
        add_ball(&piece, (Vec3){0, 0, 0}, inner);
        add_plane(&piece, (Vec3){0, 0, 1}, rim);
        assert_true_mesh(&piece, (Truth){ball_volume(radius, rim) - ball_volume(inner, rim), 1, rim == radius, 0});
    }
}

static void discs_with_a_hole(void **state)
{
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double radius = 100, thickness = piece.thinness * sqrt(8) * radius;
        double hole = 0.15 * pow(100, random_between(&piece.random, 0, 1)), x = random_between(&piece.random, 0, 80);
        add_rod(&piece, (Vec3){0, 0, -1}, (Vec3){0, 0, thickness + 1}, radius);
        start_group(&piece, GROUP_CUT);
        add_rod(&piece, (Vec3){x, 0, -1}, (Vec3){x, 0, thickness + 1}, hole);
        keep_heights(&piece, 0, thickness);
        assert_true_mesh(&piece, (Truth){PI * (radius * radius - hole * hole) * thickness, 1, 0, 1});
    }
}

static void plates_of_faces_with_drilled_holes(void **state)
{
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double width = 100, depth = random_between(&piece.random, 40, 100), hole = random_between(&piece.random, 1, 6);
        double radius = 0.5 * piece.thinness * hypot(width, depth);
        piece.scene->settings.blend = seed % 2 ? radius : 0;
        for (int corner = 0; corner < 4; corner++)
            add_ball(&piece, (Vec3){corner % 2 * width, corner > 1 ? depth : 0, 0}, radius);
        add_face(piece.scene, 0, 1, 2, (FaceStyle){0});
        add_face(piece.scene, 1, 3, 2, (FaceStyle){0});
        start_group(&piece, GROUP_CUT);
        for (int i = 1; i <= 3; i++)
            add_rod(&piece, (Vec3){25 * i, 0.5 * depth, -2 * radius}, (Vec3){25 * i, 0.5 * depth, 2 * radius}, hole);
        double volume = 2 * radius * (width * depth - 3 * PI * hole * hole) + PI * radius * radius * (width + depth) +
                        ball_volume(radius, radius);
        assert_true_mesh(&piece, (Truth){volume, 1, 0, 3});
    }
}

static void pins_in_bores(void **state)
{
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double radius = 15, length = random_between(&piece.random, 0, 40), pin = random_between(&piece.random, 1, 5);
        double bore = pin + piece.thinness * sqrt(pow(length + 2 * radius, 2) + 4 * radius * radius + 100);
        add_rod(&piece, (Vec3){0, 0, 0}, (Vec3){length, 0, 0}, radius);
        start_group(&piece, GROUP_CUT);
        add_rod(&piece, (Vec3){0, 0, -9}, (Vec3){0, 0, 9}, bore);
        start_group(&piece, GROUP_ADD);
        add_rod(&piece, (Vec3){0, 0, -9}, (Vec3){0, 0, 9}, pin);
        keep_heights(&piece, -5, 5);
        double section = 2 * (5 * sqrt(radius * radius - 25) + radius * radius * asin(5 / radius));
        double arm = length * section + ball_volume(radius, 5) - ball_volume(radius, -5);
        assert_true_mesh(&piece, (Truth){arm - 10 * PI * (bore * bore - pin * pin), 2, 0, 1});
    }
}

// Two bores cross in a bar. Triangles on the bar's side must not reach across their mouths.
static void pipe_crosses(void **state)
{
    for (uint64_t seed = 0; seed < 7 * seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double radius = 10, bore = seed == 0 ? 4 : random_between(&piece.random, 1, 8), across = 0;
        add_rod(&piece, (Vec3){0, 0, -10}, (Vec3){0, 0, 30}, radius);
        start_group(&piece, GROUP_CUT);
        add_rod(&piece, (Vec3){0, 0, -10}, (Vec3){0, 0, 30}, bore);
        add_rod(&piece, (Vec3){-15, 0, 10}, (Vec3){15, 0, 10}, bore);
        keep_heights(&piece, 0, 20);
        for (int slice = 0; slice < 1000; slice++) {
            double y = bore * (slice + 0.5) / 1000;
            across += 8 * sqrt((bore * bore - y * y) * (radius * radius - y * y)) * bore / 1000;
        }
        double volume = 20 * PI * (radius * radius - bore * bore) - across + 16 * pow(bore, 3) / 3;
        assert_true_mesh(&piece, (Truth){volume, 1, 0, 3});
    }
}

static void ball_joints(void **state)
{
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double outer = 20, ball = 10, socket = ball + piece.thinness * sqrt(12) * outer;
        double rim = random_between(&piece.random, -6, 8);
        add_ball(&piece, (Vec3){0, 0, 0}, outer);
        start_group(&piece, GROUP_CUT);
        add_ball(&piece, (Vec3){0, 0, 0}, socket);
        start_group(&piece, GROUP_ADD);
        add_ball(&piece, (Vec3){0, 0, 0}, ball);
        add_plane(&piece, (Vec3){0, 0, 1}, rim);
        double volume = ball_volume(outer, rim) - ball_volume(socket, rim) + ball_volume(ball, rim);
        assert_true_mesh(&piece, (Truth){volume, 2, 0, 0});
    }
}

static void rods_that_pass_each_other(void **state)
{
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(seed);
        double radius = random_between(&piece.random, 1, 10),
               angle = seed % 2 ? random_between(&piece.random, 0, 1.5) : 0;
        double apart = 2 * radius + 100 * piece.thinness;
        add_rod(&piece, (Vec3){-40, 0, 0}, (Vec3){40, 0, 0}, radius);
        add_rod(&piece, (Vec3){-40 * cos(angle), -40 * sin(angle), apart},
                (Vec3){40 * cos(angle), 40 * sin(angle), apart}, radius);
        assert_true_mesh(&piece, (Truth){2 * (80 * PI * radius * radius + ball_volume(radius, radius)), 2, 0, 0});
    }
}

// Three struts round a circle of radius 1, in any plane. Returns their volume.
static double add_eyelet(Workpiece *piece, Vec3 center, double radius)
{
    Vec3 u = vec3_normalize(random_point(&piece->random, 1));
    Vec3 v = vec3_normalize(vec3_cross(u, random_point(&piece->random, 1)));
    double arcs[3] = {random_between(&piece->random, 1.8, 2.5), random_between(&piece->random, 1.8, 2.5), 0};
    arcs[2] = 2 * PI - arcs[0] - arcs[1];
    double angle = 0, area = 0, volume = 0;
    uint32_t nodes[3];
    for (int i = 0; i < 3; i++) {
        double middle = angle + 0.5 * arcs[i], reach = 1 / cos(0.5 * arcs[i]);
        nodes[i] =
            add_ball(piece, vec3_step(vec3_step(center, u, reach * cos(middle)), v, reach * sin(middle)), radius);
        angle += arcs[i];
        area += tan(0.5 * arcs[i]);
    }
    for (int i = 0; i < 3; i++)
        add_segment(piece->scene, nodes[i], nodes[(i + 1) % 3]);
    for (int slice = 0; slice < 1000; slice++) { // The perimeter is twice the area.
        double width = radius * sqrt(1 - pow((slice + 0.5) / 1000, 2));
        volume += (area * (1 + 2 * width - pow(1 - width, 2)) + PI * width * width) * 2 * radius / 1000;
    }
    return volume;
}

static Vec3 place_in_grid(int index, double spacing)
{
    int x = index % 3, y = index / 3 % 3, z = index / 9;
    return vec3_scale((Vec3){x, y, z}, spacing);
}

// The cells are as wide as the struts' radius, and each hole is only about a tenth of that.
static void eyelets_of_short_struts(void **state)
{
    enum { SIDE = 3, COUNT = SIDE * SIDE * SIDE };
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(8 * seed);
        double spacing = 20, diagonal = sqrt(3) * ((SIDE - 1) * spacing + 9), volume = 0;
        for (int i = 0; i < COUNT; i++)
            volume += add_eyelet(&piece, place_in_grid(i, spacing),
                                 1 - 0.0005 * diagonal * random_between(&piece.random, 1, 2));
        assert_true_mesh(&piece, (Truth){volume, COUNT, 0, COUNT});
    }
}

// Each pair of crossed rods is held together by a neck that is far narrower than the cells.
static void rods_that_barely_overlap(void **state)
{
    enum { COUNT = 27 };
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(8 * seed);
        piece.pinches = true;
        for (int i = 0; i < COUNT; i++) {
            double neck = 0.0005 * sqrt(3) * 68 * random_between(&piece.random, 1, 3);
            Vec3 apart = vec3_normalize(random_point(&piece.random, 1));
            for (int side = -1; side <= 1; side += 2) {
                Vec3 middle = vec3_step(place_in_grid(i, 30), apart, side * (1 - 0.5 * neck * neck));
                Vec3 along = vec3_normalize(vec3_cross(apart, random_point(&piece.random, 1)));
                add_rod(&piece, vec3_sub(middle, along), vec3_add(middle, along), 1);
            }
        }
        assert_true_mesh(&piece, (Truth){2 * COUNT * (2 * PI + ball_volume(1, 1)), COUNT, 0, 0});
    }
}

// Of three discs that are this far apart, and have no point in common.
static double bundle_area(double radius, double apart)
{
    double angle = acos(min_of(0.5 * apart / radius, 1));
    return 3 * radius * radius * (PI - 2 * angle + sin(2 * angle));
}

// Three rods side by side leave a tunnel that is long, and has no waist.
static void bundles_of_three_rods(void **state)
{
    enum { COUNT = 9 };
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Workpiece piece = workpiece(8 * seed);
        double length = 4, volume = 0;
        for (int i = 0; i < COUNT; i++) {
            double reach = 1 + 0.0005 * sqrt(3) * 60 * random_between(&piece.random, 1, 2);
            Vec3 along = vec3_normalize(random_point(&piece.random, 1));
            Vec3 u = vec3_normalize(vec3_cross(along, random_point(&piece.random, 1))), v = vec3_cross(along, u);
            for (int rod = 0; rod < 3; rod++) {
                Vec3 out = vec3_step(vec3_scale(u, cos(2 * PI * rod / 3)), v, sin(2 * PI * rod / 3));
                Vec3 start = vec3_step(place_in_grid(i, 30), out, reach);
                add_rod(&piece, start, vec3_step(start, along, length), 1);
            }
            volume += length * bundle_area(1, sqrt(3) * reach);
            for (int slice = 0; slice < 1000; slice++)
                volume += 2 * bundle_area(sqrt(1 - pow((slice + 0.5) / 1000, 2)), sqrt(3) * reach) / 1000;
        }
        assert_true_mesh(&piece, (Truth){volume, COUNT, 0, COUNT});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipes_and_cups),
        cmocka_unit_test(bowls_and_hollow_balls),
        cmocka_unit_test(discs_with_a_hole),
        cmocka_unit_test(plates_of_faces_with_drilled_holes),
        cmocka_unit_test(pins_in_bores),
        cmocka_unit_test(pipe_crosses),
        cmocka_unit_test(ball_joints),
        test_both_meshers(rods_that_pass_each_other),
        test_both_meshers(eyelets_of_short_struts),
        test_both_meshers(rods_that_barely_overlap),
        test_both_meshers(bundles_of_three_rods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
