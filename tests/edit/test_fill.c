// Fill covers an outline exactly once. The right areas are the shoelace formula's.
#include "edit/faces/fill.h"
#include "edit/session/commit.h"
#include "edit/sketch/polyline.h"
#include "geom/rotation.h"
#include "scene_text.h"
#include "testing.h"

#include <stdlib.h>

static EditSession session;

static int release(void **state)
{
    edit_session_release(&session);
    return 0;
}

static void start(Scene *scene)
{
    release(NULL);
    assert_true(edit_session_start(&session, scene, NULL));
    selection_add_all(&session.selection, session.scene);
}

static FillOutcome fill(void)
{
    FillOutcome outcome = fill_selection(&session);
    assert_true(edit_session_commit(&session, "Fill", NULL) && edit_session_refresh(&session, NULL));
    return outcome;
}

// As seen along a direction. Overlaps count twice, whichever way the faces run.
static double area_along(Vec3 normal)
{
    double area = 0;
    for (const Face *face = session.scene->faces; face < session.scene->faces + session.scene->face_slots; face++)
        if (face->alive)
            area += fabs(triangle_turn(normal, edit_session_position(&session, face->nodes[0]),
                                       edit_session_position(&session, face->nodes[1]),
                                       edit_session_position(&session, face->nodes[2])));
    return area / 2;
}

static const Vec3 Z = {0, 0, 1};

// A jagged ring about a centre, bent out of its plane, and then turned. Returns its flat area.
static double add_star(Scene *scene, Random *random, Vec3 center, double size, Rotation turn)
{
    uint32_t count = 6 + random_below(random, 30), first = scene->node_slots;
    double radii[36], area = 0, bend = random_between(random, 0, 0.2);
    for (uint32_t i = 0; i < count; i++) {
        radii[i] = size * random_between(random, 0.55, 1);
        Vec3 p = {center.x + radii[i] * cos(2 * PI * i / count), center.y + radii[i] * sin(2 * PI * i / count), 0};
        p.z = bend * p.x * p.y;
        add_node(scene, rotation_apply(turn, p), 0.01);
    }
    for (uint32_t i = 0; i < count; i++) {
        add_segment(scene, first + i, first + (i + 1) % count);
        area += radii[i] * radii[(i + 1) % count] * sin(2 * PI / count) / 2;
    }
    return area;
}

static void bent_concave_outlines_with_holes_are_covered_once(void **state)
{
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        Scene *scene = scene_create();
        Rotation turn = rotation_by_radians(vec3_normalize(random_point(&random, 1)), random_between(&random, 0, PI));
        double area = add_star(scene, &random, (Vec3){0, 0, 0}, 1, turn);
        uint32_t holes = (uint32_t)seed % 3;
        for (uint32_t hole = 0; hole < holes; hole++)
            area -= add_star(scene, &random, (Vec3){hole ? 0.2 : -0.2, 0, 0}, 0.18, turn);
        start(scene);
        assert_int_equal(fill(), FILL_DONE);
        assert_int_equal(scene->face_count, scene->node_count + 2 * holes - 2);
        assert_near(area_along(rotation_apply(turn, Z)), area, 1e-9);
        selection_add_all(&session.selection, scene);
        if (holes == 0)
            assert_int_equal(fill(), FILL_NOTHING_NEW);
    }
}

static void a_spiral_is_filled_between_its_turns(void **state)
{
    enum { STEPS = 80 };
    Scene *scene = scene_create();
    Vec3 points[2 * STEPS];
    double area = 0;
    for (int i = 0; i < 2 * STEPS; i++) {
        double angle = 0.2 * (i < STEPS ? i : 2 * STEPS - 1 - i), radius = 1 + 0.2 * angle + (i < STEPS ? 0.5 : 0);
        points[i] = (Vec3){radius * cos(angle), radius * sin(angle), 0};
        add_node(scene, points[i], 0.01);
    }
    for (int i = 0; i < 2 * STEPS; i++)
        area += vec3_cross(points[i], points[(i + 1) % (2 * STEPS)]).z / 2;
    start(scene);
    assert_int_equal(fill(), FILL_DONE);
    assert_near(area_along(Z), area, 1e-9);
}

