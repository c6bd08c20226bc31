// All that exists only for drivers that draw on the CPU, where a vertex or a hidden fragment costs far more than a test
// on the host does.
#pragma once

#include "draw_lists.h"

bool software_is_driver(const char *device);

// Lists a part's capsule or its fillets, if they show at any pixel's centre, and small ones as points.
void software_sift_part(Lister *lister, uint32_t part);
bool software_stand_in_shows(const Lister *lister, const Capsule *capsule);

// Reads the bound framebuffer's depths into a growing array. NULL when out of memory.
const float *software_read_depths(float **depths, size_t *capacity, int width, int height);
