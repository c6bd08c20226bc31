#include "viewer/ui/overlays/sketch.h"

static const double DASH_POINTS = 5, EDGE_POINTS = 20;

// Narrows the range of h to where mix(from, to, h) is 0 or more.
static void keep_positive(double from, double to, double range[2])
{
    if (from < 0 && to < 0)
        range[1] = -1;
    else if (from < 0)
        range[0] = max_of(range[0], from / (from - to));
    else if (to < 0)
        range[1] = min_of(range[1], from / (from - to));
}

// Clips in the scene rather than in the picture, where a point near the eye is too far out to calculate with.
static bool clip(const Viewport *view, Vec3 a, Vec3 b, Pixel ends[2])
{
    const Camera *camera = &view->camera;
    Vec3 from = vec3_sub(a, camera->eye), to = vec3_sub(b, camera->eye);
    double from_depth = vec3_dot(from, camera->forward), to_depth = vec3_dot(to, camera->forward);
    double nearest = 1e-6 * viewport_target_depth(view), range[2] = {0, 1};
    keep_positive(from_depth - nearest, to_depth - nearest, range);
    for (int side = 0; side < 4; side++) {
        Vec3 outward = vec3_scale(side < 2 ? camera->right : camera->up, side % 2 ? 1 : -1);
        double half_px = 0.5 * (side < 2 ? camera->width : camera->height) + EDGE_POINTS * view->scale;
        keep_positive(half_px * camera_pixel_size_at(camera, from_depth) - vec3_dot(from, outward),
                      half_px * camera_pixel_size_at(camera, to_depth) - vec3_dot(to, outward), range);
    }
    return range[0] < range[1] && sketch_locate(view, vec3_mix(a, b, range[0]), &ends[0]) &&
           sketch_locate(view, vec3_mix(a, b, range[1]), &ends[1]);
}

static Pixel pixel_mix(Pixel a, Pixel b, double h)
{
    return (Pixel){mix(a.x, b.x, h), mix(a.y, b.y, h)};
}

void sketch_line(const Viewport *view, Vec3 a, Vec3 b, Pen pen)
{
    Pixel ends[2];
    if (!clip(view, a, b, ends))
        return;
    int dashes = pen.dashed ? (int)(pixel_distance(ends[0], ends[1]) / (DASH_POINTS * view->scale)) | 1 : 1;
    for (int i = 0; i < dashes; i += 2)
        ui_draw_line(pixel_mix(ends[0], ends[1], (double)i / dashes), pixel_mix(ends[0], ends[1], (i + 1.0) / dashes),
                     pen.ink, pen.width);
}

void sketch_triangle(const Viewport *view, const Vec3 corners[3], Ink ink)
{
    const double furthest_px = 1e5; // that floats still place well
    Pixel p[3];
    for (int i = 0; i < 3; i++)
        if (!viewport_project(view, corners[i], &p[i]) || !(hypot(p[i].x, p[i].y) < furthest_px))
            return;
    bool clockwise = (p[1].x - p[0].x) * (p[2].y - p[0].y) > (p[1].y - p[0].y) * (p[2].x - p[0].x);
    Pixel second = p[clockwise ? 1 : 2], third = p[clockwise ? 2 : 1];
    ui_draw_polygon(
        (float[]){(float)p[0].x, (float)p[0].y, (float)second.x, (float)second.y, (float)third.x, (float)third.y}, 3,
        ink);
}

void sketch_endless_line(const Viewport *view, Vec3 through, Vec3 direction, Pen pen)
{
    double reach = 100 * view->camera.width * viewport_point_size(view, through);
    sketch_line(view, vec3_step(through, direction, -reach), vec3_step(through, direction, reach), pen);
}

bool sketch_locate(const Viewport *view, Vec3 p, Pixel *pixel)
{
    double edge_px = 2 * EDGE_POINTS * view->scale;
    return viewport_project(view, p, pixel) && pixel->x > -edge_px && pixel->x < view->camera.width + edge_px &&
           pixel->y > -edge_px && pixel->y < view->camera.height + edge_px;
}

void sketch_label(const Viewport *view, Pixel at, uint32_t color, const char *text)
{
    double pad = 6 * view->scale, half_height = 11 * view->scale, width = ui_text_width(text) + 2 * pad;
    at.x = round(max_of(view->covered.left_px, min_of(at.x, view->camera.width - view->covered.right_px - width)));
    at.y = round(at.y);
    ui_draw_box((Pixel){at.x, at.y - half_height}, (Pixel){at.x + width, at.y + half_height}, (Ink){UI_BACK, 0.88}, 5);
    ui_draw_text((Pixel){at.x + pad, at.y}, (Ink){color, 1}, text);
}
