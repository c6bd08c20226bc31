// The shares are Floater's mean value coordinates. They are positive, so a flat patch whose vertices all lie at their
// means has no flipped triangle, however thin its triangles are.
#include "mesh/skin/sheet.h"

#include "base/allocate.h"

static double half_tangent(Vec3 u, Vec3 v)
{
    u = vec3_normalize(u);
    v = vec3_normalize(v);
    return vec3_distance(u, v) / max_of(vec3_length(vec3_add(u, v)), 1e-3);
}

static void share_out(const Sheet *sheet, const Vec3 *rest, uint32_t vertex, double least_length)
{
    const CornerLists *lists = &sheet->lists;
    double total = 0;
    for (uint32_t i = lists->starts[vertex]; i < lists->starts[vertex + 1]; i++) {
        uint32_t corner = lists->corners[i], twin = corner_twin(lists, sheet->mesh, corner);
        sheet->across[corner] = twin / 3;
        sheet->neighbours[i] = corner_vertex(sheet->mesh, twin);
        Vec3 edge = vec3_sub(rest[sheet->neighbours[i]], rest[vertex]);
        double sum = 1e-6;
        for (int side = 0; side < 2; side++) {
            uint32_t far = corner_vertex(sheet->mesh, corner_next(corner_next(side ? twin : corner)));
            sum += half_tangent(edge, vec3_sub(rest[far], rest[vertex]));
        }
        total += sheet->shares[i] = (float)(sum * least_length / (vec3_length(edge) + least_length));
    }
    for (uint32_t i = lists->starts[vertex]; i < lists->starts[vertex + 1]; i++)
        sheet->shares[i] = (float)(sheet->shares[i] / total);
}

bool sheet_build(Sheet *sheet, MeshedShape meshed, const Vec3 *rest)
{
    size_t corners = 3 * (size_t)meshed.mesh->report.triangles;
    sheet->mesh = meshed.mesh;
    sheet->neighbours = allocate_zeroed(corners, sizeof *sheet->neighbours);
    sheet->shares = allocate_zeroed(corners, sizeof *sheet->shares);
    sheet->across = allocate_zeroed(corners, sizeof *sheet->across);
    if (!sheet->neighbours || !sheet->shares || !sheet->across || !corner_lists_build(&sheet->lists, meshed.mesh))
        return false;
    double least_length = 1e-7 * box_diagonal(shape_bounds(meshed.shape));
    for (uint32_t vertex = 0; vertex < meshed.own_vertices; vertex++)
        share_out(sheet, rest, vertex, least_length);
    return true;
}

void sheet_release(Sheet *sheet)
{
    corner_lists_release(&sheet->lists);
    free(sheet->neighbours);
    free(sheet->shares);
    free(sheet->across);
}

Vec3 sheet_mean(const Sheet *sheet, const Vec3 *values, uint32_t vertex)
{
    Vec3 mean = values[vertex]; // By differences, as the shares add up only roughly.
    for (uint32_t i = sheet->lists.starts[vertex]; i < sheet->lists.starts[vertex + 1]; i++)
        mean = vec3_step(mean, vec3_sub(values[sheet->neighbours[i]], values[vertex]), sheet->shares[i]);
    return mean;
}

Vec3 sheet_vertex_normal(const Sheet *sheet, const Vec3 *places, uint32_t vertex)
{
    Vec3 sum = {0, 0, 0}, p = places[vertex];
    for (uint32_t i = sheet->lists.starts[vertex]; i < sheet->lists.starts[vertex + 1]; i++) {
        uint32_t last = corner_vertex(sheet->mesh, corner_next(corner_next(sheet->lists.corners[i])));
        Vec3 u = vec3_sub(places[sheet->neighbours[i]], p), v = vec3_sub(places[last], p);
        sum = vec3_add(sum, vec3_cross(vec3_normalize(u), vec3_normalize(v)));
    }
    return vec3_normalize(sum);
}

Vec3 sheet_triangle_normal(const Sheet *sheet, const Vec3 *places, uint32_t triangle)
{
    const uint32_t *at = sheet->mesh->triangles[triangle];
    return vec3_normalize(vec3_cross(vec3_sub(places[at[1]], places[at[0]]), vec3_sub(places[at[2]], places[at[0]])));
}
