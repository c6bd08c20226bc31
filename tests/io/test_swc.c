#include "base/allocate.h"
#include "conversion.h"
#include "field/shape/shape.h"

#include <stdio.h>

static const char *through_seg(const char *swc)
{
    return convert_text("a.seg", convert_text("a.swc", swc, "a.seg"), "b.swc");
}

static void a_tidy_file_comes_back_byte_for_byte(void **state)
{
    const char *cases[] = {
        scratch_read(sample_path("neuron.swc"), NULL),
        "#\n##n,type\n# # twice\n#\ttab\n#  two blanks\n# C:\\folder\\\n0 1 0 0 0 1 -1\n1 3 0.0000001 0 0 1 0\n",
        "1 1 0 0 0 1 -1 -1 50% a=b\n2 3 1 0 0 1 1 7 0 -674824192 # a tip\n",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(through_seg(cases[i]), cases[i]);
        assert_string_equal(last_warnings(), "");
    }
}

static void a_garbled_offset_is_kept_with_a_warning(void **state)
{
    const char *garbled[] = {"# OFFSET 1 2",   "#OFFSET 1 2 x", "# offset: 1 2 3 4",
                             "# OFFSET=1;2;3", "# OFFSET",      "# OFFSET 1 2 1e99"};
    const char *fine[] = {"# OFFSET 1 2 3", "#offset: 1, 2, 3", "# Offset was removed", "# offsets of 3 cells"};
    for (size_t i = 0; i < COUNT_OF(garbled) + COUNT_OF(fine); i++) {
        bool warns = i < COUNT_OF(garbled);
        char text[200];
        (void)snprintf(text, sizeof text, "# a cell\n%s\n1 1 0 0 0 1 -1\n",
                       warns ? garbled[i] : fine[i - COUNT_OF(garbled)]);
        assert_string_equal(convert_text("a.swc", text, "b.swc"), text);
        if (warns)
            assert_contains(last_warnings(), "a.swc:2: an OFFSET needs three numbers");
        else
            assert_string_equal(last_warnings(), "");
    }
}

static void any_spelling_of_a_row_gives_the_same_scene(void **state)
{
    const char *cases[] = {
        "1.000000 1 0 0 0 20.149 -1.000000\n2e+00 3.0e0 1.5 -2 3 5e-1 1e+00",
        " 1\t1\t0\t0\t0\t20.149\t-1 \n\n  \n2  3  1.5  -2  3  .5  1\n",
        "1,1,0,0,0,20.149,-1\n2,3,1.5,-2,3,0.5,1,\n",
        "1, 1, 0, 0, 0, 20.149, -1\n2 , 3 , 1.5 , -2 , 3 , 0.5 , 1\n",
        "1 1 0,000 0,000 0,000 20,149 -1\n2,0 3,0 1,5 -2,0 3,0 0,5 1,0\n",
        "1;1;0;0;0;20,149;-1\n;;;;;;\n2; 3; 1,5; -2; 3; 0,5; 1\n",
        "1 1 0 0 0 20.149 0\n2 3 1.5 -2 3 0.5 1\n",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(through_seg(cases[i]), "1 1 0 0 0 20.149 -1\n2 3 1.5 -2 3 0.5 1\n");
        assert_string_equal(records_of("a.swc", cases[i]),
                            "node 1 0 0 0 20.149 type=1\nnode 2 1.5 -2 3 0.5 type=3\nsegment 1 2\n");
        assert_string_equal(last_warnings(), "");
    }
}

static void column_names_become_a_comment(void **state)
{
    assert_string_equal(through_seg(scratch_read(sample_path("commas.swc"), NULL)),
                        "# id,type,x,y,z,radius,parent\n0 1 0 0 0 1.5 -1\n1 3 2.5 0 0 0.5 0\n");
}

static void repairs_are_counted_and_their_first_line_named(void **state)
{
    LoadedScene loaded = parse_text("a.swc", scratch_read(sample_path("odd.swc"), NULL));
    assert_string_equal(last_warnings(),
                        "a.swc:1: a negative or NA radius is taken as 0 (2 lines, of which this is the first)\n"
                        "a.swc:3: the parent is missing, so the node becomes a root (1 line)\n");
    assert_string_equal(loaded.left_behind, "negative or NA radii");
    assert_string_equal(serialize(loaded.scene, "b.swc"),
                        "1 0 1 2 3 0 -1 8 x # soma\n2 1 -0 20.149 0 0 1 7 0.5\n3 2 1 2 4 1 -1 9 1\n");
    assert_contains(last_warnings(), "numbered anew");
    scene_destroy(loaded.scene);
}

static void ids_are_kept_when_only_the_rows_are_out_of_order(void **state)
{
    assert_string_equal(through_seg("500 3 2 0 0 1 10\n5000000000 3 3 0 0 1 500\n10 1 1 0 0 1 -1\n"),
                        "10 1 1 0 0 1 -1\n500 3 2 0 0 1 10\n5000000000 3 3 0 0 1 500\n");
    assert_string_equal(last_warnings(), "");
}

