#include "cli/figure_flags.h"

#include <stdio.h>

bool figure_flags_read(FlagValue color_by, FlagValue scale_bar, FlagValue line_width, FigureOptions *options,
                       Error *error)
{
    *options = (FigureOptions){(ColorBy)color_by.choice, line_width.number, scale_bar.given, ""};
    if (scale_bar.given &&
        snprintf(options->unit, sizeof options->unit, "%s", scale_bar.text) >= (int)sizeof options->unit)
        return error_set(error, "--scale-bar: the unit's name may have up to %zu bytes", sizeof options->unit - 1);
    return true;
}
