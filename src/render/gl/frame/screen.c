#include "render/gl/frame/screen.h"

#include "render/gl/march/upload.h"

GLuint screen_use_program(Device *device, ProgramKind kind, unsigned features, Error *error)
{
    device_reset_state(device);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    return programs_use(&device->programs, kind, features, error);
}

void screen_filter_linearly(GLuint texture)
{
    uniform_texture("picture", texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
}

void screen_bind_background(GLuint program, const RenderSettings *settings)
{
    double background[4];
    background_of(settings, background);
    uniform_vec4(program, "background", background[0], background[1], background[2],
                 settings->background == BACKGROUND_UNDERLAY ? -1 : background[3]);
}

void screen_bind_light(GLuint program, const LightRig *rig, const ShaderView *camera, const RenderSettings *settings,
                       Tile tile)
{
    upload_bind_view(camera, program);
    screen_bind_background(program, settings);
    double scale = camera->scale, width = settings->width, height = settings->height;
    Vec3 eye = rig->camera.eye;
    vec3s focus = direction_in_view(camera, vec3_scale(vec3_sub(rig->focus, eye), scale));
    uniform_vec4(program, "focus", focus.x, focus.y, focus.z, rig->focus_radius * scale);
    uniform_vec3(program, "sun_direction", direction_in_view(camera, rig->sun_direction));
    uniform_vec3(program, "up", direction_in_view(camera, rig->up));
    uniform_vec4(program, "place_from_px", 2 / width, 2 / height, 2 * tile.x / width - 1, 2 * tile.y / height - 1);
    uniform_float(program, "has_backdrop", rig->has_backdrop);

    bool z_up = rig->camera.z_up;
    mat3s ground = {.col = {direction_in_view(camera, from_y_up((Vec3){1, 0, 0}, z_up)),
                            direction_in_view(camera, from_y_up((Vec3){0, 0, 1}, z_up)),
                            direction_in_view(camera, rig->up)}};
    Vec3 over = to_y_up(eye, z_up);
    double bold = 10 * rig->grid_spacing;
    uniform_float(program, "ground_depth", rig->has_ground ? (over.y - rig->ground_height) * scale : 0);
    uniform_mat3(program, "grid_from_view", glms_mat3_transpose(ground));
    uniform_vec4(program, "grid", fmod(over.x, bold) * scale, fmod(over.z, bold) * scale, rig->grid_spacing * scale,
                 rig->grid_strength);
}
