#include "viewer/tools/sketch_tool.h"

#include "base/allocate.h"
#include "edit/sculpt/surface_hit.h"
#include "edit/topology/tracing.h"
#include "viewer/transform/transform_kinds.h"

// In points.
static const double USUAL_RADIUS = 10, SPACING = 3, NODE_REACH = 12;
static const double CHAIN_TOLERANCE = 3, BRUSH_TOLERANCE = 1.2;
static const double LONGEST_STEP = 5 * SPACING; // over the surface: a brush that must go further has left an outline

static const double TOLERANCE_IN_RADII = 0.2; // a thick stroke hides more
static const double NODE_REACH_IN_RADII = 0.5;

double sketch_tool_radius(const SketchTool *tool)
{
    return tool->radius_points > 0 ? tool->radius_points : USUAL_RADIUS;
}

// In scene units, to two digits.
static double stroke_radius(const SketchTool *tool)
{
    double radius = sketch_tool_radius(tool) * tool->unit;
    return min_of(snap_round(radius, pow(10, floor(log10(radius)) - 1)), SCENE_MAX_VALUE);
}

static double stroke_tolerance(const SketchTool *tool, bool paints)
{
    double for_radius = TOLERANCE_IN_RADII * sketch_tool_radius(tool);
    return tool->unit * (paints ? max_of(BRUSH_TOLERANCE, for_radius / 2) : max_of(CHAIN_TOLERANCE, for_radius));
}

// A fine brush must be able to draw beside the mirror.
static double mirror_reach(const SketchTool *tool, bool paints)
{
    return tool->unit *
           (paints ? clamp(sketch_tool_radius(tool), SPACING, TRANSFORM_MIRROR_REACH) : TRANSFORM_MIRROR_REACH);
}

Pick sketch_tool_node_at(const EditSession *session, const Viewport *view, Pixel pixel)
{
    uint32_t node = sketch_tool_paints(session) ? NO_INDEX : pick_nearest_node(session, view, pixel);
    Pixel seen;
    if (node == NO_INDEX || !viewport_project(view, edit_session_position(session, node), &seen) ||
        session->scene->groups[edit_session_style_at(session, node).group].op == GROUP_PAINT)
        return (Pick){0};
    Vec3 position = edit_session_position(session, node);
    double radius_points = edit_session_radius(session, node) / viewport_point_size(view, position);
    double reach_px = max_of(viewport_reach_px(view, NODE_REACH), NODE_REACH_IN_RADII * radius_points * view->scale);
    return pixel_distance(seen, pixel) <= reach_px ? (Pick){PICK_NODE, node, .point = position} : (Pick){0};
}

// The nodes take their colour and type from the one that the stroke began on, or else from the nearest in their group.
static void begin_stroke(SketchTool *tool, EditSession *session, const Viewport *view, Vec3 point)
{
    bool paints = sketch_tool_paints(session);
    uint32_t model = tool->from != NO_INDEX ? tool->from : pick_nearest_node(session, view, tool->trail.pixels[0]);
    NodeData data = {0};
    if (!paints && model != NO_INDEX &&
        (model == tool->from || edit_session_style_at(session, model).group == session->group)) {
        data.style = node_style_derive(session->scene->nodes[model].data.style, INHERIT_EXTRUDE);
        data.style.keys = 0;
        tracing_take_after(session->scene, model, &data);
    }
    bool snaps = session->mirror && viewport_axis(view) != 0;
    bool finish_is_open =
        tool->made_group == session->group + 1U && tool->made_finish == session->scene->groups[session->group].finish;
    tool->unit = viewport_point_size(view, point);
    data.style.radius = stroke_radius(tool);
    stroke_begin(&tool->stroke, session,
                 (StrokeSettings){tool->from, data.style, stroke_tolerance(tool, paints),
                                  snaps ? mirror_reach(tool, paints) : 0, paints, tool->color, tool->finish,
                                  finish_is_open});
    tool->has_stroke = true;
}

