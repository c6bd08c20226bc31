// Parts, groups and planes as rows of four words, which shaders/march/parts.glsl reads.
#pragma once

#include "base/containers/u32_list.h"
#include "field/local_field.h"

enum { ROW_WORDS = 4, PART_ROWS_EACH = 3, PART_WORDS = PART_ROWS_EACH * ROW_WORDS };

// Shaders see (p - origin) * scale, which keeps floats precise wherever the scene is and whatever its size.
typedef struct {
    Vec3 origin;
    double scale;
} ShaderSpace;

static inline Vec3 in_shader_space(ShaderSpace space, Vec3 p)
{
    return vec3_scale(vec3_sub(p, space.origin), space.scale);
}

static inline uint32_t float_word(double value)
{
    return ((union {
               float value;
               uint32_t word;
           }){(float)value})
        .word;
}

static inline void pack_row(uint32_t *row, Vec3 v, double w)
{
    row[0] = float_word(v.x);
    row[1] = float_word(v.y);
    row[2] = float_word(v.z);
    row[3] = float_word(w);
}

// A capsule's rows.
void pack_part(uint32_t rows[PART_WORDS], const Part *part, Finish finish, ShaderSpace space);

// A slab's rows, which hold its first two corners, and the row of its third. `group` is a place in Shape.groups.
void pack_slab(uint32_t rows[PART_WORDS], uint32_t third_corner[ROW_WORDS], const ShapeFace *face, uint16_t group,
               Finish finish, ShaderSpace space);

// A group's row. The low 24 bits of its first word, and its last word, are the caller's.
void pack_group(uint32_t row[ROW_WORDS], const ShapeGroup *group, double blend, double soft, ShaderSpace space);

// The span of a capsule between two values of h, with its colours there.
Part part_fragment(const Part *part, double from, double to);

// Splits a face in two at h along one side. Each half's first corner is the new one, and its last is the one opposite.
void face_split(const ShapeFace *face, int side, double h, ShapeFace halves[2]);

// Appends a part's rows, which for a slab are two parts' worth, for use within about 1 of the space's origin. A part
// too large for floats is replaced by small ones that match there. False when out of memory.
bool pack_near_origin(U32List *words, const Shape *shape, const Part *part, ShaderSpace space);

// How many parts' worth of rows the part that starts at these has taken.
size_t packed_part_slots(const uint32_t *rows);

// Counted from the first row of a packed field. The parts come first.
typedef struct {
    uint32_t first_group, first_plane, end;
} FieldRows;

// Appends a whole number of parts' worth of rows. With `near_origin`, the parts are as from pack_near_origin. False
// when out of memory.
bool pack_field(U32List *words, const LocalField *field, ShaderSpace space, bool near_origin, FieldRows *rows);

// About how far floats can misplace the surface of a field that is packed with `near_origin`, in the space's units.
double field_rounding(const LocalField *field, ShaderSpace space);
