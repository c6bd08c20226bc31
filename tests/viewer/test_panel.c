// Explores the panels, menus and dialogs as a user would, and tries every control that it meets. It has no list of
// them, so a new one is covered as soon as it is drawn.
#define _XOPEN_SOURCE 700

#include "panel_driver.h"

#include "base/allocate.h"
#include "viewer/animation/posing.h"
#include "viewer/commands/actions.h"

enum { WIDTH = 1280, HEIGHT = 1100, MAX_ROUTE = 5 };

// Two of everything, so that an edit can land on the wrong one. Several values have more digits than a field shows.
static const char figure[] =
    "segmarch 3\nblend 0.25\nsun 30 40\ncamera 0 0 30 0 0 0 40\nplane 1 0 0 40.1234567\nplane 0 1 0 45\n"
    "group body\n"
    "node 1 0 0 0 0.2 type=3\nnode 2 3.123456789 0 0 0.2 type=3\nsegment 1 2\n"
    "node 3 0.3 -2 0 0.2\nnode 4 0.3 2 0 0.2\nsegment 3 4\n"
    "group limbs blend=0.125 soft=0.25 color=336699\nnode 5 -2 3 0 0.2\nnode 6 -2 5 0 0.2\nsegment 5 6\n";

// The way to a control: what is selected, and what is then clicked.
typedef struct {
    int64_t selected[2]; // the same node twice, or the ends of a segment, or none for a plane
    SeenControl clicks[MAX_ROUTE];
    size_t count;
} Route;

static const char *path;
static Random random_choices;
static Screen met; // every control that has been explored

static void follow(const Route *route, const char *scene)
{
    close_app();
    path = scratch_write("figure.seg", scene);
    open_app(path, WIDTH, HEIGHT);
    if (route->selected[0])
        click_at(pixel_between(route->selected[0], route->selected[1]));
    click(CONTROL_ROW, "limbs");
    if (!route->selected[0])
        click(CONTROL_ROW, "Cuts off X > 40.1235");
    for (size_t i = 0; i < route->count; i++)
        click(route->clicks[i].kind, route->clicks[i].label);
}

static bool is_new(const SeenControl *seen)
{
    for (size_t i = 0; i < met.count; i++)
        if (met.items[i].kind == seen->kind && strcmp(met.items[i].label, seen->label) == 0)
            return false;
    assert_true(met.count < MAX_CONTROLS);
    met.items[met.count++] = *seen;
    return true;
}

// All that a field can set outside the scene.
static const char *settings(void)
{
    const ToolSettings *tools = &app->workspace.editor.tools;
    Text text = {0};
    for (size_t i = 0; i < sizeof *tools; i++)
        text_printf(&text, "%02x", ((const unsigned char *)tools)[i]);
    const char *all =
        scratch_printf("%s %g %.17g %.17g %s", text.bytes, sketch_tool_radius(&app->workspace.editor.sketch),
                       app->slice.position, app->figure.options.line_width, app->figure.options.unit);
    text_release(&text);
    return all;
}

typedef enum {
    BY_ENTER,
    BY_TAB,
    BY_GROUP_ROW,
    BY_PLANE_ROW,
    BY_NODE,
    BY_MENU,
    BY_SAVING,
    BY_NARROWING, // which moves the fields to another panel, and folds them away
    BY_ESCAPE,
    ENDING_COUNT
} Ending;

static void end_edit(Ending ending)
{
    bool in_dialog = app->workspace.prompt != PROMPT_NONE;
    if (ending == BY_ENTER || ending == BY_TAB || ending == BY_ESCAPE)
        press_key(ending == BY_ENTER ? KEY_ENTER : ending == BY_TAB ? KEY_TAB : KEY_ESCAPE, 0);
    else if (ending == BY_NARROWING)
        resize(700, 500);
    else if (in_dialog)
        click_at((Pixel){20, HEIGHT / 2.0});
    else if (ending == BY_GROUP_ROW || ending == BY_PLANE_ROW)
        click(CONTROL_ROW, ending == BY_GROUP_ROW ? "body" : "Cuts off Y > 45");
    else if (ending == BY_NODE)
        click_at(pixel_between(6, 6));
    else if (ending == BY_MENU)
        click(CONTROL_MENU, "Edit");
    else
        press_key('S', WITH_CTRL);
    settle();
}