static void add_point(SketchTool *tool, EditSession *session, const Viewport *view, Vec3 point)
{
    if (!tool->has_stroke)
        begin_stroke(tool, session, view, point);
    tool->level = point;
    stroke_extend(&tool->stroke, session, point, 0, false);
}

// A brush that is wider than a limb sinks to its middle, and so paints right round it.
static void add_paint(SketchTool *tool, EditSession *session, const Viewport *view, const SurfaceHit *hit, bool was_off)
{
    bool jumps = vec3_distance(hit->point, tool->level) > LONGEST_STEP * viewport_point_size(view, hit->point);
    tool->finish = hit->finish;
    if (!tool->has_stroke)
        begin_stroke(tool, session, view, hit->point);
    tool->level = hit->point;
    double depth = max_of(hit->radius, vec3_distance(hit->point, hit->middle));
    bool sinks = hit->on_limb && stroke_radius(tool) > depth;
    stroke_extend(&tool->stroke, session, sinks ? hit->middle : hit->point, sinks ? depth : 0, was_off || jumps);
}

// A brush lifts where there is no surface. A chain goes on in the view's plane, at the depth where it left.
static void draw_at(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel)
{
    bool paints = sketch_tool_paints(session), was_off = tool->is_off;
    SurfaceHit hit = {0};
    if (paints || (tool->on_surface && (!was_off || !tool->has_stroke || tool->stroke.count == 1)))
        hit = surface_hit_under(session, &tool->stroke.nodes, camera_ray(&view->camera, pixel.x, pixel.y));
    tool->is_off = !hit.hit;
    if (!paints)
        add_point(tool, session, view, hit.hit ? hit.point : transform_point_under(view, pixel, tool->level));
    else if (hit.hit)
        add_paint(tool, session, view, &hit, was_off);
}

static void draw_trail(SketchTool *tool, EditSession *session, const Viewport *view)
{
    uint32_t nearest = pick_nearest_node(session, view, tool->trail.pixels[0]);
    tool->is_off = false;
    tool->level = nearest != NO_INDEX ? edit_session_position(session, nearest)
                  : session->scene->node_count == 0 && viewport_axis(view) >= 0 ? (Vec3){0, 0, 0}
                                                                                : view->viewpoint.target;
    if (tool->from != NO_INDEX)
        add_point(tool, session, view, edit_session_position(session, tool->from));
    for (size_t i = 0; i < tool->trail.count; i++) {
        // The way from a node's centre to where it was grabbed is no part of the drawing.
        bool is_on_joint = tool->from != NO_INDEX &&
                           pixel_distance(tool->trail.pixels[i], tool->trail.pixels[0]) < NODE_REACH * view->scale;
        if (!is_on_joint || tool->stroke.count > 1)
            draw_at(tool, session, view, tool->trail.pixels[i]);
    }
}

static bool add_to_trail(SketchTool *tool, EditSession *session, Pixel pixel)
{
    Trail *trail = &tool->trail;
    if (ARRAY_RESERVE(trail->pixels, trail->capacity, trail->count + 1))
        trail->pixels[trail->count++] = pixel;
    else
        history_out_of_memory(&session->history);
    return !session->history.failed;
}

void sketch_tool_begin(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel, uint32_t color)
{
    Pick node = sketch_tool_node_at(session, view, pixel);
    tool->from = node.kind == PICK_NODE ? node.index : NO_INDEX;
    tool->color = color;
    tool->on_surface = tool->from == NO_INDEX &&
                       surface_hit_under(session, &(IndexSet){0}, camera_ray(&view->camera, pixel.x, pixel.y)).hit;
    if (add_to_trail(tool, session, pixel))
        draw_trail(tool, session, view);
}

static void draw_next(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel)
{
    if (!add_to_trail(tool, session, pixel))
        return;
    if (tool->from == NO_INDEX || tool->stroke.count > 1 ||
        pixel_distance(pixel, tool->trail.pixels[0]) >= NODE_REACH * view->scale)
        draw_at(tool, session, view, pixel);
}

