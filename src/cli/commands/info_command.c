// segmarch info: what is in a scene file.
#include "cli/commands/info_parts.h"
#include "cli/json.h"
#include "cli/scene_input.h"
#include "scene/graph/roots.h"
#include "scene/measure.h"
#include "scene/three_point_soma.h"

#include <stdio.h>
#include <stdlib.h>

enum { JSON };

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
    for (const Node *node = scene->nodes; node != scene->nodes + scene->node_slots; node++) {
        if (!node->alive)
            continue;
        summary->lone_nodes += node->degree == 0;
        summary->tips += node->degree == 1;
        summary->branch_points += node->degree > 2;
        if (node->degree == 0)
            take_radius(summary, node->data.style.radius);
    }
    return ok;
}

static void print_text(LoadedScene loaded, const Summary *summary)
{
    const Scene *scene = loaded.scene;
    printf("format         %s\n", format_of(loaded));
    printf("nodes          %u\nsegments       %u\n", scene->node_count, scene->segment_count);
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
    printf("{\"format\": \"%s\", \"nodes\": %u, \"segments\": %u, ", format_of(loaded), scene->node_count,
           scene->segment_count);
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

static ExitStatus run(const Arguments *arguments, Error *error)
{
    LoadedScene loaded = scene_input_load_for(arguments, INPUT_TO_MEASURE, error);
    Summary summary = {0};
    InfoParts parts = {0};
    bool ok = loaded.scene && ((unfold_somas(loaded.scene) && summarize(loaded.scene, &summary) &&
                                info_parts_measure(&parts, loaded.scene)) ||
                               error_out_of_memory(error));
    if (ok && arguments->values[JSON].given) {
        print_json(loaded, &summary);
        info_parts_print_json(&parts, loaded.scene);
        printf("}\n");
    } else if (ok) {
        print_text(loaded, &summary);
        info_parts_print_text(&parts, loaded.scene);
    }
    info_parts_release(&parts);
    scene_destroy(loaded.scene);
    return ok ? STATUS_OK : STATUS_ERROR;
}

const Command info_command = {
    .name = "info",
    .operands = {"FILE..."},
    .summary = "Print a scene's counts, bounds, lengths, groups and planes",
    .details =
        "Pieces are the parts that no segment joins. Cycles are the segments that would have to go to leave only "
        "trees. A tip has one segment and a branch point has three or more. The bounds are those of the nodes' "
        "positions, without their radii. A segment has the SWC type of its child, and the distance to a root is along "
        "the skeleton.",
    .example = "segmarch info neuron.swc --json",
    .reads_scene = true,
    .flags = {[JSON] = {"json", FLAG_SWITCH, .help = "Print one JSON object"}},
    .run = run,
};
