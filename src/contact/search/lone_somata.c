#include "contact/search/lone_somata.h"

#include "base/allocate.h"
#include "contact/search/contact_probe.h"
#include "geom/gap.h"
#include "scene/swc_types.h"

#define ROUNDING 1e-12 // relative; it widens the broad phase

static bool is_lone_soma(const void *context, uint32_t node)
{
    const Scene *scene = context;
    return is_solid_lone_node(scene, node) && swc_is_soma(&scene->nodes[node].data);
}

void lone_somata_update(IndexSet *somata, const Scene *scene, JournalChanges changes)
{
    index_set_filter(somata, is_lone_soma, scene);
    for (size_t i = 0; i < (changes.everything ? scene->node_slots : changes.count); i++) {
        uint32_t entry = changes.everything ? (uint32_t)i : changes.entries[i];
        if (entry < SCENE_CHANGED_SEGMENT && is_lone_soma(scene, entry))
            index_set_add(somata, entry);
    }
}

typedef struct {
    const Scene *scene;
    const IndexSet *somata;
    const SegmentTree *segments;
    ContactSearch search;
    ContactList *found;
    bool failed; // out of memory
} SomaProbe;

static ContactSide soma_at(const SomaProbe *probe, uint32_t item)
{
    ContactSide soma = contact_side(probe->scene, CONTACT_SOMA + probe->somata->members[item]);
    if (probe->segments->axes_only)
        soma.capsule.ra = soma.capsule.rb = 0;
    return soma;
}

static Box box_of_soma(const void *context, uint32_t item)
{
    ContactSide soma = soma_at(context, item);
    return capsule_box(&soma.capsule);
}

static void examine(SomaProbe *probe, const ContactSide *soma, uint32_t other, uint16_t group, const Capsule *capsule)
{
    ContactList *found = probe->found;
    PairFilter filter = probe->search.filter;
    uint32_t own = CONTACT_SOMA + soma->nodes[0];
    if ((probe->segments->group_below && group == soma->group) ||
        (filter.wants && !filter.wants(filter.context, other, own)))
        return;
    Pair pair = pair_examine(capsule, &soma->capsule, probe->search.rules);
    if (pair.kind == CONTACT_NONE)
        return;
    if (found->count >= probe->search.limit)
        found->truncated = true;
    else if (ARRAY_RESERVE(found->items, found->capacity, found->count + 1))
        found->items[found->count++] = contact_of_pair(&pair, other, own);
    else
        probe->failed = true;
}

static void probe_soma(SomaProbe *probe, const Tree *tree, uint32_t item)
{
    const SegmentTree *segments = probe->segments;
    ContactSide soma = soma_at(probe, item);
    double reach = soma.capsule.ra + max_of(probe->search.rules.tolerance, probe->search.rules.clearance);
    reach += ROUNDING * (reach + vec3_max_norm(soma.capsule.a));
    TreeWalk walk;
    tree_walk_start(&walk, &segments->tree, box_of_sphere(soma.capsule.a, reach));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const SegmentProxy *proxy = &segments->items[index];
        if (proxy->present)
            examine(probe, &soma, proxy->segment, proxy->group, &proxy->capsule);
    }
    tree_walk_start(&walk, tree, box_of_sphere(soma.capsule.a, reach));
    for (uint32_t other; tree_walk_next(&walk, &other);) {
        ContactSide earlier = soma_at(probe, other);
        if (earlier.nodes[0] < soma.nodes[0])
            examine(probe, &soma, CONTACT_SOMA + earlier.nodes[0], earlier.group, &earlier.capsule);
    }
}

bool lone_somata_probe(const Scene *scene, const IndexSet *somata, const SegmentTree *segments, ContactSearch search,
                       ContactList *found)
{
    if (somata->failed || somata->count == 0)
        return !somata->failed;
    SomaProbe probe = {scene, somata, segments, search, found, false};
    Tree tree = {0};
    probe.failed = !tree_build(&tree, (uint32_t)somata->count, (TreeSource){box_of_soma, &probe});
    for (uint32_t item = 0; item < somata->count && !probe.failed && !found->truncated; item++)
        probe_soma(&probe, &tree, item);
    tree_release(&tree);
    return !probe.failed;
}
