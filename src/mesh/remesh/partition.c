// A k-d tree that splits near the middle of a box, not at the median face. Faces are densest along the previous round's
// seams, so a median would put the new seams in the same places.
#include "mesh/remesh/partition.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"

enum { SAMPLE = 64, FEW_LEFT = 256, SMALL_CELL = 400, SEAM_CHOICES = 9, THREADED_FACES = 50000 };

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

// The faces that are still to be edited, while they are few.
typedef struct {
    Box rooms[FEW_LEFT];
    size_t count; // FEW_LEFT if there are that many or more
} Remainder;

static void find_remainder(const Builder *builder, const U32List *faces, Remainder *left)
{
    const WorkMesh *mesh = builder->mesh;
    left->count = 0;
    for (size_t i = 0; i < faces->count && left->count < FEW_LEFT; i++) {
        const Triangle *triangle = &mesh->triangles[faces->items[i]];
        if (!(~triangle->flags & builder->options.done))
            continue;
        Box box = box_empty();
        for (int corner = 0; corner < 3; corner++)
            box = box_union(box, box_of_sphere(mesh->vertices[triangle->vertices[corner]].position, 0));
        double size = max_of(vec3_largest(box_size(box)), mesh->vertices[triangle->vertices[0]].cell);
        left->rooms[left->count++] = box_grow(box, builder->options.elbow_room * size);
    }
}

typedef struct {
    int axis;
    double at;
} Seam;

static bool is_clear_of(const Remainder *left, Seam seam)
{
    for (const Box *room = left->rooms; room < left->rooms + left->count; room++)
        if (vec3_component(room->low, seam.axis) < seam.at && seam.at < vec3_component(room->high, seam.axis))
            return false;
    return true;
}

typedef enum { CELL_IS_DONE, CELL_IS_PATCH, CELL_HAS_SEAM } Division;

// A cell that is small enough is still divided where that hinders no edit, so that finished parts need not be loaded.
static Division choose_seam(const Builder *builder, const KdCell *kd_cell, uint32_t seed, Seam *seam)
{
    Remainder left;
    find_remainder(builder, &kd_cell->faces, &left);
    if (left.count == 0)
        return CELL_IS_DONE;
    if (kd_cell->faces.count <= SMALL_CELL)
        return CELL_IS_PATCH;
    Box bounds = sample_bounds(builder->mesh, &kd_cell->faces);
    bounds = (Box){vec3_max(bounds.low, kd_cell->bounds.low), vec3_min(bounds.high, kd_cell->bounds.high)};
    Vec3 size = vec3_sub(bounds.high, bounds.low);
    int longest = size.x == vec3_largest(size) ? 0 : size.y == vec3_largest(size) ? 1 : 2;
    for (int choice = 0; choice < 3 * SEAM_CHOICES && left.count < FEW_LEFT; choice++) {
        int axis = (longest + choice / SEAM_CHOICES) % 3, step = choice % SEAM_CHOICES;
        int from_middle = step % 2 ? (step + 1) / 2 : -step / 2;
        *seam =
            (Seam){axis, mix(*component(&bounds.low, axis), *component(&bounds.high, axis), 0.5 + 0.07 * from_middle)};
        if (is_clear_of(&left, *seam))
            return CELL_HAS_SEAM;
    }
    double fraction = 0.3 + 0.4 * ldexp(seed * 2654435769U, -32);
    *seam = (Seam){longest, mix(*component(&bounds.low, longest), *component(&bounds.high, longest), fraction)};
    return kd_cell->faces.count <= builder->options.most_faces ? CELL_IS_PATCH : CELL_HAS_SEAM;
}

static bool divide(const Builder *builder, KdCell kd_cell, uint32_t seed);

typedef struct {
    const Builder *builder;
    const KdCell *halves;
    uint32_t seed;
    Partition second; // the first half's cells go straight to the builder's
    bool ok[2];
} Fork;

static void divide_half(void *context, int half)
{
    Fork *fork = context;
    Builder builder = *fork->builder;
    builder.partition = half ? &fork->second : builder.partition;
    fork->ok[half] = divide(&builder, fork->halves[half], half ? 5 * fork->seed + 2 : 3 * fork->seed + 1);
}

static bool divide_halves(const Builder *builder, const KdCell halves[2], uint32_t seed)
{
    Fork fork = {builder, halves, .seed = seed};
    parallel_for(2, halves[0].faces.count + halves[1].faces.count > THREADED_FACES, divide_half, &fork);
    Partition *all = builder->partition;
    if (!ARRAY_RESERVE(all->kd_cells, all->capacity, all->count + fork.second.count)) {
        partition_release(&fork.second);
        return false;
    }
    for (size_t i = 0; i < fork.second.count; i++)
        all->kd_cells[all->count++] = fork.second.kd_cells[i];
    free(fork.second.kd_cells);
    return fork.ok[0] && fork.ok[1];
}

// Takes ownership of the k-d cell's face list.
static bool divide(const Builder *builder, KdCell kd_cell, uint32_t seed)
{
    Seam seam;
    Division division = choose_seam(builder, &kd_cell, seed, &seam);
    if (division == CELL_IS_DONE) {
        free(kd_cell.faces.items);
        return true;
    }
    if (division == CELL_IS_PATCH)
        return add_leaf(builder->partition, kd_cell);
    KdCell halves[2] = {{.bounds = kd_cell.bounds}, {.bounds = kd_cell.bounds}};
    *component(&halves[0].bounds.high, seam.axis) = seam.at - 0.5 * builder->options.gap;
    *component(&halves[1].bounds.low, seam.axis) = seam.at + 0.5 * builder->options.gap;
    for (int i = 0; i < 2; i++)
        halves[i].faces.items = allocate_resized(NULL, kd_cell.faces.count, sizeof(uint32_t));
    bool ok = halves[0].faces.items && halves[1].faces.items;
    if (ok)
        distribute_faces(builder, &kd_cell.faces, seam.axis, halves);
    size_t first = halves[0].faces.count, second = halves[1].faces.count, all = kd_cell.faces.count;
    if (!ok || 2 * (first + second) > 3 * all || first == all || second == all) { // Most faces straddle the seam.
        free(halves[0].faces.items);
        free(halves[1].faces.items);
        return add_leaf(builder->partition, kd_cell) && ok;
    }
    free(kd_cell.faces.items);
    return divide_halves(builder, halves, seed);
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
