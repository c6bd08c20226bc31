#include "io/3mf/taper.h"

static double square(double x)
{
    return x * x;
}

// Both are solids of revolution, and they differ only between the circles where the cone touches the spheres.
static double volume_beyond_frustum(double length, double thick, double thin)
{
    enum { SLICES = 32 };
    double slope = (thick - thin) / length, sum = 0;
    double start = slope * thick, step = (length + slope * thin - start) / SLICES;
    for (int slice = 0; slope > 0 && slice < SLICES; slice++) {
        double x = start + (slice + 0.5) * step, line_sq = square(thick - slope * x);
        double spheres_sq = max_of(square(thick) - square(x), square(thin) - square(x - length));
        sum += line_sq / (1 - square(slope)) - max_of(spheres_sq, x <= length ? line_sq : 0);
    }
    return PI * sum * step;
}

double taper_missing_share(const Scene *scene)
{
    double missing = 0, volume = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const uint32_t *nodes = scene->segments[s].nodes;
        if (!scene->segments[s].alive)
            continue;
        double radii[] = {scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)};
        double thick = max_of(radii[0], radii[1]), thin = min_of(radii[0], radii[1]);
        double length = vec3_distance(scene->nodes[nodes[0]].data.position, scene->nodes[nodes[1]].data.position);
        if (length > thick - thin)
            missing += volume_beyond_frustum(length, thick, thin);
        else
            length = thick - thin; // Either way it is the thicker sphere.
        // The hull of two spheres is this and half of each. At a joint, the next segment holds that half.
        if (length > 0)
            volume += PI / 3 * (length + square(thick - thin) / length) * (square(thick) + thick * thin + square(thin));
        for (int end = 0; end < 2; end++)
            volume += scene->nodes[nodes[end]].degree == 1 ? 2 * PI / 3 * square(radii[end]) * radii[end] : 0;
    }
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (node_is_lone(&scene->nodes[node]))
            volume += 4 * PI / 3 * pow(scene->nodes[node].data.style.radius, 3);
    return volume > 0 ? missing / volume : 0;
}

void taper_warn(const Scene *scene, const char *name, Warnings warnings)
{
    double share = taper_missing_share(scene);
    if (share > 0.01)
        warnings_add(warnings,
                     "%s: a tapered beam is a frustum in 3MF and a tangent cone here, so the file's lattice has about "
                     "%.1f%% less volume than the scene",
                     name, 100 * share);
}
