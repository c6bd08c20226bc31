// The colours at hand: the brush's, and those that were used lately.
#pragma once

#include "edit/session/edit_session.h"

enum { PAINT_BOX_RECENT = 9, PAINT_BOX_PALETTE = 9 };

// Colours are 0xRRGGBB in sRGB.
extern const uint32_t paint_box_palette[PAINT_BOX_PALETTE];

// Starts zeroed.
typedef struct {
    uint32_t recent[PAINT_BOX_RECENT]; // the newest first
    size_t recent_count;
    bool is_choosing; // a picker is being dragged, and is at `chosen`
    uint32_t chosen;

    bool has_color;
    uint32_t color;                  // see paint_box_color
    uint32_t group_seen, color_seen; // the active paint group's slot plus 1, and its colour
} PaintBox;

// For the next stroke of the brush, or the next paint that is made.
uint32_t paint_box_color(const PaintBox *box);
void paint_box_choose(PaintBox *box, uint32_t color);

// Lists a colour as recent. One that is at hand already stays where it is, so that no swatch moves when it is clicked.
void paint_box_remember(PaintBox *box, uint32_t color);

// Takes the colour of a paint group that has become active, or has been given another.
void paint_box_follow(PaintBox *box, const EditSession *session);

// In place of that, when the group was not the user's choice: a colour that was chosen stays.
void paint_box_keep(PaintBox *box, const EditSession *session);
