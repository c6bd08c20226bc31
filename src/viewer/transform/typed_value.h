// A number that is typed during a gesture, and takes the place of the mouse.
#pragma once

#include <stdbool.h>

// Starts zeroed.
typedef struct {
    char text[24];
    bool valid;   // the text is a whole number or sum
    bool given;   // some beginning of it was
    double value; // of the longest such beginning, so that "10/" shows 10 on the way to "10/4"
} TypedValue;

// False for a character that has no place in a sum.
bool typed_value_accepts(unsigned character);

void typed_value_append(TypedValue *typed, unsigned character);
void typed_value_erase(TypedValue *typed);
