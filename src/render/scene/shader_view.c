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
    double beyond[4] = {-p.x, -p.y, p.x, p.y};
    bool outside = p.z < -radius;
    for (int side = 0; side < 4; side++)
        outside |=
            beyond[side] - view->edges[side] * (camera->orthographic ? 1 : p.z) > radius * view->edge_slants[side];
    return outside ? (Footprint){0} : footprint_in_view(view, p, radius, margin_px);
}
