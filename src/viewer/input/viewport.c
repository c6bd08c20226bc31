#include "viewer/input/viewport.h"

static const double FLIGHT_SECONDS = 0.3;
static const double ORBIT_RADIANS_PER_POINT = 0.008;
static const double FINGER_RADIUS = 13; // in points
static const double USUAL_LENS_DEGREES = 35;
// Nearer than this share of the target's distance from the origin, doubles could not tell the pixels apart.
static const double NEAREST_SHARE = 1e-11;

static double slope_of(double fov_degrees)
{
    return tan(fov_degrees * PI / 360);
}

static double largest_coordinate(Vec3 p)
{
    return max_of(fabs(p.x), max_of(fabs(p.y), fabs(p.z)));
}

static double half_height(Viewpoint viewpoint)
{
    return vec3_distance(viewpoint.eye, viewpoint.target) * slope_of(viewpoint.fov_degrees);
}

// Ignores a viewpoint that a file could not hold, or that has no direction.
static void set_viewpoint(Viewport *view, Viewpoint viewpoint)
{
    if (!(largest_coordinate(viewpoint.eye) <= SCENE_MAX_VALUE) ||
        !(largest_coordinate(viewpoint.target) <= SCENE_MAX_VALUE) || !(half_height(viewpoint) > 0))
        return;
    view->viewpoint = viewpoint;
    view->camera = camera_make(viewpoint, view->camera.width, view->camera.height);
}

void viewport_resize(Viewport *view, int width, int height, double scale)
{
    view->scale = scale;
    view->camera = camera_make(view->viewpoint, width, height);
}

void viewport_start_at(Viewport *view, Viewpoint viewpoint)
{
    view->viewpoint = viewpoint;
    view->lens_degrees = viewpoint.orthographic ? USUAL_LENS_DEGREES : viewpoint.fov_degrees;
    view->flight.under_way = false;
    viewport_resize(view, view->camera.width, view->camera.height, view->scale);
}

void viewport_orbit(Viewport *view, Pixel from, Pixel to)
{
    double rate = ORBIT_RADIANS_PER_POINT / view->scale;
    if (from.x != to.x || from.y != to.y)
        set_viewpoint(view, viewpoint_orbit(view->viewpoint, (from.x - to.x) * rate, (to.y - from.y) * rate));
}

static Vec3 across_view(const Camera *camera, Pixel from, Pixel to, double depth)
{
    double size = camera_pixel_size_at(camera, depth);
    return vec3_step(vec3_scale(camera->right, (to.x - from.x) * size), camera->up, (from.y - to.y) * size);
}

void viewport_pan(Viewport *view, Pixel from, Pixel to, double depth)
{
    Vec3 shift = across_view(&view->camera, from, to, depth);
    Viewpoint moved = view->viewpoint;
    moved.eye = vec3_sub(moved.eye, shift);
    moved.target = vec3_sub(moved.target, shift);
    set_viewpoint(view, moved);
}

// Changes the distance and the field of view together, so that the scale at the target stays the same.
static Viewpoint from_distance(const Viewport *view, Viewpoint viewpoint, double distance)
{
    viewpoint.fov_degrees = atan(half_height(viewpoint) / distance) * 360 / PI;
    viewpoint.eye = vec3_step(viewpoint.target, view->camera.forward, -distance);
    return viewpoint;
}

static Viewpoint through_lens(const Viewport *view, Viewpoint viewpoint)
{
    viewpoint = from_distance(view, viewpoint, half_height(viewpoint) / slope_of(view->lens_degrees));
    viewpoint.fov_degrees = view->lens_degrees;
    return viewpoint;
}

void viewport_zoom(Viewport *view, Vec3 center, double factor)
{
    Viewpoint zoomed = view->viewpoint;
    Vec3 deeper =
        vec3_scale(view->camera.forward, camera_project(&view->camera, center).depth - viewport_target_depth(view));
    zoomed.target = vec3_mix(center, vec3_add(zoomed.target, deeper), 1 / factor);
    zoomed.eye = vec3_mix(center, zoomed.orthographic ? vec3_add(zoomed.eye, deeper) : zoomed.eye, 1 / factor);
    if (factor < 1 || half_height(zoomed) > max_of(NEAREST_SHARE * vec3_length(zoomed.target), 1e-30))
        set_viewpoint(view, zoomed.orthographic ? through_lens(view, zoomed) : zoomed);
}

void viewport_look_from(Viewport *view, Vec3 back)
{
    Viewpoint turned = view->viewpoint;
    turned.eye = vec3_step(turned.target, back, viewport_target_depth(view));
    set_viewpoint(view, turned);
}

void viewport_set_orthographic(Viewport *view, bool orthographic)
{
    Viewpoint changed = orthographic ? view->viewpoint : through_lens(view, view->viewpoint);
    changed.orthographic = orthographic;
    set_viewpoint(view, changed);
}

void viewport_set_z_up(Viewport *view, bool z_up)
{
    if (view->viewpoint.z_up == z_up)
        return;
    viewport_advance(view, INFINITY);
    Vec3 back = from_y_up(to_y_up(vec3_scale(view->camera.forward, -1), !z_up), z_up);
    view->viewpoint.z_up = z_up;
    viewport_look_from(view, back);
}

