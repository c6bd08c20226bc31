#include "shells.h"

#include "allocate.h"
#include "disjoint_sets.h"

// The connected pieces of the skeleton, as the boxes around their nodes.
typedef struct {
    Box *boxes;
    Tree tree;
} Pieces;

typedef struct {
    Box bounds;
    double volume; // negative for a cavity
    bool kept;
} Shell;

static Box box_of_piece(const void *context, uint32_t piece)
{
    return ((const Box *)context)[piece];
}

static bool find_pieces(const Scene *scene, Pieces *pieces)
{
    uint32_t *piece_of = disjoint_sets_create(scene->node_slots);
    if (!piece_of)
        return false;
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        if (scene->segments[segment].alive)
            disjoint_sets_join(piece_of, scene->segments[segment].nodes[0], scene->segments[segment].nodes[1]);
    uint32_t count = disjoint_sets_number(piece_of, scene->node_slots);
    Box *boxes = pieces->boxes = allocate_resized(NULL, count, sizeof *boxes);
    for (uint32_t piece = 0; boxes && piece < count; piece++)
        boxes[piece] = box_empty();
    for (uint32_t node = 0; boxes && node < scene->node_slots; node++)
        if (scene->nodes[node].alive && !scene_is_folded(scene, node))
            boxes[piece_of[node]] =
                box_union(boxes[piece_of[node]], box_of_sphere(scene->nodes[node].data.position, 0));
    free(piece_of);
    return boxes && tree_build(&pieces->tree, count, (TreeSource){box_of_piece, boxes});
}

static bool holds_a_piece(const Pieces *pieces, const Shell *shell)
{
    // A solid is only sure to hold the grid point nearest to each of its nodes.
    Box bounds = box_grow(shell->bounds, shell->volume > 0 ? 0.5 : 0);
    TreeWalk walk;
    tree_walk_start(&walk, &pieces->tree, bounds);
    for (uint32_t piece; tree_walk_next(&walk, &piece);)
        if (!box_is_empty(pieces->boxes[piece]) && box_contains(bounds, pieces->boxes[piece]))
            return true;
    return false;
}

static void measure_shells(const GridMesh *mesh, const uint32_t *shell_of, Shell *shells, uint32_t count)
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
        shell->volume += vec3_tetrahedron_volume(shell->bounds.low, mesh->vertices[corners[0]],
                                                 mesh->vertices[corners[1]], mesh->vertices[corners[2]]);
    }
}

// Overwrites `shell_of` with each vertex's new index.
static void remove_shells(GridMesh *mesh, uint32_t *shell_of, const Shell *shells)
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

static bool keep_solids(const Pieces *pieces, GridMesh *mesh, uint32_t *shell_of, ShellCounts *counts)
{
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int corner = 1; corner < 3; corner++)
            disjoint_sets_join(shell_of, mesh->triangles[triangle][0], mesh->triangles[triangle][corner]);
    uint32_t count = disjoint_sets_number(shell_of, mesh->vertex_count);
    Shell *shells = allocate_zeroed(count, sizeof *shells);
    if (!shells)
        return false;
    measure_shells(mesh, shell_of, shells, count);
    *counts = (ShellCounts){0};
    for (Shell *shell = shells; shell < shells + count; shell++) {
        shell->kept = holds_a_piece(pieces, shell);
        counts->kept += shell->kept;
        counts->cavities += !shell->kept && shell->volume < 0;
    }
    counts->islands = count - counts->kept - counts->cavities;
    if (counts->kept < count)
        remove_shells(mesh, shell_of, shells);
    free(shells);
    return true;
}

bool shells_keep_solids(const Grid *grid, GridMesh *mesh, ShellCounts *counts)
{
    Pieces pieces = {0};
    uint32_t *shell_of = disjoint_sets_create(mesh->vertex_count);
    bool ok = shell_of && find_pieces(grid->scene, &pieces) && keep_solids(&pieces, mesh, shell_of, counts);
    free(shell_of);
    free(pieces.boxes);
    tree_release(&pieces.tree);
    return ok;
}
