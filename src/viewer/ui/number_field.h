// Numbers as the panel shows and takes them.
#pragma once

#include "viewer/app.h"

typedef struct {
    const char *label;
    double label_width;
    double least;    // the most is the scene's limit
    const char *tip; // may be NULL
} NumberField;

// True when the user has finished typing a valid number or sum, which is then in `value`. NaN shows as "mixed".
bool number_field(App *app, NumberField field, double *value);
// The same, but 0 shows as "auto", and is what that or nothing is taken for.
bool number_or_auto_field(App *app, NumberField field, double *value);

typedef struct {
    char text[32];
} CountText;

// "22,934"
CountText count_text(size_t count);

// Four digits, or all the whole ones: "0.1235", "22,934".
CountText length_text(double length);
