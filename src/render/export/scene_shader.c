#include "render/export/scene_shader.h"

#include "base/allocate.h"
#include "render/export/glsl/rewrite.h"
#include "render/export/literals.h"
#include "render/export/scene_data.h"
#include "render/export/stage.h"
#include "render/render_settings.h"
#include "render/shader_source.h"

// A pixel of the picture evaluates the field up to 228 times, and llvmpipe silently leaves a shader's loops after
// 65,535 iterations in all. More would stall a browser too.
enum {
    MAX_LISTED_WORK = SHADER_MAX_LISTED_PARTS + 16, // each part counts 1, and each group 2
    MAX_PACKED_GROUPS = 64,
    MAX_PARTS_VISITED = 512,
    MAX_NOTES = 100,
};

typedef struct {
    const ShaderOptions *options;
    PartGraph graph;
    ClipData *clip; // NULL when the scene is still
    bool is_packed;
    PackedData packed;
    ShaderSource shader;
} Export;

static bool is_library(const Export *export)
{
    return export->options->kind != SHADER_SHADERTOY;
}

static bool append_file(Export *export, const char *name, Error *error)
{
    bool ok = shader_source_append(&export->shader, name, error);
    text_append(&export->shader.text, "\n");
    return ok;
}

static bool append_listed_data(Export *export, size_t rows, Error *error)
{
    const PartGraph *graph = &export->graph;
    if (rows < listed_data_rows(graph))
        return error_set(error, "there are too many groups, poses and joints for a shader's constants");
    listed_data_write(graph, export->clip, &export->shader.text);
    return true;
}

static bool append_packed_data(Export *export, size_t rows, Error *error)
{
    if (export->graph.group_count > MAX_PACKED_GROUPS)
        return error_set(error,
                         "the scene has %u groups, and a shader may have more than %d only if its parts, and two for "
                         "each group, come to at most %d",
                         export->graph.group_count, MAX_PACKED_GROUPS, MAX_LISTED_WORK);
    if (!packed_data_write(&export->graph, export->clip, rows, &export->shader.text, &export->packed, error))
        return false;
    return is_library(export) || export->packed.most_visited <= MAX_PARTS_VISITED ||
           error_set(error,
                     "%u parts crowd one place, and the picture may visit %d at each step of a ray; try a smaller "
                     "blend, or a library, which has no such limit",
                     export->packed.most_visited, MAX_PARTS_VISITED);
}

static bool append_data(Export *export, Error *error)
{
    const PartGraph *graph = &export->graph;
    Text *text = &export->shader.text;
    size_t taken = group_data_rows(graph) + (export->clip ? clip_data_rows(export->clip) : 0);
    size_t rows = taken < SHADER_DATA_ROWS ? SHADER_DATA_ROWS - taken : 0;
    export->is_packed = graph->part_count > SHADER_MAX_LISTED_PARTS ||
                        (!is_library(export) && graph->part_count + 2 * graph->group_count > MAX_LISTED_WORK);
    text_printf(text, "// ---- The scene ----\n\nconst int NODE_COUNT = %u;\n", graph->node_count);
    if (!(export->is_packed ? append_packed_data : append_listed_data)(export, rows, error))
        return false;
    group_data_write(graph, text);
    stage_write_bounds(graph, export->clip, text);
    if (export->clip)
        clip_data_write(export->clip, graph, text);
    return true;
}

static bool append_code(Export *export, Error *error)
{
    static const char *const formulas[] = {"capsule.glsl", "blend.glsl", "march/groups.glsl", "march/surface.glsl"};
    Text *text = &export->shader.text;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(formulas); i++)
        ok = append_file(export, formulas[i], error);
    if (!ok || (export->graph.has_faces && !append_file(export, "march/faces.glsl", error)) ||
        !append_data(export, error))
        return false;
    text_append(text, "// ---- The field ----\n\n");
    if (!is_library(export))
        text_append(text,
                    "// A zero that the compiler cannot see, which keeps it from unrolling the loops for minutes.\n"
                    "#ifndef ZERO\n#define ZERO int(min(iResolution.x, 0.0))\n#endif\n\n");
    if (!append_file(export, export->is_packed ? "export/packed.glsl" : "export/listed.glsl", error) ||
        (export->is_packed && !append_file(export, "export/tree.glsl", error)) ||
        (export->clip && !append_file(export, "export/clip.glsl", error)) ||
        !append_file(export, "export/field.glsl", error))
        return false;
    if (is_library(export))
        return append_file(export, "export/library.glsl", error);
    text_append(text, "// ---- The stage ----\n\n");
    stage_write_view(&export->graph, export->options->viewpoint, export->clip ? export->options->frame_aspect : 0,
                     text);
    return append_file(export, "export/shadertoy.glsl", error);
}