static void a_broken_file_is_refused_on_its_line(void **state)
{
    const char *cases[][2] = {
        {"2 3 0 0 0 1\n", "an SWC row has 7 columns (id, type, x, y, z, radius, parent), and this has 6"},
        {"2 3 0,5 0,5 0,5", "an SWC row has 7 columns (id, type, x, y, z, radius, parent), and this has 5"},
        {"2 3 0 0 0 1 1", "the last row is cut off: it has 7 columns, and the others have 8"},
        {"2 3 nan 0 0 1 1\n", "x must be a finite number"},
        {"2 3 0 0 0 inf 1\n", "radius must be a finite number"},
        {"2 3 0 0 0 1 1.5\n", "parent must be a whole number"},
        {"-1 3 0 0 0 1 1\n", "id must be 0 or more"},
        {"1 3 0 0 0 1 -1\n", "id 1 is repeated"},
        {"2 3 0 0 0 1 2\n", "the parents form a cycle: node 2 is its own ancestor"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of("a.swc", scratch_printf("1 1 0 0 0 1 -1 0\n%s", cases[i][0])),
                        scratch_printf("a.swc:2: %s", cases[i][1]));
    assert_string_equal(refusal_of("a.swc", "1 3 0 0 0 1 2\n2 3 0 0 0 1 4\n3 3 0 0 0 1 2\n4 3 0 0 0 1 3\n"),
                        "a.swc:4: the parents form a cycle: node 4 is its own ancestor");
    assert_string_equal(refusal_of("a.swc", "# only this\n"), "a.swc:1: the file has no SWC rows");
}

static double reach_of(const char *swc)
{
    Scene *scene = parse_text("a.seg", convert_text("a.swc", swc, "a.seg")).scene;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    double reach = 0;
    for (uint32_t part = 0; part < shape->part_slots; part++)
        reach = max_of(reach, capsule_box(&shape->parts[part].capsule).high.y);
    shape_destroy(shape);
    scene_destroy(scene);
    return reach;
}

static void a_three_point_soma_is_one_sphere_and_other_somas_are_not(void **state)
{
    assert_near(reach_of("1 1 0 0 0 6.474 -1\n2 1 0 6.47 0 6.474 1\n3 1 0 -6.48 0 6.474 1\n"), 6.474, 0);
    assert_near(reach_of("3 1 3 4 0 5 1\n2 1 -3 -4 0 5 1\n1 1 0 0 0 5 -1\n"), 5, 0);
    assert_near(reach_of("1 1 0 0 0 5 -1\n2 1 0 9 0 5 1\n3 1 0 -9 0 5 1\n"), 14, 0);
    assert_near(reach_of("1 1 0 0 0 5 -1\n2 1 0 5 0 5 1\n3 1 5 0 0 5 1\n"), 10, 0);
    assert_near(reach_of("1 1 0 0 0 5 -1\n2 3 0 5 0 5 1\n3 3 0 -5 0 5 1\n"), 10, 0);
}

static void a_soma_that_is_only_an_outline_gets_a_body_and_is_saved_as_it_was(void **state)
{
    const char *cases[] = {"1 1 0 0 0 0 -1\n2 1 -5 0 0 0 1\n3 1 5 0 0 0 1\n4 3 12 0 0 0.5 1\n",
                           scratch_read(sample_path("contour.swc"), NULL)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_near(reach_of(cases[i]), 5, 1e-12); // Both lie in the plane y = 0.
        assert_string_equal(through_seg(cases[i]), cases[i]);
        assert_string_equal(last_warnings(), "");
        LoadedScene loaded = parse_text("a.swc", cases[i]);
        assert_contains(last_warnings(), "a.swc:1: the soma is only an outline of radius 0");
        transform_scene(loaded.scene, 1, (Vec3){0.1, 0.2, 0.3});
        assert_true(!loaded.left_behind && scene_format_holds(loaded.scene, FORMAT_SWC, NULL));
        assert_contains(serialize(loaded.scene, "b.swc"), " 0.2 0.3 0 -1\n");
        scene_destroy(loaded.scene);
    }
    assert_near(
        reach_of("1 1 0 0 0 0 -1\n2 1 1 0 0 0 1\n3 1 2 0 0 0 2\n4 1 3 0 0 0 3\n5 1 4 0 0 0 4\n6 3 9 0 0 0.5 5\n"), 0.5,
        0);
}

static void a_header_gives_the_order_of_the_columns(void **state)
{
    const char *cases[] = {"# node_id parent_id x y z radius label\n1 -1 10 20 30 2 1\n2 1 14 20 30 0.5 3\n",
                           "# columns: x, y, z, type, diameter, id, pid\n10 20 30 1 4 1 -1\n14 20 30 3 1 2 1\n",
                           "parent;id;type;z;y;x;r\n-1;1;1;30;20;10;2\n1;2;3;30;20;14;0,5\n"};
    const char *usual = "1 1 10 20 30 2 -1\n2 3 14 20 30 0.5 1\n";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(through_seg(cases[i]), usual);
        LoadedScene loaded = parse_text("a.swc", cases[i]);
        assert_string_equal(loaded.left_behind, "the names and the order of its columns");
        scene_destroy(loaded.scene);
    }
    assert_string_equal(through_seg("# id x y z parent depth\n1 1 2 3 -1 9\n"), "1 0 1 2 3 0 -1 9\n");

    const char *stale = scratch_printf("# id parent x y z radius type\n%s", usual);
    const char *saved = convert_text("a.swc", stale, "b.swc");
    assert_contains(last_warnings(), "a.swc:2: the rows do not fit the columns that a comment names");
    assert_string_equal(saved,
                        scratch_printf("# id parent x y z radius type\n# id type x y z radius parent\n%s", usual));
    assert_string_equal(convert_text("b.swc", saved, "c.swc"), saved);
    assert_string_equal(last_warnings(), "");
}

