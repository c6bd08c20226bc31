// Every stretch of a line that lies inside the solid.
#pragma once

#include "field/local_field.h"
#include "field/shape/part.h"

// Where something that is counted along a line changes.
typedef struct {
    double at, change;
    uint32_t counter;
} LineStep;

void line_steps_sort(LineStep *steps, size_t count);

// Starts zeroed, and can be used for one line after another.
typedef struct {
    Interval *items; // in order
    size_t count;
    double work; // how many times a part was tried

    LocalPart *parts;
    LineStep *steps;
    size_t capacity, part_capacity, step_capacity;
} LineSpans;

// The field must have every part in reach of the interval. Its planes are ignored, so clip the interval to them first.
// `scale` is about the radius of what is sought: walls and gaps under 1e-7 of that are taken for rounding, such as the
// film where a cut's surface lies on a solid's. False when out of memory.
bool line_spans_find(LineSpans *spans, const LocalField *field, Ray ray, Interval interval, double scale);
void line_spans_release(LineSpans *spans);
