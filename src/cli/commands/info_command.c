// segmarch info: what is in a scene file.
#include "base/text/number.h"
#include "cli/commands/info_parts.h"
#include "cli/console.h"
#include "cli/json.h"
#include "cli/scene_input.h"
#include "io/csv/csv_text.h"
#include "scene/graph/roots.h"
#include "scene/measure.h"
#include "scene/three_point_soma.h"

#include <stdio.h>
#include <stdlib.h>

enum { JSON, VOLUME, EACH };

typedef struct {
    uint32_t pieces, cycles, tips, branch_points, lone_nodes;
    double least_radius, greatest_radius, length;
    Box bounds;
} Summary;

static void take_radius(Summary *summary, double radius)
{
    summary->least_radius = min_of(summary->least_radius, radius);
    summary->greatest_radius = max_of(summary->greatest_radius, radius);
}

static const char *format_of(LoadedScene loaded)
{
    return loaded.format == FORMAT_UNKNOWN ? "mixed" : scene_format_name(loaded.format);
}

static bool summarize(const Scene *scene, Summary *summary)
{
    Components components;
    bool ok = components_find(&components, scene, NULL);
    *summary = (Summary){.pieces = components.piece_count,
                         .cycles = components.cycle_count,
                         .least_radius = INFINITY,
                         .length = scene_total_length(scene),
                         .bounds = scene_bounds(scene)};
    components_release(&components);
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        for (int end = 0; end < 2 && scene->segments[s].alive; end++)
            take_radius(summary, scene_segment_radius(scene, s, end));
    for (uint32_t f = 0; f < scene->face_slots; f++)
        for (int corner = 0; corner < 3 && scene->faces[f].alive; corner++)
            take_radius(summary, scene_face_radius(scene, f, corner));
    for (const Node *node = scene->nodes; node != scene->nodes + scene->node_slots; node++) {
        if (!node->alive)
            continue;
        summary->lone_nodes += node_is_lone(node);
        summary->tips += node->degree == 1;
        summary->branch_points += node->degree > 2;
        if (node_is_lone(node))
            take_radius(summary, node->data.style.radius);
    }
    return ok;
}

static void print_text(LoadedScene loaded, const Summary *summary)
{
    const Scene *scene = loaded.scene;
    printf("format         %s\n", format_of(loaded));
    printf("nodes          %u\nsegments       %u\n", scene->node_count, scene->segment_count);
    if (scene->face_count > 0)
        printf("faces          %u\n", scene->face_count);
    printf("pieces         %u\ncycles         %u\n", summary->pieces, summary->cycles);
    printf("tips           %u\nbranch points  %u\n", summary->tips, summary->branch_points);
    printf("lone nodes     %u\ntotal length   %.10g\n", summary->lone_nodes, summary->length);
    for (int axis = 0; axis < 3 && scene->node_count > 0; axis++)
        printf("bounds in %c    %.10g to %.10g\n", "xyz"[axis], vec3_component(summary->bounds.low, axis),
               vec3_component(summary->bounds.high, axis));
    if (scene_has_radii(scene))
        printf("radius         %.10g to %.10g\n", summary->least_radius, summary->greatest_radius);
    else if (scene->node_count > 0)
        printf("radius         none: drawn with %.3g; set it with --radius\n", scene_default_radius(scene));
    printf("blend          %.10g\n", scene->settings.blend);
}

