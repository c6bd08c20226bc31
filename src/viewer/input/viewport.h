// The editor's camera: orbiting, panning, zooming and animated flights.
//
// A view along an axis stays exactly along it through panning, zooming and framing. That is what lets a drag leave the
// third coordinate untouched.
#pragma once

#include "render/camera.h"
#include "viewer/input/input.h"

typedef struct {
    Viewpoint from, to;
    double start_s;
    bool under_way;
} Flight;

// How far in from each edge of the picture the panels reach. They leave some of it free.
typedef struct {
    double left_px, top_px, right_px, bottom_px;
} Covered;

typedef struct {
    Viewpoint viewpoint;
    Camera camera;       // always of that viewpoint
    double scale;        // framebuffer pixels to a point, for sizes that should look the same on any screen
    double lens_degrees; // the perspective's field of view; an orthographic view zooms by narrowing its own
    Flight flight;
    Covered covered;
    double note_px,
        timeline_px;      // how far an example's note would reach from the top, and an open timeline from the bottom
    bool has_side_panels; // unfolded, as in a roomy window
    bool by_finger;       // the last to point at it was a finger
} Viewport;

// Sizes are of the framebuffer, and at least 1.
void viewport_resize(Viewport *view, int width, int height, double scale);
void viewport_start_at(Viewport *view, Viewpoint viewpoint);

// Each takes the movement of the cursor. Panning carries the points at `depth` along with it.
void viewport_orbit(Viewport *view, Pixel from, Pixel to);
void viewport_pan(Viewport *view, Pixel from, Pixel to, double depth);

// Magnifies by `factor` about a point, which stays where it is in the picture and becomes the depth to orbit at.
void viewport_zoom(Viewport *view, Vec3 center, double factor);

// `back` is of length 1, and points from the target to the eye.
void viewport_look_from(Viewport *view, Vec3 back);
void viewport_set_orthographic(Viewport *view, bool orthographic);
// The view keeps its heading, so it is the scene that seems to turn.
void viewport_set_z_up(Viewport *view, bool z_up);

// Backs an orthographic eye out of a box, which would otherwise be cut off at the eye. The picture keeps its size.
void viewport_stay_outside(Viewport *view, Box box);

// Starts a flight that ends with a box filling the part of the picture that is not covered.
void viewport_fly_to(Viewport *view, Box box, double now_s);
// Moves any flight on. An infinite time ends it.
void viewport_advance(Viewport *view, double now_s);

// 0, 1 or 2 when the view is exactly along x, y or z, and otherwise -1.
int viewport_axis(const Viewport *view);

// The axis that the view is most nearly along.
int viewport_facing_axis(const Viewport *view);

double viewport_target_depth(const Viewport *view);

// False for a point behind the eye.
bool viewport_project(const Viewport *view, Vec3 p, Pixel *pixel);

// The step, across the view, that brings a point under a pixel. The point must be in front of the eye.
Vec3 viewport_step_to(const Viewport *view, Vec3 p, Pixel pixel);

// How far from a thing one may point and still mean it, given the mouse's tolerance in points. A finger gets more.
double viewport_reach_px(const Viewport *view, double points);

// The size in scene units that one point has at p.
double viewport_point_size(const Viewport *view, Vec3 p);

// The least of 1, 2 and 5 times a power of ten that is at least so many points long at p.
double viewport_round_length(const Viewport *view, Vec3 p, double points);