static void loose_nodes_are_taken_round_in_an_order_that_does_not_cross(void **state)
{
    start(scene_from_text("a.seg",
                          "node 1 0 0 0 .1\nnode 2 4 3 0 .1\nnode 3 4 0 0 .1\nnode 4 0 3 0 .1\nnode 5 2 0 0 .1\n"));
    assert_int_equal(fill(), FILL_DONE);
    assert_int_equal(session.scene->face_count, 3);
    assert_near(area_along(Z), 12, 1e-12);
}

static void a_leaf_is_filled_on_each_side_of_its_rib_and_not_along_its_stalk(void **state)
{
    start(scene_from_text("a.seg",
                          "node 1 0 0 0 .1\nnode 2 0 2 1 .1\nnode 3 0 4 0 .1\nnode 4 1 2 0 .1\nnode 5 -1 2 0 .1\n"
                          "node 6 1 -2 0 .1\nsegment 1 2\nsegment 2 3\nsegment 1 4\nsegment 4 3\nsegment 1 5\n"
                          "segment 5 3\nsegment 6 1\n"));
    assert_int_equal(fill(), FILL_DONE);
    assert_int_equal(session.scene->face_count, 4);
    assert_int_equal(session.scene->nodes[5].face_degree, 0);
    assert_near(area_along(Z), 4, 1e-12);
}

static void a_node_beside_a_face_adds_one_face(void **state)
{
    start(scene_from_text(
        "a.seg", "segmarch 3\nnode 1 0 0 0 .1\nnode 2 4 0 0 .1\nnode 3 2 1 0 .1\nnode 4 2 -1 0 .1\nface 1 2 3\n"));
    assert_int_equal(fill(), FILL_DONE);
    assert_int_equal(session.scene->face_count, 2);
    assert_near(area_along(Z), 4, 1e-12);
}

static void too_few_too_many_and_nodes_in_line_are_refused(void **state)
{
    start(scene_from_text("a.seg", "node 1 0 0 0 .1\nnode 2 1 1 1 .1\n"));
    assert_int_equal(fill(), FILL_TOO_FEW);
    start(scene_from_text("a.seg", "node 1 0 0 0 .1\nnode 2 1 1 1 .1\nnode 3 3 3 3 .1\n"));
    assert_int_equal(fill(), FILL_IN_LINE);
    start(random_scene(&(Random){1}, POLYGON_MAX_NODES + 1, 0));
    assert_int_equal(fill(), FILL_TOO_MANY);
    assert_int_equal(session.history.done, 0);
}

// By trying every choice of points.
static size_t fewest_points(Polyline line)
{
    size_t fewest = line.count;
    for (uint32_t inner = 0; inner < 1U << (line.count - 2); inner++) {
        size_t count = 1, from = 0;
        for (size_t to = 1; to < line.count; to++) {
            if (to + 1 < line.count && !(inner >> (to - 1) & 1))
                continue;
            for (size_t point = from; point < to; point++)
                if (distanceToSegment(line.points[point], line.points[from], line.points[to]) > line.tolerance)
                    count += line.count;
            count++;
            from = to;
        }
        fewest = count < fewest ? count : fewest;
    }
    return fewest;
}

static void a_line_keeps_the_fewest_points_that_follow_it(void **state)
{
    for (uint64_t seed = 1; seed <= 100; seed++) {
        Random random = {seed};
        Vec3 points[12] = {{0, 0, 0}};
        for (int i = 1; i < 12; i++)
            points[i] = vec3_add(points[i - 1], vec3_add(random_point(&random, 1), (Vec3){0.5, 0, 0}));
        Polyline line = {points, 12, random_between(&random, 0.2, 1.5)};
        U32List kept = {0};
        assert_true(polyline_simplify(line, &kept));
        assert_int_equal(kept.count, fewest_points(line));
        for (size_t i = 1; i < kept.count; i++)
            assert_true(polyline_fits(line, kept.items[i - 1], kept.items[i]));
        free(kept.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bent_concave_outlines_with_holes_are_covered_once),
        cmocka_unit_test(a_spiral_is_filled_between_its_turns),
        cmocka_unit_test(loose_nodes_are_taken_round_in_an_order_that_does_not_cross),
        cmocka_unit_test(a_leaf_is_filled_on_each_side_of_its_rib_and_not_along_its_stalk),
        cmocka_unit_test(a_node_beside_a_face_adds_one_face),
        cmocka_unit_test(too_few_too_many_and_nodes_in_line_are_refused),
        cmocka_unit_test(a_line_keeps_the_fewest_points_that_follow_it),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
