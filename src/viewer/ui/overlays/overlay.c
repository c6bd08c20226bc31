#include "viewer/ui/overlays/overlay.h"

#include "viewer/ui/overlays/cut_overlay.h"
#include "viewer/ui/overlays/pose_overlay.h"
#include "viewer/ui/overlays/probe.h"
#include "viewer/ui/overlays/rulers.h"
#include "viewer/ui/overlays/skeleton_lines.h"
#include "viewer/ui/overlays/sketch.h"
#include "viewer/ui/overlays/tool_overlay.h"
#include "viewer/ui/panel_layout.h"

#include <string.h>

enum { RED = 0xf0413c, WHITE = 0xffffff, DARK = 0x14161c, SNAP = 0x7af0ff };
static const uint32_t axis_colors[] = {
    [LOCK_X] = 0xff6b6b, [LOCK_Y] = 0x8fe07a, [LOCK_Z] = 0x6ba8ff, [LOCK_LINE] = WHITE};

// A larger selection is sampled evenly, since alpha blending is slow on a software rasteriser.
enum { MAX_SELECTED_DRAWN = 1200, MAX_SELECTED_EXAMINED = 40000, MAX_SEGMENTS_AT_A_NODE = 32 };
enum { FEW_PLACES = 12, FEW_HANDLES = 24, FEW_FACES = 200, HANDLE_FADE_POINTS = 60, HANDLE_SPACING_POINTS = 10 };

static void draw_dot(Pixel pixel, double radius, uint32_t fill, uint32_t rim, double opacity)
{
    ui_draw_disc(pixel, min_of(1.4 * radius, radius + 1.2), (Ink){rim, 0.8 * opacity});
    ui_draw_disc(pixel, radius, (Ink){fill, opacity});
}

static void draw_edge(const Editor *editor, const uint32_t ends[2], Pen pen)
{
    sketch_line(&editor->view, edit_session_position(&editor->session, ends[0]),
                edit_session_position(&editor->session, ends[1]), pen);
}

static void draw_selected_segments(const Editor *editor, uint32_t node)
{
    const Scene *scene = editor->session.scene;
    uint32_t s = scene->nodes[node].first_segment;
    for (int i = 0; i < MAX_SEGMENTS_AT_A_NODE && s != NO_INDEX; i++, s = scene_next_segment(scene, s, node)) {
        Pixel other;
        bool is_drawn_here =
            scene->segments[s].nodes[1] == node ||
            !sketch_locate(&editor->view, edit_session_position(&editor->session, scene->segments[s].nodes[1]), &other);
        if (is_drawn_here && selection_has_segment(&editor->session.selection, scene, s))
            draw_edge(editor, scene->segments[s].nodes, (Pen){{WHITE, 0.9}, 2, false});
    }
}

static void draw_face(const Editor *editor, uint32_t face, Ink fill, Pen pen)
{
    Vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = edit_session_position(&editor->session, editor->session.scene->faces[face].nodes[i]);
    if (fill.opacity > 0)
        sketch_triangle(&editor->view, corners, fill);
    for (int i = 0; i < 3; i++)
        sketch_line(&editor->view, corners[i], corners[(i + 1) % 3], pen);
}

// Each face is drawn from its first corner. Only picked ones are tinted, so that a selected limb keeps its colours.
static void draw_selected_faces(const Editor *editor, uint32_t node)
{
    const Scene *scene = editor->session.scene;
    const Selection *selection = &editor->session.selection;
    Ink fill = {WHITE, selection->faces.count > 0 && selection->faces.count <= FEW_FACES ? 0.16 : 0};
    uint32_t f = scene->nodes[node].first_face;
    for (int i = 0; i < MAX_SELECTED_DRAWN && f != NO_INDEX; i++, f = scene_next_face(scene, f, node))
        if (scene->faces[f].nodes[0] == node && selection_has_member(selection, scene, member_of_face(f)))
            draw_face(editor, f, fill, (Pen){{WHITE, 0.55}, 1, false});
}

