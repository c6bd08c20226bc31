#include "render/export/shadertoy.h"

#include "base/allocate.h"
#include "field/field.h"
#include "render/camera.h"
#include "render/shader_source.h"
#include "scene/color.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NOTES = 100, MAX_COMMENT_BYTES = 400 };

// The shader's coordinates are (the scene's - origin) / unit. They are the scene's own unless floats cannot hold those.
typedef struct {
    Vec3 origin;
    double unit;
} Frame;

typedef struct {
    uint32_t node, color;
    double share;
    Vec3 position;
    double radius;
} End;

// The shape's capsules group by group in the file's order, as pairs of shared ends.
typedef struct {
    End ends[2 * SHADERTOY_MAX_CAPSULES];
    int pairs[SHADERTOY_MAX_CAPSULES][2];
    int end_count;
    size_t pair_count;
    struct {
        const ShapeGroup *group;
        size_t end; // of its pairs
    } groups[SHADERTOY_MAX_CAPSULES];
    size_t group_count;
} Graph;

static int add_end(Graph *graph, const Part *part, int side)
{
    const Capsule *capsule = &part->capsule;
    End end = {part->nodes[side], part->colors[side], part->shares[side], side ? capsule->b : capsule->a,
               side ? capsule->rb : capsule->ra};
    for (int i = 0; i < graph->end_count; i++) {
        const End *known = &graph->ends[i];
        if (known->node == end.node && vec3_equal(known->position, end.position) && known->radius == end.radius &&
            known->share == end.share && known->color == end.color)
            return i;
    }
    graph->ends[graph->end_count] = end;
    return graph->end_count++;
}

static void add_parts(Graph *graph, const Shape *shape, uint32_t group, const uint32_t *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (parts[i] == NO_INDEX || !shape->parts[parts[i]].alive || shape->parts[parts[i]].group != group)
            continue;
        for (int side = 0; side < 2; side++)
            graph->pairs[graph->pair_count][side] = add_end(graph, &shape->parts[parts[i]], side);
        graph->pair_count++;
    }
}

static bool build_graph(Graph *graph, const Shape *shape, Error *error)
{
    size_t count = 0;
    for (uint32_t i = 0; i < shape->part_slots; i++)
        count += shape->parts[i].alive;
    if (count > SHADERTOY_MAX_CAPSULES)
        return error_set(error,
                         "the scene has %zu segments and lone nodes, and a shader may have at most %d: it visits every "
                         "one at each step of each ray, and more would stall a browser",
                         count, SHADERTOY_MAX_CAPSULES);
    for (uint32_t group = 0; group < shape->group_count; group++) {
        size_t first = graph->pair_count;
        add_parts(graph, shape, group, shape->part_of_segment, shape->known_segments);
        add_parts(graph, shape, group, shape->part_of_node, shape->known_nodes);
        if (graph->pair_count > first) {
            graph->groups[graph->group_count].group = &shape->groups[group];
            graph->groups[graph->group_count++].end = graph->pair_count;
        }
    }
    return count + 2 * graph->group_count <= SHADERTOY_MAX_CAPSULES + 16 ||
           error_set(error,
                     "a shader may have at most %d segments and lone nodes, less two for each group past the eighth",
                     SHADERTOY_MAX_CAPSULES);
}

static Frame choose_frame(Box bounds)
{
    // A float has 7 digits. Keep most of them for the shape, and keep the fourth powers of lengths in range.
    const double furthest_sizes = 8, least_size = 1e-5, greatest_size = 1e8;
    double size = box_diagonal(bounds), decade = pow(10, floor(log10(size)));
    Vec3 center = box_center(bounds);
    Frame frame = {.unit = size < least_size || size > greatest_size ? decade : 1};
    if (vec3_length(center) > furthest_sizes * size)
        frame.origin = (Vec3){round(center.x / decade) * decade, round(center.y / decade) * decade,
                              round(center.z / decade) * decade};
    return frame;
}