// The one line of `after` that `before` lacks, or NULL if they are the same. Any other difference fails the test.
static const char *changed_line(const char *before, const char *after)
{
    const char *changed = NULL;
    while (*before || *after) {
        size_t old_size = strcspn(before, "\n"), size = strcspn(after, "\n");
        if (old_size != size || strncmp(before, after, size) != 0) {
            if (changed)
                fail_msg("more than \"%s\" changed: \"%.*s\"", changed, (int)size, after);
            changed = scratch_printf("%.*s ", (int)size, after);
        }
        before += old_size + (before[old_size] != '\0');
        after += size + (after[size] != '\0');
    }
    return changed;
}

typedef struct {
    const char *line; // of the file, or NULL
    const char *settings;
    size_t steps;
} Outcome;

// Types `keys`, which leave the text `value`.
static Outcome try_edit(const Route *route, SeenControl field, const char *keys, const char *value, Ending ending)
{
    follow(route, figure);
    const char *before = scene_in_file(path);
    type_over(field.label, keys);
    end_edit(ending);
    if (ending == BY_ENTER || ending == BY_TAB) {
        SeenControl after = control(CONTROL_FIELD, field.label);
        assert_string_equal(after.value, value);
        assert_near(pixel_distance(after.middle, field.middle), 0, 0);
    }
    const char *line = changed_line(before, save_and_read(path));
    return (Outcome){line, settings(), app->workspace.editor.session.history.step_count};
}

static void assert_same(Outcome actual, Outcome expected, const char *label, const char *value, Ending ending)
{
    const char *line = actual.line ? actual.line : "nothing", *wanted = expected.line ? expected.line : "nothing";
    if (strcmp(line, wanted) != 0 || strcmp(actual.settings, expected.settings) != 0 || actual.steps != expected.steps)
        fail_msg("\"%s\" in %s, with ending %d, saved %s in %zu steps and not %s in %zu; the settings %s", value, label,
                 (int)ending, line, actual.steps, wanted, expected.steps,
                 strcmp(actual.settings, expected.settings) ? "differ" : "agree");
}

// Half of the time there is a slip, which Backspace corrects.
static const char *keys_for(const char *value)
{
    if (value[0] && random_below(&random_choices, 2))
        return value;
    int at = (int)random_below(&random_choices, (uint32_t)strlen(value) + 1);
    return scratch_printf("%.*s7\b%s", at, value, value + at);
}

static void try_field(const Route *route, SeenControl field)
{
    // These two hold no value: the first is a command, and the second is the dialog's answer.
    if (strcmp(field.label, "Go to id") == 0 || strcmp(field.label, "name") == 0)
        return;
    follow(route, figure);
    Outcome untouched = {NULL, settings(), 0};
    bool is_color = field.value[0] == '#';
    const char *value = scratch_printf(is_color ? "#1234%u" : "%u", 11 + random_below(&random_choices, 9));
    Outcome entered = try_edit(route, field, value, value, BY_ENTER);
    if (entered.line) {
        assert_true(strstr(entered.line, scratch_printf(" %s ", value)) ||
                    strstr(entered.line, scratch_printf("=%s ", value + is_color)));
        assert_string_equal(entered.settings, untouched.settings);
        assert_int_equal(entered.steps, 1);
    } else {
        assert_string_not_equal(entered.settings, untouched.settings);
        assert_int_equal(entered.steps, 0);
    }
    for (Ending ending = 0; ending < ENDING_COUNT; ending++) {
        assert_same(try_edit(route, field, keys_for(field.value), field.value, ending), untouched, field.label,
                    field.value, ending);
        assert_same(try_edit(route, field, keys_for(value), value, ending), ending == BY_ESCAPE ? untouched : entered,
                    field.label, value, ending);
    }
}

static size_t count_items(void)
{
    size_t count = 0;
    for (size_t i = 0; i < screen.count; i++)
        count += screen.items[i].kind == CONTROL_ITEM;
    return count;
}

// A control may go away when it is used, but it may not move.
static void assert_in_place(SeenControl used)
{
    bool moved = find_control(used.kind, used.label) != NULL;
    for (size_t i = 0; i < screen.count; i++)
        if (strcmp(screen.items[i].label, used.label) == 0 && pixel_distance(screen.items[i].middle, used.middle) == 0)
            moved = false;
    if (moved)
        fail_msg("\"%s\" moved when it was clicked", used.label);
}

