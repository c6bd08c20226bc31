#include "viewer/ui/number_text.h"

#include <math.h>
#include <stdio.h>

CountText count_text(size_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%zu", count);
    CountText result = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            result.text[at++] = ',';
        result.text[at++] = digits[i];
    }
    return result;
}

CountText length_text(double length)
{
    if (length >= 1e4 && length < 1e9)
        return count_text((size_t)round(length));
    CountText result;
    (void)snprintf(result.text, sizeof result.text, "%.4g", length);
    return result;
}
