// Fields for numbers and names, each with its label on the left.
//
// Typed text takes effect once, when the edit ends: the field's function then returns true. Esc cancels it, and text
// that ends up as it was shown changes nothing. An edit reaches only the field and the subject that it was begun on.
// panel.c ends it before any click, save or change of layout, so the subject is still there to take it.
#pragma once

#include "base/report.h"
#include "viewer/input/input.h"

#include <stddef.h>
#include <stdint.h>

// What a run of fields has in common.
typedef struct {
    double label_width; // in points
    uint64_t subject;   // any number that changes when the fields come to show another node, group or plane
} Form;

typedef struct {
    const char *label;
    const char *tip;    // may be NULL
    double least, most; // a `most` of 0 is the scene's limit
    bool whole;
    bool zero_is_auto; // 0 shows as "auto", and "auto" or no text is read as 0
    const char *id;    // only for a label that changes
} NumberField;

// True when the user has entered a different number, which is then in `value`. NaN shows as "mixed".
bool number_field(Form form, NumberField field, double *value);

typedef struct {
    const char *label, *tip, *id; // as in NumberField
    size_t max_bytes;             // longer text is refused; 0 for no limit
} TextField;

// The different text that the user has entered, or NULL. It is valid until the next field is shown.
const char *text_field(Form form, TextField field, const char *shown);

// A swatch that opens a picker, and the colour's digits. True when the user has changed `color` with either.
bool color_field(Form form, const char *id, bool mixed, uint32_t *color);

// Refuses the text that a field has just returned. That stops the click or the save that ended the edit, and the
// field keeps the text and the keyboard, so that the correction cannot reach anything else.
void field_refuse(const char *format, ...) PRINTF_LIKE(1);

// Why an edit was refused in this frame, or NULL. panel.c shows it as a notice, and a dialog may show it too.
const char *field_refusal(void);

// The rest is for panel.c.
void field_begin_frame(int key, unsigned scene); // an edit does not outlive its scene
void field_end_frame(void);
bool field_was_corrected(void); // in this frame, a refused edit was accepted or cancelled
bool field_is_edited(void);
bool field_is_edited_at(Pixel pixel);
// The keyboard has left an edited field, which needs more frames to end or to take it back.
bool field_is_ending(void);
