// Numbers to and from text, exactly, and the same in every locale.
#pragma once

#include "base/text/span.h"

#include <stdint.h>

// The nearest double to a decimal such as -1.5, .5 or 2E-3, which must fill the text. The decimal mark may be a point
// or a comma. False for anything else, and for what is too large to be finite.
bool number_parse(Span text, double *value);

// The same for a whole number in any of those spellings, such as 12, 12.000 or 1.2e+01, without rounding.
bool number_parse_integer(Span text, int64_t *value);

typedef struct {
    size_t size;
    char text[352]; // ends with a NUL; has room for the smallest double written out in full
} NumberText;

// The shortest decimal that reads back as the same double, with an exponent only below 1e-6 and from 1e21. What is
// finite is valid JSON. The result lives to the end of the expression: printf("%s", number_text(x).text).
NumberText number_text(double value);

// For bulk output: these write at most sizeof(NumberText) bytes, with no NUL, and return the end.
char *number_write(char *out, double value);
char *number_write_plain(char *out, double value); // never with an exponent
char *number_write_integer(char *out, int64_t value);
