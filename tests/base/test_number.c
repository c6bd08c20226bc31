#include "base/allocate.h"
#include "base/text/number.h"
#include "program.h"

#include <float.h>
#include <stdio.h>

// The C library is the reference: its conversions are correctly rounded.
static void assert_parses_like_strtod(const char *text)
{
    double value, expected = strtod(text, NULL);
    bool parsed = number_parse(span_of(text), &value);
    if (parsed != (bool)isfinite(expected) || (parsed && (value != expected || !signbit(value) != !signbit(expected))))
        fail_msg("%s is read as %a, not %a", text, value, expected);
}

static double random_double(Random *random)
{
    bool everyday = random_below(random, 8) > 0;
    int exponent = everyday ? (int)random_below(random, 100) - 45 : (int)random_below(random, 2097) - 1074;
    double mantissa = random_below(random, 16) ? random_between(random, 1, 2) : 1;
    return ldexp(random_below(random, 2) ? mantissa : -mantissa, exponent);
}

static void decimals_give_the_nearest_double(void **state)
{
    Random random = {1};
    for (int i = 0; i < 200000; i++) {
        char text[512];
        int digits = (int)random_below(&random, 24);
        (void)snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", digits, random_double(&random));
        assert_parses_like_strtod(text);
    }
}

static void halfway_cases_round_to_even_unless_any_digit_follows(void **state)
{
    const char *half = "1.00000000000000011102230246251565404236316680908203125";
    const char *cases[] = {"9007199254740993",
                           "9007199254740995",
                           "4503599627370496.5",
                           "4503599627370497.5",
                           "4503599627370496.501",
                           "2.4703282292062327e-324",
                           "2.4703282292062328e-324",
                           "1.7976931348623158e308",
                           "1.7976931348623159e308",
                           "1e-99999999999999999999",
                           "0e99999999999999999999",
                           "-0",
                           "+.5",
                           "5.",
                           half,
                           scratch_printf("%s%02000d", half, 0),
                           scratch_printf("%s%02000d", half, 1),
                           scratch_printf("0.%02000de2000", 7)};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_parses_like_strtod(cases[i]);
}

static void anything_but_a_decimal_is_refused(void **state)
{
    const char *cases[] = {"",     "-",    ".",     "e5",    "1e",       "1e+",       "nan",      "inf",
                           "0x10", "1 ",   " 1",    "1f",    "--1",      "+-1",       "++1",      "+",
                           "+inf", "1..2", "1,2.3", "1e2.5", "1234567:", "1234567/9", "12345678x"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value;
        if (number_parse(span_of(cases[i]), &value))
            fail_msg("\"%s\" is read as %g", cases[i], value);
    }
}

static void whole_numbers_are_exact_in_any_spelling(void **state)
{
    const struct {
        const char *text;
        int64_t value;
    } cases[] = {{"1.000000", 1},
                 {"1e+00", 1},
                 {"-1,000", -1},
                 {"1.292000000000000000000000e+03", 1292},
                 {"7.20575940599459782e+17", 720575940599459782},
                 {"9223372036854775807", INT64_MAX},
                 {"-9223372036854775808", INT64_MIN},
                 {"0e999999999", 0},
                 {"+0.012e4", 120}};
    int64_t value;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(number_parse_integer(span_of(cases[i].text), &value));
        assert_int_equal(value, cases[i].value);
        char text[32];
        *number_write_integer(text, value) = '\0';
        assert_string_equal(text, scratch_printf("%lld", (long long)value));
    }
    const char *refused[] = {"1.5",  "1e-1",   "9223372036854775808", "18446744073709551617",
                             "1e19", "1e-999", "9007199254740993.5",  "1.00000000000000000000001",
                             ""};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(number_parse_integer(span_of(refused[i]), &value));
}

static int significant_digits(const char *text)
{
    int count = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text >= '1' && *text <= '9')
            count += zeros + 1;
        zeros = *text == '0' && count > 0 ? zeros + 1 : *text == '.' ? zeros : 0;
    }
    return count;
}

static void doubles_are_written_exactly_and_no_longer_than_needed(void **state)
{
    Random random = {2};
    for (int i = 0; i < 100000; i++) {
        char text[sizeof(NumberText)];
        (void)snprintf(text, sizeof text, "%.*e", (int)random_below(&random, 20), random_double(&random));
        double value = strtod(text, NULL);
        NumberText written = number_text(value);
        if (!isfinite(value))
            continue;
        if (strtod(written.text, NULL) != value)
            fail_msg("%a is written as %s", value, written.text);
        int digits = significant_digits(written.text);
        (void)snprintf(text, sizeof text, "%.*e", digits > 1 ? digits - 2 : 0, value);
        if (digits > 1 && strtod(text, NULL) == value)
            fail_msg("%s could have been %s", written.text, text);
        *number_write_plain(text, value) = '\0';
        assert_true(!strchr(text, 'e') && strtod(text, NULL) == value);
    }
}

static void numbers_look_as_people_write_them(void **state)
{
    const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "-0"},
                 {100, "100"},
                 {0.1, "0.1"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {1e-6, "0.000001"},
                 {-1.5e-7, "-1.5e-7"},
                 {1e15, "1000000000000000"},
                 {1e21, "1e21"},
                 {0x1p-25, "2.9802322387695313e-8"}, // halfway between ...312 and ...313
                 {0x1p-44, "5.684341886080802e-14"},
                 {DBL_TRUE_MIN, "5e-324"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(number_text(cases[i].value).text, cases[i].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_give_the_nearest_double),
        cmocka_unit_test(halfway_cases_round_to_even_unless_any_digit_follows),
        cmocka_unit_test(anything_but_a_decimal_is_refused),
        cmocka_unit_test(whole_numbers_are_exact_in_any_spelling),
        cmocka_unit_test(doubles_are_written_exactly_and_no_longer_than_needed),
        cmocka_unit_test(numbers_look_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