static void explore(Route route)
{
    // Everything here is marked as met first, so that each control is reached by its shortest route.
    SeenControl *here = scratch_memory(screen.count * sizeof *here);
    size_t count = 0;
    for (size_t i = 0; i < screen.count; i++)
        if (screen.items[i].kind != CONTROL_TEXT && is_new(&screen.items[i]))
            here[count++] = screen.items[i];
    for (const SeenControl *next = here; next < here + count; next++) {
        if (next->kind == CONTROL_FIELD) {
            try_field(&route, *next);
            continue;
        }
        if (strncmp(next->label, "Copy", 4) == 0 || strcmp(next->label, "Paste") == 0)
            continue; // The clipboard needs a window.
        if (strncmp(next->label, "Stop ", 5) == 0)
            continue; // It shows only while a job runs, which may be over the next time.
        follow(&route, figure);
        bool in_dialog = app->workspace.prompt != PROMPT_NONE;
        if (in_dialog && next->kind == CONTROL_ROW)
            continue; // It would wander off through the folders.
        size_t items = count_items();
        SeenControl used = control(next->kind, next->label);
        click_at(used.middle);
        if (next->kind == CONTROL_MENU && count_items() <= items && !(items == 0 && ui_menu_is_open()))
            fail_msg("\"%s\" does not open", next->label);
        if (next->kind != CONTROL_ITEM && in_dialog == (app->workspace.prompt != PROMPT_NONE) &&
            next->kind != CONTROL_ROW)
            assert_in_place(used);
        bool leads_on = next->kind != CONTROL_BUTTON && next->kind != CONTROL_ROW &&
                        editor_model(&app->workspace.editor)->history.step_count == 0 && app->scenes_seen == 1 &&
                        !app->workspace.quit;
        if (leads_on && route.count < MAX_ROUTE) {
            Route longer = route;
            longer.clicks[longer.count++] = *next;
            explore(longer);
        }
    }
}

static bool was_met(ControlKind kind, const char *label)
{
    SeenControl seen = {.kind = kind};
    (void)snprintf(seen.label, sizeof seen.label, "%s", label);
    return !is_new(&seen);
}

static void every_list_opens_and_every_field_saves_what_it_shows(void **state)
{
    random_choices = (Random){19};
    for (int64_t first = 2; first >= 0; first--) {
        Route route = {.selected = {first, 2}};
        follow(&route, figure);
        explore(route);
    }
    // The search itself must not have stopped short.
    static const char *const fields[] = {"X",      "Length",       "group name",  "Joints",      "Plane at",
                                         "Weld",   "Number",       "Twigs under", "At",          "Unit",
                                         "Height", "Nozzle in mm", "Colour",      "group colour"};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!was_met(CONTROL_FIELD, fields[i]))
            fail_msg("\"%s\" was never reached", fields[i]);
    assert_true(was_met(CONTROL_MENU, "Purpose"));
}

static void a_dialog_saves_under_the_name_that_it_shows(void **state)
{
    follow(&(Route){.selected = {2, 2}}, figure);
    click(CONTROL_MENU, "File");
    click(CONTROL_ITEM, binding_for_action(ACTION_SAVE_AS)->name);
    type_over("name", "copy.segg\b");
    click(CONTROL_BUTTON, "Save");
    assert_string_equal(save_and_read(scratch_path("copy.seg")), scene_in_file(path));
}

static void a_refused_value_stops_the_click_that_ended_it(void **state)
{
    follow(&(Route){.selected = {2, 2}}, figure);
    click(CONTROL_MENU, "File");
    click(CONTROL_ITEM, binding_for_action(ACTION_SCREENSHOT)->name);
    type_over("Width", "1,000");
    for (int tries = 0; tries < 2; tries++) {
        click(CONTROL_BUTTON, "Save");
        assert_int_equal(app->workspace.prompt, PROMPT_PATH);
    }
    assert_true(app->workspace.editor.notice.is_problem);
    assert_non_null(strstr(app->workspace.editor.notice.line.text, "1,000"));
}

