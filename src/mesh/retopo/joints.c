#include "mesh/retopo/joints.h"

#include "mesh/retopo/split.h"

// Of the diagonal: an edge's length, times the share of the weight that changes along it. In a bend of 50 degrees, the
// edge cuts the corner by about a fifth of that.
#define MOST_SPAN 0.006
enum { HALVINGS = 10 };

typedef struct {
    const Mesh *mesh;
    const VertexWeights *weights;
} Refiner;

static double halve_across_joints(const void *context, uint32_t a, uint32_t b)
{
    const Refiner *refiner = context;
    double length = vec3_distance(mesh_position(refiner->mesh, a), mesh_position(refiner->mesh, b));
    double span = length * weights_difference(&refiner->weights[a], &refiner->weights[b]);
    return span > MOST_SPAN * vec3_length(refiner->mesh->report.size) ? 0.5 : 0;
}

bool joints_refine(Mesh *mesh, const Shape *shape, const Armature *armature, VertexWeights **weights, Progress progress,
                   Error *error)
{
    for (uint32_t pass = 0, known = 0; known < mesh->report.vertices; pass++) {
        ProgressStage stage = {progress, 1 - pow(0.5, pass), 1 - pow(0.5, pass + 1)};
        MeshedShape meshed = {mesh, shape, mesh->report.vertices, mesh->report.triangles};
        uint32_t first = known;
        known = mesh->report.vertices;
        if (!weights_extend(armature, meshed, weights, first, progress_of_stage(&stage), error))
            return false;
        if (pass < HALVINGS && !split_edges(mesh, (SplitRule){halve_across_joints, &(Refiner){mesh, *weights}}, first))
            return error_out_of_memory(error);
    }
    return true;
}
