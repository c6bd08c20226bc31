// The flags that `view` and `render` share for figures.
#pragma once

#include "cli/command.h"
#include "render/figure/figure_options.h"
#include "render/render_settings.h"

#define COLOR_BY_FLAG                                                                                                  \
    {                                                                                                                  \
        "color-by", FLAG_CHOICE, COLOR_BY_CHOICES,                                                                     \
            "Colour by SWC type, group, branch order, distance to the root or radius, with a legend",                  \
            .fallback = "own"                                                                                          \
    }
#define SCALE_BAR_FLAG                                                                                                 \
    {                                                                                                                  \
        "scale-bar", FLAG_TEXT, "UNIT",                                                                                \
            .implied = "auto", .help = "Add a scale bar; UNIT names the scene's unit, or is auto if it has one"        \
    }
#define LINE_WIDTH_FLAG                                                                                                \
    {                                                                                                                  \
        "line-width", FLAG_POSITIVE, "PX", "Widen thinner lines to this many pixels, up to 100",                       \
            .limit = FIGURE_MAX_LINE_WIDTH_PX                                                                          \
    }

// False when the unit is too long. With "auto" it is left empty, for figure_follow_unit.
bool figure_flags_read(FlagValue color_by, FlagValue scale_bar, FlagValue line_width, FigureOptions *options,
                       Error *error);