static void draw_selection(const Editor *editor)
{
    const IndexSet *nodes = &editor->session.selection.nodes;
    size_t stride = nodes->count / MAX_SELECTED_EXAMINED + 1, in_sight = 0;
    Pixel pixel;
    for (size_t i = 0; i < nodes->count; i += stride)
        in_sight += sketch_locate(&editor->view, edit_session_position(&editor->session, nodes->members[i]), &pixel);
    if (selection_is_side(&editor->session.selection, editor->session.scene))
        draw_edge(editor, nodes->members, (Pen){{WHITE, 0.9}, 2, false});
    size_t thinning = in_sight / MAX_SELECTED_DRAWN + 1, seen = 0;
    for (size_t i = 0; i < nodes->count; i += stride) {
        uint32_t node = nodes->members[i];
        bool shown = sketch_locate(&editor->view, edit_session_position(&editor->session, node), &pixel);
        if (shown ? seen++ % thinning != 0 : nodes->count > 2)
            continue;
        if (stride == 1 && thinning == 1) {
            draw_selected_faces(editor, node);
            draw_selected_segments(editor, node);
        }
        double half = 1.5 * editor->view.scale;
        if (shown && in_sight > PICK_SPARSE_NODES)
            ui_draw_box((Pixel){pixel.x - half, pixel.y - half}, (Pixel){pixel.x + half, pixel.y + half},
                        (Ink){WHITE, 1}, 0);
    }
    for (size_t i = 0; i < nodes->count && in_sight <= PICK_SPARSE_NODES; i += stride)
        if (sketch_locate(&editor->view, edit_session_position(&editor->session, nodes->members[i]), &pixel))
            draw_dot(pixel, i + 1 == nodes->count ? 4.5 : 3.5, WHITE, RED, 1);
}

static bool crowds_another(const Handle *handles, size_t count, Pixel pixel, double spacing_px)
{
    for (size_t i = 0; i < count; i++)
        if (pixel_distance(handles[i].pixel, pixel) < spacing_px)
            return true;
    return false;
}

// Along a smoothed chain the handles would run together into a stripe, so one that crowds another is left out.
static size_t thin_out(Handle *handles, size_t count, double spacing_px)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!crowds_another(handles, kept, handles[i].pixel, spacing_px))
            handles[kept++] = handles[i];
    return kept;
}

static void draw_handles(const Editor *editor)
{
    Handle handles[PICK_MAX_HANDLES];
    bool pointing = editor->cursor_in_view && editor->mode != MODE_ORBIT && editor->mode != MODE_PAN;
    size_t count = pick_handles(&editor->session, &editor->view, pointing ? &editor->latest.cursor : NULL, handles);
    size_t shown = count > FEW_HANDLES ? thin_out(handles, count, HANDLE_SPACING_POINTS * editor->view.scale) : count;
    for (size_t i = 0; i < shown; i++) {
        // Many handles at full size would spoil the picture, so they shrink away from the cursor.
        double away =
            pointing ? pixel_distance(handles[i].pixel, editor->latest.cursor) / editor->view.scale : INFINITY;
        double faded = count > FEW_HANDLES ? clamp(away / HANDLE_FADE_POINTS - 1, 0, 1) : 0;
        if (!index_set_has(&editor->session.selection.nodes, handles[i].node))
            draw_dot(handles[i].pixel, count > FEW_HANDLES ? mix(2.8, 1.9, faded) : 4, RED, DARK,
                     mix(1, 0.7, faded) * handles[i].strength);
    }
}

static void draw_hover(const Editor *editor)
{
    Pixel pixel;
    if (editor->hover.kind == PICK_SEGMENT || editor->hover.kind == PICK_SIDE) {
        draw_edge(editor, editor->hover.ends, (Pen){{WHITE, 0.5}, 2, false});
    } else if (editor->hover.kind == PICK_FACE) {
        draw_face(editor, editor->hover.index, (Ink){WHITE, 0.08}, (Pen){{WHITE, 0.35}, 1, false});
    } else if (editor->hover.kind == PICK_NODE && sketch_locate(&editor->view, editor->hover.point, &pixel)) {
        if (!index_set_has(&editor->session.selection.nodes, editor->hover.index))
            draw_dot(pixel, 4.5, RED, DARK, 1);
        ui_draw_ring(pixel, 9, (Ink){WHITE, 0.95}, 1.6);
    }
}

static bool same_camera(const Camera *a, const Camera *b)
{
    return vec3_equal(a->eye, b->eye) && vec3_equal(a->forward, b->forward) && a->pixel_size == b->pixel_size &&
           a->width == b->width && a->height == b->height && a->orthographic == b->orthographic;
}

static void draw_markers(MarkerCache *cache, const Editor *editor, const ContactTour *tour)
{
    const Shape *shape = editor->session.shape;
    const LiveContactsState *state = contact_tour_state(tour);
    if (cache->contacts_revision != state->revision || cache->shape_serial != shape->serial ||
        cache->shape_revision != shape->journal.revision || !same_camera(&cache->camera, &editor->view.camera)) {
        *cache =
            (MarkerCache){cache->markers, editor->view.camera, state->revision, shape->serial, shape->journal.revision};
        // Many markers at full size would hide the shape.
        double size = state->places.count > FEW_PLACES ? 0.7 : 1;
        markers_build(&cache->markers, &state->contacts,
                      &(MarkerView){shape, editor->view.camera, size * editor->view.scale});
    }
    for (size_t i = 0; i < cache->markers.count; i++)
        marker_draw(&cache->markers.polygons[i]);
    const ContactSite *place = contact_tour_place(tour);
    Pixel pixel;
    if (place && sketch_locate(&editor->view, contact_center(&place->contact), &pixel))
        ui_draw_ring(pixel, 20, (Ink){marker_color(place->contact.kind), 0.9}, 1.6);
}

