#include "mesh/octree/octree_build.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/octree/cell_rule.h"
#include "mesh/work_mesh.h"

#include <string.h>

#define MOST_LEAVES 30000000 // about 1 GiB of cells
#define MARGIN 0.0625        // of a cell: how far beyond it its field is right, since triangles sag out of their cells
#define PACK_REACH 16        // in half cells: how far from its origin a ConePack may be used
enum { ARENA_BYTES = 1 << 16, RECENT_FIELDS = 512, FEW_PARTS = 64, THREADED_PARTS = 256, THREADED_DEPTH = 2 };

typedef struct Arena {
    struct Arena *next;
    size_t used, size;
    double bytes[];
} Arena;

// A cell with fine detail: the least of its size and the thickness of its walls.
typedef struct {
    Vec3 center;
    double detail; // 0 for none
} Spot;

static Spot finer_spot(Spot a, Spot b)
{
    if (a.detail == b.detail)
        return position_before(a.center, b.center) ? a : b;
    return b.detail == 0 || (a.detail > 0 && a.detail < b.detail) ? a : b;
}

// Shared by all threads.
typedef struct {
    Octree *octree;
    Progress progress;
    ParallelLock lock;
    atomic_int outcome;
    uint64_t leaves;
    double done;
    Spot finest;
} Build;

// One thread's work on one subtree.
typedef struct {
    Build *build;
    Arena *arena;
    const CellField *recent[2][RECENT_FIELDS]; // of branches, and of leaves
    uint32_t leaves;                           // not yet reported
    Spot finest;
} Builder;

typedef struct {
    Cube cube;
    double margin;
    double share; // of the whole work
} Task;

typedef struct {
    CellKind kind;
    const Branch *branch;
    const CellField *field;
} Cell;

static void *checked(Builder *builder, void *memory)
{
    if (!memory)
        atomic_store(&builder->build->outcome, OCTREE_OUT_OF_MEMORY);
    return memory;
}

static void *take(Builder *builder, size_t bytes)
{
    Arena *arena = builder->arena;
    if (!arena || arena->used + bytes > arena->size) {
        size_t size = bytes + (!arena ? 0 : arena->size < ARENA_BYTES ? 2 * arena->size : ARENA_BYTES);
        if (!(arena = checked(builder, allocate_resized(NULL, 1, sizeof *arena + size))))
            return NULL;
        parallel_lock(&builder->build->lock);
        *arena = (Arena){builder->build->octree->arenas, 0, size};
        builder->build->octree->arenas = builder->arena = arena;
        parallel_unlock(&builder->build->lock);
    }
    arena->used += bytes;
    return (char *)arena->bytes + arena->used - bytes;
}

static bool has_same_parts(const CellField *kept, const LocalField *field)
{
    if (!kept || kept->count != field->count || kept->planes != field->planes || kept->is_sharp != field->is_sharp)
        return false;
    for (const LocalPart *a = kept->parts, *b = field->parts; b < field->parts + field->count; a++, b++)
        if (a->part != b->part || a->shares[0] != b->shares[0] || a->shares[1] != b->shares[1])
            return false;
    return true;
}

// A branch's field is seldom sampled, so it is not worth packing.
static const CellField *keep_field(Builder *builder, const LocalField *field, Cube cube, bool is_leaf)
{
    uint32_t hash = field->planes;
    for (uint32_t i = 0; i < field->count; i++)
        hash = (hash + field->parts[i].part + (uint32_t)(int)(7 * field->parts[i].shares[0])) * 2654435761U;
    const CellField **recent = &builder->recent[is_leaf][(hash >> 16) % RECENT_FIELDS];
    const ConePack *known = *recent ? (*recent)->pack : NULL;
    if (has_same_parts(*recent, field) &&
        (!known || vec3_distance(known->origin, cube.center) < PACK_REACH * cube.half))
        return *recent;
    size_t pack_bytes = is_leaf ? cone_pack_bytes(field) : 0;
    CellField *kept = take(builder, sizeof *kept + field->count * sizeof *kept->parts);
    ConePack *pack = pack_bytes > 0 ? take(builder, pack_bytes) : NULL;
    if (!kept)
        return NULL;
    if (pack)
        cone_pack_fill(pack, field, builder->build->octree->cones, cube.center);
    *kept = (CellField){
        .count = field->count, .planes = (uint16_t)field->planes, .is_sharp = field->is_sharp, .pack = pack};
    memcpy(kept->parts, field->parts, field->count * sizeof *kept->parts);
    return *recent = kept;
}

static void report(Builder *builder, double share)
{
    Build *build = builder->build;
    parallel_lock(&build->lock);
    build->leaves += builder->leaves;
    build->done += share;
    build->finest = finer_spot(build->finest, builder->finest);
    if (atomic_load(&build->outcome) == OCTREE_BUILT && build->leaves > MOST_LEAVES)
        atomic_store(&build->outcome, OCTREE_TOO_LARGE);
    if (atomic_load(&build->outcome) == OCTREE_BUILT && !progress_update(build->progress, min_of(build->done, 1)))
        atomic_store(&build->outcome, OCTREE_CANCELLED);
    parallel_unlock(&build->lock);
    builder->leaves = 0;
}

