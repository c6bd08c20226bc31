#include "mesh/brep/seeds.h"

#include "base/fixed_random.h"
#include "geom/rotation.h"
#include "mesh/brep/edges.h"
#include "scene/scene.h"

// Of the longest chord that a ball allows.
#define SEED_SPACING 0.74 // around a ring
#define RING_SPACING 0.64
#define SEED_MARGIN 0.45 // from an edge

#define SEAMLESS 0.98 // the cosine between the normals on the two sides of a crease

uint32_t site_edge_against(const FaceSite *site, Vec3 p, double margin)
{
    const U32List *edges = &site->face->edges;
    for (size_t i = 0; i < edges->count; i++)
        if (edge_is_against(site->model, &site->model->edges[edges->items[i]], p, margin))
            return edges->items[i];
    return NO_INDEX;
}

bool site_is_bare(FaceSite *site, Vec3 p)
{
    const U32List *neighbours = &site->face->neighbours;
    for (size_t i = 0; i < neighbours->count; i++) {
        const Body *other = &site->model->bodies[neighbours->items[site->cover]];
        if (body_lead(site->body, other, joint_of(site->body, other), p).value <= 0)
            return false;
        site->cover = site->cover + 1 < neighbours->count ? site->cover + 1 : 0;
    }
    return true;
}

// Rings of points on the ball at one end, from its pole to where the side starts.
static bool add_rings(FaceSite *site, int end, Vec3List *seeds)
{
    const Body *body = site->body;
    double radius = body_radius_at(body, end * body->length), step = 2 * acos(1 - body->sags[end] / radius);
    double rim = acos(end ? -body->slope : body->slope), margin = SEED_MARGIN * step * radius;
    Vec3 center = vec3_step(body->start, body->axis, end * body->length), pole = vec3_scale(body->axis, end ? 1 : -1);
    Vec3 across[2] = {vec3_square_to(pole, (Vec3){1, 0, 0})};
    across[1] = vec3_cross(pole, across[0]);
    int rings = 1 + (int)(rim / (RING_SPACING * step));
    bool has_rim = end == (body->slope > 0) || body->length / body->secant > 0.5 * margin;
    for (int ring = 0; ring < rings + has_rim; ring++) {
        double width = sin(rim * ring / rings), height = cos(rim * ring / rings);
        int count = 1 + (int)(2 * PI * width / (SEED_SPACING * step));
        double phase = 2 * PI * fixed_random((uint64_t)ring * 2 + (uint64_t)end);
        double turn[2] = {cos(2 * PI / count), sin(2 * PI / count)}, x = width * cos(phase), y = width * sin(phase);
        for (int i = 0; i < count; i++) {
            Vec3 p =
                vec3_step(center, vec3_step(vec3_step(vec3_scale(pole, height), across[0], x), across[1], y), radius);
            if (site_is_bare(site, p) && site_edge_against(site, p, margin) == NO_INDEX && !vec3_list_append(seeds, p))
                return false;
            double turned = x * turn[0] - y * turn[1];
            y = x * turn[1] + y * turn[0];
            x = turned;
        }
    }
    return true;
}

static bool is_seamless(const FaceSite *site, const Arc *arc, Vec3 p)
{
    const Body *own = site->body, *other = &site->model->bodies[arc->bodies[arc->bodies[0] == site->index]];
    return vec3_dot(body_normal(own, p), body_normal(other, p)) > SEAMLESS;
}

static bool is_near_a_seed(const Vec3List *seeds, Vec3 p, double margin)
{
    for (size_t i = 0; i < seeds->count; i++)
        if (vec3_distance(seeds->items[i], p) < margin)
            return true;
    return false;
}

// Points on the side, a chord away from those of the outline.
static bool add_collars(FaceSite *site, Vec3List *seeds)
{
    const Body *body = site->body;
    for (size_t i = 0; i < 2 * site->face->edges.count; i++) {
        const Edge *edge = &site->model->edges[site->face->edges.items[i / 2]];
        Vec3 from = site->model->vertices.items[edge->vertices[edge_first_end(edge, site->index)]];
        double chord = sqrt(8 * body_sag_at(body, from) * body_radius_at(body, body_foot(body, from)));
        Vec3 p = body_project(body, vec3_step(from, body->axis, i % 2 ? chord : -chord));
        double foot = body_foot(body, p), margin = SEED_MARGIN * chord;
        if (foot > 0 && foot < body->length && !is_seamless(site, edge->arc, from) && site_is_bare(site, p) &&
            site_edge_against(site, p, margin) == NO_INDEX && !is_near_a_seed(seeds, p, margin) &&
            !vec3_list_append(seeds, p))
            return false;
    }
    return true;
}

bool site_is_buried(FaceSite *site)
{
    const Body *body = site->body;
    return site->face->edges.count == 0 && !site_is_bare(site, body_project(body, vec3_sub(body->start, body->axis)));
}

bool seeds_find(FaceSite *site, Vec3List *seeds)
{
    seeds->count = 0;
    return model_allocated(site->model, add_rings(site, 0, seeds) && add_rings(site, 1, seeds) &&
                                            (!site->model->has_collars || add_collars(site, seeds)));
}

size_t seeds_count_at_waist(FaceSite *site)
{
    const Body *body = site->body;
    Vec3 center = vec3_step(body->start, body->axis, body->length / 2), u = vec3_square_to(body->axis, (Vec3){1, 0, 0});
    double radius = body_radius_at(body, body->length / 2);
    size_t count = (size_t)(PI / (SEED_SPACING * acos(1 - body_sag_at(body, center) / radius))), bare = 0;
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * PI * (double)i / (double)count;
        Vec3 spoke = vec3_step(vec3_scale(u, cos(angle)), vec3_cross(body->axis, u), sin(angle));
        bare += site_is_bare(site, body_project(body, vec3_step(center, spoke, radius)));
    }
    return bare;
}
