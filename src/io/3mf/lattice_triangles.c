#include "io/3mf/lattice_triangles.h"

#include "base/allocate.h"

static LatticeObject *latest(const LatticeModel *model)
{
    return &model->objects[model->assembly.names.count - 1];
}

bool lattice_triangles_add(LatticeModel *model, const int64_t vertices[3], const uint32_t colors[3])
{
    LatticeObject *object = latest(model);
    if (!model->passengers && !(model->passengers = passengers_joined(NULL, NULL, NULL)))
        return false;
    Passengers *all = model->passengers;
    if (object->triangle_count++ == 0)
        object->solid.first_triangle = all->triangle_count;
    PassengerTriangle triangle;
    for (int i = 0; i < 3; i++) {
        if (!object->bad_line &&
            (vertices[i] < 0 || (uint64_t)vertices[i] >= model->vertex_count - object->first_vertex))
            object->bad_line = model->assembly.reader->line;
        triangle.vertices[i] = (uint32_t)vertices[i];
        triangle.colors[i] = colors[i];
    }
    bool has_area = vertices[0] != vertices[1] && vertices[1] != vertices[2] && vertices[2] != vertices[0];
    if (object->bad_line || !has_area || object->is_support || object->triangle_count > PASSENGERS_MAX_TRIANGLES)
        return true;
    if (!ARRAY_RESERVE(all->triangles, all->triangle_capacity, all->triangle_count + 1))
        return false;
    all->triangles[all->triangle_count++] = triangle;
    object->solid.triangle_count++;
    return true;
}

// Keeps only the vertices that the triangles use. Until the beams need it, `kept_as` has the new index plus 1.
bool lattice_triangles_finish_object(LatticeModel *model)
{
    LatticeObject *object = latest(model);
    Passengers *all = model->passengers;
    for (size_t corner = 0; corner < 3 * object->solid.triangle_count; corner++) {
        uint32_t *index = &all->triangles[object->solid.first_triangle + corner / 3].vertices[corner % 3];
        LatticeVertex *vertex = &model->vertices[object->first_vertex + *index];
        if (corner == 0)
            object->solid.first_vertex = all->vertex_count;
        if (vertex->kept_as == 0) {
            if (!ARRAY_RESERVE(all->vertices, all->vertex_capacity, all->vertex_count + 1))
                return false;
            all->vertices[all->vertex_count++] = vertex->position;
            vertex->kept_as = (uint32_t)++object->solid.vertex_count;
        }
        *index = vertex->kept_as - 1;
    }
    return true;
}

static void note_fault(const LatticeModel *model, size_t line, const char *what)
{
    if (!model->passengers->fault.text[0])
        model->passengers->fault = message_format("%s:%zu: %s", model->assembly.reader->name, line, what);
}

bool lattice_triangles_place(LatticeModel *model, const Placement *placement, uint32_t group)
{
    LatticeObject *object = &model->objects[placement->definition];
    Passengers *all = model->passengers;
    object->placed_triangles += object->triangle_count;
    if (object->triangle_count == 0 || object->is_support)
        return true;
    model->placed_triangles += object->triangle_count;
    if (object->bad_line)
        note_fault(model, object->bad_line, "a triangle names a vertex that its object does not have");
    if (model->placed_triangles > PASSENGERS_MAX_TRIANGLES)
        note_fault(model, object->line, "the build places more than the limit of 10,000,000 triangles");
    if (all->copy_count == PASSENGERS_MAX_COPIES)
        note_fault(model, object->line, "the build places more than the limit of 100,000 objects with triangles");
    if (all->fault.text[0])
        return true;
    if (!ARRAY_RESERVE(all->copies, all->copy_capacity, all->copy_count + 1))
        return false;
    Passenger *copy = &all->copies[all->copy_count++];
    *copy = object->solid;
    memcpy(copy->axes, placement->to_world.axes, sizeof copy->axes);
    copy->origin = placement->to_world.origin;
    copy->first_group = group;
    copy->group_count = 1;
    return true;
}

void lattice_triangles_hand_over(LatticeModel *model)
{
    Reader *reader = model->assembly.reader;
    Tally objects = {0};
    size_t count = 0;
    for (const LatticeObject *object = model->objects; object < model->objects + model->assembly.names.count;
         object++) {
        reader->line = object->line;
        if (object->placed_triangles > 0 && (object->is_support || !reader->for_meshing)) {
            reader_count(reader, &objects);
            count += object->placed_triangles;
        }
    }
    if (count > 0)
        warnings_add(reader->warnings, "%s:%zu: %zu %s of %zu %s left out: %s", reader->name, objects.first_line, count,
                     count == 1 ? "triangle" : "triangles", objects.count,
                     objects.count > 1 ? "objects are"
                     : count > 1       ? "object are"
                                       : "object is",
                     reader->for_meshing ? "supports and surfaces are no solids"
                                         : "only beams are read, but a mesh of the scene gets a copy of solids");
    Passengers *all = model->passengers;
    for (size_t i = 0; all && i < all->copy_count; i++) {
        if (all->copies[i].first_group == NO_INDEX) {
            all->copies[i].first_group = 0;
            all->copies[i].group_count = reader->scene->group_slots;
        }
    }
    reader->scene->passengers = all;
    model->passengers = NULL;
}
