// Colours that show a measure of the scene, and the legend that explains them.
#pragma once

#include "field/shape/shape.h"
#include "scene/graph/root_paths.h"

typedef enum {
    COLOR_BY_OWN,
    COLOR_BY_TYPE,
    COLOR_BY_GROUP,
    COLOR_BY_ORDER,
    COLOR_BY_DISTANCE,
    COLOR_BY_RADIUS
} ColorBy;
#define COLOR_BY_CHOICES "own|type|group|order|distance|radius"

enum { LEGEND_MAX_ROWS = 12 };

typedef struct {
    uint32_t color;
    char label[48];
} LegendRow;

// Either rows, or a ramp from `low` to `high`.
typedef struct {
    const char *title; // NULL when there is no legend
    LegendRow rows[LEGEND_MAX_ROWS];
    uint32_t row_count, rows_left_out;
    bool is_ramp, is_logarithmic, is_length;
    double low, high;
} Legend;

// Starts zeroed, and must stay where it is for as long as a shape has its colours.
typedef struct {
    ColorBy by;
    Legend legend;
    RootPaths paths;
} Coloring;

// Measures the scene and paints its shape, which must be up to date. After an edit, types, groups and radii keep their
// colours right by themselves, while the legend and the paths wait for the next call. False when out of memory, which
// leaves the shape in its own colours.
bool coloring_apply(Coloring *coloring, ColorBy by, const Scene *scene, Shape *shape);
void coloring_release(Coloring *coloring);

// The ramp's colour at a place from 0 to 1, and the value that a legend has there.
uint32_t coloring_ramp(double place);
double legend_value_at(const Legend *legend, double place);
