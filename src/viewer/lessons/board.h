// What a lesson shows at one moment: a drawing over its scene, and its formula with the numbers filled in.
#pragma once

#include "base/report.h"
#include "geom/vec3.h"

#include <stdint.h>

// A quantity has one colour in the drawing and in the formula.
enum {
    CHALK_WHITE = 0xffffff,
    CHALK_GREY = 0xaab3c5,
    CHALK_AMBER = 0xffc06b,
    CHALK_CYAN = 0x7af0ff,
    CHALK_GREEN = 0x9cf08a,
    CHALK_PINK = 0xff9ad5,
};

typedef enum { MARK_LINE, MARK_DASHES, MARK_ENDLESS, MARK_CIRCLE, MARK_DOT, MARK_TICK, MARK_LABEL } MarkKind;

typedef struct {
    MarkKind kind;
    uint32_t color;
    Vec3 a, b; // a line's ends; a circle's centre and a point on it; or the point twice
    char text[48];
} Mark;

typedef struct {
    uint32_t color;
    char formula[72], value[32];
} BoardRow;

enum { BOARD_MAX_MARKS = 256, BOARD_MAX_ROWS = 10 };

// Starts zeroed.
typedef struct {
    Mark marks[BOARD_MAX_MARKS];
    BoardRow rows[BOARD_MAX_ROWS];
    int mark_count, row_count;
    Message verdict; // what the numbers mean
} Board;

void board_line(Board *board, MarkKind kind, uint32_t color, Vec3 a, Vec3 b);
void board_circle(Board *board, uint32_t color, Vec3 center, double radius);
void board_point(Board *board, MarkKind kind, uint32_t color, Vec3 p);
void board_label(Board *board, uint32_t color, Vec3 p, const char *text);

// A number has three decimals, and NaN reads "none".
void board_number(Board *board, uint32_t color, const char *formula, double value);
void board_row(Board *board, uint32_t color, const char *formula, const char *value);
