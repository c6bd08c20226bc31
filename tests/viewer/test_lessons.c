// The lessons' numbers, against values worked out by hand.
#include "program.h"

#include "base/allocate.h"
#include "viewer/ui/lesson_screen.h"
#include "viewer/ui/overlays/label_layout.h"

#include <stdio.h>
#include <stdlib.h>

static Lesson lesson;

static void open_lesson(const char *name)
{
    assert_true(lesson_open(&lesson, lesson_find(name, NULL)));
    lesson_screen_place(&lesson, (WindowSize){1000, 640, 1});
}

static int close_lesson(void **state)
{
    lesson_close(&lesson);
    return 0;
}

static void set_points(const Vec3 *points, size_t count)
{
    memcpy(lesson.state.points, points, count * sizeof *points);
    assert_true(lesson_update(&lesson));
}

static const char *value_of(const char *start)
{
    for (int i = 0; i < lesson.board.row_count; i++)
        if (strncmp(lesson.board.rows[i].formula, start, strlen(start)) == 0)
            return lesson.board.rows[i].value;
    fail_msg("no row starts with \"%s\"", start);
    return "";
}

static double number_of(const char *start)
{
    return strtod(value_of(start), NULL);
}

#define assert_shows(start, expected) assert_near(number_of(start), expected, 6e-4)

static void drag(int point, Vec3 to)
{
    Input input = {.kind = INPUT_PRESS};
    assert_true(viewport_project(&lesson.view, lesson.state.points[point], &input.cursor));
    lesson_handle(&lesson, &input);
    input.kind = INPUT_MOVE;
    assert_true(viewport_project(&lesson.view, to, &input.cursor));
    lesson_handle(&lesson, &input);
    input.kind = INPUT_RELEASE;
    lesson_handle(&lesson, &input);
}

static void the_distance_is_clamped_at_either_end(void **state)
{
    open_lesson("distance");
    set_points((Vec3[]){{-1, 0, 0}, {1, 0, 0}, {0.5, 1.5, 0}}, 3);
    assert_shows("projection", 0.75);
    assert_shows("h =", 0.75);
    assert_shows("distance", 1.5);
    assert_shows("capsule", 1.2);
    drag(2, (Vec3){2.2, 1.6, 0});
    assert_shows("projection", 1.6);
    assert_shows("h =", 1);
    assert_shows("distance", 2);
    drag(2, (Vec3){-1.6, -0.8, 0});
    assert_shows("projection", -0.3);
    assert_shows("h =", 0);
    assert_shows("distance", 1);
    set_points((Vec3[]){{1, 0, 0}, {1, 0, 0}, {1, 2, 0}}, 3);
    assert_shows("distance", 2);
    assert_contains(lesson.board.verdict.text, "sphere");
}

// The ball has a radius of 0.6, so a ray 0.36 from its centre enters 0.48 before it.
static void both_marches_find_the_ball_and_grazing_slows_only_one(void **state)
{
    open_lesson("raymarching");
    for (int choice = 0; choice < 2; choice++) {
        lesson_choose(&lesson, choice);
        set_points((Vec3[]){{-3, 1.5, 0}, {0, 1.5, 0}, {2, 1.14, 0}}, 3);
        assert_near(number_of("t at"), 5 - 0.48, 0.002);
        set_points((Vec3[]){{-3, 1.5, 0}, {0, 1.5, 0}, {2, 0.89, 0}}, 3);
        assert_string_equal(value_of("t at"), "none");
        assert_true(number_of("Sphere") > 25 && number_of("Newton") < 8);
        set_points((Vec3[]){{2, 1, 0}, {2, 1, 0}, {2, 1, 0}}, 3);
        assert_contains(lesson.board.verdict.text, "inside");
    }
}

static void each_case_of_a_crossing_has_its_numbers(void **state)
{
    static const struct {
        const char *denominator, *s, *t, *gap, *kind, *verdict;
    } cases[] = {
        {"225.000", "0.583, in", "0.533, in", "0.000", "cross", "Crossing"},
        {"56.250", "0.625, in", "-0.400, out", "0.671", "none", "Missing"},
        {"0.000", "none", "none", "0.671", "none", "Parallel"},
        {"0.000", "none", "none", "0.000", "overlap", "Collinear and overlapping"},
        {"0.000", "none", "none", "1.118", "none", "Collinear but apart"},
    };
    open_lesson("crossing");
    for (int i = 0; i < (int)COUNT_OF(cases); i++) {
        lesson_choose(&lesson, i);
        assert_string_equal(value_of("n ="), cases[i].denominator);
        assert_string_equal(value_of("s ="), cases[i].s);
        assert_string_equal(value_of("t ="), cases[i].t);
        assert_string_equal(value_of("gap"), cases[i].gap);
        assert_string_equal(value_of("segmarch"), cases[i].kind);
        assert_contains(lesson.board.verdict.text, cases[i].verdict);
    }
}

static void a_rough_drag_reaches_a_case_that_needs_exact_numbers(void **state)
{
    open_lesson("crossing");
    drag(2, (Vec3){-0.96, -0.54, 0});
    drag(3, (Vec3){2.93, 1.55, 0});
    assert_contains(lesson.board.verdict.text, "Collinear and overlapping");
}

