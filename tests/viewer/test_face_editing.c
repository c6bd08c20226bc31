// Faces under the mouse and the keys.
#include "sculptor.h"

#include "edit/faces/polygon.h"
#include "edit/groups/group_edit.h"
#include "field/field.h"
#include "scratch.h"
#include "viewer/commands/clipboard.h"

// Two squares of side 2 that mirror each other, each of two faces.
static const char squares[] = "segmarch 3\nblend 0.2\n"
                              "node 1 1 0 0 .1\nnode 2 3 0 0 .1\nnode 3 3 2 0 .2\nnode 4 1 2 0 .1\n"
                              "node 5 -1 0 0 .1\nnode 6 -3 0 0 .1\nnode 7 -3 2 0 .2\nnode 8 -1 2 0 .1\n"
                              "face 1 2 3\nface 1 3 4\nface 7 6 5\nface 5 8 7\n";

// Three toes from an ankle, listed out of their order, and the leg above.
static const char foot[] = "node 1 2 3 0 .5\nnode 2 2 1 0 .3\nnode 3 1 -1 0 .1\nnode 4 3 -1 0 .1\nnode 5 2 0 0 .1\n"
                           "node 6 2 -3 0 .1\nsegment 1 2\nsegment 2 3\nsegment 2 4\nsegment 2 5\nsegment 5 6\n";

#define scene (editor.session.scene)

static void open_mirrored(const char *text)
{
    open_text("a.seg", text);
    editor.session.mirror = true;
}

static double total_area(void)
{
    double area = 0;
    for (const Face *face = scene->faces; face < scene->faces + scene->face_slots; face++) {
        Vec3 a = scene->nodes[face->nodes[0]].data.position, b = scene->nodes[face->nodes[1]].data.position,
             c = scene->nodes[face->nodes[2]].data.position;
        area += face->alive ? vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) / 2 : 0;
    }
    return area;
}

static void assert_shape_as_in(const char *text)
{
    Scene *before = scene_from_text("a.seg", text);
    Random random = {1};
    for (int i = 0; i < 500; i++) {
        Vec3 p = vec3_times(random_point(&random, 4), (Vec3){1, 1, 0.1});
        assert_near(field_at(editor.session.shape, p), defined_field(before, p), 1e-9);
    }
    scene_destroy(before);
}

static void a_click_picks_a_face_a_side_or_a_corner(void **state)
{
    open_text("a.seg", squares);
    hands_move(&editor, at(2.5, 0.6));
    assert_int_equal(editor.hover.kind, PICK_FACE);
    assert_near(vec3_distance(editor.hover.point, (Vec3){2.5, 0.6, 0}), 0, 1e-9);
    hands_move(&editor, at(2, -0.05));
    assert_int_equal(editor.hover.kind, PICK_SIDE);
    hands_move(&editor, at(2, 1));
    assert_int_equal(editor.hover.kind, PICK_SIDE);
    hands_move(&editor, at(2.97, 0.03));
    assert_int_equal(editor.hover.kind, PICK_NODE);
    hands_click(&editor, at(1.5, 1.5));
    assert_int_equal(selection_only_face(&editor.session.selection, scene), 1);
    perform(ACTION_SELECT_CONNECTED);
    assert_int_equal(editor.session.selection.nodes.count, 4);
}

static void a_face_is_dragged_and_thickened_with_its_twin(void **state)
{
    open_mirrored(squares);
    hands_drag(&editor, at(2.5, 0.6), at(3, -0.4));
    assert_at(2, 3.5, -1, 0);
    assert_at(4, 1, 2, 0);
    assert_symmetric();
    perform(ACTION_OWN_RADIUS);
    enter("R.05");
    assert_int_equal(scene->faces_with_radii, 2);
    assert_near(scene_face_radius(scene, 2, 0), 0.05, 0);
    assert_near(node(3).style.radius, 0.2, 0);
}

static void splitting_keeps_the_shape_and_the_symmetry(void **state)
{
    open_mirrored(squares);
    hands_double_click(&editor, at(2.5, 0.6));
    assert_int_equal(scene->face_count, 8);
    hands_double_click(&editor, at(1.7, 0.7));
    assert_int_equal(scene->face_count, 12);
    perform(ACTION_SELECT_ALL);
    perform(ACTION_SPLIT);
    assert_int_equal(scene->face_count, 48);
    assert_symmetric();
    assert_shape_as_in(squares);
}

