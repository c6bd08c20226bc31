#include "viewer/animation/timeline.h"

#include "edit/animation/animation_edit.h"
#include "viewer/animation/posing.h"
#include "viewer/commands/actions.h"
#include "viewer/ui/imgui/ui_touch.h"
#include "viewer/ui/imgui/ui_track.h"
#include "viewer/ui/panel_layout.h"

// In points.
static const double MOST_WIDTH = 720, LEAST_ONE_ROW_WIDTH = 560, COMPASS_WIDTH = 72, PADDING = 10;
static const double TRACK_INSET = 12, DRAG_THRESHOLD = 3;

// In points. Below the keys' reach, the track always scrubs.
typedef struct {
    double row_height, track_height, key_size, key_reach;
} Sizes;

static Sizes sizes(void)
{
    return ui_is_touch() ? (Sizes){43, 50, 8, 17} : (Sizes){27, 34, 6, 9};
}

static const double SPARE_RANGE = 1.08; // The track runs past the last key, so that this can be dragged further.

typedef struct {
    UiTrack track;
    double left, right, middle; // of its line, in pixels
    double range_s, scale;
} Ruler;

static double x_of(const Ruler *ruler, double seconds)
{
    return mix(ruler->left, ruler->right, seconds / ruler->range_s);
}

// To a round step of a few points: 1, 2.5 or 5 times a power of ten.
static double time_at(const Ruler *ruler, double x)
{
    double per_px = ruler->range_s / max_of(ruler->right - ruler->left, 1),
           least = max_of(3 * ruler->scale * per_px, 0.01);
    double decade = pow(10, floor(log10(least) + 1e-9)), ratio = least / decade;
    double step = decade * (ratio <= 1.001 ? 1 : ratio <= 2.5 ? 2.5 : ratio <= 5 ? 5 : 10);
    return max_of(round((x - ruler->left) * per_px / step) * step, 0);
}

static uint32_t key_near(const Ruler *ruler, const SceneClip *clip, double x)
{
    uint32_t nearest = NO_INDEX;
    double least = sizes().key_reach * ruler->scale;
    for (uint32_t key = 0; key < clip->key_count; key++) {
        double distance = fabs(x_of(ruler, clip->keys[key].seconds) - x);
        nearest = distance <= least ? key : nearest;
        least = min_of(least, distance);
    }
    return nearest;
}

// With the pose as it is now, and no change to the picture.
static void add_key_as_shown(Editor *editor)
{
    if (posing_edited_pose(editor) == NO_INDEX)
        posing_store(editor, "Add a key");
}

static void move_key(Timeline *timeline, Editor *editor, const Ruler *ruler)
{
    Posing *posing = &editor->posing;
    timeline->drag = TIMELINE_MOVING_KEY;
    posing->stance.seconds = animation_edit_move_key(&editor_model(editor)->history, posing->clip, timeline->key,
                                                     time_at(ruler, ruler->track.cursor.x));
    posing_follow_animation(editor);
}

static void follow_mouse(Timeline *timeline, Editor *editor, const Ruler *ruler)
{
    const UiTrack *track = &ruler->track;
    const SceneClip *clip = posing_clip(editor);
    uint32_t near = key_near(ruler, clip, track->cursor.x);
    double seconds =
        near != NO_INDEX ? clip->keys[near].seconds : min_of(time_at(ruler, track->cursor.x), clip_duration(clip));
    if (track->pressed) {
        bool is_on_key =
            near != NO_INDEX && near > 0 && fabs(track->cursor.y - ruler->middle) <= sizes().key_reach * ruler->scale;
        *timeline = (Timeline){is_on_key ? TIMELINE_ON_KEY : TIMELINE_SCRUBBING, near, ruler->range_s, track->cursor.x};
    }
    Stance stance = editor->posing.stance;
    bool is_there = stance.kind == STANCE_CLIP && stance.seconds == seconds && !editor->posing.playing;
    if (!track->held) {
        if (timeline->drag == TIMELINE_MOVING_KEY)
            posing_commit(editor, "Move a key", stance);
        timeline->drag = TIMELINE_IDLE;
    } else if (track->pressed || timeline->drag == TIMELINE_SCRUBBING) {
        if (!is_there)
            posing_show(editor, stance_of_clip(editor->posing.clip, seconds));
        if (track->double_clicked && near == NO_INDEX && editor_is_posed(editor))
            add_key_as_shown(editor);
    } else if (timeline->drag != TIMELINE_IDLE && timeline->key < clip->key_count &&
               (timeline->drag == TIMELINE_MOVING_KEY ||
                fabs(track->cursor.x - timeline->pressed_x) >= DRAG_THRESHOLD * ruler->scale)) {
        move_key(timeline, editor, ruler);
    }
}

