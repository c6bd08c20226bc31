#include "viewer/transform/typed_value.h"

#include "base/text/arithmetic.h"

#include <string.h>

bool typed_value_accepts(unsigned character)
{
    return character > 0 && character < 0x80 && strchr("0123456789.,+-*/()", (int)character);
}

static void evaluate(TypedValue *typed)
{
    size_t whole = strlen(typed->text), size = whole;
    while (size > 0 && !arithmetic_evaluate((Span){typed->text, size}, &typed->value))
        size--;
    typed->given = size > 0;
    typed->valid = typed->given && size == whole;
}

void typed_value_append(TypedValue *typed, unsigned character)
{
    size_t size = strlen(typed->text);
    if (size + 1 < sizeof typed->text)
        typed->text[size] = (char)(character == ',' ? '.' : character); // Many keypads have only a comma.
    evaluate(typed);
}

void typed_value_erase(TypedValue *typed)
{
    if (typed->text[0])
        typed->text[strlen(typed->text) - 1] = '\0';
    evaluate(typed);
}
