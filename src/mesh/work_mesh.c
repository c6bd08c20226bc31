#include "mesh/work_mesh.h"

#include "base/allocate.h"

uint32_t work_mesh_add_vertex(WorkMesh *mesh, const Vertex *vertex)
{
    mesh->failed = mesh->failed || !ARRAY_RESERVE(mesh->vertices, mesh->vertex_capacity, mesh->vertex_count + 1);
    if (mesh->failed)
        return NO_INDEX;
    mesh->vertices[mesh->vertex_count] = *vertex;
    return mesh->vertex_count++;
}

void work_mesh_add_triangle(WorkMesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    mesh->failed = mesh->failed || !ARRAY_RESERVE(mesh->triangles, mesh->triangle_capacity, mesh->triangle_count + 1);
    if (!mesh->failed)
        mesh->triangles[mesh->triangle_count++] = (Triangle){.vertices = {a, b, c}};
}

void work_mesh_compact(WorkMesh *mesh)
{
    uint32_t *moved_to = mesh->failed ? NULL : allocate_zeroed(mesh->vertex_count, sizeof *moved_to);
    if ((mesh->failed = !moved_to))
        return;
    uint32_t triangles = 0, vertices = 0;
    for (const Triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count; triangle++) {
        if (triangle->vertices[0] == NO_INDEX)
            continue;
        moved_to[triangle->vertices[0]] = moved_to[triangle->vertices[1]] = moved_to[triangle->vertices[2]] = 1;
        mesh->triangles[triangles++] = *triangle;
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (moved_to[vertex])
            mesh->vertices[moved_to[vertex] = vertices++] = mesh->vertices[vertex];
    for (Triangle *triangle = mesh->triangles; triangle < mesh->triangles + triangles; triangle++)
        for (int i = 0; i < 3; i++)
            triangle->vertices[i] = moved_to[triangle->vertices[i]];
    mesh->vertex_count = vertices;
    mesh->triangle_count = triangles;
    free(moved_to);
}

void work_mesh_release(WorkMesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (WorkMesh){0};
}

void plain_mesh_release(PlainMesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (PlainMesh){0};
}

Box plain_mesh_bounds(const PlainMesh *mesh)
{
    Box bounds = box_empty();
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        bounds = box_union(bounds, box_of_sphere(mesh->vertices[vertex], 0));
    return bounds;
}

Box plain_mesh_triangle_box(const PlainMesh *mesh, uint32_t triangle)
{
    const uint32_t *at = mesh->triangles[triangle];
    Vec3 a = mesh->vertices[at[0]], b = mesh->vertices[at[1]], c = mesh->vertices[at[2]];
    return (Box){vec3_min(a, vec3_min(b, c)), vec3_max(a, vec3_max(b, c))};
}

double plain_mesh_volume(const PlainMesh *mesh)
{
    double volume = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *at = mesh->triangles[triangle];
        volume += vec3_tetrahedron_volume(mesh->vertices[0], mesh->vertices[at[0]], mesh->vertices[at[1]],
                                          mesh->vertices[at[2]]);
    }
    return volume;
}