static void draw_diamond(Pixel at, double size_px, Ink ink)
{
    float x = (float)at.x, y = (float)at.y, r = (float)size_px;
    ui_draw_polygon((float[]){x, y - r, x + r, y, x, y + r, x - r, y}, 4, ink);
}

static void draw_track(const Editor *editor, const Ruler *ruler)
{
    const SceneClip *clip = posing_clip(editor);
    const Animation *animation = editor_model(editor)->scene->animation;
    double scale = ruler->scale, y = ruler->middle, end = x_of(ruler, clip_duration(clip)),
           free_from = ruler->track.low.x;
    ui_draw_box((Pixel){ruler->left, y - 1.5 * scale}, (Pixel){ruler->right, y + 1.5 * scale}, (Ink){UI_DIM, 0.15},
                1.5);
    ui_draw_box((Pixel){ruler->left, y - 1.5 * scale}, (Pixel){end, y + 1.5 * scale}, (Ink){UI_DIM, 0.5}, 1.5);
    if (editor->posing.stance.kind == STANCE_CLIP) {
        double x = x_of(ruler, editor->posing.stance.seconds);
        ui_draw_line((Pixel){x, ruler->track.low.y}, (Pixel){x, y + 10 * scale}, (Ink){UI_ACCENT, 1}, 2);
    }
    uint32_t shown = posing_shown_key(editor);
    uint32_t hovered = ruler->track.hovered ? key_near(ruler, clip, ruler->track.cursor.x) : NO_INDEX;
    for (uint32_t key = 0; key < clip->key_count; key++) {
        Pixel at = {x_of(ruler, clip->keys[key].seconds), y};
        if (key > 0 && key != shown && at.x - x_of(ruler, clip->keys[key - 1].seconds) < 1 && key % 16 != 0)
            continue; // There may be thousands.
        draw_diamond(at, (sizes().key_size + 1.5) * scale, (Ink){UI_BACK, 1});
        draw_diamond(at, (key == hovered ? sizes().key_size + 1 : sizes().key_size) * scale,
                     (Ink){key == shown ? UI_TEXT : UI_POSE, 1});
        ui_track_mark(message_format("key %u", key + 1).text, at);
        const char *name = animation_pose_name(animation, clip->keys[key].pose);
        double width = ui_text_width(name),
               x = min_of(max_of(at.x - width / 2, ruler->track.low.x), ruler->track.high.x - width);
        if (x >= free_from)
            free_from = x + 6 * scale +
                        ui_draw_text((Pixel){x, y + (sizes().key_size + 10) * scale},
                                     (Ink){key == shown ? UI_TEXT : UI_DIM, 1}, name);
    }
}

static void show_track(Timeline *timeline, Editor *editor, double scale)
{
    UiTrack track = ui_track("timeline", sizes().track_height);
    Ruler ruler = {track,
                   track.low.x + TRACK_INSET * scale,
                   track.high.x - TRACK_INSET * scale,
                   track.low.y + (sizes().key_reach + 1) * scale,
                   timeline->drag != TIMELINE_IDLE ? timeline->range_s
                                                   : SPARE_RANGE * max_of(clip_duration(posing_clip(editor)), 0.01),
                   scale};
    follow_mouse(timeline, editor, &ruler);
    draw_track(editor, &ruler);
}

// Chooses the pose of the key that shows, or adds a key.
static void show_key_menu(Editor *editor)
{
    uint32_t key = posing_shown_key(editor);
    if (!ui_menu_begin(key == NO_INDEX ? "Add a key" : "Change the key"))
        return;
    posing_pause(editor);
    key = posing_shown_key(editor);
    Stance stance = editor->posing.stance;
    const Animation *animation = editor_model(editor)->scene->animation;
    const SceneClip *clip = posing_clip(editor);
    bool as_shown = key == NO_INDEX && ui_menu_item("As it is now", NULL, false, true);
    bool removes = key != NO_INDEX && ui_menu_item("Remove the key", NULL, false, clip->key_count > 2);
    ui_separator();
    uint32_t chosen = NO_INDEX; // counted from rest
    for (uint32_t place = 0; place <= animation->pose_count; place++)
        if (ui_menu_item(animation_pose_name(animation, place - 1), NULL,
                         key != NO_INDEX && clip->keys[key].pose == place - 1, true))
            chosen = place;
    ui_menu_end();
    History *history = &editor_model(editor)->history;
    if (as_shown) {
        add_key_as_shown(editor);
    } else if (removes) {
        animation_edit_remove_key(history, stance.index, key);
        posing_commit(editor, "Remove a key", stance);
    } else if (chosen != NO_INDEX) {
        animation_edit_set_key(history, stance.index, stance.seconds, chosen - 1);
        posing_commit(editor, key == NO_INDEX ? "Add a key" : "Change a key", stance);
    }
}

