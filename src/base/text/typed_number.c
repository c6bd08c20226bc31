// A recursive descent parser. The first fault is kept as the cause, and evaluates to NaN.
#include "base/text/typed_number.h"

#include "base/text/number.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    Span rest;
    Message cause; // empty until there is a fault
} Parser;

static double fail(Parser *parser, Message cause)
{
    if (!parser->cause.text[0])
        parser->cause = cause;
    return NAN;
}

static double fail_here(Parser *parser)
{
    return fail(parser,
                parser->rest.size == 0 ? message_format("is unfinished") : message_format("is not a number or a sum"));
}

static bool take(Parser *parser, char symbol)
{
    parser->rest = span_trim_start(parser->rest);
    if (parser->rest.size == 0 || parser->rest.bytes[0] != symbol)
        return false;
    parser->rest = span_from(parser->rest, 1);
    return true;
}

static size_t count_digits(Span text)
{
    size_t count = 0;
    while (count < text.size && char_is_digit(text.bytes[count]))
        count++;
    return count;
}

// How many commas a number has, if they all stand where thousands separators would. Otherwise 0.
static int count_thousands_commas(Span number)
{
    size_t lead = count_digits(number);
    if (lead == 0 || lead > 3 || number.bytes[0] == '0')
        return 0;
    int count = 0;
    Span rest = span_from(number, lead);
    for (; span_starts_with(rest, ",") && count_digits(span_from(rest, 1)) == 3; count++)
        rest = span_from(rest, 4);
    return span_has(rest, ',') ? 0 : count;
}

typedef struct {
    char text[TYPED_NUMBER_CAPACITY];
} Spelling;

// A `replacement` of 0 leaves the commas out.
static Spelling replace_commas(Span number, char replacement)
{
    Spelling spelling = {""};
    for (size_t i = 0, size = 0; i < number.size; i++)
        if (number.bytes[i] != ',' || replacement)
            spelling.text[size++] = (char)(number.bytes[i] == ',' ? replacement : number.bytes[i]);
    return spelling;
}

static bool continues_number(Span text, size_t at)
{
    char c = text.bytes[at];
    bool signs_exponent = (c == '+' || c == '-') && at > 0 && char_to_lower(text.bytes[at - 1]) == 'e';
    return char_is_digit(c) || c == '.' || c == ',' || (at > 0 && char_to_lower(c) == 'e') || signs_exponent;
}

static double take_number(Parser *parser)
{
    Span number = {parser->rest.bytes, 0};
    while (number.size < parser->rest.size && continues_number(parser->rest, number.size))
        number.size++;
    parser->rest = span_from(parser->rest, number.size);
    int commas = count_thousands_commas(number);
    if (commas == 1 && !span_has(number, '.'))
        return fail(parser, message_format("could mean two things: type %s or %s", replace_commas(number, 0).text,
                                           replace_commas(number, '.').text));
    Spelling plain = replace_commas(number, commas > 0 ? 0 : '.');
    double value = 0;
    if (number_parse(span_of(plain.text), &value)) {
        bool underflows = value == 0 && strcspn(plain.text, "123456789") < strcspn(plain.text, "eE");
        return underflows ? fail(parser, message_format("is too small to hold")) : value;
    }
    if (number.size == 0 || span_is(number, ".") || span_is(number, ",") ||
        strchr("eE+-", number.bytes[number.size - 1]))
        return fail_here(parser);
    return fail(parser, isinf(value) ? message_format("is too large to hold")
                                     : message_format("is not a number: write it like 1234.5"));
}

static double take_sum(Parser *parser);

// The limit on the text's length bounds the recursion.
static double take_factor(Parser *parser)
{
    if (take(parser, '-'))
        return -take_factor(parser);
    if (take(parser, '+'))
        return take_factor(parser);
    if (!take(parser, '('))
        return take_number(parser);
    double value = take_sum(parser);
    return take(parser, ')') ? value : fail_here(parser);
}

static double take_product(Parser *parser)
{
    double value = take_factor(parser);
    for (;;) {
        if (take(parser, '*')) {
            value *= take_factor(parser);
        } else if (take(parser, '/')) {
            double divisor = take_factor(parser);
            value = divisor == 0 ? fail(parser, message_format("divides by zero")) : value / divisor;
        } else {
            return value;
        }
    }
}

static double take_sum(Parser *parser)
{
    double value = take_product(parser);
    for (;;) {
        if (take(parser, '+'))
            value += take_product(parser);
        else if (take(parser, '-'))
            value -= take_product(parser);
        else
            return isfinite(value) ? value : fail(parser, message_format("is too large to hold"));
    }
}

// 1e15 rather than 1e+15.
static Spelling spell_limit(double limit)
{
    Spelling spelling;
    (void)snprintf(spelling.text, sizeof spelling.text, "%.10g", limit);
    char *plus = strchr(spelling.text, '+');
    if (plus)
        memmove(plus, plus + 1, strlen(plus));
    return spelling;
}

bool typed_number_parse(Span text, NumberRule rule, double *value, Error *error)
{
    if (text.size > TYPED_NUMBER_MAX_LENGTH)
        return error_set(error, "%s \"%.12s...\" is too long: the limit is %d characters", rule.name, text.bytes,
                         TYPED_NUMBER_MAX_LENGTH);
    text = span_trim(text);
    if (text.size == 0)
        return error_set(error, "%s needs a number", rule.name);
    Parser parser = {.rest = text};
    double result = take_sum(&parser);
    if (parser.rest.size > 0)
        fail_here(&parser);
    if (parser.cause.text[0])
        return error_set(error, "%s \"%.*s\" %s", rule.name, SPAN_SHOWN(text), parser.cause.text);
    if (result < rule.least || result > rule.most || (rule.whole && result != floor(result)))
        return error_set(error, "%s must be a %snumber from %s to %s, got \"%.*s\"", rule.name,
                         rule.whole ? "whole " : "", spell_limit(rule.least).text, spell_limit(rule.most).text,
                         SPAN_SHOWN(text));
    *value = result == 0 ? 0 : result;
    return true;
}