static void a_refused_value_keeps_the_keyboard_until_it_is_corrected(void **state)
{
    static const Ending endings[] = {BY_ENTER, BY_TAB, BY_GROUP_ROW, BY_NODE, BY_MENU, BY_SAVING};
    static const struct {
        const char *label, *wrong, *right, *saved;
    } cases[] = {{"Radius", "0.7u", "0.7", " 0.7 "},
                 {"X", "2x", "7", " 7 "},
                 {"Colour", "#ff00g", "#fa0", "=ffaa00"},
                 {"group name", "body", "legs", "group legs"}};
    for (size_t i = 0; i < COUNT_OF(endings) * COUNT_OF(cases); i++) {
        const char *label = cases[i % COUNT_OF(cases)].label, *wrong = cases[i % COUNT_OF(cases)].wrong;
        follow(&(Route){.selected = {2, 2}}, figure);
        const char *before = scene_in_file(path);
        type_over(label, wrong);
        end_edit(endings[i / COUNT_OF(cases)]);
        assert_true(app->workspace.editor.notice.is_problem);
        assert_string_equal(control(CONTROL_FIELD, label).value, wrong);
        type_text(scratch_printf("\b%s", cases[i % COUNT_OF(cases)].right));
        end_edit(BY_ENTER);
        assert_false(app->workspace.editor.notice.is_problem);
        const char *line = changed_line(before, save_and_read(path));
        assert_true(line && strstr(line, cases[i % COUNT_OF(cases)].saved));
    }
}

static void delete_removes_the_plane_that_was_clicked_and_not_the_earlier_selection(void **state)
{
    follow(&(Route){.selected = {2, 2}}, figure);
    click(CONTROL_ROW, "Cuts off Y > 45");
    press_key(KEY_DELETE, 0);
    assert_int_equal(app->workspace.editor.session.scene->settings.plane_count, 1);
    assert_int_equal(app->workspace.editor.session.scene->node_count, 6);
}

static void an_edit_does_not_reach_what_was_selected_behind_its_back(void **state)
{
    follow(&(Route){.selected = {2, 2}}, figure);
    const char *before = scene_in_file(path);
    type_over("Radius", "5");
    editor_choose(&app->workspace.editor, ACTION_SELECT_ALL);
    settle();
    assert_true(app->workspace.editor.notice.is_problem);
    assert_string_equal(save_and_read(path), before);
}

static void the_palette_is_in_one_place_for_every_selection(void **state)
{
    follow(&(Route){.selected = {2, 2}}, figure);
    Pixel place = control(CONTROL_BUTTON, "#e0605a").middle;
    static const int64_t picks[][2] = {{1, 2}, {6, 6}, {5, 6}};
    for (size_t i = 0; i < COUNT_OF(picks); i++) {
        click_at(pixel_between(picks[i][0], picks[i][1]));
        type_over("X", "-123456.75");
        press_key(KEY_ENTER, 0);
        settle();
        assert_near(pixel_distance(control(CONTROL_BUTTON, "#e0605a").middle, place), 0, 0);
        press_key('Z', WITH_CTRL);
    }
}

static void checks_stay_folded_for_a_sculptor_and_open_for_crossings_and_tracings(void **state)
{
    open_app(SOURCE_FOLDER "/assets/creature.seg", 1000, 640);
    assert_null(find_control(CONTROL_SECTION, "Contacts"));
    click(CONTROL_ROW, "fins"); // Its settings push the checks out of sight, until a key asks for them.
    press_key('N', 0);
    settle();
    assert_non_null(find_control(CONTROL_SECTION, "Contacts"));
    open_app(SOURCE_FOLDER "/assets/crossing.seg", 1000, 640);
    assert_non_null(find_control(CONTROL_FIELD, "Weld"));
    open_app(scratch_write("cell.swc", "1 3 0 0 0 .1 -1\n2 3 3 0 0 .1 1\n3 3 5 0 0 .1 -1\n"), 1000, 640);
    assert_non_null(find_control(CONTROL_BUTTON, "Next piece"));
}

