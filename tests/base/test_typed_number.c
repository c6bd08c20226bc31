#include "testing.h"

#include "base/allocate.h"
#include "base/text/typed_number.h"

static const NumberRule ANY = {"X", -1e15, 1e15, false};

static void assert_reads(const char *text, NumberRule rule, double expected)
{
    double value = NAN;
    Error error;
    if (!typed_number_parse(span_of(text), rule, &value, &error))
        fail_msg("%s", error.text);
    assert_near(value, expected, 0);
    assert_int_equal(!!signbit(value), !!signbit(expected));
}

static void assert_refused(const char *text, NumberRule rule, const char *cause)
{
    double value = 7;
    Error error = {""};
    if (typed_number_parse(span_of(text), rule, &value, &error) || !strstr(error.text, cause))
        fail_msg("\"%s\" gave %g and '%s', not '%s'", text, value, error.text, cause);
    assert_near(value, 7, 0);
}

static void sums_follow_the_usual_order(void **state)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"10/4", 2.5}, {" 1 + 2*3 ", 7}, {"(1+2)*3", 9},      {"8/4/2", 1}, {"5-2-1", 2},  {"-2*-3", 6},
                 {"+.5", 0.5},  {"1e-3", 0.001},  {"2.5e-1-1", -0.75}, {"-0", 0},    {"1E+2", 100}, {"-(1-3)", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_reads(cases[i].text, ANY, cases[i].value);
}

static void a_comma_is_read_only_where_it_has_one_meaning(void **state)
{
    assert_reads("1,5*2", ANY, 3);
    assert_reads("0,125", ANY, 0.125);
    assert_reads("1,0625", ANY, 1.0625);
    assert_reads("1234,125", ANY, 1234.125);
    assert_reads("1,000,000", ANY, 1e6);
    assert_reads("1,000.5", ANY, 1000.5);
    assert_refused("1,000", ANY, "X \"1,000\" could mean two things: type 1000 or 1.000");
    assert_refused("2*-22,934", ANY, "type 22934 or 22.934");
    assert_refused("1,000e3", ANY, "could mean two things");
    assert_refused("1.000,5", ANY, "write it like 1234.5");
    assert_refused("1,00,000", ANY, "write it like 1234.5");
    assert_refused("1,5.2", ANY, "write it like 1234.5");
}

static void an_error_names_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {" ", "needs a number"},  {"1+", "unfinished"},     {"(1", "unfinished"},        {"1e-", "unfinished"},
        {"-.", "unfinished"},     {"*2", "not a number"},   {"1)", "not a number"},      {"1 000", "not a number"},
        {"2(3)", "not a number"}, {"1..2", "not a number"}, {"nan", "not a number"},     {"3 mm", "not a number"},
        {"e", "not a number"},    {"0/0", "by zero"},       {"1/(1/0)", "by zero"},      {"1e999", "too large"},
        {"1e-999", "too small"},  {"inf", "not a number"},  {"1e308*1e308", "too large"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], ANY, cases[i][1]);
}

static void a_value_outside_the_rule_is_refused(void **state)
{
    const NumberRule radius = {"Radius", 0, 1e15, false}, count = {"Count", 2, 1000, true};
    assert_reads("0", radius, 0);
    assert_reads("1e3", count, 1000);
    assert_refused("-1", radius, "Radius must be a number from 0 to 1e15, got \"-1\"");
    assert_refused("2000", count, "Count must be a whole number from 2 to 1000, got \"2000\"");
    assert_refused("2.5", count, "whole number");
}

static void text_that_a_buffer_cut_short_is_refused(void **state)
{
    char full[TYPED_NUMBER_CAPACITY] = "";
    memset(full, '0', sizeof full - 4); // A character of four bytes would not have fitted after these.
    assert_refused(full, ANY, "too long");
    full[TYPED_NUMBER_MAX_LENGTH] = '\0';
    assert_reads(full, ANY, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_follow_the_usual_order),
        cmocka_unit_test(a_comma_is_read_only_where_it_has_one_meaning),
        cmocka_unit_test(an_error_names_the_cause),
        cmocka_unit_test(a_value_outside_the_rule_is_refused),
        cmocka_unit_test(text_that_a_buffer_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
