#include "mesh/brep/forecast.h"

#include "base/fixed_random.h"
#include "mesh/brep/seeds.h"

#include <stdlib.h>

#define LEAST_TILES_EACH 1.4 // seed; a closed mesh has 2 for each vertex, but edges are longer than seeds are apart
#define FINE_SHARE 0.004     // of the radius, as a tolerance: a ball then has hundreds of seeds

// The work of tiling a face is the square of its points. The octree takes about as long as this for each point.
#define MOST_WORK_EACH 3000
#define MOST_WORK_MORE 2e7

enum { BODIES_PER_SAMPLE = 64 };

bool forecast_fits(Model *model)
{
    Vec3List seeds = {0};
    size_t points = 0;
    for (uint64_t sample = 0; sample < model->count / BODIES_PER_SAMPLE; sample++) {
        FaceSite site = face_site(model, (uint32_t)(fixed_random(sample) * model->count));
        if (site.face->is_stale && seeds_find(&site, &seeds)) {
            size_t waist = seeds_count_at_waist(&site);
            points += waist > seeds.count ? waist : seeds.count;
        }
    }
    free(seeds.items);
    model->foreseen_tiles = LEAST_TILES_EACH * (double)points * BODIES_PER_SAMPLE;
    return !model_has_failed(model);
}

typedef struct {
    Model *model;
    atomic_uint_fast64_t points, work;
} Tally;

static bool is_fine(const Body *body)
{
    return body->tolerances[0] < FINE_SHARE * body->exact.ra || body->tolerances[1] < FINE_SHARE * body->exact.rb;
}

static void count_points(void *context, size_t first, size_t end)
{
    Tally *tally = context;
    Vec3List seeds = {0};
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        FaceSite site = face_site(tally->model, i);
        uint64_t points = site.face->edges.count;
        if (site.face->is_stale && is_fine(site.body) && !site_is_buried(&site) && seeds_find(&site, &seeds))
            points += seeds.count;
        tally->points += points;
        tally->work += points * points;
    }
    free(seeds.items);
}

bool forecast_is_quick(Model *model)
{
    Tally tally = {.model = model};
    return model_run(model, model->done, model->done, count_points, &tally) &&
           (double)tally.work < MOST_WORK_EACH * (double)tally.points + MOST_WORK_MORE;
}
