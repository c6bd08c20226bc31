#include "io/build/assembly.h"

#include "base/allocate.h"

enum { BEING_MEASURED = -1 };

Vec3 affine_vector(const Affine *affine, Vec3 v)
{
    return vec3_step(vec3_step(vec3_scale(affine->axes[0], v.x), affine->axes[1], v.y), affine->axes[2], v.z);
}

Vec3 affine_point(const Affine *affine, Vec3 p)
{
    return vec3_add(affine_vector(affine, p), affine->origin);
}

Affine affine_product(const Affine *outer, const Affine *inner)
{
    Affine product = {.origin = affine_point(outer, inner->origin)};
    for (int axis = 0; axis < 3; axis++)
        product.axes[axis] = affine_vector(outer, inner->axes[axis]);
    return product;
}

Affine affine_inverse(const Affine *affine)
{
    const Vec3 *axes = affine->axes;
    double scale = 1 / vec3_dot(axes[0], vec3_cross(axes[1], axes[2]));
    if (!isfinite(scale))
        return AFFINE_IDENTITY;
    Vec3 x = vec3_scale(vec3_cross(axes[1], axes[2]), scale), y = vec3_scale(vec3_cross(axes[2], axes[0]), scale),
         z = vec3_scale(vec3_cross(axes[0], axes[1]), scale); // its rows
    Affine inverse = {.axes = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
    inverse.origin = affine_vector(&inverse, vec3_scale(affine->origin, -1));
    return inverse;
}

Definition *assembly_define(Assembly *assembly, uint64_t name)
{
    size_t index = assembly->names.count;
    if (name_table_find(&assembly->names, name) != NO_INDEX)
        reader_write_error(assembly->reader, "this object or block is defined twice");
    else if (index > ASSEMBLY_MAX_DEFINITIONS)
        reader_write_error(assembly->reader, "more than the limit of 100,000 objects or blocks");
    else if (!ARRAY_RESERVE(assembly->definitions, assembly->definition_capacity, index + 1) ||
             !name_table_add(&assembly->names, name))
        reader_write_error(assembly->reader, "out of memory");
    if (assembly->names.count == index)
        return NULL;
    assembly->definitions[index] = (Definition){.first_instance = assembly->instance_count};
    return &assembly->definitions[index];
}

bool assembly_add_instance(Assembly *assembly, Instance instance)
{
    if (assembly->instance_count == ASSEMBLY_MAX_INSTANCES)
        return reader_fail(assembly->reader, "more than the limit of 1,000,000 components or block references");
    if (!ARRAY_RESERVE(assembly->instances, assembly->instance_capacity, assembly->instance_count + 1))
        return reader_out_of_memory(assembly->reader);
    instance.line = (uint32_t)assembly->reader->line;
    assembly->instances[assembly->instance_count++] = instance;
    assembly->definitions[assembly->names.count - 1].instance_count++;
    return true;
}

static bool measure(Assembly *assembly, Definition *definition, int depth)
{
    Reader *reader = assembly->reader;
    if (definition->height == BEING_MEASURED)
        return reader_fail(reader, "this object or block contains itself");
    if (depth + definition->height > ASSEMBLY_MAX_DEPTH)
        return reader_fail(reader, "objects or blocks are nested deeper than the limit of 64");
    if (definition->height > 0)
        return true;
    int height = 1;
    definition->height = BEING_MEASURED;
    definition->segments = (double)definition->count;
    definition->placed = true;
    for (size_t i = 0; i < definition->instance_count; i++) {
        Instance *instance = &assembly->instances[definition->first_instance + i];
        reader->line = instance->line;
        instance->target = name_table_find(&assembly->names, instance->name);
        definition->copies += 1;
        if (instance->target == NO_INDEX) {
            reader_count(reader, &assembly->missing);
            continue;
        }
        Definition *inner = &assembly->definitions[instance->target];
        if (!measure(assembly, inner, depth + 1))
            return false;
        double count = (double)instance->columns * instance->rows;
        height = inner->height >= height ? inner->height + 1 : height;
        definition->segments += count * inner->segments;
        definition->copies += count * (1 + inner->copies) - 1;
        reader->line = instance->line;
        if (definition->segments > SCENE_MAX_COUNT || definition->copies > SCENE_MAX_COUNT)
            return reader_fail(reader, "placing this would pass the limit of 4,000,000 %s",
                               definition->segments > SCENE_MAX_COUNT ? "segments" : "copies of objects or blocks");
    }
    definition->height = height;
    return true;
}

typedef struct {
    const Assembly *assembly;
    AssemblyVisit *visit;
    void *context;
} Walk;

static bool place(const Walk *walk, const Placement *outer)
{
    const Assembly *assembly = walk->assembly;
    const Definition *definition = &assembly->definitions[outer->definition];
    if (!walk->visit(walk->context, outer))
        return false;
    for (size_t i = 0; i < definition->instance_count; i++) {
        const Instance *instance = &assembly->instances[definition->first_instance + i];
        if (instance->target == NO_INDEX)
            continue;
        Placement inner = {.outer = outer,
                           .instance = instance,
                           .definition = instance->target,
                           .layer = instance->layer ? instance->layer : outer->layer,
                           .to_outer = instance->transform};
        Vec3 corner = affine_point(&instance->transform, vec3_scale(assembly->definitions[instance->target].base, -1));
        for (uint32_t copy = 0; copy < instance->columns * instance->rows; copy++) {
            uint32_t column = copy % instance->columns, row = copy / instance->columns;
            inner.to_outer.origin =
                vec3_step(vec3_step(corner, instance->column_step, column), instance->row_step, row);
            inner.to_world = affine_product(&outer->to_world, &inner.to_outer);
            if (!place(walk, &inner))
                return false;
        }
    }
    return true;
}

bool assembly_place(Assembly *assembly, uint64_t name, AssemblyVisit *visit, void *context)
{
    uint32_t root = name_table_find(&assembly->names, name);
    if (root == NO_INDEX)
        return true;
    if (!measure(assembly, &assembly->definitions[root], 0) ||
        !place(&(Walk){assembly, visit, context}, &(Placement){.definition = root, .to_world = AFFINE_IDENTITY}))
        return false;
    reader_warn(assembly->reader, assembly->missing, "an object or block that the file does not define is left out");
    return true;
}

void assembly_release(Assembly *assembly)
{
    name_table_release(&assembly->names);
    free(assembly->definitions);
    free(assembly->instances);
}
