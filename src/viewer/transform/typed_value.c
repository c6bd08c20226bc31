#include "viewer/transform/typed_value.h"

static void evaluate(TypedValue *typed, NumberRule rule)
{
    size_t size = strlen(typed->text);
    while (size > 0 && !typed_number_parse((Span){typed->text, size}, rule, &typed->value, NULL))
        size--;
    typed->given = size > 0;
    typed->skipped = 0;
}

static void append_utf8(TypedValue *typed, unsigned character)
{
    static const unsigned lead_bits[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned trailing = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    size_t size = strlen(typed->text);
    if (size + trailing + 1 >= sizeof typed->text)
        return; // The text is already refused as too long.
    typed->text[size++] = (char)(lead_bits[trailing] | character >> 6 * trailing);
    while (trailing-- > 0)
        typed->text[size++] = (char)(0x80 | (character >> 6 * trailing & 0x3f));
    typed->text[size] = '\0';
}

void typed_value_append(TypedValue *typed, unsigned character, NumberRule rule)
{
    if (character == ' ' && !typed->text[0])
        return;
    if (typed->skipped && typed->text[0])
        append_utf8(typed, typed->skipped);
    append_utf8(typed, character);
    evaluate(typed, rule);
}

void typed_value_erase(TypedValue *typed, NumberRule rule)
{
    size_t size = strlen(typed->text);
    while (size > 0 && (typed->text[--size] & 0xc0) == 0x80)
        continue;
    typed->text[size] = '\0';
    evaluate(typed, rule);
}

bool typed_value_check(const TypedValue *typed, NumberRule rule, Error *error)
{
    double value;
    return !typed->text[0] || typed_number_parse(span_of(typed->text), rule, &value, error);
}