void sketch_tool_follow(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel)
{
    if (session->history.failed)
        return;
    Pixel last = tool->trail.pixels[tool->trail.count - 1];
    double longest_px = view->camera.width + view->camera.height; // It bounds the work for a cursor that jumps far.
    int steps = (int)(min_of(pixel_distance(last, pixel), longest_px) / (SPACING * view->scale));
    for (int step = 1; step <= steps; step++) {
        double h = (double)step / steps;
        draw_next(tool, session, view, (Pixel){mix(last.x, pixel.x, h), mix(last.y, pixel.y, h)});
    }
}

static void drop_stroke(SketchTool *tool)
{
    stroke_release(&tool->stroke);
    tool->has_stroke = false;
}

static void draw_again(SketchTool *tool, EditSession *session, const Viewport *view)
{
    stroke_withdraw(&tool->stroke, session);
    drop_stroke(tool);
    if (!session->history.failed)
        draw_trail(tool, session, view);
}

void sketch_tool_set_radius(SketchTool *tool, EditSession *session, const Viewport *view, double points)
{
    tool->radius_points = clamp(points, SKETCH_LEAST_RADIUS, SKETCH_MOST_RADIUS);
    if (tool->has_stroke && tool->stroke.settings.paints) // Its size decides where it sinks.
        draw_again(tool, session, view);
    else if (tool->has_stroke)
        stroke_set_radius(&tool->stroke, session, stroke_radius(tool), stroke_tolerance(tool, false));
}

void sketch_tool_toggle_surface(SketchTool *tool, EditSession *session, const Viewport *view)
{
    if (sketch_tool_paints(session) || session->history.failed)
        return;
    tool->on_surface = !tool->on_surface;
    draw_again(tool, session, view);
}

// A stroke closes when it has gone round and come back. It ends on a node that it reaches, in depth as well.
static StrokeEnd find_end(const SketchTool *tool, const EditSession *session, const Viewport *view, Pixel pixel)
{
    const Stroke *stroke = &tool->stroke;
    const Trail *trail = &tool->trail;
    double reach = max_of(NODE_REACH, sketch_tool_radius(tool)), area_px = 0;
    for (size_t i = 1; i + 1 < trail->count; i++) {
        Pixel first = trail->pixels[0], a = trail->pixels[i], b = trail->pixels[i + 1];
        area_px += ((a.x - first.x) * (b.y - first.y) - (a.y - first.y) * (b.x - first.x)) / 2;
    }
    bool went_round = fabs(area_px) > PI * pow(reach * view->scale, 2);
    Pick node = sketch_tool_node_at(session, view, pixel);
    if (node.kind == PICK_NODE && node.index == tool->from)
        return (StrokeEnd){went_round, NO_INDEX};
    if (went_round && vec3_distance(tool->level, stroke->points[0]) <= reach * tool->unit)
        return (StrokeEnd){true, NO_INDEX};
    bool reaches = node.kind == PICK_NODE && vec3_distance(tool->level, node.point) <=
                                                 1.5 * edit_session_radius(session, node.index) + reach * tool->unit;
    return (StrokeEnd){false, reaches ? node.index : NO_INDEX};
}

static void end_stroke(SketchTool *tool)
{
    drop_stroke(tool);
    free(tool->trail.pixels);
    tool->trail = (Trail){0};
}

bool sketch_tool_finish(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel)
{
    if (!session->history.failed && pixel_distance(pixel, tool->trail.pixels[tool->trail.count - 1]) > 0)
        draw_next(tool, session, view, pixel);
    bool has_drawn = tool->stroke.count > (tool->from != NO_INDEX);
    if (tool->has_stroke)
        stroke_withdraw(&tool->stroke, session);
    if (has_drawn && !session->history.failed)
        stroke_finish(&tool->stroke, session, find_end(tool, session, view, pixel));
    end_stroke(tool);
    return has_drawn || session->history.failed;
}

void sketch_tool_cancel(SketchTool *tool, EditSession *session)
{
    if (tool->has_stroke)
        session->group = tool->stroke.first_group;
    edit_session_cancel(session);
    end_stroke(tool);
}
