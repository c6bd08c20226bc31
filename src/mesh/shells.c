#include "mesh/shells.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "field/shape/part.h"
#include "scene/graph/components.h"

// The connected pieces of the skeleton, as the boxes around their nodes.
typedef struct {
    Box *boxes;
    Tree tree;
} Pieces;

#define CRUMB_THICKNESS 0.1 // of the thinnest wall that is promised, as twice the volume over the area
#define CRUMB_VOLUME 1e-5   // of the whole

typedef struct {
    Box bounds;
    double volume; // negative for a cavity
    double area;
    bool is_crumb, is_speck, kept; // a speck is too small to mention
} Shell;

static Box box_of_piece(const void *context, uint32_t piece)
{
    return ((const Box *)context)[piece];
}

static bool find_pieces(const Scene *scene, Pieces *pieces)
{
    Components components;
    bool found = components_find_solid(&components, scene);
    const uint32_t *piece_of = components.piece_of;
    uint32_t count = components.piece_count;
    Box *boxes = pieces->boxes = found ? allocate_resized(NULL, count, sizeof *boxes) : NULL;
    for (uint32_t piece = 0; boxes && piece < count; piece++)
        boxes[piece] = box_empty();
    for (uint32_t node = 0; boxes && node < scene->node_slots; node++)
        if (node_is_solid(scene, node))
            boxes[piece_of[node]] =
                box_union(boxes[piece_of[node]], box_of_sphere(scene->nodes[node].data.position, 0));
    components_release(&components);
    return boxes && tree_build(&pieces->tree, count, (TreeSource){box_of_piece, boxes});
}

static bool holds_a_piece(const Pieces *pieces, const Shell *shell)
{
    Box bounds = shell->bounds;
    TreeWalk walk;
    tree_walk_start(&walk, &pieces->tree, bounds);
    for (uint32_t piece; tree_walk_next(&walk, &piece);)
        if (!box_is_empty(pieces->boxes[piece]) && box_contains(bounds, pieces->boxes[piece]))
            return true;
    return false;
}

static void measure_shells(const PlainMesh *mesh, const uint32_t *shell_of, Shell *shells, uint32_t count)
{
    for (uint32_t shell = 0; shell < count; shell++)
        shells[shell].bounds = box_empty();
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        Shell *shell = &shells[shell_of[vertex]];
        shell->bounds = box_union(shell->bounds, box_of_sphere(mesh->vertices[vertex], 0));
    }
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->triangles[triangle];
        Shell *shell = &shells[shell_of[corners[0]]];
        Vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
        shell->volume += vec3_tetrahedron_volume(shell->bounds.low, a, b, c);
        shell->area += 0.5 * vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
    }
}

static void find_crumbs(Shell *shells, uint32_t count, const Accuracy *accuracy)
{
    double volume = 0;
    for (const Shell *shell = shells; shell < shells + count; shell++)
        volume += shell->volume;
    for (Shell *shell = shells; shell < shells + count; shell++) {
        shell->is_crumb = 2 * fabs(shell->volume) < CRUMB_THICKNESS * accuracy->thinnest * shell->area &&
                          fabs(shell->volume) < CRUMB_VOLUME * volume;
        shell->is_speck =
            (shell->is_crumb || shell->volume < 0) && fabs(shell->volume) < pow(2 * accuracy->thinnest, 3);
    }
}

// Whether a point is on or in a solid part or, with `cut`, within the reach of a cut.
static bool is_at_a_part(const Shape *shape, Vec3 p, bool cut, double slack)
{
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, (cut ? shape->reach : 0) + slack));
    for (uint32_t part; tree_walk_next(&walk, &part);) {
        const ShapeGroup *group = shape_group_of(shape, part);
        if (shape->parts[part].alive && group->cut == cut && !group->paint &&
            part_distance(shape, &shape->parts[part], p) < (cut ? max_of(group->blend, group->soft) : 0) + slack)
            return true;
    }
    return false;
}

