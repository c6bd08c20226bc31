#include "render/export/stage.h"

#include "field/field.h"
#include "render/export/literals.h"
#include "render/render_settings.h"

static Box solid_bounds(const PartGraph *graph, bool plays_clip)
{
    Box bounds = shape_bounds(graph->shape);
    for (const GraphGroup *group = graph->groups; plays_clip && group < graph->groups + graph->group_count; group++)
        for (uint32_t i = 0; group_adds(group->settings) && i < group->count; i++)
            bounds = box_union(bounds, graph_part_box(graph, &graph->parts[group->first + i]));
    return bounds;
}

void stage_write_bounds(const PartGraph *graph, bool plays_clip, Text *text)
{
    Box bounds = box_grow(solid_bounds(graph, plays_clip), graph->shape->swell);
    Vec3 center = box_center(bounds);
    double reach = 0;
    for (const GraphEnd *end = graph->ends; end < graph->ends + graph->end_count; end++)
        for (int corner = 0; corner < 8; corner++)
            reach = max_of(reach, vec3_distance(box_corner(graph->ends[end->node].path, corner), center) + end->radius);
    reach = min_of(reach + graph->shape->swell, 0.5 * box_diagonal(bounds)); // A cut may stick out.
    declare_point(text, "CENTER", in_frame(graph->frame, center), "of a sphere that holds the whole shape");
    declare_float(text, "REACH", reach / graph->frame.unit, "that sphere's radius");
    text_append(text, "\n");
}

// The height of the lowest point at rest, where the blend may swell it below the capsules.
static double ground_height(const PartGraph *graph, Vec3 up)
{
    const int steps = 32;
    const Shape *shape = graph->shape;
    double ground = vec3_dot(shape_bounds(shape).low, up), step = shape->swell / steps;
    for (const GraphEnd *end = graph->ends; end < graph->ends + graph->end_count; end++) {
        Vec3 p = vec3_step(end->position, up, -end->radius);
        if (vec3_dot(p, up) - shape->swell >= ground)
            continue;
        for (int taken = 0; taken < steps && field_at(shape, p) < -step; taken++) {
            p = vec3_step(p, up, -step);
            ground = min_of(ground, vec3_dot(p, up));
        }
    }
    return ground;
}

void stage_write_view(const PartGraph *graph, Viewpoint viewpoint, double clip_aspect, Text *text)
{
    ExportFrame frame = graph->frame;
    if (clip_aspect > 0)
        viewpoint = viewpoint_frame(viewpoint, solid_bounds(graph, true), clip_aspect);
    Vec3 up = from_y_up((Vec3){0, 1, 0}, viewpoint.z_up);
    text_printf(text, "const mat3 UPRIGHT = mat3(%s); // turns +Y into the scene's up\n",
                viewpoint.z_up ? "1, 0, 0, 0, 0, 1, 0, -1, 0" : "1");
    declare_float(text, "GROUND", (ground_height(graph, up) - vec3_dot(frame.origin, up)) / frame.unit,
                  "the ground's height");
    Sun sun = sun_of_scene(graph->scene);
    if (sun.is_placed)
        declare_point(text, "SUN", heading_direction(sun.heading, viewpoint.z_up), "the direction toward it");

    Heading heading = viewpoint_heading(viewpoint);
    declare_point(text, "TARGET", in_frame(frame, viewpoint.target), "what the camera looks at");
    declare_float(text, "EYE_DISTANCE", vec3_distance(viewpoint.eye, viewpoint.target) / frame.unit, "from the target");
    declare_float(text, "YAW", heading.yaw, "radians about the up axis");
    declare_float(text, "PITCH", heading.pitch, "radians above the horizon");
    declare_float(text, "FIELD_OF_VIEW", viewpoint.fov_degrees, "vertical, in degrees");
    text_printf(text, "const bool ORTHOGRAPHIC = %s;\n\n", viewpoint.orthographic ? "true" : "false");
}
