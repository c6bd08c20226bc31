// A file's camera where it would not show all that it was meant to: behind the panels of a window, or on a phone
// that is held upright, where it would cut off the sides of the scene.
//
// In a window, opening steps back until a scene that the camera shows whole is clear of the panels. On a phone it steps
// back until the sides are in sight, or until the picture is as wide as the file's was high. A save keeps the file's
// camera unless the view has moved, and on a phone undoes the step even then.
#pragma once

#include "field/shape/shape.h"
#include "viewer/input/viewport.h"

// Zeroed, it changes no camera.
typedef struct {
    double height_per_width; // of the screen
    bool ignores_panels;
    Viewpoint in_file, at_open; // of the last scene that had a camera
} UprightView;

// As shares of the picture's height. The free part is about its middle.
typedef struct {
    double width, free_width, free_height;
    bool has_side_panels; // Folded ones cover too little to step back for.
} ViewRoom;

Viewpoint upright_view_from_file(UprightView *upright, Viewpoint in_file, const Shape *shape, ViewRoom room);
Viewpoint upright_view_for_file(const UprightView *upright, const Viewport *view, const Shape *shape);
