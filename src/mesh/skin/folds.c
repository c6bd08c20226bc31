#include "mesh/skin/folds.h"

#include "base/allocate.h"

#include <string.h>

// In radians.
#define FOLD 1.0       // an edge that the joints crease this much more than at rest is in a fold
#define NEW_CREASE 0.5 // how much more than at rest a correction may crease any edge
#define DEEPER 0.1     // and how much more than the joints do
#define SHARP (PI / 3) // an edge that is creased this much at rest may pass a right angle without being a fold
// Of the diagonal.
#define FOLD_REACH 0.03  // along the sheet, how far around a fold it gives way
#define MOST_STEP 1.5e-3 // of a vertex in one sweep, which on a coarse mesh would otherwise change the shape
#define LONG_EDGE 0.06   // with edges this long, a vertex is held back by half
#define JUST_OUTSIDE 1e-5
enum { OPENINGS = 60, SWEEPS = 4 };

struct FoldVertex {
    double reach;  // what is left of it here
    int new_folds; // beside it, less those that have gone
    bool is_listed;
};

struct FoldEdge {
    float rest_angle;
    float least_cosine; // of the sharpest crease that it may have in this pose
    bool was_folded;    // in sight, by the joints alone
};

static double crease_cosine(const Sheet *sheet, const Vec3 *places, uint32_t corner)
{
    return clamp(vec3_dot(sheet_triangle_normal(sheet, places, corner / 3),
                          sheet_triangle_normal(sheet, places, sheet->across[corner])),
                 -1, 1);
}

static float hold_of(const PosedSheet *posed, uint32_t vertex)
{
    const Sheet *sheet = &posed->sheet;
    double square = 0;
    for (uint32_t i = sheet->lists.starts[vertex]; i < sheet->lists.starts[vertex + 1]; i++) {
        double length = vec3_distance(posed->rest[vertex], posed->rest[sheet->neighbours[i]]) / posed->diagonal;
        square += sheet->shares[i] * length * length;
    }
    return (float)(square / (square + LONG_EDGE * LONG_EDGE));
}

bool posed_sheet_start(PosedSheet *posed, MeshedShape meshed, SkinSpace space)
{
    uint32_t count = posed->count = meshed.own_vertices;
    posed->diagonal = vec3_length(meshed.mesh->report.size) / space.scale;
    posed->rest = allocate_zeroed(4 * (size_t)count, sizeof *posed->rest);
    posed->freedoms = allocate_zeroed(count, sizeof *posed->freedoms);
    posed->vertices = allocate_zeroed(count, sizeof *posed->vertices);
    posed->holds = allocate_zeroed(count, sizeof *posed->holds);
    posed->list = allocate_zeroed(count, sizeof *posed->list);
    posed->edges = allocate_zeroed(3 * (size_t)meshed.own_triangles, sizeof *posed->edges);
    if (!posed->rest || !posed->freedoms || !posed->vertices || !posed->holds || !posed->list || !posed->edges)
        return false;
    posed->skinned = posed->rest + count;
    posed->bulges = posed->skinned + count;
    posed->places = posed->bulges + count;
    posed->winding = (Winding){posed->places, meshed.mesh->triangles, .triangle_count = meshed.own_triangles};
    for (uint32_t vertex = 0; vertex < count; vertex++)
        posed->rest[vertex] = skin_point_to_scene(space, mesh_position(meshed.mesh, vertex));
    if (!sheet_build(&posed->sheet, meshed, posed->rest))
        return false;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        posed->holds[vertex] = hold_of(posed, vertex);
    for (uint32_t corner = 0; corner < 3 * meshed.own_triangles; corner++)
        posed->edges[corner].rest_angle = (float)acos(crease_cosine(&posed->sheet, posed->rest, corner));
    return true;
}

void posed_sheet_release(PosedSheet *posed)
{
    sheet_release(&posed->sheet);
    winding_release(&posed->winding);
    free(posed->rest);
    free(posed->freedoms);
    free(posed->vertices);
    free(posed->holds);
    free(posed->list);
    free(posed->edges);
}

