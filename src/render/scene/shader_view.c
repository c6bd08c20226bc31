#include "render/scene/shader_view.h"

ShaderView shader_view_make(ShaderSpace space, const Shape *shape, const View *view)
{
    const Camera *camera = &view->camera;
    Box bounds = shape_bounds(shape);
    double far = vec3_distance(camera->eye, box_center(bounds)) + box_diagonal(bounds) + shape->swell;
    far += (view->hairline_px + view->detail_px) * camera_pixel_size_at(camera, far);
    far = view->far > 0 ? view->far : far;
    mat3s from_view = {.col = {to_floats(camera->right), to_floats(camera->up), to_floats(camera->forward)}};
    // A power of two, so that a distance loses nothing on its way through the depth buffer.
    double depth_scale = ldexp(1, -ilogb(max_of(far * space.scale, 1e-6)) - 1);
    ShaderView made = {.view = *view,
                       .to_view = glms_mat3_transpose(from_view),
                       .eye = to_floats(in_shader_space(space, camera->eye)),
                       .scale = space.scale,
                       .depth_scale = depth_scale};
    double edges_px[4] = {view->center_x_px, view->center_y_px, camera->width - view->center_x_px,
                          camera->height - view->center_y_px};
    for (int side = 0; side < 4; side++) {
        double edge = edges_px[side] * camera->pixel_size;
        double stretch = camera->orthographic ? 1 : hypot(1, edge); // Off centre, a sphere's picture is an ellipse.
        made.edges[side] = edge + (stretch * view_lod_proxy_px(view) + 1) * camera->pixel_size;
        made.edge_slants[side] = camera->orthographic ? 1 : hypot(1, made.edges[side]);
    }
    return made;
}

Footprint footprint_of_sphere(const ShaderView *view, Vec3 center, double radius, double margin_px)
{
    const Camera *camera = &view->view.camera;
    Vec3 p = turned_to_view(camera, vec3_sub(center, camera->eye));
    double beyond[4] = {-p.x, -p.y, p.x, p.y}, near = camera->orthographic ? 1 : p.z - radius;
    bool outside = p.z < -radius;
    for (int side = 0; side < 4; side++)
        outside |=
            beyond[side] - view->edges[side] * (camera->orthographic ? 1 : p.z) > radius * view->edge_slants[side];
    if (outside)
        return (Footprint){0};
    if (near <= 0)
        return (Footprint){{0, 0, camera->width, camera->height}, 0, INFINITY};
    // The picture of the sphere's box, whose near face is the larger.
    double far = camera->orthographic ? 1 : p.z + radius, per_both = 1 / (camera->pixel_size * near * far);
    double at_near = per_both * far, at_far = per_both * near;
    double low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        double middle = axis ? view->view.center_y_px : view->view.center_x_px, along = axis ? p.y : p.x;
        low[axis] = middle + (along - radius) * (along < radius ? at_near : at_far) - margin_px;
        high[axis] = middle + (along + radius) * (along > -radius ? at_near : at_far) + margin_px;
    }
    double nearest = max_of(p.z - radius - margin_px * camera->pixel_size * far, 0);
    return (Footprint){pixels_within(&view->view, low[0], low[1], high[0], high[1]),
                       (float)(0.99999 * nearest * view->scale * view->depth_scale), (float)at_near};
}
