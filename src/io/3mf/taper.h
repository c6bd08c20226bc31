// A tapered beam of 3MF is a frustum between its ends' discs, with a sphere on each end. A tapered segment is the cone
// that is tangent to those spheres, which holds more.
#pragma once

#include "scene/scene.h"

// The share of the scene's volume that 3MF's beams lack. An estimate where segments overlap.
double taper_missing_share(const Scene *scene);

// Warns if that share is over 1%.
void taper_warn(const Scene *scene, const char *name, Warnings warnings);
