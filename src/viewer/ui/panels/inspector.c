#include "viewer/ui/panels/inspector.h"

#include "base/allocate.h"
#include "edit/topology/own_radius.h"
#include "field/shape/clipped_bounds.h"
#include "viewer/ui/number_field.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/blend_control.h"
#include "viewer/ui/panels/contact_section.h"
#include "viewer/ui/panels/figure_section.h"
#include "viewer/ui/panels/group_section.h"
#include "viewer/ui/panels/plane_section.h"
#include "viewer/ui/panels/tracing_section.h"

// In points.
static const double WIDTH = 216, NARROW_WIDTH = 176, LABEL_WIDTH = 68;
static const double SMALLEST_WINDOW = 480, COMPASS_HEIGHT = 80;
static const double BESIDE_MENUS_WINDOW = 710; // the narrowest that has room for it in the top row

static const uint32_t palette[] = {0xd9a077, 0xe0605a, 0xf2c14e, 0x6cc070, 0x3cb8a4,
                                   0x5b9cf0, 0xa882e0, 0xf2efe6, 0x16161a};

static void show_scene(App *app, bool roomy)
{
    const EditSession *session = &app->workspace.editor.session;
    const Scene *scene = session->scene;
    char frame_time[32];
    (void)snprintf(frame_time, sizeof frame_time, "%.0f ms", 1000 * app->frame_s);
    if (!ui_section("Scene", app->frame_s > 0 ? frame_time : "", roomy))
        return;
    bool fits_one_line = scene->node_count + scene->segment_count < (roomy ? 100000 : 1000);
    ui_text(UI_DIM, "%s node%s,%s%s segment%s", count_text(scene->node_count).text, scene->node_count == 1 ? "" : "s",
            fits_one_line ? " " : "\n", count_text(scene->segment_count).text, scene->segment_count == 1 ? "" : "s");
    Box bounds = clipped_bounds(session->shape);
    if (!box_is_empty(bounds)) {
        Vec3 size = box_size(bounds);
        ui_wrapped_text(UI_DIM, message_format("Size %s × %s × %s", length_text(size.x).text, length_text(size.y).text,
                                               length_text(size.z).text)
                                    .text);
        ui_tooltip("Along X, Y and Z, with the radii and the planes, but not the blend or the cuts");
    }
    if (scene->node_count > 0 && session->shape->default_radius > 0)
        ui_text(UI_DIM, "No radii: using %.3g", session->shape->default_radius);
    blend_control_show(app, NO_INDEX, LABEL_WIDTH);
}

static void show_color(App *app)
{
    uint32_t color = app->panel.summary.color;
    ui_label("Colour", LABEL_WIDTH);
    bool changed = ui_color_picker("##colour", &color);
    ui_same_line(0);
    ui_text(UI_DIM, "#%06x", color);
    for (size_t i = 0; i < COUNT_OF(palette); i++) {
        if (i > 0)
            ui_same_line(0);
        if (ui_swatch(palette[i], (int)(COUNT_OF(palette) - i))) {
            color = palette[i];
            changed = true;
        }
    }
    if (changed) {
        property_set_color(&app->workspace.editor.session, color);
        app->panel.open_step = "Colour";
    }
}

static void show_measures(App *app)
{
    static const char *const axes[] = {"X", "Y", "Z"};
    Editor *editor = &app->workspace.editor;
    EditSession *session = &editor->session;
    SelectionSummary summary = app->panel.summary;
    for (int axis = 0; axis < 3; axis++) {
        double value = vec3_component(summary.center, axis);
        if (number_field(app, (NumberField){axes[axis], LABEL_WIDTH, -SCENE_MAX_VALUE, NULL}, &value)) {
            if (!property_set_coordinate(session, axis, value))
                editor_say(editor, "The mirror keeps that on X = 0: turn it off to move it");
            editor_commit(editor, "Move");
        }
    }
    if (number_field(app, (NumberField){"Radius", LABEL_WIDTH, 0, NULL}, &summary.radius)) {
        property_set_radius(session, summary.radius);
        editor_commit(editor, "Radius");
    }
    bool own = summary.own_radius == OWN_RADIUS_ALL;
    if (summary.own_radius != OWN_RADIUS_NO_SEGMENT) {
        if (ui_checkbox("Own radius", &own))
            app_perform(app, ACTION_OWN_RADIUS);
        ui_tooltip("A radius for the segment alone, which does not taper its neighbours");
    }
    if (session->selection.nodes.count != 2 || selection_only_segment(&session->selection, session->scene) == NO_INDEX)
        return;
    const uint32_t *ends = session->selection.nodes.members;
    double length = vec3_distance(edit_session_position(session, ends[0]), edit_session_position(session, ends[1]));
    if (number_field(app, (NumberField){"Length", LABEL_WIDTH, 0, NULL}, &length)) {
        if (!property_set_length(session, length))
            editor_say(editor, "A segment of no length has no direction: move one end first");
        editor_commit(editor, "Length");
    }
}