static Cell build_cell(Builder *builder, const LocalField *whole, Task task);

typedef struct {
    Build *build;
    const LocalField *field;
    Task task;
    Cell cells[8];
} Children;

static Task child_task(Task task, int child)
{
    return (Task){cube_child(task.cube, child), task.margin, task.share / 8};
}

static void build_child_apart(void *context, int child)
{
    Children *children = context;
    Builder builder = {.build = children->build};
    children->cells[child] = build_cell(&builder, children->field, child_task(children->task, child));
    report(&builder, 0);
}

static Cell build_branch(Builder *builder, const LocalField *field, Task task)
{
    Children children = {builder->build, field, .task = task};
    if (task.cube.depth < THREADED_DEPTH || field->count > THREADED_PARTS)
        parallel_for(8, true, build_child_apart, &children);
    else
        for (int child = 0; child < 8; child++)
            children.cells[child] = build_cell(builder, field, child_task(task, child));
    Branch branch = {0};
    bool is_empty = true, keeps_field = field->count <= FEW_PARTS;
    for (int child = 0; child < 8; child++) {
        Cell cell = children.cells[child];
        branch.kinds[child] = (uint8_t)cell.kind;
        if (cell.kind == CELL_BRANCH)
            branch.children[child].branch = cell.branch;
        else
            branch.children[child].field = cell.field;
        branch.leaves += cell.kind == CELL_BRANCH ? cell.branch->leaves : cell.kind >= CELL_SMOOTH;
        is_empty = is_empty && (cell.kind == CELL_OUTSIDE || cell.kind == CELL_INSIDE);
        keeps_field = keeps_field || cell.kind >= CELL_SWEPT;
    }
    if (is_empty)
        return children.cells[0];
    branch.field = keeps_field ? keep_field(builder, field, task.cube, false) : NULL;
    Branch *kept = take(builder, sizeof *kept);
    if (!kept)
        return (Cell){.kind = CELL_OUTSIDE};
    *kept = branch;
    return (Cell){CELL_BRANCH, .branch = kept};
}

static Cell build_narrowed(Builder *builder, const LocalField *field, Task task)
{
    if (!local_field_may_cross(field))
        return (Cell){.kind = field->count > 0 && field->bounds.most < 0 ? CELL_INSIDE : CELL_OUTSIDE};
    CellVerdict verdict = cell_rule(builder->build->octree, field, task.cube);
    if (verdict.kind == CELL_BRANCH) {
        task.margin =
            min_of(task.margin, max_of(MARGIN * task.cube.half,
                                       1.5 * min_of(verdict.tolerance, builder->build->octree->accuracy.search_error)));
        return build_branch(builder, field, task);
    }
    builder->finest =
        finer_spot(builder->finest, (Spot){task.cube.center, clamp(verdict.thickness, 1e-30, 2 * task.cube.half)});
    if (++builder->leaves == 4096)
        report(builder, 0);
    return (Cell){verdict.kind, .field = keep_field(builder, field, task.cube, true)};
}

static Cell build_cell(Builder *builder, const LocalField *whole, Task task)
{
    Cell cell = {.kind = CELL_OUTSIDE};
    if (atomic_load(&builder->build->outcome) != OCTREE_BUILT)
        return cell;
    LocalPart few[FEW_PARTS];
    LocalPart *room = whole->count <= FEW_PARTS ? few : allocate_resized(NULL, whole->count, sizeof *room);
    double half = task.cube.half + task.margin;
    LocalField field;
    if (room && local_field_narrow(whole, &(Extent){task.cube.center, {half, half, half}, false}, room, &field))
        cell = build_narrowed(builder, &field, task);
    else
        checked(builder, NULL);
    if (room != few)
        free(room);
    if (task.cube.depth == 3)
        report(builder, task.share);
    return cell;
}

OctreeOutcome octree_build(Octree *octree, double reach, Progress progress, Vec3 *finest)
{
    const Shape *shape = octree->shape;
    octree->half = ldexp(1, ilogb(reach + 1) + 1);
    octree->cones = cones_create(shape);
    LocalPart *parts = octree->cones ? allocate_resized(NULL, shape->part_slots, sizeof *parts) : NULL;
    if (!parts)
        return OCTREE_OUT_OF_MEMORY;
    uint32_t count = 0;
    for (uint32_t part = 0; part < shape->part_slots; part++)
        if (shape->parts[part].alive)
            parts[count++] = local_part_of(shape, part);
    LocalField whole = local_field_of(shape, parts, count, true);
    Build build = {.octree = octree, .progress = progress};
    Builder builder = {.build = &build};
    Task task = {{{0, 0, 0}, octree->half, 0}, max_of(MARGIN * octree->half, 1.5 * octree->accuracy.search_error), 1};
    octree->root = build_branch(&builder, &whole, task).branch;
    free(parts);
    *finest = build.finest.center;
    return (OctreeOutcome)atomic_load(&build.outcome);
}

void octree_release(Octree *octree)
{
    for (Arena *arena = octree->arenas, *next; arena; arena = next) {
        next = arena->next;
        free(arena);
    }
    free(octree->cones);
    *octree = (Octree){0};
}
