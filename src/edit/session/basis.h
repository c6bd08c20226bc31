// A linear map, such as a rotation, a scaling or a reflection, held as the images of the three axes.
#pragma once

#include "geom/rotation.h"

typedef struct {
    Vec3 x, y, z;
} Basis;

static inline Basis basis_scaling(double factor)
{
    return (Basis){{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}};
}

static inline Vec3 basis_apply(const Basis *basis, Vec3 v)
{
    return vec3_step(vec3_step(vec3_scale(basis->x, v.x), basis->y, v.y), basis->z, v.z);
}

// The map that applies `basis` and then the rotation.
static inline Basis basis_rotated(Basis basis, Rotation rotation)
{
    return (Basis){rotation_apply(rotation, basis.x), rotation_apply(rotation, basis.y),
                   rotation_apply(rotation, basis.z)};
}

// The map that applies `first` and then `second`.
static inline Basis basis_after(const Basis *second, Basis first)
{
    return (Basis){basis_apply(second, first.x), basis_apply(second, first.y), basis_apply(second, first.z)};
}