// The shortest literal that gives the same float. GLSL ES takes no integer where it wants a float.
static void append_float(Text *text, double number)
{
    const double largest = 1e30;
    float value = fabs(number) < FLT_MIN ? 0 : (float)clamp(number, -largest, largest);
    char digits[32] = "";
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtof(digits, NULL) == value)
            break;
    }
    text_printf(text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void append_components(Text *text, Vec3 v)
{
    for (int axis = 0; axis < 3; axis++) {
        text_append(text, axis > 0 ? ", " : "");
        append_float(text, vec3_component(v, axis));
    }
}

static Vec3 in_frame(Frame frame, Vec3 p)
{
    return vec3_scale(vec3_sub(p, frame.origin), 1 / frame.unit);
}

// Only printable ASCII passes, and no backslash: at the end of a line that would make the next line a comment too.
static void append_comment(Text *text, const char *words)
{
    text_append(text, "// ");
    size_t i = 0;
    for (; words[i] && i < MAX_COMMENT_BYTES; i++) {
        unsigned char byte = (unsigned char)words[i];
        if ((byte & 0xc0) != 0x80) // one mark for each character, not for each of its bytes
            text_printf(text, "%c", byte == '\\' ? '/' : byte == '\t' ? ' ' : byte < ' ' || byte > '~' ? '?' : byte);
    }
    text_append(text, words[i] ? "...\n" : "\n");
}

static void append_heading(Text *text, const Scene *scene, const char *name, Frame frame)
{
    append_comment(text, name);
    for (size_t i = 0; i < scene->note_count && i <= MAX_NOTES; i++)
        append_comment(text, i < MAX_NOTES ? scene_text(scene, scene->notes[i]) : "...");
    text_append(text, "//\n// Written by segmarch. Paste it into Shadertoy's Image tab, and drag to orbit.\n");
    if (frame.unit != 1 || vec3_length(frame.origin) > 0)
        text_printf(
            text,
            "// Floats cannot hold the scene's own coordinates, so here a point is (the scene's - origin) / unit,\n"
            "// with origin = (%.17g, %.17g, %.17g) and unit = %g.\n",
            frame.origin.x, frame.origin.y, frame.origin.z, frame.unit);
    text_append(text, "\n");
}

static void declare_float(Text *text, const char *name, double value, const char *meaning)
{
    text_printf(text, "const float %s = ", name);
    append_float(text, value);
    text_printf(text, "; // %s\n", meaning);
}

static void declare_point(Text *text, const char *name, Vec3 value, const char *meaning)
{
    text_printf(text, "const vec3 %s = vec3(", name);
    append_components(text, value);
    text_printf(text, "); // %s\n", meaning);
}

// What goes before item i of an array that has `per_line` items on each line.
static const char *separator(int i, int per_line)
{
    return i == 0 ? "\n    " : i % per_line == 0 ? ",\n    " : ", ";
}

static void append_graph(Text *text, const Graph *graph, Frame frame)
{
    text_printf(text, "\n// Each node's centre and radius.\nconst vec4 NODES[%d] = vec4[](", graph->end_count);
    for (int i = 0; i < graph->end_count; i++) {
        text_printf(text, "%s/* %d */ vec4(", separator(i, 1), i);
        append_components(text, in_frame(frame, graph->ends[i].position));
        text_append(text, ", ");
        append_float(text, graph->ends[i].radius / frame.unit);
        text_append(text, ")");
    }
    text_printf(text, ");\n\n// The nodes that each capsule joins. The same node twice is a sphere.\n");
    text_printf(text, "const ivec2 SEGMENTS[%zu] = ivec2[](", graph->pair_count);
    for (int i = 0; i < (int)graph->pair_count; i++)
        text_printf(text, "%sivec2(%d, %d)", separator(i, 6), graph->pairs[i][0], graph->pairs[i][1]);
    text_printf(text, ");\n\n// (degree - 1) / degree for each node; see blend_term.\n");
    text_printf(text, "const float SHARES[%d] = float[](", graph->end_count);
    for (int i = 0; i < graph->end_count; i++) {
        text_append(text, separator(i, 10));
        append_float(text, graph->ends[i].share);
    }
    text_printf(text,
                ");\n\n// Each node's colour, in linear light; none for a cut that keeps what it finds.\n"
                "const vec4 COLORS[%d] = vec4[](",
                graph->end_count);
    for (int i = 0; i < graph->end_count; i++) {
        Vec3 color = color_to_linear(graph->ends[i].color);
        text_printf(text, "%svec4(%.3f, %.3f, %.3f, %d)", separator(i, 4), color.x, color.y, color.z,
                    graph->ends[i].color != NO_COLOR);
    }
    text_append(text, ");\n\n");
}

static void append_groups(Text *text, const Scene *scene, const Shape *shape, const Graph *graph, Frame frame)
{
    text_printf(text, "// Where each group ends in SEGMENTS.\nconst int GROUP_ENDS[%zu] = int[](", graph->group_count);
    for (size_t i = 0; i < graph->group_count; i++)
        text_printf(text, "%s%zu", i > 0 ? ", " : "", graph->groups[i].end);
    text_append(text, ");\n// Each group's blend distance, its softness, whether it cuts, and its finish.\n");
    text_printf(text, "const Group GROUPS[%zu] = Group[](", graph->group_count);
    for (size_t i = 0; i < graph->group_count; i++) {
        const ShapeGroup *group = graph->groups[i].group;
        text_printf(text, "%sGroup(", separator((int)i, 1));
        if (scene->groups[group->slot].has_blend)
            append_float(text, group->blend / frame.unit);
        else
            text_append(text, "BLEND");
        text_append(text, ", ");
        append_float(text, group->soft / frame.unit);
        text_printf(text, ", %s, %d)", group->cut ? "true" : "false", (int)group->finish);
    }
    text_append(
        text,
        ");\n\n// Positive where a plane takes the shape away.\nfloat beyond_planes(vec3 p)\n{\n    float d = -FAR;\n");
    for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
        text_append(text, "    d = max(d, dot(vec4(p, 1.0), vec4(");
        append_components(text, plane->normal);
        text_append(text, ", ");
        append_float(text, plane_distance(*plane, frame.origin) / frame.unit);
        text_append(text, ")));\n");
    }
    text_append(text, "    return d;\n}\n\n");
}

