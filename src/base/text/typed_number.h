// Numbers and sums as people type them, into a field or during a gesture: 0.2, 1e-3, 10/4, 2*(1.5+0.2).
#pragma once

#include "base/report.h"
#include "base/text/span.h"

// Longer text is refused. Collect the text in a buffer of TYPED_NUMBER_CAPACITY bytes or more: whatever such a buffer
// had to cut short is then too long as well.
enum { TYPED_NUMBER_MAX_LENGTH = 58, TYPED_NUMBER_CAPACITY = 64 };

typedef struct {
    const char *name;   // starts the error message: "Radius"
    double least, most; // both are allowed
    bool whole;
} NumberRule;

// Reads numbers joined by + - * / and brackets. A comma is a decimal mark (1,5) or separates thousands (1,000,000), and
// is refused where it could be either (1,000). The result is never clamped or rounded, and a zero is never negative.
// On failure `value` is left alone, and the error names the text and the cause.
bool typed_number_parse(Span text, NumberRule rule, double *value, Error *error);