static void show_selection(App *app, bool roomy)
{
    const EditSession *session = &app->workspace.editor.session;
    size_t count = session->selection.nodes.count;
    char note[48] = "nothing";
    if (count == 1)
        (void)snprintf(note, sizeof note, "node %lld",
                       (long long)session->scene->nodes[session->selection.nodes.members[0]].data.id);
    else if (selection_only_segment(&session->selection, session->scene) != NO_INDEX)
        (void)snprintf(note, sizeof note, "a segment");
    else if (count > 1)
        (void)snprintf(note, sizeof note, "%s nodes", count_text(count).text);
    if (!ui_section("Selection", note, roomy) || count == 0)
        return;
    summary_update(&app->panel.summary, session);
    show_measures(app);
    show_color(app);
    tracing_selection_rows(app, LABEL_WIDTH);
}

static void show_slice(App *app)
{
    static const char *const axes[] = {"X", "Y", "Z"};
    if (!ui_section("Slice", "", true))
        return;
    ui_label("Across", LABEL_WIDTH);
    for (int axis = 0; axis < 3; axis++) {
        if (axis > 0)
            ui_same_line(0);
        if (ui_button(axes[axis], axis == app->slice.axis ? UI_BUTTON_LIT : UI_BUTTON_PLAIN))
            app_place_slice(app, axis);
    }
    number_field(app, (NumberField){"At", LABEL_WIDTH, -SCENE_MAX_VALUE, NULL}, &app->slice.position);
    Box bounds = shape_bounds(app->workspace.editor.session.shape);
    double size = vec3_component(box_size(bounds), app->slice.axis), low = vec3_component(bounds.low, app->slice.axis);
    double fraction = size > 0 ? clamp((app->slice.position - low) / size, 0, 1) : 0.5;
    ui_next_width(0);
    if (ui_slider("##slice slider", &fraction) && size > 0)
        app->slice.position = low + fraction * size;
}

double inspector_reach(const App *app)
{
    return panel_width(app) < SMALLEST_WINDOW ? 0 : PANEL_MARGIN + (panel_is_roomy(app) ? WIDTH : NARROW_WIDTH);
}

static void show_groups(App *app, bool roomy)
{
    group_section_show(app, roomy);
    ui_separator();
    plane_section_show(app, roomy);
}

void inspector_show(App *app)
{
    // In a small window it starts folded, and in a tiny one it leaves the top row to the menus.
    bool roomy = panel_is_roomy(app);
    double top = panel_width(app) >= BESIDE_MENUS_WINDOW ? PANEL_MARGIN : PANEL_MARGIN + PANEL_TOP_ROW;
    if (roomy) {
        double groups_top = PANEL_MARGIN + PANEL_TOP_ROW - 4;
        ui_panel_begin(
            "groups",
            (UiPlace){panel_pixel(app, PANEL_MARGIN, groups_top), 0, 0, PANEL_GROUPS_WIDTH,
                      .max_height = max_of(panel_height(app) - groups_top - PANEL_BOTTOM_ROW - COMPASS_HEIGHT, 40)});
        show_groups(app, roomy);
        app->panel.groups_height_px = ui_panel_end();
    }
    ui_panel_begin("inspector",
                   (UiPlace){panel_pixel(app, panel_width(app) - PANEL_MARGIN, top), 1, 0, roomy ? WIDTH : NARROW_WIDTH,
                             .max_height = max_of(panel_height(app) - top - PANEL_BOTTOM_ROW - PANEL_MARGIN, 40)});
    show_scene(app, roomy);
    ui_separator();
    show_selection(app, roomy); // Above the contacts, whose list changes length as values are typed here.
    ui_separator();
    if (!roomy) {
        show_groups(app, roomy);
        ui_separator();
    }
    contact_section_show(app, roomy);
    tracing_pieces_section(app);
    tracing_lengths_section(app);
    figure_section_show(app);
    if (app->slice.shown) {
        ui_separator();
        show_slice(app);
    }
    if (app->heat_map) {
        ui_separator();
        if (ui_section("Heat map", "", true))
            ui_wrapped_text(UI_DIM, "March steps for each pixel, doubling from violet (1) through orange (31) to white "
                                    "(127). Cyan ran out of steps.");
    }
    ui_panel_end();
}