static void ids_may_start_again_with_each_whole_tree(void **state)
{
    assert_string_equal(
        convert_text("a.swc", "1 1 0 0 0 2 -1\n2 3 4 0 0 None 1\n1 1 9 0 0 2 -1\n2 3 7 0 0 1 1\n", "b.swc"),
        "1 1 0 0 0 2 -1\n2 3 4 0 0 0 1\n3 1 9 0 0 2 -1\n4 3 7 0 0 1 3\n");
    assert_contains(last_warnings(), "a.swc:2: a negative or NA radius");
    assert_contains(last_warnings(), "a.swc:3: the ids start again");
    assert_contains(refusal_of("a.swc", "1 1 0 0 0 2 -1\n2 3 4 0 0 1 1\n1 1 9 0 0 2 -1\n3 3 7 0 0 1 2\n"),
                    "a.swc:3: id 1 is repeated");
}

static void a_cycle_is_opened_by_repeating_a_node(void **state)
{
    const char *triangle =
        "segmarch 1\nnode 1 0 0 0 1\nnode 2 1 0 0 2\nnode 7 0 1 0 3\nsegment 1 2\nsegment 2 7\nsegment 7 1\n";
    assert_string_equal(convert_text("a.seg", triangle, "a.swc"),
                        "1 0 0 0 0 1 -1\n2 0 1 0 0 2 1\n7 0 0 1 0 3 2\n8 0 0 0 0 1 7\n");
    assert_string_equal(last_warnings(),
                        "a.swc: SWC cannot hold a cycle, so each is opened by repeating a node (1 cycle)\n");
}

static void a_second_parent_becomes_a_child(void **state)
{
    assert_string_equal(convert_text("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nl 1 2\nl 3 2\n", "a.swc"),
                        "1 0 0 0 0 0 -1\n2 0 1 0 0 0 1\n3 0 2 0 0 0 2\n");
    assert_contains(last_warnings(), "1 segment is turned round");
}

static void extra_columns_cannot_start_another_row(void **state)
{
    assert_string_equal(convert_text("a.seg", "segmarch 1\nnode 1 0 0 0 1 extra=a%0A2%201%0D%00%1b%\n", "a.swc"),
                        "1 0 0 0 0 1 -1 a?2 1???%\n");
}

static void the_format_says_which_edits_it_cannot_hold(void **state)
{
    Scene *scene = scene_load(sample_path("neuron.swc"), (Warnings){0}, NULL).scene;
    scene_move_node(scene, 4, (Vec3){1, 2, 3});
    scene->has_viewpoint = true;
    Error why;
    assert_true(scene_format_holds(scene, FORMAT_SWC, &why));
    scene_move_node(scene, 0, (Vec3){1, 2, 3});
    assert_true(scene_format_holds(scene, FORMAT_SWC, &why));
    scene_set_all_radii(scene, 1); // The soma's sides are then too far out.
    add_segment(scene, 4, 5);
    scene->settings.blend = 1;
    assert_false(scene_format_holds(scene, FORMAT_SWC, &why));
    assert_string_equal(why.text, "SWC cannot hold cycles, this three-point soma or the blend");
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tidy_file_comes_back_byte_for_byte),
        cmocka_unit_test(a_garbled_offset_is_kept_with_a_warning),
        cmocka_unit_test(any_spelling_of_a_row_gives_the_same_scene),
        cmocka_unit_test(column_names_become_a_comment),
        cmocka_unit_test(repairs_are_counted_and_their_first_line_named),
        cmocka_unit_test(ids_are_kept_when_only_the_rows_are_out_of_order),
        cmocka_unit_test(a_broken_file_is_refused_on_its_line),
        cmocka_unit_test(a_three_point_soma_is_one_sphere_and_other_somas_are_not),
        cmocka_unit_test(a_cycle_is_opened_by_repeating_a_node),
        cmocka_unit_test(a_second_parent_becomes_a_child),
        cmocka_unit_test(extra_columns_cannot_start_another_row),
        cmocka_unit_test(the_format_says_which_edits_it_cannot_hold),
        cmocka_unit_test(a_soma_that_is_only_an_outline_gets_a_body_and_is_saved_as_it_was),
        cmocka_unit_test(a_header_gives_the_order_of_the_columns),
        cmocka_unit_test(ids_may_start_again_with_each_whole_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
