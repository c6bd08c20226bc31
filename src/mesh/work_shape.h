// A scene in work units, in which the octree's usual cell is 1 across and the solid is about the origin. Nothing past
// this point knows the scene's scale or its place.
#pragma once

#include "field/shape/shape.h"
#include "mesh/mesh_input.h"

// Point p of the work is at center + shift + p * unit in the scene. The centre is the input's, which may be too far out
// for the shift to be added to it.
typedef struct {
    Vec3 shift;
    double unit;
    double least_radius;    // in scene units: a thinner tip is thickened to this, as floats cannot hold it
    double hairline_radius; // and a part that is thinner all over, to this
} WorkFrame;

typedef struct {
    Scene *scene;
    Shape *shape;
    double unit;
    Vec3 origin;        // in the scene
    uint32_t thickened; // segments, faces and lone nodes that were under the frame's least radius all over
} WorkShape;

// Release it even if this fails.
bool work_shape_build(WorkShape *work, const MeshInput *input, WorkFrame frame, Error *error);
void work_shape_release(WorkShape *work);

// Remeshing makes millions of near-tie decisions. Rounding what it starts from gives a scaled scene the same numbers,
// and so the same triangles.
static inline double work_rounded(double length)
{
    return ldexp(rint(ldexp(length, 26)), -26);
}
