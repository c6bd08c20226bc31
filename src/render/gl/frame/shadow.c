#include "render/gl/frame/shadow.h"

#include <stdio.h>

View shadow_view(const Shape *shape, const LightRig *rig, Vec3 toward_light, double texel_px, int most_texels,
                 double shift)
{
    Box bounds = shape_bounds(shape);
    double shape_radius = 0.5 * box_diagonal(bounds) + 0.5 * shape->swell + rig->pixel_size;
    double radius =
        min_of(shape_radius, rig->focus_radius + 0.5 * min_of(shape->swell, rig->focus_radius) + rig->pixel_size);
    int side = (int)clamp(ceil(2 * radius / (texel_px * rig->pixel_size)), 16, most_texels);

    // From much further back, floats could not tell a surface from its own shadow.
    double back =
        min_of(vec3_distance(rig->focus, box_center(bounds)) + shape_radius + shape->swell, 300 * radius) + radius;
    Viewpoint viewpoint = {vec3_step(rig->focus, toward_light, back), rig->focus, 90, .orthographic = true};
    Camera camera = camera_make(viewpoint, side, side);
    camera.pixel_size = 2 * radius / (side - 2);
    View view = view_of_tile(camera, (Tile){0, 0, side, side});
    view.center_x_px += shift - 0.5;
    view.center_y_px += fmod(shift * 7, 1) - 0.5;
    // A widened line casts a shadow of the width at which it is drawn.
    view.hairline_px = HAIRLINE_PX * rig->pixel_size / camera.pixel_size;
    return view;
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
    uniform_vec4(program, field, side, texel, texel * depth_scale, map->spread / (texel * depth_scale));
}
