#include "base/text/decimal.h"

#include <double-conversion/double-conversion.h>
#include <fast_float/fast_float.h>

using Converter = double_conversion::DoubleToStringConverter;

bool decimal_parse(const char *start, const char *end, char mark, double *value)
{
    const fast_float::parse_options options(fast_float::chars_format::general, mark);
    // The error code is no guide: some versions set it for a number that only rounds to 0.
    return start < end && fast_float::from_chars_advanced(start, end, *value, options).ptr == end;
}

static Decimal digits_of(double value, Converter::DtoaMode mode, int count)
{
    Decimal decimal;
    bool negative;
    Converter::DoubleToAscii(value, mode, count, decimal.digits, sizeof decimal.digits, &negative, &decimal.count,
                             &decimal.whole);
    return decimal;
}

Decimal decimal_shortest(double value)
{
    return digits_of(value, Converter::SHORTEST, 0);
}

Decimal decimal_rounded(double value, int count)
{
    return digits_of(value, Converter::PRECISION, count);
}
