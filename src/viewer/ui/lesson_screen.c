#include "viewer/ui/lesson_screen.h"

#include "viewer/ui/control_map.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/overlays/label_layout.h"
#include "viewer/ui/overlays/sketch.h"
#include "viewer/ui/panel_layout.h"

// In points.
static const double TEXT_WIDTH = 340, CODE_HEIGHT = 168, PADDING = 12, SLIDER_LABEL_WIDTH = 118;
static const double CODE_LEAST_WIDTH = 900, CODE_LEAST_HEIGHT = 620; // of a window that has a panel for the code
enum { CODE_COLOR = 0xcfe3ff };

static bool is_upright(WindowSize size)
{
    return size.height > size.width;
}

static bool has_code_panel(WindowSize size)
{
    return !is_upright(size) && layout_width(size) >= CODE_LEAST_WIDTH && layout_height(size) >= CODE_LEAST_HEIGHT;
}

static UiPlace text_place(WindowSize size)
{
    double width = layout_width(size), height = layout_height(size);
    double top = is_upright(size) ? min_of(0.45 * height, 0.72 * width) : PANEL_MARGIN;
    return (UiPlace){layout_pixel(size, PANEL_MARGIN, top),
                     .width = is_upright(size) ? width - 2 * PANEL_MARGIN : min_of(TEXT_WIDTH, 0.5 * width),
                     .max_height = max_of(height - top - PANEL_MARGIN - (has_code_panel(size) ? CODE_HEIGHT : 0), 40)};
}

void lesson_screen_place(Lesson *lesson, WindowSize size)
{
    UiPlace text = text_place(size);
    viewport_resize(&lesson->view, size.width, size.height, size.scale);
    lesson->view.covered = is_upright(size)
                               ? (Covered){.bottom_px = size.height - text.at.y}
                               : (Covered){.left_px = text.at.x + text.width * size.scale,
                                           .bottom_px = has_code_panel(size) ? CODE_HEIGHT * size.scale : 0};
    lesson_frame(lesson);
}

RenderSettings lesson_screen_settings(const Lesson *lesson)
{
    const Viewport *view = &lesson->view;
    return (RenderSettings){view->viewpoint, view->camera.width, view->camera.height, .hide_ground = true,
                            .slice = {.shown = lesson->plan->grid == 0, .axis = 2, .fills_view = true}};
}

static void draw_grid(const Viewport *view, double spacing)
{
    int columns = (int)(LESSON_HALF_WIDTH / spacing), rows = (int)(LESSON_HALF_HEIGHT / spacing);
    for (int row = -rows; row <= rows; row++) {
        for (int column = -columns; column <= columns; column++) {
            Pixel pixel;
            if (sketch_locate(view, (Vec3){column * spacing, row * spacing, 0}, &pixel))
                ui_draw_disc(pixel, 1.1, (Ink){UI_DIM, 0.35});
        }
    }
}

static void draw_mark(const Viewport *view, const Mark *mark)
{
    Pixel pixel;
    Ink ink = {mark->color, 1};
    if (mark->kind == MARK_LINE || mark->kind == MARK_DASHES) {
        bool dashed = mark->kind == MARK_DASHES;
        sketch_line(view, mark->a, mark->b, (Pen){ink, dashed ? 1.4 : 2.4, dashed});
    } else if (mark->kind == MARK_ENDLESS && !vec3_equal(mark->a, mark->b)) {
        sketch_endless_line(view, mark->a, vec3_normalize(vec3_sub(mark->b, mark->a)),
                            (Pen){{mark->color, 0.6}, 1.1, true});
    } else if (mark->kind == MARK_CIRCLE && viewport_project(view, mark->a, &pixel)) {
        ui_draw_ring(pixel, vec3_distance(mark->a, mark->b) / viewport_point_size(view, mark->a),
                     (Ink){mark->color, 0.6}, 1.2);
    } else if ((mark->kind == MARK_DOT || mark->kind == MARK_TICK) && sketch_locate(view, mark->a, &pixel)) {
        ui_draw_disc(pixel, mark->kind == MARK_DOT ? 5 : 2.6, ink);
    }
}

