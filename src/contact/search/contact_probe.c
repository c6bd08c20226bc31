#include "contact/search/contact_probe.h"

#include "base/allocate.h"
#include "geom/gap.h"

#define PATH_ROUNDING 1e-11 // relative; a path that ties with its limit must do so at every scale, despite rounding

enum { WORK_OF_A_PAIR = 8, WORK_OF_A_PATH_STEP = 2 };

// The longest path along the skeleton that makes a pair a joint.
static double joint_length(const Pair *pair, PairRules rules)
{
    double clearance = pair->kind == CONTACT_NEAR ? rules.clearance : 0;
    if (pair->kind == CONTACT_CROSS)
        return rules.tolerance;
    return 2 * (pair->radii[0] + pair->radii[1] + clearance) * (1 + PATH_ROUNDING) + 4 * pair->slack;
}

static bool is_isolated(const Scene *scene, const SegmentProxy *proxy)
{
    return proxy->degrees[0] == 1 && proxy->degrees[1] == 1 &&
           (scene->face_count == 0 ||
            scene->nodes[proxy->nodes[0]].face_degree + scene->nodes[proxy->nodes[1]].face_degree == 0);
}

static bool is_joint(ContactProbe *probe, const SegmentProxy *own, const SegmentProxy *other, const Pair *pair)
{
    if (pair->kind == CONTACT_OVERLAP || is_isolated(probe->paths.scene, own) || is_isolated(probe->paths.scene, other))
        return false;
    SkeletonPoint from = {own->segment, {pair->to_ends[0][0], pair->to_ends[0][1]}};
    SkeletonPoint to = {other->segment, {pair->to_ends[1][0], pair->to_ends[1][1]}};
    return path_is_within(&probe->paths, from, to, joint_length(pair, probe->rules));
}

Contact contact_of_pair(const Pair *pair, uint32_t own, uint32_t other)
{
    bool backward = other < own;
    Contact contact = {pair->kind,
                       {backward ? other : own, backward ? own : other},
                       0.5F,
                       {pair->points[0], pair->points[1]},
                       pair->gap};
    double distance = vec3_distance(pair->points[0], pair->points[1]);
    if (pair->kind == CONTACT_OVERLAP)
        return contact;
    contact.points[0] = pair->points[backward];
    contact.points[1] = pair->points[!backward];
    if (distance > 0)
        contact.split = (float)clamp(0.5 + 0.5 * (pair->radii[backward] - pair->radii[!backward]) / distance, 0, 1);
    return contact;
}

// Examines the candidates, and empties that list.
static bool examine(ContactProbe *probe, const SegmentProxy *own, bool share_a_node, ContactList *found)
{
    for (size_t i = 0; i < probe->candidates.count; i++) {
        const SegmentProxy *other = &probe->segments->items[probe->candidates.items[i]];
        if (other->segment < own->segment && probe->probed && probe->probed[other->segment])
            continue;
        if (probe->segments->group_below && other->group == own->group)
            continue;
        if (probe->pair_filter.wants &&
            !probe->pair_filter.wants(probe->pair_filter.context, own->segment, other->segment))
            continue;
        probe->pairs++;
        Pair pair = pair_examine(&own->capsule, &other->capsule, probe->rules);
        if (pair.kind == CONTACT_NONE ||
            (share_a_node ? pair.kind != CONTACT_OVERLAP : is_joint(probe, own, other, &pair)))
            continue;
        if (!ARRAY_RESERVE(found->items, found->capacity, found->count + 1))
            return false;
        found->items[found->count++] = contact_of_pair(&pair, own->segment, other->segment);
    }
    probe->candidates.count = 0;
    return !probe->candidates.failed && !path_finder_failed(&probe->paths);
}

static Vec3 vector_from(const SegmentProxy *proxy, uint32_t node)
{
    return vec3_scale(vec3_sub(proxy->capsule.b, proxy->capsule.a), proxy->nodes[0] == node ? 1 : -1);
}

// Whether two segments that leave one node by these vectors clearly do not overlap, as is true of nearly all.
static bool clearly_diverge(Vec3 u, Vec3 v, double tolerance)
{
    double shorter = min_of(vec3_max_norm(u), vec3_max_norm(v)), longer = max_of(vec3_max_norm(u), vec3_max_norm(v));
    double margin = 4 * tolerance + 1e-14 * longer + 1e-100;
    return shorter > margin && (vec3_dot(u, v) < 0 || vec3_max_norm(vec3_cross(u, v)) > margin * longer);
}

static void find_at_node(ContactProbe *probe, uint32_t proxy, uint32_t node)
{
    const Scene *scene = probe->paths.scene;
    Vec3 own = vector_from(&probe->segments->items[proxy], node);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t index = probe->segments->proxy_of_segment[s];
        const SegmentProxy *other = &probe->segments->items[index];
        probe->candidates.visits++;
        if ((probe->hubs ? index > proxy : index != proxy) && other->present &&
            !clearly_diverge(own, vector_from(other, node), probe->rules.tolerance))
            proxy_list_add(&probe->candidates, index);
    }
}

bool contact_probe_proxy(ContactProbe *probe, uint32_t proxy, ContactList *found)
{
    const SegmentProxy *own = &probe->segments->items[proxy];
    if (!own->present)
        return true;
    double margin = max_of(probe->rules.tolerance, probe->rules.clearance);
    if (probe->close.ends)
        close_pairs_find_near(&probe->close, probe->segments, proxy, margin, &probe->candidates);
    else
        segment_tree_find_near(probe->segments, proxy, margin, probe->hubs != NULL, probe->filter, &probe->candidates);
    if (!examine(probe, own, false, found))
        return false;

    // Segments that share a node meet there, with no path between. So they overlap, or they are a joint.
    for (uint32_t end = 0; end < 2; end++) {
        if (probe->hubs && own->degrees[end] > HUB_DEGREE)
            hub_index_find_alongside(probe->hubs, proxy, end, &probe->candidates);
        else if (own->degrees[end] > 1)
            find_at_node(probe, proxy, own->nodes[end]);
    }
    return examine(probe, own, true, found);
}

uint64_t contact_probe_work(const ContactProbe *probe)
{
    return probe->candidates.visits + WORK_OF_A_PATH_STEP * path_finder_work(&probe->paths) +
           WORK_OF_A_PAIR * probe->pairs;
}

void contact_probe_release(ContactProbe *probe)
{
    path_finder_release(&probe->paths);
    free(probe->candidates.items);
    probe->candidates = (ProxyList){0};
}

bool contact_list_merge(ContactList *list, const ContactList *fresh, size_t limit)
{
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + fresh->count))
        return false;
    for (size_t old = list->count, left = fresh->count; left > 0; left--) {
        const Contact *contact = &fresh->items[left - 1];
        for (; old > 0 && contact_compare(&list->items[old - 1], contact) > 0; old--)
            list->items[old + left - 1] = list->items[old - 1];
        list->items[old + left - 1] = *contact;
        list->counts[contact->kind]++;
    }
    for (list->count += fresh->count; list->count > limit; list->truncated = true)
        list->counts[list->items[--list->count].kind]--;
    return true;
}

int contact_compare(const void *a, const void *b)
{
    const uint32_t *x = ((const Contact *)a)->segments, *y = ((const Contact *)b)->segments;
    int side = x[0] == y[0];
    return (x[side] > y[side]) - (x[side] < y[side]);
}
