#include "mesh/retopo/corners.h"

#include "base/allocate.h"

bool corner_lists_build(CornerLists *lists, const Mesh *mesh)
{
    uint32_t count = 3 * mesh->report.triangles;
    corner_lists_release(lists);
    lists->starts = allocate_zeroed((size_t)mesh->report.vertices + 1, sizeof *lists->starts);
    lists->corners = allocate_zeroed(count, sizeof *lists->corners);
    if (!lists->starts || !lists->corners)
        return false;
    for (uint32_t corner = 0; corner < count; corner++)
        lists->starts[corner_vertex(mesh, corner)]++;
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++)
        lists->starts[vertex + 1] += lists->starts[vertex];
    for (uint32_t corner = 0; corner < count; corner++)
        lists->corners[--lists->starts[corner_vertex(mesh, corner)]] = corner;
    return true;
}

void corner_lists_release(CornerLists *lists)
{
    free(lists->starts);
    free(lists->corners);
    *lists = (CornerLists){0};
}

uint32_t corner_twin(const CornerLists *lists, const Mesh *mesh, uint32_t corner)
{
    const uint32_t *twin = lists->corners + lists->starts[corner_vertex(mesh, corner_next(corner))];
    while (corner_vertex(mesh, corner_next(*twin)) != corner_vertex(mesh, corner))
        twin++;
    return *twin;
}
