#include "mesh/brep/chains.h"

#include <stdlib.h>

#define MOST_SLACK 0.3 // of the tolerance; it must be less than the growth that the rest allows
#define MOST_WASTE 2.2 // runs, for each that the whole tolerance would need
#define MOST_TINT 6    // of 255, between a node's colour and that of the run there

// A link is the end by which a chain enters a part, numbered as in Ball.ends. So `link ^ 1` is where it leaves.
typedef struct {
    Model *model;
    const Shape *shape;
    const Balls *balls;
    U32List links;
    double share, most_tolerance; // a run may stray by this share of the tolerance
} Chain;

static const Ball *ball_at(const Chain *chain, uint32_t link)
{
    return &chain->balls->items[chain->model->bodies[link / 2].balls[link % 2]];
}

static uint32_t color_at(const Chain *chain, uint32_t link)
{
    return chain->model->bodies[link / 2].colors[link % 2];
}

// NO_INDEX at a tip, a fork or a change of group.
static uint32_t link_after(const Chain *chain, uint32_t link)
{
    const Ball *ball = ball_at(chain, link ^ 1);
    if (ball->end_count != 2)
        return NO_INDEX;
    uint32_t next = ball->ends[ball->ends[0] == (link ^ 1)];
    const Part *parts = chain->shape->parts;
    return next / 2 != link / 2 && parts[next / 2].group == parts[link / 2].group ? next : NO_INDEX;
}

// A loop starts anywhere.
static bool list_links(Chain *chain, uint32_t part)
{
    uint32_t back = 2 * part + 1;
    for (uint32_t next; (next = link_after(chain, back)) != NO_INDEX && next / 2 != part;)
        back = next;
    chain->links.count = 0;
    uint32_t link = back ^ 1;
    do {
        if (!u32_list_append(&chain->links, &link, 1))
            return false;
        link = link_after(chain, link);
    } while (link != NO_INDEX && link != (back ^ 1));
    return true;
}

static bool is_between(uint32_t color, uint32_t first, uint32_t last, double share)
{
    for (int shift = 0; shift < 24; shift += 8)
        if (fabs(mix(first >> shift & 255, last >> shift & 255, share) - (color >> shift & 255)) > MOST_TINT)
            return false;
    return true;
}

// How far the parts of a run are from one capsule, or infinity if that is too far.
static double slack_of(const Chain *chain, const uint32_t *links, size_t count)
{
    const Accuracy *accuracy = &chain->model->accuracy;
    uint32_t exit = links[count - 1] ^ 1, first = color_at(chain, links[0]), last = color_at(chain, exit);
    const Ball *a = ball_at(chain, links[0]), *b = ball_at(chain, exit);
    double tolerance = accuracy_tolerance(accuracy, min_of(a->radius, b->radius), false);
    double slack = 0, limit = chain->share * min_of(tolerance, chain->most_tolerance);
    for (size_t i = 1; i < count; i++) {
        const Ball *ball = ball_at(chain, links[i]);
        double h = clamp(segment_projection(ball->center, a->center, b->center), 0, 1);
        slack = max_of(slack, vec3_length(segment_offset(ball->center, a->center, b->center, h)) +
                                  fabs(ball->radius - mix(a->radius, b->radius, h)));
        if (slack > limit || !is_between(color_at(chain, links[i]), first, last, h) ||
            !is_between(color_at(chain, links[i - 1] ^ 1), first, last, h))
            return INFINITY;
    }
    return slack;
}

// By doubling, and then halving.
static size_t longest_run(const Chain *chain, const uint32_t *links, size_t most)
{
    size_t good = 1, bad = 2;
    while (bad <= most && slack_of(chain, links, bad) < INFINITY) {
        good = bad;
        bad *= 2;
    }
    for (bad = bad <= most ? bad : most + 1; good + 1 < bad;) {
        size_t middle = (good + bad) / 2;
        *(slack_of(chain, links, middle) < INFINITY ? &good : &bad) = middle;
    }
    return good;
}

static void merge_run(const Chain *chain, const uint32_t *links, size_t count)
{
    Body *bodies = chain->model->bodies;
    uint32_t entry = links[0], exit = links[count - 1] ^ 1;
    const Ball *a = ball_at(chain, entry), *b = ball_at(chain, exit);
    bodies[entry / 2] = (Body){.balls = {bodies[entry / 2].balls[entry % 2], bodies[exit / 2].balls[exit % 2]},
                               .colors = {color_at(chain, entry), color_at(chain, exit)},
                               .exact = {a->center, b->center, a->radius, b->radius},
                               .slack = slack_of(chain, links, count)};
    for (size_t i = 1; i < count; i++)
        chain->model->faces[links[i] / 2].is_stale = false;
}

static size_t count_fewest_runs(Chain chain)
{
    chain.share = 1;
    chain.most_tolerance = INFINITY;
    size_t runs = 0;
    for (size_t first = 0; first < chain.links.count; runs++)
        first += longest_run(&chain, chain.links.items + first, chain.links.count - first);
    return runs;
}

bool chains_straighten(Model *model, const Shape *shape, const Balls *balls, uint32_t *body_of_part)
{
    // A coarse mesh has the same holes as a fine one, so it gets no more slack.
    Chain chain = {model, shape, balls, {0}, MOST_SLACK, model->accuracy.search_error};
    for (uint32_t part = 0; part < model->count; part++)
        body_of_part[part] = NO_INDEX;
    size_t runs = 0, fewest = 0;
    for (uint32_t part = 0; part < model->count; part++) {
        if (!model->faces[part].is_stale || body_of_part[part] != NO_INDEX)
            continue;
        if (!model_allocated(model, list_links(&chain, part)))
            break;
        fewest += count_fewest_runs(chain);
        for (size_t first = 0, count; first < chain.links.count; first += count, runs++) {
            const uint32_t *links = chain.links.items + first;
            count = longest_run(&chain, links, chain.links.count - first);
            merge_run(&chain, links, count);
            for (size_t i = 0; i < count; i++)
                body_of_part[links[i] / 2] = links[0] / 2;
        }
    }
    free(chain.links.items);
    return !model_has_failed(model) && (double)runs <= MOST_WASTE * (double)fewest;
}
