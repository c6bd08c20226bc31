#include "cli/commands/check_table.h"

#include "base/text/number.h"
#include "contact/contact_sites.h"
#include "geom/gap.h"
#include "io/csv/csv_text.h"
#include "scene/graph/root_paths.h"
#include "scene/graph/scene_extract.h"

#include <inttypes.h>
#include <stdio.h>

static void append_side(Text *row, const Scene *scene, const RootPaths *paths, const Contact *contact, int which)
{
    ContactSide side = contact_side(scene, contact->segments[which]);
    text_append(row, ",");
    csv_append_text(row, scene_group_name(scene, side.group));
    Vec3 point = contact->kind == CONTACT_OVERLAP ? contact_center(contact) : contact->points[which];
    double to_root = INFINITY;
    for (int end = 0; end < 2; end++) {
        text_printf(row, ",%" PRId64, scene_own_id(scene, side.nodes[end], side.group));
        double to_end = vec3_length_unflushed(vec3_sub(point, end ? side.capsule.b : side.capsule.a));
        to_root = min_of(to_root, paths->distances[side.nodes[end]] + to_end);
    }
    const NodeStyle *child = &scene->nodes[side.nodes[1]].data.style;
    text_append(row, ",");
    if (child->has_type)
        text_printf(row, "%" PRId32, child->type);
    text_printf(row, ",%s", number_text(contact_side_is_soma(contact->segments[which]) ? 0 : to_root).text);
}

static bool print_row(const Scene *scene, const RootPaths *paths, const ContactSite *place)
{
    const Contact *contact = &place->contact;
    Text row = {0};
    text_append(&row, contact_kind_name(contact->kind));
    for (int axis = 0; axis < 3; axis++)
        text_printf(&row, ",%s", number_text(vec3_component(contact_center(contact), axis)).text);
    text_printf(&row, ",%s,%zu", number_text(contact->gap).text, place->pairs);
    // The earlier group comes first, so that of two files each has its own columns.
    int first = contact_side(scene, contact->segments[1]).group < contact_side(scene, contact->segments[0]).group;
    append_side(&row, scene, paths, contact, first);
    append_side(&row, scene, paths, contact, !first);
    bool ok = !row.failed;
    if (ok)
        printf("%s\n", row.bytes);
    text_release(&row);
    return ok;
}

bool check_table_print(const Scene *scene, const ContactList *contacts, PairRules rules, Error *error)
{
    ContactSiteList places = {0};
    RootPaths paths = {0};
    bool ok = contact_sites_group(scene, contacts, rules, &places, NULL) &&
              (places.count == 0 || root_paths_find(&paths, scene));
    if (ok)
        printf("kind,x,y,z,gap,pairs,group1,parent1,child1,type1,distance1,group2,parent2,child2,type2,distance2\n");
    for (size_t i = 0; ok && i < places.count; i++)
        ok = print_row(scene, &paths, &places.items[i]);
    root_paths_release(&paths);
    contact_site_list_release(&places);
    return ok || error_out_of_memory(error);
}