static void print_json(LoadedScene loaded, const Summary *summary)
{
    const Scene *scene = loaded.scene;
    printf("\"format\": \"%s\", \"nodes\": %u, \"segments\": %u, ", format_of(loaded), scene->node_count,
           scene->segment_count);
    printf("\"faces\": %u, ", scene->face_count);
    printf("\"pieces\": %u, \"cycles\": %u, \"tips\": %u, \"branch_points\": %u, \"lone_nodes\": %u,\n",
           summary->pieces, summary->cycles, summary->tips, summary->branch_points, summary->lone_nodes);
    printf(" \"total_length\": ");
    json_print_number(summary->length);
    printf(", \"blend\": ");
    json_print_number(scene->settings.blend);
    if (scene->node_count == 0) {
        printf(", \"radius\": null, \"bounds\": null");
        return;
    }
    printf(", \"radius\": {\"min\": ");
    json_print_number(summary->least_radius);
    printf(", \"max\": ");
    json_print_number(summary->greatest_radius);
    printf("},\n \"bounds\": {\"min\": ");
    json_print_point(summary->bounds.low);
    printf(", \"max\": ");
    json_print_point(summary->bounds.high);
    printf("}");
}

// `info` describes the file, which has all three points of a soma. The roots are fixed first, so that no side is one.
static bool unfold_somas(Scene *scene)
{
    if (scene->folded_count == 0)
        return true;
    Components components;
    uint32_t *roots = components_find(&components, scene, NULL) ? roots_find(scene, &components) : NULL;
    bool ok = roots;
    for (uint32_t piece = 0; ok && piece < components.piece_count; piece++)
        scene->nodes[roots[piece]].data.style.is_root = true;
    free(roots);
    components_release(&components);
    return ok && soma_unfold(scene);
}

// Starts zeroed.
typedef struct {
    LoadedScene loaded;
    Summary summary;
    InfoParts parts;
} Info;

static bool measure_volumes(const Arguments *arguments, Info *info, Error *error)
{
    const FlagValue *values = arguments->values;
    Shape *shape = scene_input_shape(arguments, info->loaded.scene, (ShapeOptions){0}, error);
    bool ok =
        shape && info_parts_measure_volumes(&info->parts, shape, values[JSON].given || !values[EACH].given, error);
    shape_destroy(shape);
    return ok;
}

// The volume is that of the scene as it is drawn, with its somas folded.
static bool measure(const Arguments *arguments, Info *info, Error *error)
{
    Scene *scene = info->loaded.scene;
    return scene && (!arguments->values[VOLUME].given || measure_volumes(arguments, info, error)) &&
           ((unfold_somas(scene) && summarize(scene, &info->summary) && info_parts_measure(&info->parts, scene)) ||
            error_out_of_memory(error));
}

static void release(Info *info)
{
    info_parts_release(&info->parts);
    scene_destroy(info->loaded.scene);
}

// `path` may be NULL.
static void print_object(const Info *info, const char *path)
{
    printf(path ? "{\"file\": " : "{");
    if (path) {
        json_print_string(path);
        printf(", ");
    }
    print_json(info->loaded, &info->summary);
    info_parts_print_json(&info->parts, info->loaded.scene);
    printf("}");
}

static bool print_row(const Info *info, const char *path, Error *error)
{
    const Scene *scene = info->loaded.scene;
    const Summary *summary = &info->summary;
    Text name = {0};
    (csv_text_is_plain(path) ? text_append : csv_append_text)(&name, path);
    if (name.failed) {
        text_release(&name);
        return error_out_of_memory(error);
    }
    text_make_printable(name.bytes);
    printf("%s\t%s\t%u\t%u\t%u\t%u\t%u\t%u\t%u\t%.10g\t%.10g", name.bytes, unit_name(scene->settings.unit),
           scene->node_count, scene->segment_count, summary->pieces, summary->cycles, summary->tips,
           summary->branch_points, summary->lone_nodes, summary->length, info->parts.max_root_distance);
    if (info->parts.group_sizes)
        printf("\t%s\t%s", number_text(info->parts.whole.volume).text, number_text(info->parts.whole.area).text);
    printf("\t%u\n", scene->face_count);
    text_release(&name);
    return true;
}

static bool is_table(const char *path)
{
    return scene_format_of_path(path) == FORMAT_CSV || scene_format_of_path(path) == FORMAT_TSV;
}

