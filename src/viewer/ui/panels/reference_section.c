#include "viewer/ui/panels/reference_section.h"

#include "scene/references.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"

static void set_picture(Editor *editor, ReferenceView view, ReferencePicture picture)
{
    if (history_keep_settings(&editor->session.history))
        editor->session.scene->settings.references[view] = picture;
}

static bool share_slider(const char *label, const char *id, const char *tip, double label_width, double *share)
{
    ui_label(label, label_width);
    ui_next_width(0);
    bool changed = ui_slider(id, share);
    ui_tooltip(tip);
    *share = changed ? round(100 * *share) / 100 : *share;
    return changed;
}

// Only the two coordinates that lie across the view.
static bool place_fields(Form form, int view_axis, ReferencePicture *picture)
{
    static const char *const labels[] = {"Centre X", "Centre Y", "Centre Z"};
    double *center[] = {&picture->center.x, &picture->center.y, &picture->center.z};
    bool changed = false;
    for (int axis = 0; axis < 3; axis++)
        changed |= axis != view_axis &&
                   number_field(form, (NumberField){labels[axis], "Or drag the picture", .least = -SCENE_MAX_VALUE},
                                center[axis]);
    double height = picture->height;
    if (!number_field(form, (NumberField){"Height", "In the scene's units; or drag a corner", .least = 0}, &height))
        return changed;
    if (height == 0)
        field_refuse("The height must be more than 0");
    else
        picture->height = height;
    return changed || height > 0;
}

static bool show_picture(Workspace *workspace, Sliders *sliders, ReferenceView view, double label_width)
{
    enum { PLACE, FLIP, REMOVE };
    static const char *const labels[] = {"Place", "Flip", "Remove"};
    static const char *const tips[] = {"Unlock it, to drag it or a corner. Editing the shape locks it again.",
                                       "Mirror it left to right", "Take it out of the scene"};
    Editor *editor = &workspace->editor;
    const Scene *scene = editor->session.scene;
    const ReferenceFile *file = &workspace->references.files[view];
    ReferencePicture picture = scene->settings.references[view];
    ui_fitted_text(UI_DIM, message_format("%s", path_name(scene_text(scene, picture.path))).text);
    ui_tooltip(message_format("%s", scene_text(scene, picture.path)).text);
    bool is_missing = file->problem.text[0], is_unlocked = reference_tool_is_unlocked(&editor->reference, scene),
         chooses = false;
    if (is_missing) {
        ui_wrapped_text(UI_PROBLEM, message_format("Not shown: %s", file->problem.text).text);
        chooses = ui_button("Find it...", UI_BUTTON_PLAIN);
    } else {
        if (share_slider("Picture", "##picture opacity", "The picture's opacity", label_width, &picture.opacity)) {
            set_picture(editor, view, picture);
            sliders->open_step = "Fade picture";
        }
        share_slider("Model", "##model opacity", "The model's opacity in front of the picture", label_width,
                     &editor->reference.shape_opacity);
    }
    int clicked = ui_button_strip(labels, tips, 3,
                                  (unsigned)(is_unlocked && !is_missing) << PLACE | (unsigned)picture.flipped << FLIP,
                                  is_missing ? 1U << PLACE | 1U << FLIP : 0);
    if (clicked == PLACE)
        reference_tool_unlock(&editor->reference, scene, !is_unlocked);
    picture.flipped ^= clicked == FLIP;
    bool is_typed =
        is_unlocked && !is_missing && place_fields((Form){label_width, view}, viewport_axis(&editor->view), &picture);
    if (is_typed || clicked == FLIP || clicked == REMOVE) {
        set_picture(editor, view, clicked == REMOVE ? (ReferencePicture){0} : picture);
        editor_commit(editor, is_typed ? "Move picture" : clicked == FLIP ? "Flip picture" : "Remove picture");
    }
    return chooses;
}

bool reference_section_show(Workspace *workspace, Sliders *sliders, double label_width, bool starts_open)
{
    static const char *const labels[] = {"Front", "Side", "Top"};
    Editor *editor = &workspace->editor;
    const Scene *scene = editor->session.scene;
    if (!references_exist(scene))
        return false;
    ui_separator();
    if (!ui_section("Reference", "", starts_open))
        return false;
    const char *tips[REFERENCE_VIEW_COUNT];
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        tips[view] =
            scene->settings.references[view].path ? "Look at this view's picture" : "This view has no picture yet";
    ReferenceView view = reference_facing_view(&editor->view);
    bool is_square_on = viewport_axis(&editor->view) >= 0;
    int clicked = ui_button_strip(labels, tips, REFERENCE_VIEW_COUNT, (unsigned)is_square_on << view, 0);
    if (clicked >= 0)
        reference_look_at(&editor->view, (ReferenceView)clicked);
    if (!is_square_on || clicked >= 0)
        return false;
    if (scene->settings.references[view].path)
        return show_picture(workspace, sliders, view, label_width);
    return ui_button("Choose a picture...", UI_BUTTON_PLAIN);
}

// Far from it, floats could not keep the sides level.
static Pixel near_the_view(const Camera *camera, Pixel pixel)
{
    return (Pixel){clamp(pixel.x, -camera->width, 2 * camera->width),
                   clamp(pixel.y, -camera->height, 2 * camera->height)};
}

void reference_frame_draw(const Editor *editor)
{
    static const int around[] = {0, 1, 3, 2, 0};
    const ReferenceTool *tool = &editor->reference;
    const Scene *scene = editor->session.scene;
    const Camera *camera = &editor->view.camera;
    ReferenceFrame frame;
    if (!reference_tool_is_unlocked(tool, scene) || !reference_frame(tool, scene, &editor->view, &frame))
        return;
    ReferencePart lit = editor->mode == MODE_REFERENCE
                            ? tool->held
                            : reference_tool_pick(tool, scene, &editor->view, editor->latest.cursor);
    frame =
        (ReferenceFrame){frame.view, near_the_view(camera, frame.top_left), near_the_view(camera, frame.bottom_right)};
    for (int side = 0; side < 4; side++)
        ui_draw_line(reference_corner(frame, around[side]), reference_corner(frame, around[side + 1]),
                     (Ink){UI_ACCENT, 0.9}, 1.2);
    for (int corner = 0; corner < REFERENCE_CORNERS; corner++) {
        ui_draw_disc(reference_corner(frame, corner), corner == (int)lit ? 7.5 : 5.5, (Ink){UI_ACCENT, 1});
        ui_draw_disc(reference_corner(frame, corner), corner == (int)lit ? 5 : 3, (Ink){UI_TEXT, 1});
    }
}