static void list_vertex(PosedSheet *posed, uint32_t vertex, Freedom least)
{
    if (!posed->vertices[vertex].is_listed && posed->freedoms[vertex] >= least) {
        posed->vertices[vertex].is_listed = true;
        posed->list[posed->listed++] = vertex;
    }
}

static void clear_list(PosedSheet *posed)
{
    while (posed->listed > 0)
        posed->vertices[posed->list[--posed->listed]] = (FoldVertex){0};
}

// Each is held back toward its anchor, the more the longer its edges are, or a thin limb would cut its corner.
static void relax_listed(const PosedSheet *posed, const Vec3 *anchors, int sweeps)
{
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (const uint32_t *vertex = posed->list; vertex < posed->list + posed->listed; vertex++) {
            Vec3 pull = vec3_sub(vec3_mix(posed_sheet_relaxed(posed, *vertex), anchors[*vertex], posed->holds[*vertex]),
                                 posed->places[*vertex]);
            double length = vec3_length(pull), most = MOST_STEP * posed->diagonal;
            posed->places[*vertex] = vec3_step(posed->places[*vertex], pull, length > most ? most / length : 1);
        }
    }
}

// A neighbour that is not free may have sunk into the body, as a wing does, and would pull the vertex in after it.
static bool can_give_way(const PosedSheet *posed, uint32_t vertex)
{
    const Sheet *sheet = &posed->sheet;
    for (uint32_t i = sheet->lists.starts[vertex]; i < sheet->lists.starts[vertex + 1]; i++)
        if (posed->freedoms[sheet->neighbours[i]] != FREEDOM_FULL)
            return false;
    return posed->freedoms[vertex] == FREEDOM_FULL;
}

static void list_within_reach(PosedSheet *posed)
{
    const Sheet *sheet = &posed->sheet;
    for (uint32_t next = 0; next < posed->listed; next++) {
        uint32_t vertex = posed->list[next];
        for (uint32_t i = sheet->lists.starts[vertex]; i < sheet->lists.starts[vertex + 1]; i++) {
            uint32_t other = sheet->neighbours[i];
            double reach = posed->vertices[vertex].reach - vec3_distance(posed->rest[vertex], posed->rest[other]);
            if (reach > posed->vertices[other].reach && can_give_way(posed, other)) {
                posed->vertices[other].reach = reach;
                list_vertex(posed, other, FREEDOM_FULL);
            }
        }
    }
}

static bool is_triangle_in_sight(const PosedSheet *posed, uint32_t triangle)
{
    Vec3 p = vec3_scale(sheet_triangle_normal(&posed->sheet, posed->places, triangle), JUST_OUTSIDE * posed->diagonal);
    for (int i = 0; i < 3; i++)
        p = vec3_step(p, posed->places[posed->winding.triangles[triangle][i]], 1.0 / 3);
    return winding_number(&posed->winding, p) <= 0;
}

static bool shows_crease(const PosedSheet *posed, uint32_t corner, double least_cosine)
{
    return crease_cosine(&posed->sheet, posed->places, corner) < least_cosine &&
           (is_triangle_in_sight(posed, corner / 3) || is_triangle_in_sight(posed, posed->sheet.across[corner]));
}

static bool shows_fold(const PosedSheet *posed, uint32_t corner)
{
    return posed->edges[corner].rest_angle < SHARP && shows_crease(posed, corner, 0);
}

// The `i`th of the six corners of an edge's two triangles.
static uint32_t vertex_beside(const PosedSheet *posed, uint32_t corner, int i)
{
    return posed->winding.triangles[i < 3 ? corner / 3 : posed->sheet.across[corner]][i % 3];
}

static void note_edge(PosedSheet *posed, uint32_t corner)
{
    FoldEdge *edge = &posed->edges[corner];
    double angle = acos(crease_cosine(&posed->sheet, posed->skinned, corner));
    edge->least_cosine = (float)cos(min_of(PI, max_of(angle + DEEPER, edge->rest_angle + NEW_CREASE)));
    edge->was_folded = angle > PI / 2 && shows_fold(posed, corner);
    if (angle <= edge->rest_angle + FOLD || !shows_crease(posed, corner, 1))
        return;
    for (int end = 0; end < 2; end++) {
        uint32_t vertex = corner_vertex(posed->sheet.mesh, end ? corner_next(corner) : corner);
        if (can_give_way(posed, vertex)) {
            list_vertex(posed, vertex, FREEDOM_FULL);
            posed->vertices[vertex].reach = FOLD_REACH * posed->diagonal;
        }
    }
}