static void splitting_a_segment_splits_the_faces_on_it(void **state)
{
    static const char text[] = "segmarch 3\nblend .3\nnode 1 0 0 0 .2\nnode 2 3 0 0 .3\nnode 3 1 2 0 .1\nsegment 1 2\n"
                               "face 1 2 3 .02 .1 .05\n";
    open_text("a.seg", text);
    hands_double_click(&editor, at(1, 0));
    assert_int_equal(scene->segment_count, 2);
    assert_int_equal(scene->face_count, 2);
    assert_shape_as_in(text);
    perform(ACTION_DISSOLVE);
    assert_int_equal(scene->segment_count, 1);
    assert_int_equal(scene->face_count, 1);
    assert_shape_as_in(text);
}

static void dissolving_a_node_inside_a_sheet_leaves_no_hole(void **state)
{
    open_mirrored(squares);
    hands_double_click(&editor, at(2, 1));
    perform(ACTION_DISSOLVE);
    assert_int_equal(scene->face_count, 4);
    assert_near(total_area(), 8, 1e-12);
    assert_symmetric();
}

static void a_side_extrudes_into_two_faces(void **state)
{
    open_mirrored(squares);
    hands_click(&editor, at(2, 0));
    enter("EY-1");
    enter("EZ2");
    assert_int_equal(scene->face_count, 12);
    assert_int_equal(scene->segment_count, 0);
    assert_near(total_area(), 8 + 4 + 8, 1e-12);
    assert_symmetric();
}

static void a_side_that_ends_on_the_mirror_or_crosses_it_extrudes_once(void **state)
{
    open_mirrored("segmarch 3\nnode 1 0 0 0 .1\nnode 2 2 2 0 .1\nnode 3 -2 2 0 .1\nface 1 2 3\n");
    hands_click(&editor, at(1, 2));
    enter("EY1");
    assert_near(total_area(), 4 + 4, 1e-12);
    hands_click(&editor, at(-1, 1));
    enter("EY-1");
    assert_near(total_area(), 8 + 4, 1e-12);
    assert_int_equal(scene->node_count, 8);
}

static void deleting_a_face_takes_only_the_nodes_that_it_leaves_alone(void **state)
{
    open_mirrored(squares);
    hands_click(&editor, at(2.5, 0.6));
    perform(ACTION_DELETE);
    assert_int_equal(scene->face_count, 2);
    assert_int_equal(scene->node_count, 6);
    perform(ACTION_UNDO);
    assert_shape_as_in(squares);
}

static void merging_two_corners_leaves_what_is_left_of_their_faces(void **state)
{
    open_text("a.seg", squares);
    select_nodes(2, 1);
    perform(ACTION_MERGE);
    assert_int_equal(scene->face_count, 3);
    assert_int_equal(scene->segment_count, 0);
    select_nodes(4, 1);
    perform(ACTION_MERGE);
    assert_int_equal(scene->face_count, 2);
    assert_int_equal(scene->segment_count, 1);
}

static void faces_are_copied_duplicated_and_repeated(void **state)
{
    open_mirrored(squares);
    hands_click(&editor, at(2.5, 0.6));
    Text text = {0};
    assert_true(clipboard_copy(&editor, &text));
    enter("DZ1");
    assert_int_equal(scene->face_count, 6);
    clipboard_paste(&editor, text.bytes);
    text_release(&text);
    assert_true(editor_refresh(&editor, NULL));
    assert_int_equal(scene->face_count, 8);
    assert_symmetric();
}

static void a_petal_is_repeated_about_the_node_that_it_hangs_from(void **state)
{
    open_text("a.seg", "segmarch 3\nnode 1 0 0 0 .3\nnode 2 2 .5 0 .1\nnode 3 2 -.5 0 .1\nface 1 2 3\n");
    select_nodes(2, 3);
    perform(ACTION_REPEAT_AROUND);
    enter("5");
    assert_int_equal(scene->nodes[0].face_degree, 5);
    assert_near(total_area(), 5, 1e-12);
}

