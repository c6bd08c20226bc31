// Sorting plain numbers.
#pragma once

#include <stddef.h>

// Least first. None may be NaN.
void sort_doubles(double *values, size_t count);
