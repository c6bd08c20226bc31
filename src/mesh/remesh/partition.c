// A k-d tree that splits near the middle of a box, not at the median face. Faces are densest along the previous round's
// seams, so a median would put the new seams in the same places.
#include "mesh/remesh/partition.h"

#include "base/allocate.h"

enum { SAMPLE = 64 };

typedef struct {
    Partition *partition;
    const WorkMesh *mesh;
    PartitionOptions options;
} Builder;

static double *component(Vec3 *v, int axis)
{
    return axis == 0 ? &v->x : axis == 1 ? &v->y : &v->z;
}

static Box sample_bounds(const WorkMesh *mesh, const U32List *faces)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < faces->count; i += faces->count / SAMPLE)
        bounds =
            box_union(bounds, box_of_sphere(mesh->vertices[mesh->triangles[faces->items[i]].vertices[0]].position, 0));
    return bounds;
}

// Each half's list must have room for all the faces.
static void distribute_faces(const Builder *builder, const U32List *faces, int axis, KdCell halves[2])
{
    double low_end = *component(&halves[0].bounds.high, axis), high_start = *component(&halves[1].bounds.low, axis);
    for (const uint32_t *face = faces->items; face < faces->items + faces->count; face++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 3; i++) {
            double at =
                vec3_component(builder->mesh->vertices[builder->mesh->triangles[*face].vertices[i]].position, axis);
            low = min_of(low, at);
            high = max_of(high, at);
        }
        if (low < high_start)
            halves[0].faces.items[halves[0].faces.count++] = *face;
        if (high > low_end)
            halves[1].faces.items[halves[1].faces.count++] = *face;
    }
}

static bool add_leaf(Partition *partition, KdCell kd_cell)
{
    uint32_t *fitted = allocate_resized(kd_cell.faces.items, kd_cell.faces.count, sizeof *fitted);
    kd_cell.faces.items = fitted ? fitted : kd_cell.faces.items;
    if (!fitted || !ARRAY_RESERVE(partition->kd_cells, partition->capacity, partition->count + 1)) {
        free(kd_cell.faces.items);
        return false;
    }
    partition->kd_cells[partition->count++] = kd_cell;
    return true;
}

static bool is_done(const Builder *builder, const U32List *faces)
{
    for (size_t i = 0; i < faces->count; i++)
        if (~builder->mesh->triangles[faces->items[i]].flags & builder->options.done)
            return false;
    return true;
}

// Takes ownership of the k-d cell's face list.
static bool divide(const Builder *builder, KdCell kd_cell, uint32_t seed)
{
    if (is_done(builder, &kd_cell.faces)) {
        free(kd_cell.faces.items);
        return true;
    }
    if (kd_cell.faces.count <= builder->options.most_faces)
        return add_leaf(builder->partition, kd_cell);
    Box bounds = sample_bounds(builder->mesh, &kd_cell.faces);
    bounds = (Box){vec3_max(bounds.low, kd_cell.bounds.low), vec3_min(bounds.high, kd_cell.bounds.high)};
    Vec3 size = vec3_sub(bounds.high, bounds.low);
    int axis = size.x == vec3_largest(size) ? 0 : size.y == vec3_largest(size) ? 1 : 2;
    double fraction = 0.3 + 0.4 * ldexp(seed * 2654435769U, -32);
    double seam = mix(*component(&bounds.low, axis), *component(&bounds.high, axis), fraction);
    KdCell halves[2] = {{.bounds = kd_cell.bounds}, {.bounds = kd_cell.bounds}};
    *component(&halves[0].bounds.high, axis) = seam - 0.5 * builder->options.gap;
    *component(&halves[1].bounds.low, axis) = seam + 0.5 * builder->options.gap;
    for (int i = 0; i < 2; i++)
        halves[i].faces.items = allocate_resized(NULL, kd_cell.faces.count, sizeof(uint32_t));
    bool ok = halves[0].faces.items && halves[1].faces.items;
    if (ok)
        distribute_faces(builder, &kd_cell.faces, axis, halves);
    size_t first = halves[0].faces.count, second = halves[1].faces.count, all = kd_cell.faces.count;
    if (!ok || 2 * (first + second) > 3 * all || first == all || second == all) { // Most faces straddle the seam.
        free(halves[0].faces.items);
        free(halves[1].faces.items);
        return add_leaf(builder->partition, kd_cell) && ok;
    }
    free(kd_cell.faces.items);
    ok = divide(builder, halves[0], 3 * seed + 1);
    return divide(builder, halves[1], 5 * seed + 2) && ok;
}

bool partition_build(Partition *partition, const WorkMesh *mesh, PartitionOptions options)
{
    *partition = (Partition){0};
    KdCell whole = {
        box_of_sphere((Vec3){0, 0, 0}, INFINITY),
        {allocate_resized(NULL, mesh->triangle_count, sizeof(uint32_t)), mesh->triangle_count, mesh->triangle_count}};
    for (uint32_t face = 0; whole.faces.items && face < mesh->triangle_count; face++)
        whole.faces.items[face] = face;
    return whole.faces.items && divide(&(Builder){partition, mesh, options}, whole, options.seed);
}

void partition_release(Partition *partition)
{
    for (size_t i = 0; i < partition->count; i++)
        free(partition->kd_cells[i].faces.items);
    free(partition->kd_cells);
}
