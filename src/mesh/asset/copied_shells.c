#include "mesh/asset/copied_shells.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "mesh/asset/mesh_space.h"
#include "scene/passengers.h"

static bool passenger_is_shown(const Scene *scene, const Passenger *copy)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        uint32_t slot = scene->settings.group_order[place];
        if (slot >= copy->first_group && slot - copy->first_group < copy->group_count && !scene->groups[slot].hidden)
            return true;
    }
    return false;
}

bool copied_shells_bounds(const Scene *scene, Box *bounds, Error *error)
{
    const Passengers *all = scene->passengers;
    *bounds = box_empty();
    if (all && all->fault.text[0])
        return error_set(error, "%s", all->fault.text);
    size_t triangles = 0;
    for (size_t i = 0; all && i < all->copy_count; i++) {
        if (!passenger_is_shown(scene, &all->copies[i]))
            continue;
        triangles += all->copies[i].triangle_count;
        if (triangles > PASSENGERS_MAX_TRIANGLES)
            return error_set(error, "together, the files have more than the limit of 10,000,000 triangles");
        for (size_t vertex = 0; vertex < all->copies[i].vertex_count; vertex++)
            *bounds = box_union(*bounds, box_of_sphere(passenger_vertex(all, &all->copies[i], vertex), 0));
    }
    return box_is_empty(*bounds) ||
           vec3_largest(vec3_max(bounds->high, vec3_scale(bounds->low, -1))) <= SCENE_MAX_VALUE ||
           error_set(error, "the file's triangles are placed past the limit of 1e15");
}

static bool grow(Mesh *mesh, MeshColors colors, size_t vertices, size_t triangles)
{
    void *positions = allocate_resized(mesh->positions, vertices, sizeof *mesh->positions);
    mesh->positions = positions ? positions : mesh->positions;
    void *corners = allocate_resized(mesh->triangles, triangles, sizeof *mesh->triangles);
    mesh->triangles = corners ? corners : mesh->triangles;
    if (colors == MESH_COLORS_NONE || !positions || !corners)
        return positions && corners;
    uint32_t *grown =
        allocate_resized(mesh->colors, colors == MESH_COLORS_BY_VERTEX ? vertices : 3 * triangles, sizeof *grown);
    mesh->colors = grown ? grown : mesh->colors;
    return grown != NULL;
}

static void add_copy(Mesh *mesh, MeshColors colors, const Passengers *all, const Passenger *copy)
{
    MeshReport *report = &mesh->report;
    uint32_t first = report->vertices;
    for (size_t i = 0; i < copy->vertex_count; i++, report->vertices++) {
        Vec3 p = mesh_point_from_scene(report, passenger_vertex(all, copy, i));
        for (int axis = 0; axis < 3; axis++)
            mesh->positions[report->vertices][axis] = (float)vec3_component(p, axis);
    }
    bool is_mirrored = vec3_dot(vec3_cross(copy->axes[0], copy->axes[1]), copy->axes[2]) < 0;
    for (size_t i = 0; i < copy->triangle_count; i++, report->triangles++) {
        const PassengerTriangle *triangle = &all->triangles[copy->first_triangle + i];
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t from = is_mirrored ? 2 - corner : corner, vertex = first + triangle->vertices[from];
            mesh->triangles[report->triangles][corner] = vertex;
            if (colors != MESH_COLORS_NONE)
                mesh->colors[colors == MESH_COLORS_BY_VERTEX ? vertex : 3 * report->triangles + corner] =
                    triangle->colors[from];
        }
    }
}

// Counts in what follows the mesh's own vertices and triangles.
static bool measure(Mesh *mesh, MeshReport own)
{
    MeshReport *report = &mesh->report;
    uint32_t *shell_of = disjoint_sets_create(report->vertices - own.vertices);
    if (!shell_of)
        return false;
    Box bounds = box_empty();
    for (uint32_t vertex = 0; vertex < report->vertices; vertex++)
        bounds = box_union(bounds, box_of_sphere(mesh_position(mesh, vertex), 0));
    report->size = box_size(bounds);
    for (uint32_t triangle = own.triangles; triangle < report->triangles; triangle++) {
        const uint32_t *at = mesh->triangles[triangle];
        report->volume += vec3_tetrahedron_volume(box_center(bounds), mesh_position(mesh, at[0]),
                                                  mesh_position(mesh, at[1]), mesh_position(mesh, at[2]));
        for (int corner = 1; corner < 3; corner++)
            disjoint_sets_join(shell_of, at[0] - own.vertices, at[corner] - own.vertices);
    }
    report->shells += disjoint_sets_number(shell_of, report->vertices - own.vertices);
    free(shell_of);
    return true;
}

bool copied_shells_add(Mesh *mesh, MeshColors colors, const Scene *scene)
{
    const Passengers *all = scene->passengers;
    MeshReport own = mesh->report;
    size_t vertices = own.vertices, triangles = own.triangles;
    for (size_t i = 0; all && i < all->copy_count; i++) {
        bool shown = passenger_is_shown(scene, &all->copies[i]);
        vertices += shown ? all->copies[i].vertex_count : 0;
        triangles += shown ? all->copies[i].triangle_count : 0;
    }
    if (!all || triangles == own.triangles)
        return true;
    if (!grow(mesh, colors, vertices, triangles))
        return false;
    for (size_t i = 0; i < all->copy_count; i++)
        if (passenger_is_shown(scene, &all->copies[i]))
            add_copy(mesh, colors, all, &all->copies[i]);
    return measure(mesh, own);
}
