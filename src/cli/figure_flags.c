#include "cli/figure_flags.h"

#include <stdio.h>
#include <string.h>

bool figure_flags_read(FlagValue color_by, FlagValue scale_bar, FlagValue line_width, FigureOptions *options,
                       Error *error)
{
    *options = (FigureOptions){
        .color_by = (ColorBy)color_by.choice, .line_width = line_width.number, .scale_bar = scale_bar.given};
    if (scale_bar.given && strcmp(scale_bar.text, "auto") != 0 &&
        snprintf(options->unit, sizeof options->unit, "%s", scale_bar.text) >= (int)sizeof options->unit)
        return error_set(error, "--scale-bar: the unit's name may have up to %zu bytes", sizeof options->unit - 1);
    return true;
}
