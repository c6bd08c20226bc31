#include "viewer/link_options.h"

#include "base/allocate.h"
#include "base/text/typed_number.h"
#include "viewer/animation/posing.h"
#include "viewer/files/export/scene_export.h"

typedef enum { OPTION_SWITCH, OPTION_OFF_SWITCH, OPTION_NUMBER, OPTION_CHOICE, OPTION_TEXT } OptionKind;

typedef struct {
    const char *name;
    OptionKind kind;
    void *value;         // a bool, a bool that is set when the option is off, a double, an int, or characters
    double least, most;  // of a number; for text, `most` is its capacity
    const char *choices; // between bars
} Option;

enum { SKELETON_AUTO, SKELETON_OFF, SKELETON_ON };

// The options that App holds in another form.
typedef struct {
    App *app;
    int color_by, skeleton;
    char pose[ANIMATION_NAME_CAPACITY], clip[ANIMATION_NAME_CAPACITY]; // empty for none
    double seconds;
    bool plays;
} Shown;

static Shown shown_by(App *app)
{
    const Editor *editor = &app->workspace.editor;
    Stance stance = editor->posing.stance;
    Shown shown = {app, (int)app->figure.options.color_by,
                   !app->skeleton_chosen ? SKELETON_AUTO
                   : app->show_skeleton  ? SKELETON_ON
                                         : SKELETON_OFF,
                   .seconds = stance.seconds, .plays = editor->posing.playing};
    const Animation *animation = editor_model(editor)->scene->animation;
    if (stance.kind == STANCE_POSE)
        memcpy(shown.pose, animation->poses[stance.index].name, sizeof shown.pose);
    else if (stance.kind == STANCE_CLIP)
        memcpy(shown.clip, animation->clips[stance.index].name, sizeof shown.clip);
    return shown;
}