bool folds_open(PosedSheet *posed)
{
    clear_list(posed);
    memcpy(posed->places, posed->skinned, posed->count * sizeof *posed->places);
    if (!winding_update(&posed->winding))
        return false;
    for (uint32_t corner = 0; corner < 3 * posed->winding.triangle_count; corner++)
        if (corner / 3 < posed->sheet.across[corner])
            note_edge(posed, corner);
    list_within_reach(posed);
    relax_listed(posed, posed->skinned, OPENINGS);
    return winding_update(&posed->winding);
}

static bool has_moved(const PosedSheet *posed, uint32_t vertex)
{
    return !vec3_equal(posed->places[vertex], posed->skinned[vertex]);
}

// The first vertex beside an edge that has moved, or NO_INDEX. Each edge has it at only one of its two corners.
static uint32_t first_moved(const PosedSheet *posed, uint32_t corner)
{
    for (int i = 0; i < 6 && corner / 3 < posed->sheet.across[corner]; i++)
        if (has_moved(posed, vertex_beside(posed, corner, i)))
            return vertex_beside(posed, corner, i);
    return NO_INDEX;
}

bool folds_smooth_scars(PosedSheet *posed, double least_angle)
{
    double cosine = cos(least_angle);
    clear_list(posed);
    (void)winding_update(&posed->winding); // Only the first update needs memory.
    for (uint32_t corner = 0; corner < 3 * posed->winding.triangle_count; corner++)
        if (first_moved(posed, corner) != NO_INDEX &&
            shows_crease(posed, corner, min_of(cosine, posed->edges[corner].least_cosine)))
            for (int i = 0; i < 6; i++)
                list_vertex(posed, vertex_beside(posed, corner, i), FREEDOM_TO_MEND);
    relax_listed(posed, posed->places, SWEEPS);
    return posed->listed > 0;
}

// Adds the moved vertices that are joined to one, and returns their new folds.
static int list_patch(PosedSheet *posed, uint32_t start)
{
    const Sheet *sheet = &posed->sheet;
    uint32_t next = posed->listed;
    int new_folds = 0;
    for (list_vertex(posed, start, FREEDOM_NONE); next < posed->listed; next++) {
        uint32_t vertex = posed->list[next];
        new_folds += posed->vertices[vertex].new_folds;
        for (uint32_t i = sheet->lists.starts[vertex]; i < sheet->lists.starts[vertex + 1]; i++)
            if (has_moved(posed, sheet->neighbours[i]))
                list_vertex(posed, sheet->neighbours[i], FREEDOM_NONE);
    }
    return new_folds;
}

void folds_drop_worse_patches(PosedSheet *posed)
{
    clear_list(posed);
    (void)winding_update(&posed->winding);
    for (uint32_t corner = 0; corner < 3 * posed->winding.triangle_count; corner++) {
        uint32_t vertex = first_moved(posed, corner);
        if (vertex != NO_INDEX)
            posed->vertices[vertex].new_folds += shows_fold(posed, corner) - posed->edges[corner].was_folded;
    }
    for (uint32_t vertex = 0; vertex < posed->count; vertex++) {
        uint32_t first = posed->listed;
        if (has_moved(posed, vertex) && list_patch(posed, vertex) > 0)
            for (uint32_t i = first; i < posed->listed; i++)
                posed->places[posed->list[i]] = posed->skinned[posed->list[i]];
    }
}

uint32_t folds_count(PosedSheet *posed)
{
    uint32_t count = 0;
    (void)winding_update(&posed->winding);
    for (uint32_t corner = 0; corner < 3 * posed->winding.triangle_count; corner++)
        count += corner / 3 < posed->sheet.across[corner] && shows_fold(posed, corner);
    return count;
}
