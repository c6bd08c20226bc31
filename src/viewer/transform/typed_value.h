// A number that is typed during a gesture, and takes the place of the mouse.
#pragma once

#include "base/text/typed_number.h"

// Starts zeroed.
typedef struct {
    char text[TYPED_NUMBER_CAPACITY];
    unsigned skipped; // the letter of a key, such as X, that was pressed after the text; otherwise 0
    bool given;       // some beginning of the text is valid
    double value;     // of the longest such beginning, so that the preview shows 10 on the way from "10/" to "10/4"
} TypedValue;

// Takes any Unicode character, so that a mistake is shown and refused. A skipped letter goes in first: 2, X, 3 must not
// read as 23.
void typed_value_append(TypedValue *typed, unsigned character, NumberRule rule);
void typed_value_erase(TypedValue *typed, NumberRule rule);

// True when the text is empty or valid as a whole.
bool typed_value_check(const TypedValue *typed, NumberRule rule, Error *error);
