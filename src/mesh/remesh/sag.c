#include "mesh/remesh/sag.h"

#define LONG_CHORD 1.5 // in cells: anything may lie between ends that are further apart
#define SHORT_CHORD 12 // in tolerances: a shallow valley between two parts cannot be deep under a shorter one
enum { MOST_SAMPLES = 8 };

static Tangent tangent_between(const Tangent *a, const Tangent *b, double h)
{
    Vec3 normal = vec3_normalize(vec3_mix(tangent_normal(a), tangent_normal(b), h));
    return (Tangent){{(float)normal.x, (float)normal.y, (float)normal.z}, h < 0.5 ? a->id : b->id, 0};
}

static void sample(Patch *patch, const Chord *chord, double at, Sag *sag)
{
    const Tangent *a = chord->tangents[0], *b = chord->tangents[1];
    Tangent tangent = tangent_between(a, b, at);
    Distances to =
        probe_distances(&patch->cursor, vec3_mix(chord->ends[0]->position, chord->ends[1]->position, at), &tangent);
    // The solid is the nearer where the edge sags through a wall, and the further across the mouth of a hole.
    double distance = fabs(to.to_solid) > fabs(to.to_alike) ? to.to_solid : to.to_alike;
    double found =
        (distance - mix(a->offset, b->offset, at)) / min_of(chord->ends[0]->tolerance, chord->ends[1]->tolerance);
    if (fabs(found) > sag->most)
        *sag = (Sag){found, fabs(found), at};
}

Sag sag_measure(Patch *patch, const Chord *chord, double small)
{
    Sag estimate = sag_estimate(chord), sag = {0, 0, 0.5};
    const Vertex *a = chord->ends[0], *b = chord->ends[1];
    double length = vec3_distance(a->position, b->position), cells = length / min_of(a->cell, b->cell);
    uint32_t id = chord->tangents[0]->id;
    bool is_one_surface = id == chord->tangents[1]->id;
    bool is_plain =
        is_one_surface && id < GROUP_IDS && fabs(estimate.at - 0.5) < 0.12 && !patch->cursor.octree->shape->has_soft;
    bool may_hide_crease = !is_one_surface && length > SHORT_CHORD * a->tolerance;
    bool may_span_hole = a->rank > 1 && b->rank > 1 && length > SHORT_CHORD * a->tolerance;
    if (cells < LONG_CHORD && !may_span_hole && ((estimate.most < small && !may_hide_crease) || is_plain))
        return estimate;
    if (may_hide_crease && cells < LONG_CHORD) {
        sample(patch, chord, 0.5, &sag); // This finds at least half of a valley's depth.
        for (int i = 0; i < 2 && sag.most < 2 && sag.most > 0.6 * small; i++)
            sample(patch, chord, i ? 0.75 : 0.25, &sag);
        return sag;
    }
    double at = clamp(estimate.at, 0.02, 0.98);
    sample(patch, chord, at, &sag);
    if (fabs(at - 0.5) > 0.15)
        sample(patch, chord, 0.5 * (at + 0.5), &sag);
    int count = cells < LONG_CHORD ? 0 : (int)min_of(cells + 0.5, MOST_SAMPLES);
    for (int i = 0; i < count && sag.most < 2; i++)
        sample(patch, chord, (i + 0.5) / count, &sag);
    return sag;
}

int vertices_share(const Vertex *a, const Vertex *b, Tangent shared[MOST_SMOOTH_SURFACES])
{
    int count = 0, taken = 0;
    for (int exactly = 1; exactly >= 0; exactly--) {
        for (int i = 0; i < a->rank; i++) {
            for (int j = 0; j < b->rank; j++) {
                const Tangent *x = &a->tangents[i], *y = &b->tangents[j];
                if (taken & (1 << i | 8 << j) || (x->id == y->id) != exactly ||
                    tangent_cosine(x, y) < (exactly ? -0.5 : 0.75))
                    continue;
                taken |= 1 << i | 8 << j;
                shared[count++] = tangent_between(x, y, 0.5);
            }
        }
    }
    return count;
}
