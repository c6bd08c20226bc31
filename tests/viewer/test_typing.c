// Numbers typed during a gesture: what is committed is what was typed, or else nothing.
#include "sculptor.h"

#include "base/allocate.h"
#include "scratch.h"

static const char stick[] = "node 1 0 0 0 .2\nnode 2 1 0 0 .2\nsegment 1 2\n";

static void start(void)
{
    open_text("a.seg", stick);
    select_nodes(2);
}

static void type_and_enter(const char *text)
{
    hands_type(&editor, text);
    hands_key(&editor, KEY_ENTER, 0);
}

static void send_key(int key, unsigned character)
{
    hands_send(&editor, (Input){.kind = INPUT_KEY, .key = key, .character = character});
}

// The hint line says why, and neither Enter nor a click commits.
static void assert_refused(const char *cause)
{
    hands_key(&editor, KEY_ENTER, 0);
    hands_click(&editor, at(3, 3));
    assert_int_equal(editor.mode, MODE_TRANSFORM);
    assert_true(hints_of(&editor).is_problem);
    if (!strstr(hints_of(&editor).headline, cause))
        fail_msg("expected '%s' in '%s'", cause, hints_of(&editor).headline);
    hands_key(&editor, KEY_ESCAPE, 0);
    assert_int_equal(editor.session.history.step_count, 0);
}

static void a_move_goes_as_far_as_typed(void **state)
{
    static const struct {
        const char *keys;
        double y;
    } cases[] = {{"gy1e-3", 0.001}, {"gy 2.5e1", 25},   {"gy1,5", 1.5},
                 {"g-10/4y", -2.5}, {"gy(1 + 2)*2", 6}, {"ggy3", 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start();
        type_and_enter(cases[i].keys);
        assert_int_equal(editor.mode, MODE_IDLE);
        assert_near(node(2).position.y, cases[i].y, 0);
    }
}

static void e_is_an_exponent_or_the_next_extrusion(void **state)
{
    start();
    type_and_enter("ey1e-3");
    assert_at(3, 1, 0.001, 0);
    assert_int_equal(editor.session.scene->node_count, 3);
    start();
    type_and_enter("ey1ex2ee3");
    assert_at(3, 1, 1, 0);
    assert_at(4, 3, 1, 0);
    assert_int_equal(editor.session.scene->node_count, 5);
}

static void what_cannot_be_done_as_typed_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"r-1", "from 0 to 1e15, got \"-1\""},
        {"gx1,000", "type 1000 or 1.000"},
        {"gx1 000", "\"1 000\""},
        {"gx5mm", "\"5mm\""},
        {"g2x3", "\"2x3\""},
        {"gx2^3", "\"2^3\""},
        {"gx_5", "\"_5\""},
        {"gx1e", "unfinished"},
        {"gx1e16", "to 1e15"},
        {"gx1e15", "limit"},
        {"gv2", "no direction"},
        {"gx0.000000000000000000000000000000000000000000000000000000000000000000001", "too long"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start();
        hands_type(&editor, cases[i][0]);
        assert_refused(cases[i][1]);
    }
}

static void a_pattern_checks_both_of_its_numbers(void **state)
{
    static const struct {
        Action action;
        const char *count, *size, *cause;
    } cases[] = {{ACTION_REPEAT, "2000", "1", "from 2 to 1000, got \"2000\""},
                 {ACTION_REPEAT, "2.5", "1", "whole number"},
                 {ACTION_RING, "2", "1", "from 3 to 1000"},
                 {ACTION_RING, "8", "-1", "got \"-1\""},
                 {ACTION_ARC, "4", "400", "from -350 to 350"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start();
        select_nodes(1, 2);
        perform(cases[i].action);
        hands_type(&editor, cases[i].count);
        hands_key(&editor, KEY_TAB, 0);
        hands_type(&editor, cases[i].size);
        assert_refused(cases[i].cause);
    }
}

static void any_character_can_be_erased(void **state)
{
    start();
    hands_type(&editor, "gy");
    send_key(0, 0x2212); // a typographic minus
    hands_type(&editor, "5");
    assert_non_null(strstr(hints_of(&editor).headline, "\"−5\""));
    hands_key(&editor, KEY_BACKSPACE, 0);
    hands_key(&editor, KEY_BACKSPACE, 0);
    type_and_enter("4");
    assert_at(2, 1, 4, 0);
}

static void other_layouts_type_the_same_numbers(void **state)
{
    start(); // French: the key of 6 types a minus, and a digit needs Shift.
    hands_type(&editor, "gy");
    send_key('6', 0);
    send_key('-', '-');
    send_key('3', '3');
    type_and_enter("");
    assert_at(2, 1, -3, 0);

    start(); // Russian: a letter's key goes by its place, and its character is Cyrillic.
    send_key('G', 0);
    send_key(0, 0x43f);
    send_key('Y', 0);
    send_key(0, 0x43d);
    type_and_enter("0,25");
    assert_at(2, 1, 0.25, 0);
}

static void a_gesture_from_a_menu_takes_keys_at_once(void **state)
{
    for (const Binding *row = bindings; row < bindings + binding_count; row++) {
        for (int locks = 0; locks < 2 && (row->flags & FOLLOWS_TRAVEL); locks++) {
            const char *results[2];
            for (int from_menu = 0; from_menu < 2; from_menu++) {
                open_text("a.seg", scratch_printf("%snode 3 1 1 0 .2\nsegment 2 3\n", stick)); // a corner, to round
                select_nodes(2);
                if (from_menu)
                    editor_choose(&editor, row->action);
                else
                    perform(row->action);
                hands_type(&editor, locks ? "z4" : "4");
                assert_int_equal(editor.mode, MODE_TRANSFORM);
                results[from_menu] = scene_to_text(editor.session.scene);
            }
            assert_string_equal(results[0], results[1]);
        }
    }
}

// Whatever is typed into a move, it goes by the value that a field would read from the same text, or not at all.
static void a_gesture_reads_what_a_field_would(void **state)
{
    static const char alphabet[] = "0011223456789..,e-+*/( )qm%";
    Random random = {19};
    int accepted = 0;
    for (int trial = 0; trial < 2000; trial++) {
        char text[8] = {(char)('1' + random_below(&random, 9))};
        for (uint32_t i = 1, length = 1 + random_below(&random, 6); i < length; i++)
            text[i] = alphabet[random_below(&random, sizeof alphabet - 1)];
        start();
        type_and_enter(scratch_printf("gy%s", text));
        double value;
        bool valid = typed_number_parse(span_of(text), (NumberRule){"Y", -0.999e15, 0.999e15, false}, &value, NULL);
        assert_int_equal(editor.mode == MODE_IDLE, valid);
        if (valid)
            assert_near(node(2).position.y, value, 0);
        accepted += valid;
    }
    assert_in_range(accepted, 500, 1800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_move_goes_as_far_as_typed),
        TEST(e_is_an_exponent_or_the_next_extrusion),
        TEST(what_cannot_be_done_as_typed_is_refused),
        TEST(a_pattern_checks_both_of_its_numbers),
        TEST(any_character_can_be_erased),
        TEST(other_layouts_type_the_same_numbers),
        TEST(a_gesture_from_a_menu_takes_keys_at_once),
        TEST(a_gesture_reads_what_a_field_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
