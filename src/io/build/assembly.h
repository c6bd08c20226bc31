// Definitions that are placed inside each other, as 3MF's components and DXF's blocks are.
//
// A few nested definitions can stand for more segments than any memory holds, so the whole is measured before any of
// it is built.
#pragma once

#include "io/build/name_table.h"
#include "io/text/reader.h"

enum { ASSEMBLY_MAX_DEFINITIONS = 100000, ASSEMBLY_MAX_INSTANCES = 1000000, ASSEMBLY_MAX_DEPTH = 64 };

// Takes p to origin + p.x axes[0] + p.y axes[1] + p.z axes[2].
typedef struct {
    Vec3 axes[3], origin;
} Affine;

#define AFFINE_IDENTITY ((Affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

Vec3 affine_vector(const Affine *affine, Vec3 v);
Vec3 affine_point(const Affine *affine, Vec3 p);
// `inner`, and then `outer`.
Affine affine_product(const Affine *outer, const Affine *inner);
// The identity if there is none.
Affine affine_inverse(const Affine *affine);

// A grid of copies of a definition, which may come later in the file.
typedef struct {
    uint64_t name; // a hash, as given to assembly_define
    Affine transform;
    uint32_t columns, rows;
    Vec3 column_step, row_step; // added after the transform
    uint32_t layer;             // 0 inherits the enclosing instance's
    uint64_t attachment;        // for the format's own use
    uint32_t line, target;      // set by the assembly
} Instance;

typedef struct {
    Vec3 base;           // the point that an instance puts at its origin
    size_t first, count; // its own segments, in a list that the format keeps
    size_t first_instance, instance_count;
    bool placed;

    double segments, copies; // totals, with nested definitions
    int height;              // nesting depth below it; 0 until it is measured
} Definition;

// Starts zeroed but for the reader.
typedef struct {
    Reader *reader;
    NameTable names;
    Definition *definitions;
    Instance *instances;
    size_t instance_count, definition_capacity, instance_capacity;
    Tally missing;
} Assembly;

// Starts a definition, to which the instances that follow belong. NULL on failure; valid until the next.
Definition *assembly_define(Assembly *assembly, uint64_t name);
bool assembly_add_instance(Assembly *assembly, Instance instance);

// One copy of a definition.
typedef struct Placement {
    const struct Placement *outer; // the copy that holds it; NULL for the root
    const Instance *instance;      // which placed it; NULL for the root
    uint32_t definition, layer;
    Affine to_outer, to_world;
} Placement;

typedef bool AssemblyVisit(void *context, const Placement *placement);

// Visits the definition of that name, and every copy of another within it. Fails at once on a cycle or past a limit.
bool assembly_place(Assembly *assembly, uint64_t name, AssemblyVisit *visit, void *context);
void assembly_release(Assembly *assembly);
