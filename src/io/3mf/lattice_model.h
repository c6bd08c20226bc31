// The beam lattices of a 3MF model, as its XML gives them, before they are placed.
//
// Sources: the 3MF Consortium's Core Specification, and its Beam Lattice and Production extensions.
#pragma once

#include "io/3mf/xml_parts.h"
#include "io/build/assembly.h"
#include "scene/passengers.h"

#define LATTICE_BUILD UINT64_C(0) // names the assembly's definition that holds the build's items

// Lengths are in millimetres.
typedef struct {
    Vec3 position;
    double radius;    // of the thickest beam that ends here; 0 if none does
    double ball;      // its radius, or 0
    uint32_t joint;   // Placed vertices with the same one and the same position are one node. 0 for none.
    uint32_t kept_as; // its index once unused vertices are dropped
} LatticeVertex;

typedef struct {
    uint32_t vertices[2]; // among its object's
    double radii[2];
} LatticeBeam;

typedef struct {
    size_t first_vertex, vertex_count, beam_count, triangle_count, line;
    size_t name_at, name_size; // in the model's `names`
    uint32_t color;
    bool has_color;
    Passenger solid;         // its triangles and their vertices, not yet placed
    size_t placed_triangles; // in all its copies
    size_t bad_line;         // of the first triangle with a missing vertex, or 0
    int64_t palette;         // its `pid`, which its triangles may leave out; or -1
    bool is_support;         // or a surface: its type does not promise a solid
    // Features that are not applied, for the warnings.
    bool clipped, flat_caps, beam_colors;
} LatticeObject;

// Starts zeroed but for the assembly's reader.
typedef struct {
    Assembly assembly;      // A definition's segments are its beams and its balls.
    LatticeObject *objects; // one for each definition
    LatticeVertex *vertices;
    LatticeBeam *beams;
    size_t vertex_count, beam_count, object_capacity, vertex_capacity, beam_capacity;
    Text names;
    Passengers *passengers; // NULL until there is a triangle
    size_t placed_triangles;
    bool has_other_parts; // some components or items lie in other parts of the package
    Unit unit;            // of any part that is not in millimetres
    bool y_up;            // The items stand a scene up whose Y was up, and are read without that turn.
    Tally short_beams, unknown;
    Message first_unknown; // the warning about the first unknown element
} LatticeModel;
