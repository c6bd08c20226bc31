// One pass over a shape: a camera, cut down to a tile and perhaps jittered by part of a pixel.
#pragma once

#include "field/trace/trace.h"
#include "render/camera.h"

// In pixels from a picture's bottom left corner, as OpenGL counts.
typedef struct {
    int x, y, width, height;
} Tile;

typedef struct {
    Camera camera;                   // its width and height are the tile's
    double center_x_px, center_y_px; // the point of the tile that lies straight ahead, from its bottom left corner
    double hairline_px;              // the least radius drawn; 0 draws the field alone
    double detail_px;                // LOD: one proxy may represent all the parts in a square this wide
    bool skip_blend;
    double far; // the greatest depth, so that passes can share a depth buffer; 0 for enough to hold the shape
} View;

static inline View view_cropped(View view, Tile tile)
{
    view.center_x_px -= tile.x;
    view.center_y_px -= tile.y;
    view.camera.width = tile.width;
    view.camera.height = tile.height;
    return view;
}

static inline View view_of_tile(Camera camera, Tile tile)
{
    return view_cropped((View){camera, .center_x_px = 0.5 * camera.width, .center_y_px = 0.5 * camera.height}, tile);
}

static inline Hairline hairline_of(const Camera *camera, double radius_px)
{
    double radius = radius_px * camera->pixel_size;
    return camera->orthographic ? (Hairline){.at_origin = radius} : (Hairline){.per_distance = radius};
}

// The least radius of an LOD proxy, so that it covers about as many pixels as the parts that it represents.
static inline double view_lod_proxy_px(const View *view)
{
    return max_of(view->hairline_px, 0.18 * view->detail_px);
}
