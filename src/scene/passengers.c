#include "scene/passengers.h"

#include "base/allocate.h"

static bool take_groups(Passenger *copy, const uint32_t *slot_of)
{
    uint32_t first = UINT32_MAX;
    for (uint32_t slot = copy->first_group; slot < copy->first_group + copy->group_count; slot++) {
        if (slot_of[slot] == UINT32_MAX)
            return false;
        first = slot_of[slot] < first ? slot_of[slot] : first;
    }
    copy->first_group = first;
    return true;
}

static bool append(Passengers *all, const Passengers *more, const uint32_t *slot_of)
{
    if (!ARRAY_RESERVE(all->copies, all->copy_capacity, all->copy_count + more->copy_count) ||
        !ARRAY_RESERVE(all->vertices, all->vertex_capacity, all->vertex_count + more->vertex_count) ||
        !ARRAY_RESERVE(all->triangles, all->triangle_capacity, all->triangle_count + more->triangle_count))
        return false;
    for (size_t i = 0; i < more->copy_count; i++) {
        Passenger copy = more->copies[i];
        copy.first_vertex += all->vertex_count;
        copy.first_triangle += all->triangle_count;
        if (!slot_of || take_groups(&copy, slot_of))
            all->copies[all->copy_count++] = copy;
    }
    for (size_t i = 0; i < more->vertex_count; i++)
        all->vertices[all->vertex_count++] = more->vertices[i];
    for (size_t i = 0; i < more->triangle_count; i++)
        all->triangles[all->triangle_count++] = more->triangles[i];
    all->fault = all->fault.text[0] ? all->fault : more->fault;
    return true;
}

Passengers *passengers_joined(const Passengers *own, const Passengers *other, const uint32_t *slot_of)
{
    Passengers *all = allocate_zeroed(1, sizeof *all);
    if (all && (!own || append(all, own, NULL)) && (!other || append(all, other, slot_of)))
        return all;
    passengers_destroy(all);
    return NULL;
}

void passengers_destroy(Passengers *passengers)
{
    if (!passengers)
        return;
    free(passengers->copies);
    free(passengers->vertices);
    free(passengers->triangles);
    free(passengers);
}

void passengers_scale(Passengers *passengers, double factor)
{
    for (size_t i = 0; passengers && i < passengers->copy_count; i++) {
        Passenger *copy = &passengers->copies[i];
        copy->origin = vec3_scale(copy->origin, factor);
        for (int axis = 0; axis < 3; axis++)
            copy->axes[axis] = vec3_scale(copy->axes[axis], factor);
    }
}

Vec3 passenger_vertex(const Passengers *passengers, const Passenger *copy, size_t index)
{
    Vec3 p = passengers->vertices[copy->first_vertex + index];
    return vec3_step(vec3_step(vec3_step(copy->origin, copy->axes[0], p.x), copy->axes[1], p.y), copy->axes[2], p.z);
}
