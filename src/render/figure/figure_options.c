#include "render/figure/figure_options.h"

#include <stdio.h>

void figure_follow_unit(FigureOptions *options, Unit unit)
{
    if (!options->unit[0] || (options->has_followed && unit != options->scene_unit))
        (void)snprintf(options->unit, sizeof options->unit, "%s", unit_symbol(unit));
    options->scene_unit = unit;
    options->has_followed = true;
}