static void a_hidden_face_is_neither_deleted_nor_deformed(void **state)
{
    open_text("a.seg", "segmarch 3\nnode 1 0 0 0 .5\nnode 2 2 0 0 .2\nnode 3 3 1 0 .1\nnode 4 3 -1 0 .1\nsegment 1 2\n"
                       "group fin hidden=1\nface 2 3 4\n");
    select_nodes(2);
    enter("GY1");
    assert_at(3, 3, 2, 0);
    enter("R.4");
    assert_near(scene_face_radius(scene, 0, 0), 0.2, 0);
    perform(ACTION_DELETE);
    assert_int_equal(scene->face_count, 1);
}

static void a_group_takes_faces_and_is_deleted_with_them(void **state)
{
    open_mirrored(squares);
    hands_click(&editor, at(2.5, 0.6));
    perform(ACTION_GROUP);
    perform(ACTION_SELECT_GROUP);
    assert_int_equal(editor.session.selection.faces.count, 2);
    group_edit_delete(&editor.session, editor.session.group);
    editor_commit(&editor, "Remove");
    assert_int_equal(scene->face_count, 2);
    assert_int_equal(scene->node_count, 6);
}

static void a_face_that_cuts_is_picked_by_its_ghost(void **state)
{
    open_text("a.seg", squares);
    hands_click(&editor, at(2.5, 0.6));
    perform(ACTION_CUT);
    hands_move(&editor, at(2.4, 0.5));
    assert_int_equal(editor.hover.kind, PICK_FACE);
    assert_int_equal(editor.hover.index, 0);
}

static void symmetrizing_mirrors_faces(void **state)
{
    open_text("a.seg", "segmarch 3\nnode 1 0 0 0 .1\nnode 2 2 1 0 .1\nnode 3 1 2 0 .1\nface 1 2 3 .1 .2 .3\n");
    perform(ACTION_SYMMETRIZE);
    assert_int_equal(scene->face_count, 2);
    assert_symmetric();
    assert_near(field_at(editor.session.shape, (Vec3){-1, 3, 0}), 0.7, 1e-12);
}

static void an_outline_across_the_mirror_is_filled_symmetrically(void **state)
{
    open_mirrored("node 1 1 0 0 .1\nnode 2 2 1 1 .1\nnode 3 1 3 0 .1\nnode 4 -1 3 0 .1\nnode 5 -2 1 1 .1\n"
                  "node 6 -1 0 0 .1\nsegment 1 6\n");
    perform(ACTION_SELECT_ALL);
    perform(ACTION_FILL);
    assert_int_equal(scene->node_count, 8);
    assert_int_equal(scene->face_count, 6);
    assert_symmetric();
}

static void a_web_spans_neighbouring_toes_and_is_thinner_than_they_are(void **state)
{
    for (int by_tips = 0; by_tips < 2; by_tips++) {
        open_text("a.seg", foot);
        perform(ACTION_SYMMETRIZE);
        editor.session.mirror = true;
        if (by_tips)
            select_nodes(3, 4, 6);
        else
            select_nodes(2);
        perform(ACTION_WEB);
        assert_near(total_area(), 2 * 4, 1e-12);
        assert_int_equal(scene->faces_with_radii, 8);
        assert_true(scene_face_radius(scene, 0, 0) < 0.1);
        assert_symmetric();
        select_nodes(2);
        perform(ACTION_WEB);
        assert_told("already");
    }
}

static void a_web_does_not_swell_its_limbs_and_a_fill_carries_it_on(void **state)
{
    const char *text = scratch_printf("blend .3\n%snode 7 4 -3 0 .1\n", foot);
    open_text("a.seg", text);
    Vec3 above_toe = {2, -1.5, 0.1};
    double before = field_at(editor.session.shape, above_toe);
    select_nodes(2);
    perform(ACTION_WEB);
    assert_near(field_at(editor.session.shape, above_toe), before, 1e-12);
    select_nodes(4, 6, 7);
    perform(ACTION_FILL);
    assert_int_equal(scene->settings.group_count, 2);
    assert_int_equal(scene->faces[4].style.group, scene->faces[0].style.group);
    assert_memory_equal(scene->faces[4].style.radii, scene->faces[0].style.radii, 3 * sizeof(double));
    select_nodes(6);
    enter("EY-1"); // The toe goes on as a toe.
    assert_int_equal(scene->segments[5].style.group, 0);
    assert_int_equal(scene->segments_with_radii, 0);
}