static void a_lesson_leaves_the_scene_as_it_was(void **state)
{
    open_app(SOURCE_FOLDER "/assets/creature.seg", 1000, 640);
    Editor *editor = &app->workspace.editor;
    press_key('A', WITH_CTRL);
    Viewpoint before = editor->view.viewpoint;
    size_t nodes = editor->session.scene->node_count;
    click(CONTROL_MENU, "Learn");
    click(CONTROL_ITEM, "1. Distance to a segment");
    assert_null(find_control(CONTROL_MENU, "File"));

    Pixel p;
    Vec3 start = app->lesson.state.points[2];
    assert_true(viewport_project(&app->lesson.view, start, &p));
    cursor = p;
    send_input((Input){.kind = INPUT_MOVE});
    send_input((Input){.kind = INPUT_PRESS});
    cursor.x -= 50;
    send_input((Input){.kind = INPUT_MOVE});
    send_input((Input){.kind = INPUT_RELEASE});
    assert_near(app->lesson.state.points[2].x, start.x - 50 * viewport_point_size(&app->lesson.view, start), 1e-6);
    press_key(KEY_DELETE, 0);
    click(CONTROL_BUTTON, "Next");
    assert_string_equal(app->lesson.plan->name, "raymarching");
    press_key(KEY_ESCAPE, 0);

    assert_non_null(find_control(CONTROL_MENU, "File"));
    assert_int_equal(editor->session.selection.nodes.count, nodes);
    assert_false(workspace_is_unsaved(&app->workspace));
    assert_true(vec3_equal(editor->view.viewpoint.eye, before.eye));
}

static void an_example_shows_its_note_and_ends_a_lesson(void **state)
{
    open_app(SOURCE_FOLDER "/assets/crossing.seg", 1000, 640);
    app_open_lesson(app, 0);
    workspace_request(&app->workspace, PENDING_EXAMPLE, "knot.seg");
    settle();
    assert_null(app->lesson.plan);
    assert_string_equal(app->workspace.editor.notice.line.text, "A trefoil knot tied in a rope of three strands.");
}

static void a_lesson_has_its_view_as_soon_as_it_is_opened(void **state)
{
    open_app(SOURCE_FOLDER "/assets/crossing.seg", 390, 664);
    app_open_lesson(app, lesson_find("crossing", NULL));
    const Viewport *view = &app->lesson.view;
    assert_int_equal(view->camera.height, 664);
    assert_false(vec3_equal(view->viewpoint.eye, view->viewpoint.target));
}

static void assert_pose_is_named(const char *name)
{
    press_key(KEY_ENTER, 0);
    settle();
    assert_string_equal(editor_model(&app->workspace.editor)->scene->animation->poses[0].name, name);
}

// U+E400 is the first stand-in.
static void a_name_keeps_characters_past_sixteen_bits(void **state)
{
    open_app(scratch_write("emoji.seg", "segmarch 3\nnode 1 0 0 0 1\npose \U0001f98a\ue400\ufffd\n"), WIDTH, HEIGHT);
    posing_show(&app->workspace.editor, stance_of_pose(0));
    settle();
    click(CONTROL_FIELD, "pose name");
    press_key(KEY_END, 0);
    type_text("a");
    assert_pose_is_named("\U0001f98a\ue400\ufffda");

    type_over("pose name", "x");
    static const unsigned typed[] = {0x1f64c, 0xe9, 0xfffd, 0x20bb7, 0x1f98a};
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        send_input((Input){.kind = INPUT_KEY, .character = typed[i]});
    type_text("\b");
    assert_pose_is_named("x\U0001f64c\u00e9\ufffd\U00020bb7");
}

static int prepare(void **state)
{
    return setenv("XDG_STATE_HOME", scratch_path("state"), 1);
}

static int finish(void **state)
{
    close_app();
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_list_opens_and_every_field_saves_what_it_shows),
        cmocka_unit_test(a_dialog_saves_under_the_name_that_it_shows),
        cmocka_unit_test(a_refused_value_stops_the_click_that_ended_it),
        cmocka_unit_test(a_refused_value_keeps_the_keyboard_until_it_is_corrected),
        cmocka_unit_test(delete_removes_the_plane_that_was_clicked_and_not_the_earlier_selection),
        cmocka_unit_test(an_edit_does_not_reach_what_was_selected_behind_its_back),
        cmocka_unit_test(the_palette_is_in_one_place_for_every_selection),
        cmocka_unit_test(checks_stay_folded_for_a_sculptor_and_open_for_crossings_and_tracings),
        cmocka_unit_test(a_lesson_leaves_the_scene_as_it_was),
        cmocka_unit_test(an_example_shows_its_note_and_ends_a_lesson),
        cmocka_unit_test(a_lesson_has_its_view_as_soon_as_it_is_opened),
        cmocka_unit_test(a_name_keeps_characters_past_sixteen_bits),
    };
    return cmocka_run_group_tests(tests, prepare, finish);
}
