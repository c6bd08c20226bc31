#include "render/gl/frame/shadow.h"

#include <stdio.h>

// With the rig's own bounds, so that the maps hold still while a shape moves within them.
static Box shadow_bounds(const Shape *shape, const LightRig *rig)
{
    return box_union(shape_bounds(shape), rig->bounds);
}

static double shape_radius(const Shape *shape, const LightRig *rig)
{
    return 0.5 * box_diagonal(shadow_bounds(shape, rig)) + 0.5 * shape->swell + rig->pixel_size;
}

View shadow_view_over(const Shape *shape, const LightRig *rig, Vec3 toward_light, double radius, double texel_px,
                      int most_texels)
{
    int side = (int)clamp(ceil(2 * radius / (texel_px * rig->pixel_size)), 16, most_texels);

    // From much further back, floats could not tell a surface from its own shadow.
    double behind_all =
        vec3_distance(rig->focus, box_center(shadow_bounds(shape, rig))) + shape_radius(shape, rig) + shape->swell;
    double back = min_of(behind_all, 300 * radius) + radius;
    Viewpoint viewpoint = {vec3_step(rig->focus, toward_light, back), rig->focus, 90, .orthographic = true};
    Camera camera = camera_make(viewpoint, side, side);
    camera.pixel_size = 2 * radius / (side - 2);
    View view = view_of_tile(camera, (Tile){0, 0, side, side});
    // A widened line casts a shadow of the width at which it is drawn.
    view.hairline_px = HAIRLINE_PX * rig->pixel_size / camera.pixel_size;
    return view;
}

View shadow_view(const Shape *shape, const LightRig *rig, Vec3 toward_light, double texel_px, int most_texels,
                 double shift)
{
    double around_focus = rig->focus_radius + 0.5 * min_of(shape->swell, rig->focus_radius) + rig->pixel_size;
    View view = shadow_view_over(shape, rig, toward_light, min_of(shape_radius(shape, rig), around_focus), texel_px,
                                 most_texels);
    view.center_x_px += shift - 0.5;
    view.center_y_px += fmod(shift * 7, 1) - 0.5;
    return view;
}

// The pixels show points of the frustum through the tile: between the shape's nearest and farthest, or on the ground.
View shadow_view_cropped(View view, const Shape *shape, const LightRig *rig, Tile tile, double spread)
{
    const Camera *camera = &rig->camera;
    Box solid = box_grow(shape_bounds(shape), shape->swell), seen = box_empty();
    double near = INFINITY, far = 0;
    for (int corner = 0; corner < 8 && !box_is_empty(solid); corner++) {
        double depth = max_of(vec3_dot(vec3_sub(box_corner(solid, corner), camera->eye), camera->forward), 0);
        near = min_of(near, depth);
        far = max_of(far, depth);
    }
    for (int corner = 0; corner < 4; corner++) {
        Ray ray = camera_ray(camera, tile.x + (corner & 1) * tile.width,
                             camera->height - tile.y - (corner >> 1) * tile.height);
        double per_depth = 1 / vec3_dot(ray.direction, camera->forward);
        double to_ground =
            (vec3_dot(ray.origin, rig->up) - rig->ground_height) / max_of(-vec3_dot(ray.direction, rig->up), 1e-3);
        double distances[] = {min_of(near, far) * per_depth, far * per_depth, to_ground};
        for (int i = 0; i < 2 + rig->has_ground; i++) {
            Vec3 p = turned_to_view(&view.camera, vec3_sub(ray_at(ray, distances[i]), view.camera.eye));
            seen = box_union(seen, box_of_sphere(vec3_scale(p, 1 / view.camera.pixel_size), 0));
        }
    }
    seen = box_grow(seen, 4 + 0.3 * spread * rig->focus_radius / view.camera.pixel_size); // Lookups are scattered.
    Tile texels = pixels_within(&view, view.center_x_px + seen.low.x, view.center_y_px + seen.low.y,
                                view.center_x_px + seen.high.x, view.center_y_px + seen.high.y);
    return view_cropped(view, texels.width > 0 && texels.height > 0 ? texels : (Tile){0, 0, 1, 1});
}

void shadow_bind(const ShadowMap *map, const ShaderView *camera, GLuint program, const char *name)
{
    const ShaderView *light = &map->view;
    int side = light->view.camera.width;
    double texel = side ? light->view.camera.pixel_size * light->scale : 1, depth_scale = side ? light->depth_scale : 1;

    // Read these from the last to the first: turn and move into the light's view space, then go to texels and depth.
    mat4s from_view = glms_translate_make(to_floats((Vec3){light->view.center_x_px, light->view.center_y_px, 0}));
    from_view = glms_scale(from_view, to_floats((Vec3){1 / texel, 1 / texel, depth_scale}));
    mat3s to_light = side ? light->to_view : glms_mat3_identity();
    from_view = glms_translate(from_view, glms_mat3_mulv(to_light, glms_vec3_sub(camera->eye, light->eye)));
    from_view = glms_mat4_mul(from_view, mat4_of(glms_mat3_mul(to_light, glms_mat3_transpose(camera->to_view))));

    char field[64];
    (void)snprintf(field, sizeof field, "%s_map", name);
    uniform_texture(field, map->target.depth);
    (void)snprintf(field, sizeof field, "%s_from_view", name);
    uniform_mat4(program, field, from_view);
    (void)snprintf(field, sizeof field, "%s_sizes", name);
    uniform_vec3(program, field, to_floats((Vec3){texel, texel * depth_scale, map->spread / (texel * depth_scale)}));
    (void)snprintf(field, sizeof field, "%s_extent", name);
    uniform_vec2(program, field, side, light->view.camera.height);
}
