// JSON values on standard output. Commands print the punctuation between them with printf.
#pragma once

#include "geom/vec3.h"

// Quoted and escaped. Bytes that are not valid UTF-8 become U+FFFD.
void json_print_string(const char *string);

// With digits enough to read back to the same double. JSON has no infinity or NaN, so those are null.
void json_print_number(double number);

// [x, y, z]
void json_print_point(Vec3 point);
