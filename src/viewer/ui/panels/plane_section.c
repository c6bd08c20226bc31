#include "viewer/ui/panels/plane_section.h"

#include "base/allocate.h"
#include "edit/groups/plane_edit.h"
#include "viewer/commands/actions.h"
#include "viewer/commands/group_actions.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/number_text.h"

static const double LABEL_WIDTH = 70; // in points

// The sides that a plane can take away.
static const char *const side_names[] = {"-X", "+X", "-Y", "+Y", "-Z", "+Z"};
static const Vec3 sides[] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};

// -1 for a plane that is not across an axis.
static int side_of(ScenePlane plane)
{
    Vec3 n = plane.normal;
    if ((n.x != 0) + (n.y != 0) + (n.z != 0) != 1)
        return -1;
    return 2 * (n.y != 0) + 4 * (n.z != 0) + (n.x + n.y + n.z > 0);
}

static unsigned side_bit(int side)
{
    return side < 0 ? 0 : 1U << side;
}

// Multiplying by this turns its offset into a coordinate, and back.
static double sign_of(ScenePlane plane)
{
    return side_of(plane) % 2 == 0 ? -1 : 1;
}

static void show_row(void *context, int row)
{
    Editor *editor = context;
    ScenePlane plane = editor->session.scene->settings.planes[row];
    int side = side_of(plane);
    Message text = side < 0 ? message_format("Beyond %.3g along %.2g, %.2g, %.2g", plane.offset, plane.normal.x,
                                             plane.normal.y, plane.normal.z)
                            : message_format("Cuts off %c %c %.6g", side_names[side][1], side % 2 ? '>' : '<',
                                             sign_of(plane) * plane.offset + 0);
    if (ui_row(text.text, UI_TEXT, 4, editor->planes.chosen == (uint32_t)row).clicked)
        editor_choose_plane(editor, (uint32_t)row);
}

static void show_chosen(Editor *editor)
{
    EditSession *session = &editor->session;
    uint32_t chosen = editor->planes.chosen;
    ScenePlane plane = session->scene->settings.planes[chosen];
    int side = side_of(plane);
    double at = sign_of(plane) * plane.offset + 0;
    if (number_field((Form){LABEL_WIDTH, chosen},
                     (NumberField){"Plane at", "Or drag its handle", .least = -SCENE_MAX_VALUE}, &at)) {
        plane_edit_set_offset(session, chosen, sign_of(plane) * at + 0);
        editor_commit(editor, "Slide plane");
    }
    int clicked = ui_button_strip(side_names, NULL, COUNT_OF(sides), side_bit(side), 0);
    if (clicked >= 0 && clicked != side) {
        plane_edit_face(session, chosen, sides[clicked]);
        editor_commit(editor, "Turn plane");
    }
}

// The new plane cuts off the first side that has none, starting from the back.
static void add_plane(Editor *editor)
{
    const Scene *scene = editor->session.scene;
    unsigned taken = 0;
    for (uint32_t plane = 0; plane < scene->settings.plane_count; plane++)
        taken |= side_bit(side_of(scene->settings.planes[plane]));
    int side = scene->settings.z_up ? 3 : 4;
    for (int tries = 0; tries < 6 && taken >> side & 1; tries++)
        side = (side + 1) % 6;
    if (plane_edit_add(&editor->session, sides[side]))
        editor_choose_plane(editor, scene->settings.plane_count - 1);
    else
        editor_say(editor, "There is nothing solid to flatten");
    editor_commit(editor, "Add plane");
}

void plane_section_show(PlaneSection *section, Editor *editor, bool opens_itself)
{
    enum { BASE, ADD, REMOVE };
    static const char *const labels[] = {"Flat base", "Add", "Delete"};
    static const char *const tips[] = {"Add a plane just above the lowest point", "Add a plane on another side",
                                       "Delete the chosen plane"};
    const Scene *scene = editor->session.scene;
    int count = (int)scene->settings.plane_count;
    if (opens_itself && scene->settings.plane_count > section->count_seen)
        ui_open_section("Planes");
    section->count_seen = scene->settings.plane_count;
    if (!ui_section("Planes", count > 0 ? count_text(scene->settings.plane_count).text : "", false))
        return;
    bool has_chosen = editor->planes.chosen < scene->settings.plane_count, full = count == SCENE_MAX_PLANES;
    int clicked = ui_button_strip(
        labels, tips, COUNT_OF(labels), 0,
        (unsigned)((full || plane_edit_find_base(scene) != NO_INDEX) << BASE | full << ADD | !has_chosen << REMOVE));
    if (clicked == BASE)
        editor_choose(editor, ACTION_FLAT_BASE);
    else if (clicked == ADD)
        add_plane(editor);
    else if (clicked == REMOVE)
        group_action_remove_plane(editor);
    count = (int)scene->settings.plane_count;
    if (count > 0)
        ui_list((UiList){"planes", count, count, -1, show_row, editor});
    if (editor->planes.chosen < scene->settings.plane_count)
        show_chosen(editor);
}