static void draw_gap(const Editor *editor, const PieceGap *gap)
{
    Vec3 ends[2] = {edit_session_position(&editor->session, gap->node),
                    edit_session_position(&editor->session, gap->other)};
    sketch_line(&editor->view, ends[0], ends[1], (Pen){{SNAP, 1}, 2, true});
    Pixel pixel;
    for (int end = 0; end < 2; end++)
        if (sketch_locate(&editor->view, ends[end], &pixel))
            ui_draw_ring(pixel, 8, (Ink){SNAP, 1}, 1.8);
}

void marker_draw(const MarkerPolygon *polygon)
{
    float corners[2 * MARKER_MAX_CORNERS];
    memcpy(corners, polygon->corners, sizeof corners);
    ui_draw_polygon(corners, polygon->corner_count, (Ink){polygon->color, polygon->opacity});
}

// The mirror is shown by its outline, around the scene or else around what is in sight.
static void draw_mirror(const Editor *editor)
{
    const Viewport *view = &editor->view;
    Pen pen = {{UI_ACCENT, 0.55}, 1, true};
    Vec3 center = {0, view->viewpoint.target.y, view->viewpoint.target.z};
    if (viewport_axis(view) > 0) {
        sketch_endless_line(view, center, viewport_axis(view) == 1 ? (Vec3){0, 0, 1} : (Vec3){0, 1, 0}, pen);
        return;
    }
    Box box = shape_bounds(editor->session.shape);
    box = box_grow(box_is_empty(box) ? box_of_sphere(center, 0) : box, 30 * viewport_point_size(view, center));
    Vec3 corners[] = {
        {0, box.low.y, box.low.z}, {0, box.high.y, box.low.z}, {0, box.high.y, box.high.z}, {0, box.low.y, box.high.z}};
    for (int i = 0; i < 4; i++)
        sketch_line(view, corners[i], corners[(i + 1) % 4], pen);
}

// A patch of the grid about the point that has snapped to it, across whichever axis faces the eye most.
static void draw_grid(const Viewport *view, Vec3 center)
{
    const int reach = 4;
    double spacing = snap_grid_spacing(view, center);
    int facing = viewport_facing_axis(view);
    Vec3 across = {facing != 0, 0, facing == 0}, up = {0, facing != 1, facing == 1};
    for (int i = -reach; i <= reach; i++) {
        for (int j = -reach; j <= reach; j++) {
            Pixel pixel;
            if (sketch_locate(view, vec3_step(vec3_step(center, across, i * spacing), up, j * spacing), &pixel))
                ui_draw_disc(pixel, 1.2, (Ink){SNAP, max_of(0, 0.9 - 0.17 * hypot(i, j))});
        }
    }
}

static void draw_transform(const Editor *editor)
{
    const Transform *transform = &editor->transform;
    const Viewport *view = &editor->view;
    if (transform->drag_set.count == 0)
        return;
    Vec3 center = transform_is_move(transform) ? transform->drag_set.held[0].start : transform->pivot;
    if (transform_has_direction(transform))
        sketch_endless_line(view, center, transform->direction,
                            (Pen){{axis_colors[transform->lock], 0.75}, 1.3, false});
    Pixel pixel;
    if (transform->kind == TRANSFORM_ROTATE && sketch_locate(view, center, &pixel)) {
        ui_draw_line(pixel, editor->latest.cursor, (Ink){WHITE, 0.5}, 1);
        draw_dot(pixel, 2, WHITE, DARK, 1);
    }
    Snap snap = transform->snap;
    if (snap.kind == SNAP_GRID) {
        draw_grid(view, snap.point);
    } else if (snap.kind != SNAP_NONE && snap.kind != SNAP_NODE) {
        sketch_endless_line(view, snap.point, snap.along, (Pen){{SNAP, 0.6}, 1, true});
    }
    if (snap.kind != SNAP_NONE && snap.kind != SNAP_GRID && sketch_locate(view, snap.point, &pixel))
        ui_draw_ring(pixel, 10, (Ink){SNAP, 1}, 1.8);
}