// Seen from the front, every face runs the same way round as the rest, so none overlaps another.
static void assert_covered_once(void)
{
    double enclosed = 0;
    for (uint32_t f = 0; f < scene->face_slots; f++) {
        const uint32_t *nodes = scene->faces[f].nodes;
        Vec3 p[3];
        for (int i = 0; i < 3; i++)
            p[i] = scene->nodes[nodes[i]].data.position;
        double sign = triangle_turn((Vec3){0, 0, 1}, p[0], p[1], p[2]) < 0 ? -1 : 1;
        for (int i = 0; i < 3 && scene->faces[f].alive; i++)
            if (edge_rim_face(scene, nodes[i], nodes[(i + 1) % 3]) == f)
                enclosed += sign * vec3_cross(p[i], p[(i + 1) % 3]).z / 2;
    }
    assert_near(total_area(), enclosed, 1e-9);
}

static void smoothing_rounds_the_rim_of_a_sheet(void **state)
{
    open_mirrored(squares);
    select_nodes(1, 2, 3, 4);
    perform(ACTION_SMOOTH);
    assert_int_equal(scene->segment_count, 0);
    double bulge = sqrt(2) * (1.0 / 3 + (2 - sqrt(2)) / 30); // between a side and its Hermite curve
    assert_near(total_area(), 2 * (4 + 4 * bulge), 0.01);
    assert_covered_once();
    assert_symmetric();
}

static void a_concave_sheet_does_not_fold_over_when_it_is_smoothed(void **state)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Random random = {seed};
        Text text = {0};
        for (int i = 0; i < 8; i++) {
            double radius = random_between(&random, 1.5, 4);
            text_printf(&text, "node %d %g %g 0 .05\nsegment %d %d\n", i + 1, radius * cos(i * PI / 4),
                        radius * sin(i * PI / 4), i + 1, (i + 1) % 8 + 1);
        }
        open_text("a.seg", text.bytes);
        text_release(&text);
        perform(ACTION_SELECT_ALL);
        perform(ACTION_FILL);
        perform(ACTION_SMOOTH);
        assert_true(scene->face_count > 50);
        assert_covered_once();
    }
}

// Each quarter circle is 12 chords.
static void rounding_a_corner_takes_or_adds_the_area_outside_its_arc(void **state)
{
    const double outside = 1 - 6 * sin(PI / 24);
    open_mirrored(squares);
    select_nodes(1, 2, 3, 4);
    perform(ACTION_FILLET);
    enter("1");
    assert_told("0.999");
    hands_key(&editor, KEY_ESCAPE, 0);
    assert_shape_as_in(squares);
    perform(ACTION_FILLET);
    enter(".5");
    assert_near(total_area(), 8 - 8 * 0.25 * outside, 1e-12);
    assert_symmetric();
    for (uint32_t i = 0; i < scene->node_slots; i++)
        assert_true(scene->nodes[i].face_degree < 12); // No fan of slivers is left.

    open_text("a.seg", "node 1 0 0 0 .1\nnode 2 4 0 0 .1\nnode 3 4 2 0 .1\nnode 4 2 2 0 .1\nnode 5 2 4 0 .1\n"
                       "node 6 0 4 0 .1\nsegment 1 2\nsegment 2 3\nsegment 3 4\nsegment 4 5\nsegment 5 6\n");
    perform(ACTION_SELECT_ALL);
    perform(ACTION_FILL);
    perform(ACTION_FILLET);
    enter(".9");
    assert_near(total_area(), 12 - (5 - 1) * 0.81 * outside, 1e-12);
    assert_covered_once();
}