void viewport_stay_outside(Viewport *view, Box box)
{
    double reach = vec3_distance(box_center(box), view->viewpoint.target) + box_diagonal(box) / 2;
    if (view->viewpoint.orthographic && !box_is_empty(box) && viewport_target_depth(view) < reach)
        set_viewpoint(view, from_distance(view, view->viewpoint, 1.5 * reach));
}

// Given a viewpoint that frames a box in the whole picture, moves back and sideways until the box is centred in the
// part that the panels leave free. `middle` and `half` are slopes of rays: sideways over forward.
static Viewpoint clear_of_panels(const Viewport *view, Viewpoint framed, Box box)
{
    const double fill = 0.9;
    const Camera *camera = &view->camera;
    Covered covered = view->covered;
    if (view->has_side_panels && covered.left_px == 0) // Even a short left panel would hide a corner.
        covered.left_px = covered.right_px;
    double per_pixel = 2 * slope_of(framed.fov_degrees) / camera->height;
    Vec3 axes[2] = {camera->right, camera->up};
    double middle[2] = {(covered.left_px - covered.right_px) / 2 * per_pixel,
                        (covered.bottom_px - covered.top_px) / 2 * per_pixel};
    double half[2] = {fill * (camera->width - covered.left_px - covered.right_px) / 2 * per_pixel,
                      fill * (camera->height - covered.top_px - covered.bottom_px) / 2 * per_pixel};
    double distance = vec3_distance(framed.eye, framed.target);
    for (int corner = 0; corner < 8 && !box_is_empty(box); corner++) {
        Vec3 offset = vec3_sub(box_corner(box, corner), framed.target);
        double nearer = framed.orthographic ? 0 : -vec3_dot(offset, camera->forward);
        for (int i = 0; i < 2; i++)
            distance = max_of(distance, nearer + fabs(vec3_dot(offset, axes[i]) + middle[i] * nearer) / half[i]);
    }
    for (int i = 0; i < 2; i++)
        framed.target = vec3_step(framed.target, axes[i], -middle[i] * distance);
    framed.eye = vec3_step(framed.target, camera->forward, -distance);
    return framed;
}

void viewport_fly_to(Viewport *view, Box box, double now_s)
{
    Viewpoint from = through_lens(view, view->viewpoint);
    Viewpoint to = viewpoint_frame(from, box, (double)view->camera.width / view->camera.height);
    view->flight = (Flight){from, clear_of_panels(view, to, box), now_s, true};
}

void viewport_advance(Viewport *view, double now_s)
{
    Flight *flight = &view->flight;
    if (!flight->under_way)
        return;
    double t = clamp((now_s - flight->start_s) / FLIGHT_SECONDS, 0, 1), eased = t * t * (3 - 2 * t);
    double from = vec3_distance(flight->from.eye, flight->from.target);
    double to = vec3_distance(flight->to.eye, flight->to.target), distance = from * pow(to / from, eased);
    // Moving the target in step with the distance keeps the destination in sight on the way in.
    double travelled = fabs(to - from) > 0.1 * from ? (distance - from) / (to - from) : eased;
    Viewpoint between = flight->to;
    between.target = vec3_mix(flight->from.target, flight->to.target, travelled);
    between.eye = vec3_step(between.target, view->camera.forward, -distance);
    flight->under_way = t < 1;
    set_viewpoint(view, flight->under_way ? between : flight->to);
}

int viewport_axis(const Viewport *view)
{
    Vec3 forward = view->camera.forward;
    return (forward.x == 0) + (forward.y == 0) + (forward.z == 0) == 2 ? viewport_facing_axis(view) : -1;
}

int viewport_facing_axis(const Viewport *view)
{
    double x = fabs(view->camera.forward.x), y = fabs(view->camera.forward.y), z = fabs(view->camera.forward.z);
    return z >= x && z >= y ? 2 : x >= y ? 0 : 1;
}

double viewport_target_depth(const Viewport *view)
{
    return vec3_distance(view->viewpoint.eye, view->viewpoint.target);
}

bool viewport_project(const Viewport *view, Vec3 p, Pixel *pixel)
{
    Projected projected = camera_project(&view->camera, p);
    *pixel = (Pixel){projected.x_px, projected.y_px};
    return projected.depth > 0;
}

Vec3 viewport_step_to(const Viewport *view, Vec3 p, Pixel pixel)
{
    Projected now = camera_project(&view->camera, p);
    return across_view(&view->camera, (Pixel){now.x_px, now.y_px}, pixel, now.depth);
}

double viewport_reach_px(const Viewport *view, double points)
{
    return (points + (view->by_finger ? FINGER_RADIUS : 0)) * view->scale;
}

double viewport_point_size(const Viewport *view, Vec3 p)
{
    double depth = camera_project(&view->camera, p).depth;
    return view->scale * camera_pixel_size_at(&view->camera, depth > 0 ? depth : viewport_target_depth(view));
}

double viewport_round_length(const Viewport *view, Vec3 p, double points)
{
    double length = points * viewport_point_size(view, p), power = pow(10, floor(log10(length)));
    return power * (length <= power ? 1 : length <= 2 * power ? 2 : length <= 5 * power ? 5 : 10);
}
