#include "viewer/lessons/board.h"

#include <assert.h>
#include <stdio.h>

void board_line(Board *board, MarkKind kind, uint32_t color, Vec3 a, Vec3 b)
{
    assert(board->mark_count < BOARD_MAX_MARKS);
    board->marks[board->mark_count++] = (Mark){kind, color, a, b, ""};
}

void board_circle(Board *board, uint32_t color, Vec3 center, double radius)
{
    board_line(board, MARK_CIRCLE, color, center, vec3_add(center, (Vec3){radius, 0, 0}));
}

void board_point(Board *board, MarkKind kind, uint32_t color, Vec3 p)
{
    board_line(board, kind, color, p, p);
}

void board_label(Board *board, uint32_t color, Vec3 p, const char *text)
{
    board_point(board, MARK_LABEL, color, p);
    Mark *mark = &board->marks[board->mark_count - 1];
    (void)snprintf(mark->text, sizeof mark->text, "%s", text);
}

void board_row(Board *board, uint32_t color, const char *formula, const char *value)
{
    assert(board->row_count < BOARD_MAX_ROWS);
    BoardRow *row = &board->rows[board->row_count++];
    row->color = color;
    (void)snprintf(row->formula, sizeof row->formula, "%s", formula);
    (void)snprintf(row->value, sizeof row->value, "%.31s", value);
}

void board_number(Board *board, uint32_t color, const char *formula, double value)
{
    board_row(board, color, formula,
              isnan(value) ? "none" : message_format("%.3f", fabs(value) < 5e-4 ? 0 : value).text);
}
