// Each step makes the one cut, of any shade at any level of any channel, that most lowers the squared difference
// between base and true colours over the surface.
#include "mesh/asset/shades.h"

#include "base/allocate.h"

#include <string.h>

#define LEAST_GAIN 20.0 // in squared steps of sRGB, as a mean over the whole surface
enum { LEVELS = 256 };

// Of some triangles, in sRGB from 0 to 255.
typedef struct {
    double area;
    Vec3 sum, base; // of colour times area, and the greatest colour
} Tally;

typedef struct {
    uint32_t shade;
    int channel, level; // Triangles whose base is above that go to a new shade.
    double gain;
} Cut;

static Tally tally_add(Tally a, Tally b)
{
    return (Tally){a.area + b.area, vec3_add(a.sum, b.sum), vec3_max(a.base, b.base)};
}

// Less the sum of the true colours' squares, which no cut changes.
static double tally_error(Tally tally)
{
    return vec3_dot(tally.base, vec3_step(vec3_scale(tally.base, tally.area), tally.sum, -2));
}

static Tally tally_of(const Mesh *mesh, const Shading *shading, uint32_t triangle)
{
    const uint32_t *at = mesh->triangles[triangle];
    Vec3 p = mesh_position(mesh, at[0]);
    Tally tally = {.area = 0.5 * vec3_length(vec3_cross(vec3_sub(mesh_position(mesh, at[1]), p),
                                                        vec3_sub(mesh_position(mesh, at[2]), p)))};
    for (int i = 0; i < 3; i++) {
        uint32_t color = shading->vertices[shading->triangles[triangle][i]].color;
        Vec3 channels = {color >> 16 & 255, color >> 8 & 255, color & 255};
        tally.sum = vec3_step(tally.sum, channels, tally.area / 3);
        tally.base = vec3_max(tally.base, channels);
    }
    return tally;
}

static void offer_cuts(Cut *best, const Tally levels[LEVELS], uint32_t shade, int channel)
{
    Tally above[LEVELS + 1] = {{0}}, below = {0};
    for (int level = LEVELS; level-- > 0;)
        above[level] = tally_add(above[level + 1], levels[level]);
    for (int level = 0; level < LEVELS; level++) {
        below = tally_add(below, levels[level]);
        double gain = tally_error(above[0]) - tally_error(below) - tally_error(above[level + 1]);
        if (gain > best->gain)
            *best = (Cut){shade, channel, level, gain};
    }
}

bool shades_divide(const Mesh *mesh, const Shading *shading, uint32_t *shades)
{
    Tally(*tallies)[3][LEVELS] = allocate_zeroed(MOST_SHADES, sizeof *tallies);
    if (!tallies)
        return false;
    double area = 0;
    Cut cut = {0};
    for (uint32_t count = FINISH_COUNT;; count++) {
        bool is_first = count == FINISH_COUNT;
        memset(tallies[cut.shade], 0, sizeof *tallies);
        for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
            if (!is_first && shades[triangle] != cut.shade)
                continue;
            Tally tally = tally_of(mesh, shading, triangle);
            area += is_first ? tally.area : 0;
            if (!is_first && vec3_component(tally.base, cut.channel) > cut.level)
                shades[triangle] = count - 1;
            for (int channel = 0; channel < 3 && shades[triangle] < MOST_SHADES; channel++) {
                Tally *held = &tallies[shades[triangle]][channel][(int)vec3_component(tally.base, channel)];
                *held = tally_add(*held, tally);
            }
        }
        cut = (Cut){0};
        for (uint32_t i = 0; i < 3 * count; i++)
            offer_cuts(&cut, tallies[i / 3][i % 3], i / 3, (int)(i % 3));
        if (count == MOST_SHADES || !(cut.gain > LEAST_GAIN * area))
            break;
    }
    free(tallies);
    return true;
}