static void a_lifted_segment_crosses_only_within_the_tolerance(void **state)
{
    open_lesson("crossing");
    lesson.state.sliders[1] = 0.4;
    for (int i = 0; i < 2; i++) {
        lesson.state.sliders[0] = i ? 0.41 : 0.39;
        assert_true(lesson_update(&lesson));
        assert_shows("s =", 7.0 / 12);
        assert_shows("gap", 0.4);
        assert_string_equal(value_of("segmarch"), i ? "cross" : "none");
        assert_contains(lesson.board.verdict.text, i ? "tolerance" : "Skew");
    }
}

// With k = 1 and a radius of 0.3, a point 0.8 from an axis has a weight of 1/8.
static void a_straight_joint_grows_a_bead_only_when_it_is_left_in(void **state)
{
    open_lesson("blend");
    lesson.state.sliders[0] = 1;
    set_points((Vec3[]){{-2, 0, 0}, {0, 0, 0}, {2, 0, 0}, {0, 0.8, 0}}, 4);
    assert_shows("a to b", 0.125);
    assert_shows("S =", 0.125);
    assert_shows("field", 0.5);
    lesson_choose(&lesson, 1);
    assert_shows("S =", 0.25);
    assert_shows("field", 1 - cbrt(0.25));
    lesson_choose(&lesson, 0);
    set_points((Vec3[]){{0, 2, 0}, {0, 0, 0}, {2, 0, 0}, {0.8, 0.8, 0}}, 4);
    double sum = 0.25 - pow(1.3 - 0.8 * sqrt(2), 3);
    assert_shows("S =", sum);
    assert_shows("field", 1 - cbrt(sum));
}

// The point is 0.1 outside the capsule's end, and 0.2 inside the ball.
static void a_cut_and_a_union_follow_their_formulas(void **state)
{
    open_lesson("cuts");
    set_points((Vec3[]){{-2.6, 0, 0}, {-2.6, -0.7, 0}}, 2);
    assert_shows("f,", 0.1);
    assert_shows("g,", -0.2);
    assert_shows("sharp", 0.2);
    assert_shows("h =", 0.75);
    assert_shows("field", 0.2 + 0.1 * 0.75 * 0.75);
    lesson_choose(&lesson, 0);
    assert_shows("sharp", -0.2);
    assert_shows("h =", 0.25);
    assert_shows("field", -0.2 - 0.1 * 0.25 * 0.25);
}

static void every_excerpt_is_in_its_file(void **state)
{
    for (int i = 0; i < LESSON_COUNT; i++) {
        for (int j = 0; j < LESSON_MAX_EXCERPTS && (j == 0 || lesson_plans[i]->excerpts[j].file); j++) {
            Excerpt excerpt = lesson_plans[i]->excerpts[j];
            Span lines = excerpt_lines(excerpt);
            char text[2048];
            (void)snprintf(text, sizeof text, "%.*s", (int)lines.size, lines.bytes);
            assert_contains(text, excerpt.first);
            assert_contains(
                scratch_read(message_format(SOURCE_FOLDER "/%s/%s", excerpt_folder(excerpt), excerpt.file).text, NULL),
                text);
            assert_true(text[lines.size - 1] == '}' || strchr(strrchr(text, '\n') ? strrchr(text, '\n') : text, ';'));
        }
    }
}

static void no_label_covers_a_point_wherever_the_points_are_dragged(void **state)
{
    Random random = {7};
    for (int turn = 0; turn < 300; turn++) {
        if (turn % 60 == 0)
            open_lesson(lesson_plans[turn / 60]->name);
        int count = 0;
        while (count < LESSON_MAX_POINTS && lesson.plan->point_names[count])
            count++;
        drag((int)random_below(&random, (uint32_t)count),
             (Vec3){random_between(&random, -4, 4), random_between(&random, -3, 3), 0});
        LabelLayout layout = {.view = &lesson.view};
        for (int i = 0; i < count; i++)
            label_layout_avoid(&layout, lesson.state.points[i], lesson.state.points[i]);
        for (const Mark *mark = lesson.board.marks; mark < lesson.board.marks + lesson.board.mark_count; mark++) {
            Pixel at;
            if (mark->kind != MARK_LABEL || !viewport_project(&lesson.view, mark->a, &at))
                continue;
            PixelBox box = label_layout_place(&layout, at, 12 + 7.0 * (double)strlen(mark->text));
            assert_true(box.low.x >= lesson.view.covered.left_px - 1e-9 &&
                        box.high.y <= 640 - lesson.view.covered.bottom_px + 1e-9);
            for (int i = 0; i < count && viewport_project(&lesson.view, lesson.state.points[i], &at); i++)
                assert_true(at.x < box.low.x - 8 || at.x > box.high.x + 8 || at.y < box.low.y - 8 ||
                            at.y > box.high.y + 8);
        }
    }
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, close_lesson)
    const struct CMUnitTest tests[] = {
        TEST(the_distance_is_clamped_at_either_end),
        TEST(both_marches_find_the_ball_and_grazing_slows_only_one),
        TEST(each_case_of_a_crossing_has_its_numbers),
        TEST(a_rough_drag_reaches_a_case_that_needs_exact_numbers),
        TEST(a_lifted_segment_crosses_only_within_the_tolerance),
        TEST(a_straight_joint_grows_a_bead_only_when_it_is_left_in),
        TEST(a_cut_and_a_union_follow_their_formulas),
        TEST(every_excerpt_is_in_its_file),
        TEST(no_label_covers_a_point_wherever_the_points_are_dragged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
