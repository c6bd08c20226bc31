// The parser and the suggestions, on a command of the test's own.
#include "base/allocate.h"
#include "cli/usage/arguments.h"
#include "program.h"

enum { OUTPUT, SIZE, KIND, COUNT, GAP, CELL, JSON };

static const Command command = {
    .name = "try",
    .operands = {"IN..."},
    .example = "segmarch try in -o out",
    .reads_scene = true,
    .flags = {[OUTPUT] = {"output", FLAG_TEXT, "OUT", .letter = 'o', .required = true},
              [SIZE] = {"size", FLAG_SIZE, "WxH", .fallback = "640x480"},
              [KIND] = {"kind", FLAG_CHOICE, "gpu|plain|cpu", .fallback = "plain", .implied = "cpu"},
              [COUNT] = {"count", FLAG_COUNT, "N", .limit = 1000},
              [GAP] = {"gap", FLAG_NUMBER, "G", .fallback = "0.5"},
              [CELL] = {"cell", FLAG_POSITIVE, "C", .limit = 10},
              [JSON] = {.name = "json", .kind = FLAG_SWITCH}},
};

static Arguments arguments;
static Error error;

#define parse(...) arguments_parse(&command, (char *[]){__VA_ARGS__, NULL}, &arguments, &error)

#define assert_rejected(parsed, part)                                                                                  \
    do {                                                                                                               \
        assert_int_equal(parsed, PARSED_ERROR);                                                                        \
        assert_contains(error.text, part);                                                                             \
    } while (0)

static void absent_flags_take_their_defaults(void **state)
{
    assert_int_equal(parse("in", "-o", "out"), PARSED_RUN);
    assert_string_equal(arguments.operands[0], "in");
    assert_null(arguments.operands[1]);
    assert_string_equal(arguments.values[OUTPUT].text, "out");
    assert_int_equal(arguments.values[SIZE].height, 480);
    assert_int_equal(arguments.values[KIND].choice, 1);
    assert_near(arguments.values[GAP].number, 0.5, 0);
    assert_false(arguments.values[SIZE].given || arguments.values[JSON].given || arguments.blend.given);
}

static void flags_come_in_any_order_and_either_form(void **state)
{
    assert_int_equal(parse("--size=3x16384", "--json", "-", "--kind", "cpu", "--output=a=b", "more", "--count", "1e3",
                           "--blend", "0", "--radius=.25", "--gap", "1", "--gap", "2"),
                     PARSED_RUN);
    assert_string_equal(arguments.operands[0], "-");
    assert_string_equal(arguments.files[1], "more");
    assert_string_equal(arguments.values[OUTPUT].text, "a=b");
    assert_int_equal(arguments.values[SIZE].width, 3);
    assert_int_equal(arguments.values[SIZE].height, 16384);
    assert_int_equal(arguments.values[KIND].choice, 2);
    assert_near(arguments.values[COUNT].number, 1000, 0);
    assert_near(arguments.values[GAP].number, 2, 0);
    assert_near(arguments.radius.number, 0.25, 0);
    assert_true(arguments.values[JSON].given && arguments.blend.given);
}

static void a_flag_may_imply_its_value(void **state)
{
    assert_int_equal(parse("in", "--kind", "-o", "out"), PARSED_RUN);
    assert_int_equal(arguments.values[KIND].choice, 2);
    assert_int_equal(parse("in", "-o", "out", "--kind"), PARSED_RUN);
    assert_int_equal(arguments.values[KIND].choice, 2);
}

static void two_dashes_end_the_flags(void **state)
{
    assert_int_equal(parse("-o", "out", "--", "--help", "-x"), PARSED_RUN);
    assert_string_equal(arguments.operands[0], "--help");
    assert_string_equal(arguments.files[1], "-x");
}

static void help_wins_over_any_mistake(void **state)
{
    assert_int_equal(parse("--wrong", "--size", "0", "--help"), PARSED_HELP);
    assert_int_equal(parse("-h"), PARSED_HELP);
}

static void numbers_are_read_strictly(void **state)
{
    char *wrong[] = {"-1", "1x", " 1", "1 ", "nan", "inf", "0x10", "1e999", "2e15", "1,000", ".", "1e", "1.2.3"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_rejected(parse("in", "-o", "out", "--blend", wrong[i]),
                        scratch_printf("--blend must be a number from 0 to 1e+15, got \"%s\"", wrong[i]));
    assert_rejected(parse("--count", "0"), "a whole number from 1 to 1000");
    assert_rejected(parse("--count", "1001"), "a whole number from 1 to 1000");
    assert_rejected(parse("--count", "1.5"), "a whole number from 1 to 1000");
    assert_rejected(parse("--cell", "0"), "a number above 0, up to 10");
    assert_int_equal(parse("in", "-o", "out", "--radius", "-0"), PARSED_RUN);
    assert_false(signbit(arguments.radius.number));
}

static void sizes_are_read_strictly(void **state)
{
    char *wrong[] = {"640", "640x", "x480", "0x480", "640x0", "-1x4", "4x-1", "4x4x4", "4.0x4", "4 x4"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_rejected(parse("--size", wrong[i]), "such as 1280x720");
    assert_rejected(parse("--size", "16385x1"), "the limit of 16384x16384");
    assert_rejected(parse("--size", "1x99999999999999999999999"), "the limit of 16384x16384");
}

static void what_is_missing_or_extra_is_named(void **state)
{
    assert_rejected(parse("-o", "out"), "try needs IN..., as in: segmarch try in -o out");
    assert_rejected(parse("in"), "try needs -o OUT");
    assert_rejected(parse("in", "-o"), "--output needs a value");
    assert_rejected(parse("in", "-o", "--json"), "--output needs a value");
    assert_rejected(parse("in", "--output="), "--output needs a value");
    assert_rejected(parse("in", "--json=yes"), "--json takes no value");
    assert_rejected(arguments_parse(command_find("repair"), (char *[]){"a", "b", "c", NULL}, &arguments, &error),
                    "unexpected argument \"b\"");
    assert_rejected(parse("", "-o", "out"), "cannot be empty");
}

static void mistyped_words_get_a_suggestion(void **state)
{
    assert_rejected(parse("--szie", "1x1"), "unknown flag --szie; did you mean --size?");
    assert_rejected(parse("--raduis=1"), "unknown flag --raduis; did you mean --radius?");
    assert_rejected(parse("--out", "x"), "did you mean --output?");
    assert_rejected(parse("-json"), "did you mean --json?");
    assert_rejected(parse("--JSON"), "did you mean --json?");
    assert_rejected(parse("--kind", "plian"), "one of gpu|plain|cpu, got \"plian\"; did you mean plain?");
    assert_rejected(parse("--marmalade"), "unknown flag --marmalade; see segmarch try --help");
    assert_rejected(parse("--a-flag-that-is-far-longer-than-any-real-one"), "see segmarch try --help");
    assert_rejected(parse("--=1"), "unknown flag --;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absent_flags_take_their_defaults), cmocka_unit_test(flags_come_in_any_order_and_either_form),
        cmocka_unit_test(a_flag_may_imply_its_value),       cmocka_unit_test(two_dashes_end_the_flags),
        cmocka_unit_test(help_wins_over_any_mistake),       cmocka_unit_test(numbers_are_read_strictly),
        cmocka_unit_test(sizes_are_read_strictly),          cmocka_unit_test(what_is_missing_or_extra_is_named),
        cmocka_unit_test(mistyped_words_get_a_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