// A body, a neck and a head, with a fin on the neck, an ear of two faces, a spot of paint on that, and a loose tag.
static const char fish[] = "segmarch 3\nnode 1 0 0 0 .6\nnode 2 0 1.5 0 .3\nnode 3 0 3 0 .4\nsegment 1 2\nsegment 2 3\n"
                           "node 4 1 1.6 0 .05\nnode 5 1 2 0 .05\nface 2 4 5\n"
                           "node 6 -2 3 0 .05\nnode 7 -2 4 0 .05\nnode 8 -4 4 0 .05\nface 3 6 7\nface 6 7 8\n"
                           "node 11 .3 3.1 0 .02\nnode 12 1 3.5 0 .02\nnode 13 1 3.1 0 .02\nface 11 12 13\n"
                           "group spot op=paint\nnode 9 -2.3 3.7 0 .1\n";

static void faces_and_paint_travel_with_the_limb_that_they_hang_from(void **state)
{
    open_text("a.seg", fish);
    select_nodes(2);
    enter("O90");
    assert_at(4, -0.1, 2.5, 0);
    assert_at(8, -2.5, -2.5, 0);
    assert_at(9, -2.2, -0.8, 0);
    assert_at(12, -2, 2.5, 0);

    open_text("a.seg", fish);
    perform(ACTION_POSE_MODE);
    hands_drag(&editor, at(0, 3), at(-2, 1.5));
    assert_at(3, -2, 1.5, 0);
    assert_near(span(2, 4), hypot(1, 0.1), 1e-9);
    assert_near(span(1, 5), hypot(1, 2), 1e-9);
    assert_near(span(3, 8), hypot(4, 1), 1e-9);
    assert_near(span(7, 9), hypot(0.3, 0.3), 1e-9);
}

static void a_corner_is_posed_about_the_node_that_it_hangs_from(void **state)
{
    open_text("a.seg", fish);
    perform(ACTION_POSE_MODE);
    hands_drag(&editor, at(1, 1.6), at(0.5, 1));
    assert_at(2, 0, 1.5, 0);
    assert_at(4, sqrt(1.01 / 2), 1.5 - sqrt(1.01 / 2), 0);
}

static void a_web_leaves_its_toes_free_to_be_posed(void **state)
{
    open_text("a.seg", foot);
    select_nodes(2);
    perform(ACTION_WEB);
    perform(ACTION_DESELECT);
    perform(ACTION_POSE_MODE);
    hands_drag(&editor, at(1, -1), at(0, 0));
    assert_at(3, 0, 0, 0);
    assert_at(6, 2, -3, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_click_picks_a_face_a_side_or_a_corner),
        TEST(a_face_is_dragged_and_thickened_with_its_twin),
        TEST(splitting_keeps_the_shape_and_the_symmetry),
        TEST(splitting_a_segment_splits_the_faces_on_it),
        TEST(dissolving_a_node_inside_a_sheet_leaves_no_hole),
        TEST(a_side_extrudes_into_two_faces),
        TEST(a_side_that_ends_on_the_mirror_or_crosses_it_extrudes_once),
        TEST(deleting_a_face_takes_only_the_nodes_that_it_leaves_alone),
        TEST(merging_two_corners_leaves_what_is_left_of_their_faces),
        TEST(faces_are_copied_duplicated_and_repeated),
        TEST(a_petal_is_repeated_about_the_node_that_it_hangs_from),
        TEST(a_hidden_face_is_neither_deleted_nor_deformed),
        TEST(a_group_takes_faces_and_is_deleted_with_them),
        TEST(a_face_that_cuts_is_picked_by_its_ghost),
        TEST(symmetrizing_mirrors_faces),
        TEST(an_outline_across_the_mirror_is_filled_symmetrically),
        TEST(a_web_spans_neighbouring_toes_and_is_thinner_than_they_are),
        TEST(faces_and_paint_travel_with_the_limb_that_they_hang_from),
        TEST(a_corner_is_posed_about_the_node_that_it_hangs_from),
        TEST(a_web_leaves_its_toes_free_to_be_posed),
        TEST(rounding_a_corner_takes_or_adds_the_area_outside_its_arc),
        TEST(a_web_does_not_swell_its_limbs_and_a_fill_carries_it_on),
        TEST(smoothing_rounds_the_rim_of_a_sheet),
        TEST(a_concave_sheet_does_not_fold_over_when_it_is_smoothed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