// Leaves only what this scene needs, with the names and in the language that were asked for.
static void rewrite(Export *export)
{
    const PartGraph *graph = &export->graph;
    const ClipData *clip = export->clip;
    Text *text = &export->shader.text;
    bool has_copies = graph->end_count > graph->node_count;
    Message features = message_format(
        "%s %s %s %s %s %s %s %s %s", graph->has_cuts ? "WITH_CUTS" : "", graph->has_faces ? "WITH_FACES" : "",
        graph->has_paint ? "WITH_PAINT" : "", has_copies ? "WITH_COPIES" : "", export->is_packed ? "WITH_TREE" : "",
        clip ? "WITH_CLIP" : "", clip && clip->has_shifts ? "WITH_SHIFTS" : "",
        clip && clip->face_count > 0 ? "WITH_RIDERS" : "", sun_of_scene(graph->scene).is_placed ? "WITH_SUN" : "");
    glsl_resolve_features(text, features.text);
    if (!has_copies)
        glsl_replace_name(text, "end_sphere", "node");
    glsl_prune(text, is_library(export) ? "map color finish node bounds NODE_COUNT" : "mainImage");
    if (!is_library(export))
        return;
    glsl_replace_name(text, "ZERO", "0");
    glsl_prefix_names(text, export->options->prefix.text);
    if (export->options->kind == SHADER_HLSL_LIBRARY)
        glsl_to_hlsl(text);
}

static void append_usage(Text *text, const ShaderOptions *options)
{
    const char *prefix = options->prefix.text, *vector = options->kind == SHADER_HLSL_LIBRARY ? "float" : "vec";
    if (options->kind == SHADER_SHADERTOY) {
        text_append(text, "//\n// Written by segmarch. Paste it into Shadertoy's Image tab, and drag to orbit.\n");
        return;
    }
    text_append(text, "//\n// Written by segmarch. Put it above your own code, which can then call:\n//\n");
    text_printf(text, "//     float %smap(%s3 p): the distance to the shape, negative inside\n", prefix, vector);
    text_printf(text, "//     %s3 %scolor(%s3 p): its colour at or near p, in linear light\n", vector, prefix, vector);
    text_printf(text, "//     int %sfinish(%s3 p): 0 for satin, 1 for matte, 2 for glossy and 3 for metal\n", prefix,
                vector);
    text_printf(text, "//     %s4 %snode(int i): a node's centre and radius\n", vector, prefix);
    text_printf(text, "//     %s4 %sbounds(): those of a sphere that holds the shape\n", vector, prefix);
}

static void append_heading(Text *text, const Export *export)
{
    const Scene *scene = export->graph.scene;
    ExportFrame frame = export->graph.frame;
    append_comment(text, export->options->name);
    for (size_t i = 0; i < scene->note_count && i <= MAX_NOTES; i++)
        append_comment(text, i < MAX_NOTES ? scene_text(scene, scene->notes[i]) : "...");
    append_usage(text, export->options);
    if (frame.unit != 1 || vec3_length(frame.origin) > 0)
        text_printf(
            text,
            "// Floats cannot hold the scene's own coordinates, so here a point is (the scene's - origin) / unit,\n"
            "// with origin = (%.17g, %.17g, %.17g) and unit = %g.\n",
            frame.origin.x, frame.origin.y, frame.origin.z, frame.unit);
    if (export->is_packed)
        text_printf(text,
                    "// The nodes are packed, which moves the surface by about %.2g at most. The tree of boxes holds\n"
                    "// them as they were exported, so a node that an edit moves far will lose its parts.\n",
                    export->packed.rounding / frame.unit);
    text_append(text, export->options->kind == SHADER_GLSL_LIBRARY
                          ? "\nprecision highp float;\nprecision highp int;\n\n"
                          : "\n");
}

// `clip` is NO_INDEX for none. On failure `source` is as it was, unless memory ran out.
static bool write_with_clip(const Scene *scene, const Shape *shape, const ShaderOptions *options, uint32_t clip,
                            Text *source, Error *error)
{
    ClipData clip_data = {0};
    Export export = {options, .clip = clip == NO_INDEX ? NULL : &clip_data, .shader.folder = options->shader_folder};
    bool ok = part_graph_build(&export.graph, scene, shape, SHADER_MAX_PARTS, error) &&
              (!export.clip || clip_data_build(&clip_data, &export.graph, clip, error)) && append_code(&export, error);
    if (ok)
        rewrite(&export);
    ok = ok && (!export.shader.text.failed || error_out_of_memory(error));
    if (ok) {
        append_heading(source, &export);
        text_append(source, export.shader.text.bytes);
        ok = !source->failed || error_out_of_memory(error);
    }
    if (ok && export.packed.rounding > 0.1 * export.packed.thinnest)
        warnings_add(options->warnings, "to fit a shader, nodes are rounded by up to %.2g; the least radius is %.2g",
                     export.packed.rounding, export.packed.thinnest);
    text_release(&export.shader.text);
    clip_data_release(&clip_data);
    part_graph_release(&export.graph);
    return ok;
}

bool scene_shader_write(const Scene *scene, const Shape *shape, const ShaderOptions *options, Text *source,
                        Error *error)
{
    if (options->kind != SHADER_SHADERTOY || scene_clip_count(scene) == 0)
        return write_with_clip(scene, shape, options, NO_INDEX, source, error);
    bool is_chosen = options->clip.kind == STANCE_CLIP;
    uint32_t clip = is_chosen ? options->clip.index : 0;
    const char *name = scene->animation->clips[clip].name;
    Error why;
    if (write_with_clip(scene, shape, options, clip, source, &why))
        return true;
    if (is_chosen)
        return error_set(error, "cannot play the clip \"%s\": %s", name, why.text);
    if (!write_with_clip(scene, shape, options, NO_INDEX, source, error))
        return false;
    warnings_add(options->warnings, "the shader is still, since it cannot play the clip \"%s\": %s", name, why.text);
    return true;
}