// The height of the lowest point, where the blend may swell it below the capsules.
static double ground_height(const Shape *shape, const Graph *graph, Vec3 up)
{
    const int steps = 32;
    double ground = vec3_dot(shape_bounds(shape).low, up), step = shape->swell / steps;
    for (int i = 0; i < graph->end_count; i++) {
        Vec3 p = vec3_step(graph->ends[i].position, up, -graph->ends[i].radius);
        for (int taken = 0; taken < steps && field_at(shape, p) < -step; taken++) {
            p = vec3_step(p, up, -step);
            ground = min_of(ground, vec3_dot(p, up));
        }
    }
    return ground;
}

static void append_stage(Text *text, const Shape *shape, const Graph *graph, Viewpoint viewpoint, Frame frame)
{
    Vec3 center = box_center(shape_bounds(shape));
    double reach = 0;
    for (int i = 0; i < graph->end_count; i++)
        reach = max_of(reach, vec3_distance(graph->ends[i].position, center) + graph->ends[i].radius + shape->swell);
    reach = min_of(reach, 0.5 * box_diagonal(box_grow(shape_bounds(shape), shape->swell))); // A cut may stick out.
    Vec3 up = from_y_up((Vec3){0, 1, 0}, viewpoint.z_up);
    text_printf(text, "const mat3 UPRIGHT = mat3(%s); // turns +Y into the scene's up\n",
                viewpoint.z_up ? "1, 0, 0, 0, 0, 1, 0, -1, 0" : "1");
    declare_point(text, "CENTER", in_frame(frame, center), "of a sphere that holds the whole shape");
    declare_float(text, "REACH", reach / frame.unit, "that sphere's radius");
    declare_float(text, "GROUND", (ground_height(shape, graph, up) - vec3_dot(frame.origin, up)) / frame.unit,
                  "the ground's height");

    Heading heading = viewpoint_heading(viewpoint);
    text_append(text, "\n");
    declare_point(text, "TARGET", in_frame(frame, viewpoint.target), "what the camera looks at");
    declare_float(text, "EYE_DISTANCE", vec3_distance(viewpoint.eye, viewpoint.target) / frame.unit, "from the target");
    declare_float(text, "YAW", heading.yaw, "radians about the up axis");
    declare_float(text, "PITCH", heading.pitch, "radians above the horizon");
    declare_float(text, "FIELD_OF_VIEW", viewpoint.fov_degrees, "vertical, in degrees");
    text_printf(text, "const bool ORTHOGRAPHIC = %s;\n\n", viewpoint.orthographic ? "true" : "false");
}

bool shadertoy_write(const Scene *scene, const Shape *shape, ShadertoyOptions options, Text *source, Error *error)
{
    Graph graph = {0};
    if (!build_graph(&graph, shape, error))
        return false;
    Box bounds = box_grow(shape_bounds(shape), shape->swell);
    if (graph.pair_count == 0 || !(box_diagonal(bounds) > 0))
        return error_set(error, "the scene is empty, so there is nothing for a shader to draw");

    Frame frame = choose_frame(bounds);
    ShaderSource shader = {.folder = options.shader_folder};
    append_heading(&shader.text, scene, options.name, frame);
    static const char *const formulas[] = {"capsule.glsl", "blend.glsl", "march/groups.glsl"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(formulas); i++) {
        ok = shader_source_append(&shader, formulas[i], error);
        text_append(&shader.text, "\n");
    }
    text_append(&shader.text, "// ---- The scene ----\n\n");
    declare_float(&shader.text, "BLEND", scene->settings.blend / frame.unit,
                  "the blend distance; 0 gives sharp joints");
    append_graph(&shader.text, &graph, frame);
    append_groups(&shader.text, scene, shape, &graph, frame);
    append_stage(&shader.text, shape, &graph, options.viewpoint, frame);
    ok = ok && shader_source_append(&shader, "screen/shadertoy.glsl", error);
    *source = shader.text;
    return ok;
}
