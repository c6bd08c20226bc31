#include "viewer/animation/poses_section.h"

#include "base/allocate.h"
#include "edit/animation/animation_edit.h"
#include "viewer/animation/posing.h"
#include "viewer/commands/actions.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"

#include <stdio.h>
#include <string.h>

static const double LABEL_WIDTH = 70; // in points
enum { MOST_ROWS = 10 };

// The rows are the model, the poses and then the clips.
typedef struct {
    const Animation *animation;
    int shown, edited; // rows; the second is the pose of the key that shows, or -1
    int clicked;
} Listing;

static int row_of(const Animation *animation, Stance stance)
{
    return stance.kind == STANCE_REST
               ? 0
               : (int)(1 + stance.index + (stance.kind == STANCE_CLIP ? animation->pose_count : 0));
}

static Stance stance_of_row(const Animation *animation, int row)
{
    uint32_t index = (uint32_t)row - 1;
    return row == 0 || index < animation->pose_count ? stance_of_pose(index)
                                                     : stance_of_clip(index - animation->pose_count, 0);
}

static void show_row(void *context, int row)
{
    Listing *listing = context;
    const Animation *animation = listing->animation;
    Stance stance = stance_of_row(animation, row);
    const char *name = stance.kind == STANCE_REST   ? "Model"
                       : stance.kind == STANCE_POSE ? animation->poses[stance.index].name
                                                    : animation->clips[stance.index].name;
    UiRow drawn = ui_row(name, row == listing->edited ? UI_POSE : UI_TEXT, 20, row == listing->shown);
    listing->clicked = drawn.clicked ? row : listing->clicked;
    Pixel mark = {drawn.start.x + ui_text_width("n"), drawn.start.y};
    float x = (float)mark.x, y = (float)mark.y, r = (float)(0.65 * ui_text_width("n"));
    if (stance.kind == STANCE_REST)
        ui_draw_disc(mark, 4, (Ink){UI_DIM, 1});
    else if (stance.kind == STANCE_POSE)
        ui_draw_polygon((float[]){x, y - r, x + r, y, x, y + r, x - r, y}, 4, (Ink){UI_POSE, 1});
    else
        ui_draw_polygon((float[]){x - 0.7F * r, y - r, x + r, y, x - 0.7F * r, y + r}, 3, (Ink){UI_ACCENT, 1});
}

static void show_list(PosesSection *section, Editor *editor)
{
    const Animation *animation = editor_model(editor)->scene->animation;
    uint32_t edited = posing_edited_pose(editor);
    Listing listing = {animation, row_of(animation, editor->posing.stance), edited == NO_INDEX ? -1 : (int)edited + 1,
                       -1};
    int count = (int)(1 + animation->pose_count + animation->clip_count);
    // Dear ImGui can scroll to a new row only after it has laid it out.
    section->reveal_frames =
        listing.shown != section->revealed_row ? 3 : section->reveal_frames - (section->reveal_frames > 0);
    section->revealed_row = listing.shown;
    ui_list((UiList){"poses", count, count < MOST_ROWS ? count : MOST_ROWS,
                     section->reveal_frames > 0 ? listing.shown : -1, show_row, &listing});
    if (listing.clicked >= 0) {
        posing_show(editor, stance_of_row(animation, listing.clicked));
        section->was_posed = editor_is_posed(editor); // The list stays under the cursor.
    }
}

static void show_buttons(Editor *editor)
{
    static const char *const new_labels[] = {"New pose", "New clip"};
    static const char *const new_tips[] = {"Add a pose, starting from rest",
                                           "Add a loop through the poses that no clip has yet"};
    int clicked = ui_button_strip(new_labels, new_tips, COUNT_OF(new_labels), 0, 0);
    if (clicked >= 0)
        editor_perform(editor, clicked == 0 ? ACTION_NEW_POSE : ACTION_NEW_CLIP);

    static const char *const labels[] = {"Copy", "Flip", "Reset", "Delete"};
    bool is_clip = editor->posing.stance.kind == STANCE_CLIP;
    const char *tips[] = {"Add a pose like the one that shows", "Swap left and right in this pose",
                          "Put the selected limbs back at rest, or everything",
                          is_clip ? "Delete this clip" : "Delete this pose"};
    Action actions[] = {ACTION_COPY_POSE, ACTION_FLIP_POSE, ACTION_RESET_POSE,
                        is_clip ? ACTION_DELETE_CLIP : ACTION_DELETE_POSE};
    clicked = ui_button_strip(labels, tips, COUNT_OF(labels), 0, editor_is_posed(editor) ? 0 : ~0U);
    if (clicked >= 0)
        editor_perform(editor, actions[clicked]);
}

static void show_name(Editor *editor, Form form)
{
    Stance stance = editor->posing.stance;
    bool is_clip = stance.kind == STANCE_CLIP;
    const Animation *shown = editor_model(editor)->scene->animation;
    const char *typed = text_field(form, (TextField){"Name", .id = "pose name"},
                                   is_clip ? shown->clips[stance.index].name : shown->poses[stance.index].name);
    if (!typed)
        return;
    Message name = message_format("%s", typed);
    for (char *blank = strchr(name.text, ' '); blank; blank = strchr(blank, ' '))
        *blank = '_';
    uint32_t other = is_clip ? animation_find_clip(shown, name.text) : animation_find_pose(shown, name.text);
    if (animation_name_fault(name.text)) {
        field_refuse("Not renamed: %s", animation_name_fault(name.text));
    } else if (other != NO_INDEX && other != stance.index) {
        field_refuse("There is a %s named \"%s\" already", is_clip ? "clip" : "pose", name.text);
    } else {
        Animation *animation = history_keep_animation(&editor_model(editor)->history);
        if (animation)
            (void)snprintf(is_clip ? animation->clips[stance.index].name : animation->poses[stance.index].name,
                           ANIMATION_NAME_CAPACITY, "%.63s", name.text);
        posing_commit(editor, "Rename", stance);
    }
}

static void show_length(Editor *editor, Form form)
{
    Stance stance = editor->posing.stance;
    double before = clip_duration(posing_clip(editor)), seconds = before;
    if (!number_field(form,
                      (NumberField){"Seconds", "The clip's length. All its keys keep their places within it.", 0.01,
                                    .most = CLIP_MAX_SECONDS},
                      &seconds))
        return;
    animation_edit_set_duration(&editor_model(editor)->history, stance.index, seconds);
    posing_commit(editor, "Length", stance_of_clip(stance.index, before > 0 ? stance.seconds / before * seconds : 0));
}

// The buttons come before the list, so that they stay under the cursor as it grows and shrinks.
void poses_section_show(PosesSection *section, Editor *editor, bool opens_itself)
{
    if (!scene_is_animated(editor_model(editor)->scene))
        return;
    if (section->was_posed != editor_is_posed(editor))
        section->is_open = opens_itself && !section->was_posed;
    section->was_posed = editor_is_posed(editor);
    ui_heading("Poses", message_format("%u", scene_pose_count(editor_model(editor)->scene)).text, &section->is_open);
    if (section->is_open) {
        show_buttons(editor);
        if (scene_is_animated(editor_model(editor)->scene))
            show_list(section, editor);
        Stance stance = editor->posing.stance;
        Form form = {LABEL_WIDTH, (uint64_t)stance.kind << 32 | stance.index};
        if (stance.kind != STANCE_REST)
            show_name(editor, form);
        if (stance.kind == STANCE_CLIP)
            show_length(editor, form);
    }
}
