// Sums as people type them into a field: 10/4, 2*(1.5+0.2), -3e-2.
#pragma once

#include "base/text/span.h"

// Takes the numbers of number_parse, with + - * / and brackets in their usual order, and blanks between them. False,
// leaving `value` alone, for anything else and for a result that is not finite. A zero is never negative.
bool arithmetic_evaluate(Span text, double *value);
