#include "viewer/input/upright_view.h"

enum { MOST_PARTS_SAMPLED = 2000 };

static Viewpoint stepped_back(Viewpoint viewpoint, double factor)
{
    if (factor != 1)
        viewpoint.eye = vec3_mix(viewpoint.target, viewpoint.eye, factor);
    return viewpoint;
}

// How many times as far away the eye must be, for what is solid to fit a box about the middle of the picture. At least
// 1. The box's sides are shares of the picture's height.
static double step_to_fit(Viewpoint viewpoint, const Shape *shape, double width, double height)
{
    Camera camera = camera_make(viewpoint, 1, 1);
    double slope = tan(viewpoint.fov_degrees * PI / 360);
    double distance = vec3_distance(viewpoint.eye, viewpoint.target), needed = distance;
    for (uint32_t i = 0; i < shape->part_slots; i += shape->part_slots / MOST_PARTS_SAMPLED + 1) {
        const Capsule *capsule = &shape->parts[i].capsule;
        for (int end = 0; end < 2 && shape->parts[i].alive && part_is_solid(shape, &shape->parts[i]); end++) {
            Vec3 offset = vec3_sub(end ? capsule->b : capsule->a, viewpoint.target);
            double radius = end ? capsule->rb : capsule->ra;
            double across = max_of((fabs(vec3_dot(offset, camera.right)) + radius) / width,
                                   (fabs(vec3_dot(offset, camera.up)) + radius) / height);
            needed = max_of(needed, across / slope - (viewpoint.orthographic ? 0 : vec3_dot(offset, camera.forward)));
        }
    }
    return needed / distance;
}

static double step_to_fit_phone(const UprightView *upright, Viewpoint viewpoint, const Shape *shape)
{
    return step_to_fit(viewpoint, shape, 1 / upright->height_per_width, INFINITY);
}

// A close-up stays as it is.
static double step_to_clear_panels(Viewpoint viewpoint, const Shape *shape, ViewRoom room)
{
    const double usual_width = 1.6, fill = 0.97;
    if (step_to_fit(viewpoint, shape, max_of(room.width, usual_width), 1) > 1 ||
        step_to_fit(viewpoint, shape, room.free_width, room.free_height) == 1)
        return 1;
    return step_to_fit(viewpoint, shape, fill * room.free_width, fill * room.free_height);
}

Viewpoint upright_view_from_file(UprightView *upright, Viewpoint in_file, const Shape *shape, ViewRoom room)
{
    double most = upright->height_per_width;
    upright->in_file = in_file;
    double step = 1;
    if (most > 1)
        step = min_of(step_to_fit_phone(upright, in_file, shape), most);
    else if (room.has_side_panels && !upright->ignores_panels)
        step = step_to_clear_panels(in_file, shape, room);
    upright->at_open = stepped_back(in_file, step);
    return upright->at_open;
}

static bool same_view(Viewpoint a, Viewpoint b)
{
    return vec3_equal(a.eye, b.eye) && vec3_equal(a.target, b.target) && a.fov_degrees == b.fov_degrees &&
           a.orthographic == b.orthographic && a.z_up == b.z_up;
}

Viewpoint upright_view_for_file(const UprightView *upright, const Viewport *view, const Shape *shape)
{
    if (same_view(view->viewpoint, upright->at_open))
        return upright->in_file;
    bool is_cut_off = upright->height_per_width > 1 && step_to_fit_phone(upright, view->viewpoint, shape) > 1;
    return stepped_back(view->viewpoint, is_cut_off ? 1 / upright->height_per_width : 1);
}