void lesson_screen_draw(const Lesson *lesson)
{
    const Viewport *view = &lesson->view;
    const Board *board = &lesson->board;
    LabelLayout labels = {.view = view};
    if (lesson->plan->grid > 0)
        draw_grid(view, lesson->plan->grid);
    else // The contours step back behind the drawing.
        ui_draw_box((Pixel){0, 0}, (Pixel){view->camera.width, view->camera.height}, (Ink){UI_BACK, 0.5}, 0);
    for (const Mark *mark = board->marks; mark < board->marks + board->mark_count; mark++) {
        draw_mark(view, mark);
        if (mark->kind == MARK_LINE || mark->kind == MARK_DASHES || mark->kind == MARK_DOT)
            label_layout_avoid(&labels, mark->a, mark->b);
    }
    for (int i = 0; i < LESSON_MAX_POINTS && lesson->plan->point_names[i]; i++) {
        Pixel pixel;
        bool is_lit = i == lesson->hovered;
        label_layout_avoid(&labels, lesson->state.points[i], lesson->state.points[i]);
        if (!sketch_locate(view, lesson->state.points[i], &pixel))
            continue;
        control_map_add((Control){CONTROL_TEXT, message_format("point %d", i + 1).text, .middle = pixel});
        ui_draw_disc(pixel, 4, (Ink){CHALK_WHITE, 1});
        ui_draw_ring(pixel, is_lit ? 11 : 9, (Ink){CHALK_WHITE, is_lit ? 1 : 0.7}, 1.8);
    }
    for (const Mark *mark = board->marks; mark < board->marks + board->mark_count; mark++)
        if (mark->kind == MARK_LABEL)
            label_layout_draw(&labels, mark->a, mark->color, mark->text);
}

static void show_code(const LessonPlan *plan)
{
    Text code = {0};
    Message files = {"From"};
    for (int i = 0; i < LESSON_MAX_EXCERPTS && plan->excerpts[i].file; i++) {
        Excerpt excerpt = plan->excerpts[i];
        Span lines = excerpt_lines(excerpt);
        text_printf(&code, "%s%.*s", i ? "\n...\n" : "", (int)lines.size, lines.bytes);
        if (i == 0 || strcmp(excerpt.file, plan->excerpts[i - 1].file) != 0)
            files = message_format("%s%s %s/%s", files.text, i ? " and" : "", excerpt_folder(excerpt), excerpt.file);
    }
    ui_wrapped_text(UI_DIM, files.text);
    ui_wrapped_text(CODE_COLOR, code.bytes && !code.failed ? code.bytes : "");
    text_release(&code);
}

// False when the lesson has run out of memory, and closed.
static bool show_controls(Lesson *lesson)
{
    const LessonPlan *plan = lesson->plan;
    int count = 0;
    while (count < LESSON_MAX_CHOICES && plan->choices[count])
        count++;
    int chosen =
        count ? ui_button_strip(plan->choices, NULL, count, plan->choices_are_cases ? 0 : 1U << lesson->state.choice, 0)
              : -1;
    if (chosen >= 0)
        lesson_choose(lesson, chosen);
    for (int i = 0; lesson->plan && i < LESSON_MAX_SLIDERS && plan->sliders[i].label; i++) {
        double *value = &lesson->state.sliders[i], fraction = *value / plan->sliders[i].most;
        ui_label(message_format("%s %.2f", plan->sliders[i].label, *value).text, SLIDER_LABEL_WIDTH);
        ui_next_width(0);
        if (ui_slider(message_format("##%s", plan->sliders[i].label).text, &fraction)) {
            *value = round(100 * fraction * plan->sliders[i].most) / 100;
            lesson_update(lesson);
        }
    }
    return lesson->plan != NULL;
}

static void show_formula(const Board *board, double width, double scale)
{
    for (const BoardRow *row = board->rows; row < board->rows + board->row_count; row++) {
        ui_text(row->color, "%s", row->formula);
        ui_same_line(width - PADDING - ui_text_width(row->value) / scale);
        ui_text(row->color, "%s", row->value);
    }
    ui_space(2);
    ui_wrapped_text(UI_TEXT, board->verdict.text);
}

// What changes its height is last, so that no control moves under the cursor. On a small screen the numbers come before
// the text, to be in sight during a drag.
void lesson_screen_show(Lesson *lesson, WindowSize size)
{
    static const char *const ways[] = {"Previous", "Next", "Close"};
    const LessonPlan *plan = lesson->plan;
    int index = lesson->index;
    bool is_roomy = has_code_panel(size);
    UiPlace place = text_place(size);
    ui_panel_begin(message_format("lesson %d", index).text, place);
    int way = ui_button_strip(ways, NULL, 3, 0, (unsigned)(index == 0) | (unsigned)(index == LESSON_COUNT - 1) << 1);
    ui_title(message_format("%d. %s", index + 1, plan->title).text);
    if (is_roomy)
        ui_wrapped_text(UI_DIM, plan->text);
    if (show_controls(lesson))
        show_formula(&lesson->board, place.width, size.scale);
    if (!is_roomy) {
        ui_separator();
        ui_wrapped_text(UI_DIM, plan->text);
        ui_separator();
        show_code(plan);
    }
    ui_panel_end();
    if (is_roomy) {
        ui_panel_begin("lesson's code",
                       (UiPlace){layout_pixel(size, PANEL_MARGIN, layout_height(size) - PANEL_MARGIN), 0, 1,
                                 layout_width(size) - 2 * PANEL_MARGIN, .max_height = CODE_HEIGHT - PANEL_MARGIN});
        show_code(plan);
        ui_panel_end();
    }
    if (way == 2)
        lesson_close(lesson);
    else if (way >= 0)
        lesson_open(lesson, index + 2 * way - 1);
}
