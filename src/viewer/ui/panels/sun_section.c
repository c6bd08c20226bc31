// The sky is seen from above, with the camera at the bottom. Its middle is overhead, and its rim is the horizon.
#include "viewer/ui/panels/sun_section.h"

#include "render/light.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_dial.h"

static const double SKY_RADIUS = 58;                    // in points
static const double DEGREE = PI / 180, LOWEST_DRAG = 4; // Any lower, and shadows would have no end.
enum { SKY_COLOR = 0x27344d, SUN_COLOR = 0xffd66b };

static Pixel around(Pixel center, double angle, double distance_px)
{
    return (Pixel){center.x + distance_px * sin(angle), center.y + distance_px * cos(angle)};
}

static void draw_sky(Pixel center, Heading from_camera, double scale)
{
    ui_draw_disc(center, SKY_RADIUS, (Ink){SKY_COLOR, 1});
    for (int third = 1; third <= 3; third++)
        ui_draw_ring(center, SKY_RADIUS * third / 3, (Ink){UI_DIM, third == 3 ? 0.7 : 0.25}, 1);
    Pixel eye = around(center, 0, SKY_RADIUS * scale);
    for (int side = -1; side <= 1; side += 2)
        ui_draw_line(eye, around(eye, PI + 0.45 * side, 16 * scale), (Ink){UI_DIM, 0.9}, 1.2);
    ui_draw_disc(eye, 3, (Ink){UI_TEXT, 1});

    double from_overhead = min_of(1 - from_camera.pitch / (PI / 2), 1) * SKY_RADIUS * scale;
    ui_draw_line(center, around(center, from_camera.yaw, -0.5 * from_overhead), (Ink){0x000000, 0.45}, 7);
    ui_draw_disc(center, 5, (Ink){UI_DIM, 1});
    Pixel sun = around(center, from_camera.yaw, from_overhead);
    ui_draw_disc(sun, 5.5, (Ink){SUN_COLOR, 1});
    for (int ray = 0; ray < 8; ray++)
        ui_draw_line(around(sun, ray * PI / 4, 7.5 * scale), around(sun, ray * PI / 4, 10.5 * scale),
                     (Ink){SUN_COLOR, 1}, 1.4);
}

static void place_sun(Editor *editor, bool is_placed, double azimuth, double elevation)
{
    SceneSettings *settings = &editor->session.scene->settings;
    if (!history_keep_settings(&editor->session.history))
        return;
    settings->has_sun = is_placed;
    settings->sun_azimuth = azimuth;
    settings->sun_elevation = elevation;
}

void sun_section_show(Editor *editor, Sliders *sliders, double label_width)
{
    const SceneSettings *settings = &editor->session.scene->settings;
    if (!ui_section("Sun", "drag it across the sky", true))
        return;
    double camera_yaw = viewpoint_heading(editor->view.viewpoint).yaw;
    UiDial dial = ui_dial("##sun", SKY_RADIUS);
    if (dial.is_held) {
        place_sun(editor, true, remainder(round((camera_yaw + atan2(dial.x, -dial.y)) / DEGREE), 360) + 0.0,
                  round(max_of(90 * (1 - hypot(dial.x, dial.y)), LOWEST_DRAG)));
        sliders->open_step = "Move the sun";
    }
    Camera camera = camera_make(editor->view.viewpoint, 1, 1);
    Heading sun = heading_of_direction(sun_direction_of(sun_of_scene(editor->session.scene), &camera), camera.z_up);
    draw_sky(dial.center, (Heading){sun.yaw - camera_yaw, sun.pitch}, editor->view.scale);

    double azimuth = settings->has_sun ? settings->sun_azimuth : round(sun.yaw / DEGREE) + 0.0;
    double elevation = settings->has_sun ? settings->sun_elevation : round(sun.pitch / DEGREE) + 0.0;
    Form form = {label_width, 0};
    bool typed = number_field(form, (NumberField){"Azimuth", "In degrees from the front, toward +X", -360, .most = 360},
                              &azimuth);
    typed |=
        number_field(form, (NumberField){"Elevation", "In degrees above the horizon", -90, .most = 90}, &elevation);
    bool follows = !settings->has_sun;
    if (!ui_checkbox("Follow the camera", &follows) && !typed)
        return;
    if (follows && !typed)
        place_sun(editor, false, 0, 0);
    else
        place_sun(editor, true, azimuth, elevation);
    editor_commit(editor, "Move the sun");
}