// Leaves in `one` the file at `index`, or that and the next if they are a table of nodes and one of edges.
static LoadedScene load_one(const Arguments *all, size_t index, Arguments *one, Error *error)
{
    one->files[0] = one->operands[0] = all->files[index];
    one->file_count = 1;
    LoadedScene loaded = scene_input_load_for(one, INPUT_TO_MEASURE, error);
    if (loaded.scene || index + 1 == all->file_count || !is_table(all->files[index]) ||
        !is_table(all->files[index + 1]))
        return loaded;
    Error as_pair;
    one->files[one->file_count++] = all->files[index + 1];
    loaded = scene_input_load_for(one, INPUT_TO_MEASURE, &as_pair);
    one->file_count -= !loaded.scene;
    return loaded;
}

// A file that fails does not stop the rest.
static ExitStatus run_each(const Arguments *arguments, Error *error)
{
    bool as_json = arguments->values[JSON].given;
    if (as_json)
        printf("[");
    else
        printf("file\tunit\tnodes\tsegments\tpieces\tcycles\ttips\tbranch_points\tlone_nodes\ttotal_length\t"
               "max_root_distance%s\tfaces\n",
               arguments->values[VOLUME].given ? "\tvolume\tarea" : "");
    Arguments one = *arguments;
    size_t printed = 0, failed = 0;
    for (size_t index = 0; index < arguments->file_count; index += one.file_count) {
        Info info = {.loaded = load_one(arguments, index, &one, error)};
        bool ok = measure(&one, &info, error) && (as_json || print_row(&info, one.files[0], error));
        if (ok && as_json) {
            printf(printed++ > 0 ? ",\n" : "\n");
            print_object(&info, one.files[0]);
        }
        if (!ok)
            console_note("%s", error->text);
        failed += !ok;
        release(&info);
    }
    if (as_json)
        printf("\n]\n");
    if (failed > 0)
        error_write(error, "left out %zu of %zu files", failed, arguments->file_count);
    return failed > 0 ? STATUS_ERROR : STATUS_OK;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    if (arguments->values[EACH].given)
        return run_each(arguments, error);
    InputUse use = arguments->values[VOLUME].given ? INPUT_TO_MEASURE_SURFACE : INPUT_TO_MEASURE;
    Info info = {.loaded = scene_input_load_for(arguments, use, error)};
    bool ok = measure(arguments, &info, error);
    if (ok && arguments->values[JSON].given) {
        print_object(&info, NULL);
        printf("\n");
    } else if (ok) {
        print_text(info.loaded, &info.summary);
        info_parts_print_text(&info.parts, info.loaded.scene);
    }
    release(&info);
    return ok ? STATUS_OK : STATUS_ERROR;
}

const Command info_command = {
    .name = "info",
    .operands = {"FILE..."},
    .summary = "Print a scene's counts, bounds, lengths, groups and planes",
    .details =
        "Pieces are the parts that no segment or face joins. Cycles are the segments that would have to go to leave "
        "only "
        "trees. A tip has one segment and a branch point has three or more. The bounds are those of the nodes' "
        "positions, without their radii. A segment has the SWC type of its child, and the distance to a root is along "
        "the skeleton. The sides of faces are no segments: they have no length and close no cycle.\n"
        "The volume and the area are those of the surface as it is drawn, with the blend, the cuts and the planes, and "
        "without hidden groups. A group's are its own, after the cuts and the planes, so groups that overlap add up to "
        "more than the whole.",
    .example = "segmarch info neuron.swc --json",
    .reads_scene = true,
    .flags = {[JSON] = {"json", FLAG_SWITCH, .help = "Print one JSON object"},
              [VOLUME] = {"volume", FLAG_SWITCH,
                          .help = "Add the surface's volume and area, within 1%, in all and by group"},
              [EACH] = {"each", FLAG_SWITCH,
                        .help = "Measure each file by itself: a row with tabs, or an object in a JSON array"}},
    .run = run,
};
