#include "scene/poses/hosts.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "geom/tree.h"

static const double NEARBY = 0.25; // of a host's size

typedef struct {
    const Rig *rig;
    const Scene *before, *after;
    Anchor *removed;
    size_t count, capacity;
    double largest;     // of their sizes
    Tree tree;          // over those
    uint32_t *clusters; // disjoint sets of the new nodes that are joined to each other
} Finder;

static bool is_new(const Finder *finder, uint32_t node)
{
    return finder->after->nodes[node].alive &&
           (node >= finder->before->node_slots || !finder->before->nodes[node].alive);
}

static bool add_removed(Finder *finder, Anchor anchor)
{
    if (!ARRAY_RESERVE(finder->removed, finder->capacity, finder->count + 1))
        return false;
    rig_put_outer_first(finder->rig, &anchor);
    finder->removed[finder->count++] = anchor;
    return true;
}

static bool list_removed(Finder *finder)
{
    const Scene *before = finder->before, *after = finder->after;
    bool ok = true;
    for (uint32_t s = 0; ok && s < before->segment_slots; s++)
        if (before->segments[s].alive && !after->segments[s].alive)
            ok =
                add_removed(finder, (Anchor){{before->segments[s].nodes[0], before->segments[s].nodes[1]}, .count = 2});
    for (uint32_t f = 0; ok && f < before->face_slots; f++) {
        const uint32_t *corners = before->faces[f].nodes;
        if (before->faces[f].alive && !after->faces[f].alive)
            ok = add_removed(finder, (Anchor){{corners[0], corners[1], corners[2]}, .count = 3});
    }
    return ok;
}

static void join_if_new(Finder *finder, uint32_t a, uint32_t b)
{
    if (is_new(finder, a) && is_new(finder, b))
        disjoint_sets_join(finder->clusters, a, b);
}

static void find_clusters(Finder *finder)
{
    const Scene *after = finder->after;
    for (uint32_t s = 0; s < after->segment_slots; s++)
        if (after->segments[s].alive)
            join_if_new(finder, after->segments[s].nodes[0], after->segments[s].nodes[1]);
    for (uint32_t f = 0; f < after->face_slots; f++)
        for (int corner = 0; after->faces[f].alive && corner < 3; corner++)
            join_if_new(finder, after->faces[f].nodes[corner], after->faces[f].nodes[(corner + 1) % 3]);
}

static bool touches_cluster(const Finder *finder, uint32_t node, uint32_t cluster)
{
    const Scene *after = finder->after;
    for (uint32_t s = after->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(after, s, node))
        if (disjoint_sets_find(finder->clusters, scene_other_end(after, s, node)) == cluster)
            return true;
    for (uint32_t f = after->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(after, f, node))
        for (int corner = 0; corner < 3; corner++)
            if (disjoint_sets_find(finder->clusters, after->faces[f].nodes[corner]) == cluster)
                return true;
    return false;
}

static Box box_of_removed(const void *context, uint32_t index)
{
    const Finder *finder = context;
    Box box = box_empty();
    for (int i = 0; i < finder->removed[index].count; i++)
        box = box_union(box, box_of_sphere(finder->rig->rest[finder->removed[index].nodes[i]], 0));
    return box;
}

// The new node must lead to two of the host's nodes. If it lies close, those that were removed count too.
static bool may_host(const Finder *finder, uint32_t index, uint32_t node, double distance)
{
    const Anchor *host = &finder->removed[index];
    bool is_close = distance <= NEARBY * box_diagonal(box_of_removed(finder, index));
    int held = 0;
    for (int i = 0; i < host->count; i++)
        held += finder->after->nodes[host->nodes[i]].alive
                    ? touches_cluster(finder, host->nodes[i], disjoint_sets_find(finder->clusters, node))
                    : is_close;
    return held >= 2;
}

// The nearest within `reach`.
static Anchor host_within(const Finder *finder, uint32_t node, double reach)
{
    Vec3 p = finder->after->nodes[node].data.position;
    Anchor best = {0};
    TreeWalk walk;
    tree_walk_start(&walk, &finder->tree, box_of_sphere(p, reach));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        Anchor host = finder->removed[index];
        anchor_move_near(&host, finder->rig->rest, p);
        // A segment wins over the face whose side it runs along.
        double distance = vec3_distance(p, anchor_point(&host, finder->rig->rest)) +
                          (host.count == 3 ? 1e-9 * box_diagonal(box_of_removed(finder, index)) : 0);
        if (distance <= reach && may_host(finder, index, node, distance)) {
            best = host;
            reach = distance;
        }
    }
    return best;
}

// A curve strays no further from a segment than that is long. Most new nodes lie right on their host, so look there
// first.
static Anchor nearest_host(const Finder *finder, uint32_t node)
{
    Anchor host = {0};
    for (int halvings = 20; host.count == 0 && halvings >= 0; halvings -= 4)
        host = host_within(finder, node, ldexp(finder->largest, -halvings));
    return host;
}

Anchor *hosts_find(const Rig *rig, const Scene *before, const Scene *after)
{
    Finder finder = {rig, before, after, .clusters = disjoint_sets_create(after->node_slots)};
    bool ok = finder.clusters && list_removed(&finder) &&
              tree_build(&finder.tree, (uint32_t)finder.count, (TreeSource){box_of_removed, &finder});
    Anchor *hosts = ok ? allocate_zeroed(after->node_slots, sizeof *hosts) : NULL;
    if (hosts && finder.count > 0) {
        find_clusters(&finder);
        for (uint32_t index = 0; index < finder.count; index++)
            finder.largest = max_of(finder.largest, box_diagonal(box_of_removed(&finder, index)));
        for (uint32_t node = 0; node < after->node_slots; node++)
            if (is_new(&finder, node))
                hosts[node] = nearest_host(&finder, node);
    }
    tree_release(&finder.tree);
    free(finder.clusters);
    free(finder.removed);
    return hosts;
}
