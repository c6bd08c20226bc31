#include "viewer/ui/overlays/cut_overlay.h"

#include "viewer/picking/ghosts.h"
#include "viewer/ui/overlays/sketch.h"

enum { ARC_STEPS = 40, OUTLINE_CORNERS = 2 * (ARC_STEPS + 1) };
enum { FEW_GHOSTS = 48 }; // With more, they are not filled or merged: merging is quadratic.
enum { DARK = 0x14161c, WHITE = 0xffffff };

// Clockwise in the picture: an arc around each end. Returns how many corners there are.
static int outline_corners(const Capsule *outline, Pixel *corners)
{
    Vec3 axis = vec3_sub(outline->b, outline->a);
    double length = vec3_length(axis), taper = outline->ra - outline->rb, heading = atan2(axis.y, axis.x);
    double half_arc = length > fabs(taper) ? acos(taper / length) : taper > 0 ? 0 : PI; // around b
    int count = 0;
    for (int end = 0; end < 2; end++) {
        Vec3 center = end ? outline->b : outline->a;
        double radius = end ? outline->rb : outline->ra, half = end ? half_arc : PI - half_arc;
        for (int i = 0; half > 0 && i < ARC_STEPS + (half < PI); i++) {
            double angle = heading + (end ? 0 : PI) + half * (2.0 * i / ARC_STEPS - 1);
            corners[count++] = (Pixel){center.x + radius * cos(angle), center.y + radius * sin(angle)};
        }
    }
    return count;
}

// The opacity of an outline at a pixel. It fades inside the group's other ghosts, so that they merge.
static double uncovered(const Ghost *ghosts, size_t count, const Ghost *own, Pixel pixel)
{
    double left = 1;
    for (const Ghost *other = ghosts; count <= FEW_GHOSTS && other < ghosts + count; other++)
        if (other != own && other->part->group == own->part->group && ghost_distance(other, pixel) < -0.5)
            left = min_of(left, 1 - 0.85 * other->strength);
    return left;
}

// A face's sides are ghosts of their own, and draw its outline.
static void draw_ghost(const Editor *editor, const Ghost *ghosts, size_t count, const Ghost *ghost)
{
    const Viewport *view = &editor->view;
    const Shape *shape = editor->session.shape;
    bool paints = shape->groups[ghost->part->group].paint;
    uint32_t color = paints ? UI_PAINT : UI_CUT;
    bool is_filled = count <= FEW_GHOSTS && !paints; // A tint would falsify the paint's colour.
    if (ghost->part->kind == PART_SLAB) {
        if (is_filled)
            sketch_triangle(view, shape_slab(shape, ghost->part)->corners, (Ink){color, 0.13 * ghost->strength});
        return;
    }
    Pixel corners[OUTLINE_CORNERS];
    float flat[2 * OUTLINE_CORNERS];
    int corner_count = outline_corners(&ghost->outline, corners);
    for (size_t i = 0; i < (size_t)corner_count; i++) {
        flat[2 * i] = (float)corners[i].x;
        flat[2 * i + 1] = (float)corners[i].y;
    }
    // Blending a ghost that fills the picture would cost a software rasteriser more than the frame.
    if (is_filled && max_of(ghost->outline.ra, ghost->outline.rb) < 0.3 * view->camera.height)
        ui_draw_polygon(flat, corner_count, (Ink){color, 0.13 * ghost->strength});
    for (int i = 0; i < corner_count; i++) {
        Pixel from = corners[i], to = corners[(i + 1) % corner_count];
        double left = uncovered(ghosts, count, ghost, (Pixel){(from.x + to.x) / 2, (from.y + to.y) / 2});
        ui_draw_line(from, to, (Ink){color, 0.85 * left * ghost->strength}, 1.2);
    }
    const Capsule *capsule = &ghost->part->capsule;
    if (ghost->part->kind != PART_NODE)
        sketch_line(view, capsule->a, capsule->b, (Pen){{color, 0.7 * ghost->strength}, 1, true});
}

static void draw_diamond(Pixel center, double radius_px, Ink ink)
{
    float x = (float)center.x, y = (float)center.y, r = (float)radius_px;
    ui_draw_polygon((float[]){x, y - r, x + r, y, x, y + r, x - r, y}, 4, ink);
}

static void draw_plane(const Editor *editor, uint32_t plane)
{
    const Viewport *view = &editor->view;
    const PlaneTool *tool = &editor->planes;
    PlaneOutline outline = plane_tool_outline(&editor->session, view, plane);
    bool dragged = editor->mode == MODE_PLANE && plane == tool->chosen, lit = dragged || plane == tool->hovered;
    if (dragged)
        outline.handle = vec3_step(tool->grab, outline.normal,
                                   editor->session.scene->settings.planes[plane].offset - tool->start_offset);
    for (int i = 0; i < 4; i++)
        sketch_line(view, outline.corners[i], outline.corners[(i + 1) % 4],
                    (Pen){{UI_CUT, lit || plane == tool->chosen ? 0.85 : 0.25}, 1.2, false});
    Pixel pixel;
    if (!sketch_locate(view, outline.handle, &pixel))
        return;
    Vec3 stem = vec3_scale(outline.normal, (lit ? 26 : 14) * viewport_point_size(view, outline.handle));
    sketch_line(view, vec3_sub(outline.handle, stem), vec3_add(outline.handle, stem),
                (Pen){{lit ? WHITE : UI_CUT, 0.9}, 1.6, false});
    draw_diamond(pixel, (lit ? 9.5 : 8) * view->scale, (Ink){DARK, 0.8});
    draw_diamond(pixel, (lit ? 7.5 : 6) * view->scale, (Ink){lit ? WHITE : UI_CUT, 1});
}

void cut_overlay_draw(const Editor *editor)
{
    Ghost ghosts[GHOST_MAX_COUNT];
    bool pointing = editor->cursor_in_view && editor->mode != MODE_ORBIT && editor->mode != MODE_PAN;
    const Pixel *cursor = pointing ? &editor->latest.cursor : NULL;
    bool hides_ghosts = editor_has_brush(editor) || editor->mode == MODE_EYEDROPPER;
    size_t count = hides_ghosts ? 0 : ghosts_find(&editor->session, &editor->view, cursor, ghosts);
    for (size_t i = 0; i < count; i++)
        draw_ghost(editor, ghosts, count, &ghosts[i]);
    for (uint32_t plane = 0;
         plane < editor->session.scene->settings.plane_count && plane < editor->session.shape->plane_count; plane++)
        draw_plane(editor, plane);
}