// Cuts and planes can split a piece or remove its nodes, so here a shell is kept by the parts that it touches.
static void keep_carved(const Shape *shape, const PlainMesh *mesh, const uint32_t *shell_of, Shell *shells,
                        uint32_t count, double slack)
{
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        Shell *shell = &shells[shell_of[vertex]];
        if (!shell->kept && !shell->is_crumb)
            shell->kept = is_at_a_part(shape, mesh->vertices[vertex], shell->volume < 0, slack);
    }
    for (Shell *cavity = shells; cavity < shells + count; cavity++)
        for (uint32_t i = 0; i < count && !cavity->kept && cavity->volume < 0 && !cavity->is_crumb; i++)
            cavity->kept = shells[i].kept && box_contains(cavity->bounds, shells[i].bounds);
}

// Overwrites `shell_of` with each vertex's new index.
static void remove_shells(PlainMesh *mesh, uint32_t *shell_of, const Shell *shells)
{
    uint32_t *moved_to = shell_of, vertex_count = 0, triangle_count = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        bool kept = shells[shell_of[vertex]].kept;
        moved_to[vertex] = kept ? vertex_count : NO_INDEX;
        if (kept)
            mesh->vertices[vertex_count++] = mesh->vertices[vertex];
    }
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        if (moved_to[mesh->triangles[triangle][0]] == NO_INDEX)
            continue;
        for (int corner = 0; corner < 3; corner++)
            mesh->triangles[triangle_count][corner] = moved_to[mesh->triangles[triangle][corner]];
        triangle_count++;
    }
    mesh->vertex_count = vertex_count;
    mesh->triangle_count = triangle_count;
}

static bool keep_solids(const Shape *shape, const Accuracy *accuracy, const Pieces *pieces, PlainMesh *mesh,
                        uint32_t *shell_of, ShellCounts *counts)
{
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int corner = 1; corner < 3; corner++)
            disjoint_sets_join(shell_of, mesh->triangles[triangle][0], mesh->triangles[triangle][corner]);
    uint32_t count = disjoint_sets_number(shell_of, mesh->vertex_count);
    Shell *shells = allocate_zeroed(count, sizeof *shells);
    if (!shells)
        return false;
    measure_shells(mesh, shell_of, shells, count);
    find_crumbs(shells, count, accuracy);
    *counts = (ShellCounts){0};
    for (uint32_t piece = 0; piece < pieces->tree.item_count; piece++)
        counts->skeleton_pieces += !box_is_empty(pieces->boxes[piece]);
    for (Shell *shell = shells; shell < shells + count; shell++)
        shell->kept = holds_a_piece(pieces, shell);
    if (shape_is_carved(shape))
        keep_carved(shape, mesh, shell_of, shells, count, accuracy->error);
    for (Shell *shell = shells; shell < shells + count; shell++) {
        // With no blend and no cut, a solid with no segment in it is only a sliver that the contour left loose.
        if (!shell->kept && (shell->is_speck || (shell->volume >= 0 && shape->swell == 0 && !shape_is_carved(shape))))
            continue;
        counts->kept += shell->kept;
        counts->blobs += !shell->kept && shell->volume >= 0 && !(shape_is_carved(shape) && shell->is_crumb);
        counts->kept_cavities += shell->kept && shell->volume < 0;
        counts->filled_cavities += !shell->kept && shell->volume < 0;
        counts->crumbs += !shell->kept && shell->volume >= 0 && shape_is_carved(shape) && shell->is_crumb;
    }
    if (counts->kept < count)
        remove_shells(mesh, shell_of, shells);
    free(shells);
    return true;
}

bool shells_keep_solids(const WorkShape *work, const Accuracy *accuracy, PlainMesh *mesh, ShellCounts *counts)
{
    Pieces pieces = {0};
    uint32_t *shell_of = disjoint_sets_create(mesh->vertex_count);
    bool ok = shell_of && find_pieces(work->scene, &pieces) &&
              keep_solids(work->shape, accuracy, &pieces, mesh, shell_of, counts);
    free(shell_of);
    free(pieces.boxes);
    tree_release(&pieces.tree);
    return ok;
}
