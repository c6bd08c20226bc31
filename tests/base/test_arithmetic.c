#include "testing.h"

#include "base/allocate.h"
#include "base/text/arithmetic.h"

static void sums_follow_the_usual_order(void **state)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"10/4", 2.5}, {" 1 + 2*3 ", 7}, {"(1+2)*3", 9},      {"8/4/2", 1}, {"5-2-1", 2},  {"-2*-3", 6},
                 {"+.5", 0.5},  {"1,5*2", 3},     {"2.5e-1-1", -0.75}, {"-0", 0},    {"1E+2", 100}, {"-(1-3)", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = NAN;
        assert_true(arithmetic_evaluate(span_of(cases[i].text), &value));
        assert_near(value, cases[i].value, 0);
        assert_int_equal(!!signbit(value), !!signbit(cases[i].value));
    }
}

static void what_is_no_sum_is_refused(void **state)
{
    char deep[4001] = "";
    memset(deep, '(', sizeof deep - 1);
    const char *const cases[] = {"",    " ",    "1+",      "*2",          "(1",  "1)",  "1 2",  "2(3)",  "1/0",
                                 "0/0", "1..2", "1/(1/0)", "1e308*1e308", "nan", "inf", "3 mm", "mixed", deep};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = 7;
        assert_false(arithmetic_evaluate(span_of(cases[i]), &value));
        assert_near(value, 7, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_follow_the_usual_order),
        cmocka_unit_test(what_is_no_sum_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
