// Counts and lengths as the panels show them.
#pragma once

#include <stdint.h>

typedef struct {
    char text[32];
} CountText;

// "22,934"
CountText count_text(uint64_t count);

// Four digits, or all the whole ones: "0.1235", "22,934".
CountText length_text(double length);
