// The volume and the area of the true surface, from the field itself, so that no wall or gap is too thin to count.
#pragma once

#include "field/shape/shape.h"

typedef struct {
    double volume, area;
    // Whether both are within 1%, by a margin of four standard errors. It is false only if sampling ran out first, as
    // where cuts leave a tiny remnant of a huge crowd of capsules.
    bool is_precise;
} SolidSize;

// These give the same figures on every run, with any number of threads, and fail when cancelled or out of memory.

bool solid_size_find(const Shape *shape, Progress progress, SolidSize *size, Error *error);

// Quickly, to within about a tenth.
bool solid_size_guess(const Shape *shape, Progress progress, SolidSize *size, Error *error);

// Stops as soon as `volume` is within 1% of the solid's, by a margin of two standard errors. The area may be rough.
bool solid_size_check(const Shape *shape, double volume, Progress progress, SolidSize *size, Error *error);

// One for each of Shape.groups: that group by itself, less what later cuts and the planes take from it. A cut or a
// hidden group has zeros. `whole` is what solid_size_find gave, which serves where only one group adds anything.
bool solid_size_find_groups(const Shape *shape, SolidSize whole, Progress progress, SolidSize *sizes, Error *error);
