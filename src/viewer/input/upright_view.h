// A file's camera on a phone that is held upright, where it would cut off the sides of the scene.
//
// Opening steps back until the sides are in sight, or until the picture is as wide as the file's was high. Saving
// undoes that, so a scene that is saved and opened again is seen as it was.
#pragma once

#include "field/shape/shape.h"
#include "viewer/input/viewport.h"

// Zeroed, it changes no camera.
typedef struct {
    double height_per_width;    // of the screen
    Viewpoint in_file, at_open; // of the last scene that had a camera
} UprightView;

Viewpoint upright_view_from_file(UprightView *upright, Viewpoint in_file, const Shape *shape);
Viewpoint upright_view_for_file(const UprightView *upright, const Viewport *view, const Shape *shape);
