// Correctly rounded conversion between doubles and decimal digits, by fast_float and double-conversion. For number.c.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// False unless a number with this decimal mark, and with no plus sign, fills the text. It may be infinite or NaN.
bool decimal_parse(const char *start, const char *end, char mark, double *value);

typedef struct {
    char digits[18];
    int count;
    int whole; // how many digits stand before the point; may be negative, or more than `count`
} Decimal;

// Both are for finite values, and ignore the sign.
Decimal decimal_shortest(double value);           // that reads back as the same double; a tie goes to the even digit
Decimal decimal_rounded(double value, int count); // to at most 17 digits; a tie goes up

#ifdef __cplusplus
}
#endif
