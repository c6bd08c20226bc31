#include "viewer/ui/touch/icons.h"

#include "base/text/number.h"

static const double STROKE_WIDTH = 1.7;

// False at a letter, or at the end.
static bool read_number(Span *rest, double *number)
{
    Span after = *rest;
    if (!number_parse(span_take_word(&after), number))
        return false;
    *rest = after;
    return true;
}

void icon_draw(const char *icon, Pixel middle, double scale, Ink ink)
{
    for (Span rest = span_of(icon); (rest = span_trim(rest)).size > 0;) {
        char kind = rest.bytes[0];
        rest = span_from(rest, 1);
        Pixel last = {NAN, NAN};
        for (double x, y, radius; read_number(&rest, &x) && read_number(&rest, &y);) {
            Pixel at = {middle.x + x * scale, middle.y + y * scale};
            if (kind == 'L') {
                if (!isnan(last.x))
                    ui_draw_line(last, at, ink, STROKE_WIDTH);
                ui_draw_disc(at, STROKE_WIDTH / 2, ink);
            } else if (kind == 'O' && read_number(&rest, &radius)) {
                ui_draw_ring(at, radius, ink, STROKE_WIDTH);
            } else if (read_number(&rest, &radius)) {
                ui_draw_disc(at, radius, ink);
            }
            last = at;
        }
    }
}
