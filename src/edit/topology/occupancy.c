#include "edit/topology/occupancy.h"

typedef struct {
    const Occupancy *occupancy;
    Vec3 cell;
    double radius;
} Place;

// The odd offset keeps round coordinates away from the cells' borders.
static Vec3 cell_of(const Occupancy *occupancy, Vec3 p)
{
    const double offset = 0.318309886, size = occupancy->cell_size;
    return (Vec3){floor(p.x / size + offset), floor(p.y / size + offset), floor(p.z / size + offset)};
}

static uint64_t hash_of(const Place *place)
{
    double values[] = {place->cell.x, place->cell.y, place->cell.z, place->occupancy->by_radius ? place->radius : 0};
    return index_hash_doubles(0, values, 4);
}

static bool is_at(const void *key, uint32_t node)
{
    const Place *place = key;
    const NodeData *data = &place->occupancy->scene->nodes[node].data;
    return vec3_equal(cell_of(place->occupancy, data->position), place->cell) &&
           (!place->occupancy->by_radius || data->style.radius == place->radius);
}

bool occupancy_fill(Occupancy *occupancy)
{
    const Scene *scene = occupancy->scene;
    bool ok = true;
    for (uint32_t node = 0; ok && node < scene->node_slots; node++) {
        const NodeData *data = &scene->nodes[node].data;
        Place place = {occupancy, cell_of(occupancy, data->position), data->style.radius};
        uint64_t hash = hash_of(&place);
        if (scene->nodes[node].alive && index_table_find(&occupancy->table, hash, is_at, &place) == NO_INDEX)
            ok = index_table_add(&occupancy->table, hash, node);
    }
    return ok;
}

bool occupancy_has(const Occupancy *occupancy, Vec3 position, double radius)
{
    Place place = {occupancy, cell_of(occupancy, position), radius};
    return index_table_find(&occupancy->table, hash_of(&place), is_at, &place) != NO_INDEX;
}

bool occupancy_same_cell(const Occupancy *occupancy, Vec3 a, Vec3 b)
{
    return vec3_equal(cell_of(occupancy, a), cell_of(occupancy, b));
}
