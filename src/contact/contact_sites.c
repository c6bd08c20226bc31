// Two contacts are at one site when they share a segment and the contact runs on from one into the other: their other
// segments share a node that itself touches the first, or they cross it at the same point. So a zigzag that crosses a
// line twice makes two sites, and three segments through one point make one.
#include "contact/contact_sites.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "base/containers/index_table.h"

// A feature of a segment that its contacts can share: a node that touches it, or a crossing point.
typedef struct {
    uint32_t segment;
    uint32_t contact; // the first to have it
    uint64_t feature;
} Link;

typedef struct {
    const Scene *scene;
    PairRules rules;
    uint32_t *sets;
    uint8_t *uses; // by segment: how many contacts it has, up to 2
    Link *links;
    size_t link_count, link_capacity;
    IndexTable table;
    Link wanted;
} Grouping;

static bool is_wanted(const void *key, uint32_t index)
{
    const Grouping *grouping = key;
    const Link *link = &grouping->links[index];
    return link->segment == grouping->wanted.segment && link->feature == grouping->wanted.feature;
}

static bool add_link(Grouping *grouping, Link link)
{
    uint64_t hash = index_hash(index_hash(0, link.segment), link.feature);
    grouping->wanted = link;
    uint32_t index = index_table_find(&grouping->table, hash, is_wanted, grouping);
    if (index != UINT32_MAX) {
        disjoint_sets_join(grouping->sets, grouping->links[index].contact, link.contact);
        return true;
    }
    if (!ARRAY_RESERVE(grouping->links, grouping->link_capacity, grouping->link_count + 1))
        return false;
    grouping->links[grouping->link_count] = link;
    return index_table_add(&grouping->table, hash, (uint32_t)grouping->link_count++);
}

// A hash of the grid point nearest to a crossing, with the top bit set so that it is never a node's index. The grid is
// as fine as the tolerance, but coarser than the rounding of the point.
static uint64_t hash_of_point(Vec3 point, double tolerance)
{
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        double value = vec3_component(point, axis);
        double cell = max_of(tolerance, ldexp(1, ilogb(max_of(fabs(value), 1e-300)) - 44));
        value = rint(value / cell) * cell;
        hash = index_hash_doubles(hash, &value, 1);
    }
    return hash | UINT64_C(1) << 63;
}

// Links a contact to the others of one of its segments.
static bool link_side(Grouping *grouping, const Contact *contact, uint32_t index, int side)
{
    uint32_t segment = contact->segments[side];
    if (!contact_side_is_soma(segment) && grouping->uses[segment] < 2)
        return true;
    if (contact->kind == CONTACT_CROSS &&
        !add_link(grouping, (Link){segment, index, hash_of_point(contact->points[0], grouping->rules.tolerance)}))
        return false;
    ContactSide own = contact_side(grouping->scene, segment),
                other = contact_side(grouping->scene, contact->segments[!side]);
    for (int end = 0; end < 2; end++) {
        uint32_t node = other.nodes[end];
        if (grouping->scene->nodes[node].degree < 2)
            continue;
        Vec3 center = end ? other.capsule.b : other.capsule.a;
        double radius = end ? other.capsule.rb : other.capsule.ra;
        Capsule ball = {center, center, radius, radius};
        if (pair_examine(&ball, &own.capsule, grouping->rules).kind != CONTACT_NONE &&
            !add_link(grouping, (Link){segment, index, node}))
            return false;
    }
    return true;
}

// Which site each contact is at, as disjoint sets. NULL when out of memory.
static uint32_t *join_contacts(const Scene *scene, const ContactList *contacts, PairRules rules)
{
    Grouping grouping = {.scene = scene,
                         .rules = rules,
                         .sets = disjoint_sets_create((uint32_t)contacts->count),
                         .uses = allocate_zeroed(scene->segment_slots, sizeof(uint8_t))};
    bool ok = grouping.sets && grouping.uses;
    for (size_t i = 0; ok && i < 2 * contacts->count; i++) {
        uint32_t segment = contacts->items[i / 2].segments[i % 2];
        if (!contact_side_is_soma(segment))
            grouping.uses[segment] = grouping.uses[segment] ? 2 : 1;
    }
    for (uint32_t i = 0; ok && i < contacts->count; i++)
        ok = link_side(&grouping, &contacts->items[i], i, 0) && link_side(&grouping, &contacts->items[i], i, 1);
    free(grouping.uses);
    free(grouping.links);
    index_table_release(&grouping.table);
    if (!ok)
        free(grouping.sets);
    return ok ? grouping.sets : NULL;
}

uint32_t *contact_sites_number(const Scene *scene, const ContactList *contacts, PairRules rules)
{
    uint32_t *site_of = join_contacts(scene, contacts, rules);
    if (site_of)
        disjoint_sets_number(site_of, (uint32_t)contacts->count);
    return site_of;
}

static bool outranks(const Contact *a, const Contact *b)
{
    return a->kind != b->kind ? a->kind < b->kind : a->gap < b->gap;
}

static void add_to_site(ContactSite *site, const Contact *contact)
{
    Box box = {vec3_min(contact->points[0], contact->points[1]), vec3_max(contact->points[0], contact->points[1])};
    box = box_grow(box, max_of(0, -contact->gap));
    site->box = site->pairs == 0 ? box : box_union(site->box, box);
    if (site->pairs++ == 0 || outranks(contact, &site->contact))
        site->contact = *contact;
}

// For each site, where it goes in a list that is ordered by kind.
static void order_by_kind(const ContactList *contacts, const uint32_t *site_of, uint32_t *order, uint32_t count)
{
    uint32_t next[CONTACT_KINDS + 1] = {0};
    for (uint32_t site = 0; site < count; site++)
        order[site] = CONTACT_NEAR;
    for (size_t i = 0; i < contacts->count; i++)
        if (contacts->items[i].kind < order[site_of[i]])
            order[site_of[i]] = contacts->items[i].kind;
    for (uint32_t site = 0; site < count; site++)
        next[order[site] + 1]++;
    for (int kind = 0; kind < CONTACT_KINDS; kind++)
        next[kind + 1] += next[kind];
    for (uint32_t site = 0; site < count; site++)
        order[site] = next[order[site]]++;
}

bool contact_sites_group(const Scene *scene, const ContactList *contacts, PairRules rules, ContactSiteList *sites,
                         Error *error)
{
    contact_site_list_release(sites);
    uint32_t *site_of = join_contacts(scene, contacts, rules);
    if (!site_of)
        return error_out_of_memory(error);
    uint32_t count = disjoint_sets_number(site_of, (uint32_t)contacts->count);
    uint32_t *order = allocate_zeroed(count, sizeof *order);
    sites->items = order ? allocate_zeroed(count, sizeof *sites->items) : NULL;
    if (sites->items) {
        sites->count = count;
        order_by_kind(contacts, site_of, order, count);
        for (size_t i = 0; i < contacts->count; i++)
            add_to_site(&sites->items[order[site_of[i]]], &contacts->items[i]);
    }
    free(order);
    free(site_of);
    return sites->items || error_out_of_memory(error);
}

void contact_site_list_release(ContactSiteList *sites)
{
    free(sites->items);
    *sites = (ContactSiteList){0};
}