static void visit_options(Shown *shown, void (*visit)(App *app, Option option))
{
    App *app = shown->app;
    FigureOptions *figure = &app->figure.options;
    ToolSettings *tools = &app->workspace.editor.tools;
    const Option options[] = {
        {"color-by", OPTION_CHOICE, &shown->color_by, .choices = COLOR_BY_CHOICES},
        {"line-width", OPTION_NUMBER, &figure->line_width, .most = FIGURE_MAX_LINE_WIDTH_PX},
        {"scale-bar", OPTION_SWITCH, .value = &figure->scale_bar},
        {"unit-name", OPTION_TEXT, figure->unit, .most = sizeof figure->unit},
        {"ground", OPTION_OFF_SWITCH, .value = &app->hide_ground},
        {"grid", OPTION_OFF_SWITCH, .value = &app->hide_grid},
        {"skeleton", OPTION_CHOICE, &shown->skeleton, .choices = "auto|0|1"},
        {"markers", OPTION_OFF_SWITCH, .value = &app->hide_markers},
        {"clearance", OPTION_NUMBER, &tools->clearance, .most = SCENE_MAX_VALUE},
        {"between-groups", OPTION_SWITCH, .value = &tools->between_groups},
        {"heat-map", OPTION_SWITCH, .value = &app->heat_map},
        {"slice", OPTION_SWITCH, .value = &app->slice.shown},
        {"slice-axis", OPTION_CHOICE, &app->slice.axis, .choices = "x|y|z"},
        {"slice-at", OPTION_NUMBER, &app->slice.position, .least = -SCENE_MAX_VALUE, .most = SCENE_MAX_VALUE},
        {"pose", OPTION_TEXT, shown->pose, .most = sizeof shown->pose},
        {"clip", OPTION_TEXT, shown->clip, .most = sizeof shown->clip},
        {"time", OPTION_NUMBER, &shown->seconds, .most = SCENE_MAX_VALUE},
        {"play", OPTION_SWITCH, .value = &shown->plays},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        visit(app, options[i]);
}

// Empty past the last.
static Message choice_at(const char *choices, int index)
{
    for (; index > 0 && *choices; choices++)
        index -= *choices == '|';
    return message_format("%.*s", (int)strcspn(choices, "|"), choices);
}

static bool parse(Option option, const char *text, Error *error)
{
    if (option.kind == OPTION_NUMBER)
        return typed_number_parse(span_of(text), (NumberRule){option.name, option.least, option.most, false},
                                  option.value, error);
    if (option.kind == OPTION_TEXT) {
        if ((double)strlen(text) >= option.most)
            return error_set(error, "%s is too long", option.name);
        (void)snprintf(option.value, (size_t)option.most, "%s", message_format("%s", text).text);
        return true;
    }
    if (option.kind == OPTION_CHOICE) {
        for (int i = 0; choice_at(option.choices, i).text[0]; i++) {
            if (strcmp(choice_at(option.choices, i).text, text) == 0) {
                *(int *)option.value = i;
                return true;
            }
        }
        return error_set(error, "%s must be one of %s, got \"%s\"", option.name, option.choices, text);
    }
    bool is_off = strcmp(text, "0") == 0;
    if (!is_off && text[0] && strcmp(text, "1") != 0)
        return error_set(error, "%s must be 0 or 1, got \"%s\"", option.name, text);
    *(bool *)option.value = is_off == (option.kind == OPTION_OFF_SWITCH);
    return true;
}

static void apply(App *app, Option option)
{
    const char *text = window_link_option(app->window, option.name);
    Error error;
    if (text && !parse(option, text, &error))
        editor_complain(&app->workspace.editor, "In the link, %s", error.text);
}

static void show_stance(Editor *editor, const Shown *shown)
{
    const char *pose = shown->pose[0] ? shown->pose : NULL, *clip = shown->clip[0] && !pose ? shown->clip : NULL;
    Stance stance;
    Error error;
    if (!animation_find_stance(editor_model(editor)->scene->animation, pose, clip, shown->seconds, &stance, &error)) {
        editor_complain(editor, "In the link, %s", error.text);
        return;
    }
    if (pose || clip)
        posing_show(editor, stance);
    if (shown->plays && posing_clip(editor))
        posing_play(editor);
    else if (shown->plays)
        editor_complain(editor, "In the link, play needs a scene with a clip");
}

void link_options_apply(App *app)
{
    Shown shown = shown_by(app);
    visit_options(&shown, apply);
    show_stance(&app->workspace.editor, &shown);
    app->figure.options.color_by = (ColorBy)shown.color_by;
    app->skeleton_chosen = shown.skeleton != SKELETON_AUTO;
    app->show_skeleton = shown.skeleton == SKELETON_ON;

    const char *name = window_link_option(app->window, "learn");
    Error error;
    int lesson = name && name[0] ? lesson_find(name, &error) : 0;
    if (lesson < 0)
        editor_complain(&app->workspace.editor, "In the link, %s", error.text);
    else if (name)
        app_open_lesson(app, lesson);
}

static void share(App *app, Option option)
{
    Message text = option.kind == OPTION_NUMBER   ? message_format("%.17g", *(double *)option.value)
                   : option.kind == OPTION_CHOICE ? choice_at(option.choices, *(int *)option.value)
                   : option.kind == OPTION_TEXT
                       ? message_format("%s", (char *)option.value)
                       : message_format("%d", *(bool *)option.value == (option.kind == OPTION_SWITCH));
    window_share_option(app->window, option.name, text.text);
}

void link_options_share(App *app, const char *name)
{
    Workspace *workspace = &app->workspace;
    Shown shown = shown_by(app);
    visit_options(&shown, share);
    window_share_option(app->window, "embed", workspace->shares_picture ? "1" : "0");
    saving_scene_with_camera(workspace, FORMAT_SEG);
    scene_export_page(&workspace->scene_export, &workspace->editor, name);
}
