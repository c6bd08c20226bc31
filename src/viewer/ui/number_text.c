#include "viewer/ui/number_text.h"

#include <math.h>
#include <stdio.h>

CountText count_text(uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%llu", (unsigned long long)count);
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
    if (length >= 9999.5 && length < 1e15)
        return count_text((uint64_t)round(length));
    CountText result;
    if (length >= 1e-9 && length < 1e-4)
        (void)snprintf(result.text, sizeof result.text, "%.*f", 3 - (int)floor(log10(length)), length);
    else
        (void)snprintf(result.text, sizeof result.text, "%.4g", length);
    return result;
}