static void show_play_button(Editor *editor)
{
    if (ui_play_button(editor->posing.playing))
        editor_perform(editor, ACTION_PLAY);
    ui_tooltip("Play or pause (Space)");
    ui_same_line(0);
}

static void show_controls(Editor *editor)
{
    Posing *posing = &editor->posing;
    if (!ui_is_touch()) // There, the toolbar has it.
        show_play_button(editor);
    bool loops = posing_clip(editor)->loops;
    if (ui_button("Loop", loops ? UI_BUTTON_LIT : UI_BUTTON_FLAT)) {
        animation_edit_set_loop(&editor_model(editor)->history, posing->clip, !loops);
        posing_commit(editor, "Loop", posing->stance);
    }
    if (posing->stance.kind == STANCE_CLIP) {
        ui_same_line(0);
        show_key_menu(editor);
    }
    ui_same_line(0);
}

static Message status_of(const Editor *editor)
{
    Stance stance = editor->posing.stance;
    uint32_t pose = posing_edited_pose(editor);
    const char *name = pose == NO_INDEX ? "" : editor_model(editor)->scene->animation->poses[pose].name;
    if (stance.kind == STANCE_POSE)
        return message_format("Editing the pose %s", name);
    Message time = posing_shown_name(editor);
    if (editor->posing.playing)
        return time;
    return pose == NO_INDEX ? message_format("%s: posing it adds a key", time.text)
                            : message_format("%s: editing the pose %s", time.text, name);
}

TimelinePlace timeline_place_in(WindowSize size)
{
    double right = layout_width(size) - PANEL_MARGIN, past_compass = PANEL_MARGIN + COMPASS_WIDTH;
    return (TimelinePlace){right - past_compass < LEAST_ONE_ROW_WIDTH ? PANEL_MARGIN : past_compass, right,
                           layout_height(size) - PANEL_BOTTOM_ROW - 4, size.scale};
}

static bool is_narrow(TimelinePlace place)
{
    return place.right - place.left < LEAST_ONE_ROW_WIDTH;
}

double timeline_open_height(TimelinePlace place)
{
    return (is_narrow(place) ? 2 : 1) * sizes().row_height + sizes().track_height + PADDING;
}

double timeline_height(const Editor *editor, TimelinePlace place)
{
    if (!posing_clip(editor) || !editor_is_posed(editor))
        return posing_clip(editor) || editor_is_posed(editor) ? sizes().row_height + PADDING : 0;
    return timeline_open_height(place);
}

static void show_status(Editor *editor)
{
    if (ui_status_line(UI_POSE, status_of(editor).text, "Model"))
        editor_perform(editor, ACTION_SHOW_MODEL);
}

// While the model shows, the timeline is folded into a corner.
static void show_folded(Editor *editor, TimelinePlace place)
{
    Pixel foot = {round((PANEL_MARGIN + COMPASS_WIDTH) * place.scale), round(place.bottom * place.scale)};
    ui_panel_begin("folded timeline", (UiPlace){foot, 0, 1, .compact = true});
    show_play_button(editor);
    if (ui_button(posing_clip(editor)->name, UI_BUTTON_FLAT))
        posing_show(editor, stance_of_clip(editor->posing.clip, 0));
    ui_tooltip("Open this clip's timeline");
    ui_panel_end();
}

void timeline_show(Timeline *timeline, Editor *editor, TimelinePlace place)
{
    if (!editor_is_posed(editor)) {
        *timeline = (Timeline){0};
        if (posing_clip(editor))
            show_folded(editor, place);
        return;
    }
    double width = min_of(place.right - place.left, posing_clip(editor) ? MOST_WIDTH : 0.45 * MOST_WIDTH);
    Pixel foot = {round((place.left + place.right - width) / 2 * place.scale), round(place.bottom * place.scale)};
    ui_panel_begin("timeline", (UiPlace){foot, 0, 1, width, .compact = true});
    if (posing_clip(editor)) {
        show_controls(editor);
        if (is_narrow(place))
            ui_new_line();
    }
    show_status(editor);
    if (posing_clip(editor) && editor_is_posed(editor))
        show_track(timeline, editor, place.scale);
    ui_panel_end();
}

void timeline_draw_border(const Editor *editor, WindowSize size)
{
    const double WIDTH = 3;
    double inset = WIDTH / 2 * size.scale;
    Pixel corners[] = {{inset, inset},
                       {size.width - inset, inset},
                       {size.width - inset, size.height - inset},
                       {inset, size.height - inset}};
    for (int i = 0; editor_is_posed(editor) && i < 4; i++)
        ui_draw_line(corners[i], corners[(i + 1) % 4], (Ink){UI_POSE, 1}, WIDTH);
}