static void draw_box(Pixel a, Pixel b)
{
    Pixel low = {min_of(a.x, b.x), min_of(a.y, b.y)}, high = {max_of(a.x, b.x), max_of(a.y, b.y)};
    Pixel corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    ui_draw_box(low, high, (Ink){UI_ACCENT, 0.1}, 0);
    for (int i = 0; i < 4; i++)
        ui_draw_line(corners[i], corners[(i + 1) % 4], (Ink){UI_ACCENT, 0.9}, 1);
}

static void draw_gesture(const Editor *editor)
{
    const Camera *camera = &editor->view.camera;
    Pixel cursor = editor->latest.cursor, pixel;
    if (editor->mode == MODE_TRANSFORM) {
        draw_transform(editor);
    } else if (editor->mode == MODE_BOX) {
        draw_box(editor->press.input.cursor, cursor);
    } else if (editor->mode == MODE_BOX_READY) {
        ui_draw_line((Pixel){0, cursor.y}, (Pixel){camera->width, cursor.y}, (Ink){UI_ACCENT, 0.5}, 1);
        ui_draw_line((Pixel){cursor.x, 0}, (Pixel){cursor.x, camera->height}, (Ink){UI_ACCENT, 0.5}, 1);
    } else if (editor->mode == MODE_TARGET) {
        if (editor->hover.kind == PICK_NODE)
            sketch_locate(&editor->view, editor->hover.point, &cursor);
        if (sketch_locate(&editor->view,
                          edit_session_position(&editor->session, selection_last_node(&editor->session.selection)),
                          &pixel))
            ui_draw_line(pixel, cursor, (Ink){SNAP, 0.9}, 1.6);
    }
}

// Three short axes in a corner say which way is which.
static void draw_compass(const Viewport *view)
{
    static const char *const names[] = {"X", "Y", "Z"};
    const Camera *camera = &view->camera;
    double length = 20 * view->scale;
    Pixel center = {round((PANEL_MARGIN + 30) * view->scale),
                    round(camera->height - (PANEL_BOTTOM_ROW + 38) * view->scale)};
    for (int axis = 0; axis < 3; axis++) {
        Pixel toward = {vec3_component(camera->right, axis), -vec3_component(camera->up, axis)};
        double shown = hypot(toward.x, toward.y);
        if (shown < 0.1)
            continue;
        Ink ink = {axis_colors[axis], 0.85};
        ui_draw_line(center, (Pixel){center.x + toward.x * length, center.y + toward.y * length}, ink, 1.5);
        double out = length + 8 * view->scale / shown;
        ui_draw_text((Pixel){center.x + toward.x * out - ui_text_width(names[axis]) / 2, center.y + toward.y * out},
                     ink, names[axis]);
    }
}

void overlay_draw(MarkerCache *cache, const Editor *editor, Overlays overlays)
{
    bool has_grid = overlays.grid && viewport_axis(&editor->view) >= 0;
    if (has_grid)
        rulers_draw_grid(&editor->view);
    bool is_bare = editor_has_brush(editor) || editor->mode == MODE_EYEDROPPER; // Only colours matter then.
    if (overlays.skeleton && !is_bare)
        skeleton_lines_draw(editor, overlays.skeleton_fades);
    if (editor->session.mirror)
        draw_mirror(editor);
    if (overlays.contacts)
        draw_markers(cache, editor, overlays.contacts);
    if (!overlays.for_visitor)
        cut_overlay_draw(editor);
    if (overlays.gap)
        draw_gap(editor, overlays.gap);
    draw_gesture(editor);
    if (!editor->posing.playing)
        pose_overlay_draw(editor);
    bool is_pointed_at = !overlays.for_visitor || editor->cursor_in_view;
    if (!is_bare && is_pointed_at && !editor->posing.playing)
        draw_handles(editor);
    if (editor->mode != MODE_SKETCH && is_pointed_at)
        draw_selection(editor);
    if (!overlays.for_visitor || editor->hover.kind == PICK_NODE)
        draw_hover(editor);
    tool_overlay_draw(editor);
    if (editor->probe.shown)
        probe_draw(editor);
    rulers_draw_captions(&editor->view, overlays.figure, has_grid, overlays.compass);
    if (overlays.compass)
        draw_compass(&editor->view);
    if (editor->session.scene->node_count == 0 && overlays.invitation &&
        !reference_frame(&editor->reference, editor->session.scene, &editor->view, &(ReferenceFrame){0})) {
        const char *text = editor->sketch.on ? "Drag to draw" : "Double-click to add a node, or press Q to sketch";
        ui_draw_text((Pixel){(editor->view.camera.width - ui_text_width(text)) / 2, 0.7 * editor->view.camera.height},
                     (Ink){UI_TEXT, 0.7}, text);
    }
}
