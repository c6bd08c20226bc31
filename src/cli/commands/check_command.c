// segmarch check: where segments overlap, cross, collide or come near each other.
#include "base/text/number.h"
#include "cli/commands/check_table.h"
#include "cli/console.h"
#include "cli/contact_flags.h"
#include "cli/json.h"
#include "cli/scene_input.h"
#include "contact/contact_sites.h"
#include "geom/gap.h"
#include "scene/graph/scene_extract.h"
#include "scene/group_names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { JSON, CSV, TOLERANCE, CLEARANCE, BETWEEN, LIMIT };

static int64_t id_at(const Scene *scene, const Contact *contact, int side, int end)
{
    ContactSide own = contact_side(scene, contact->segments[side]);
    return scene_own_id(scene, own.nodes[end], own.group);
}

static const char *group_at(const Scene *scene, const Contact *contact, int side)
{
    return scene_group_name(scene, contact_side(scene, contact->segments[side]).group);
}

static void print_json_contact(const Scene *scene, const Contact *contact, bool with_groups)
{
    printf("{\"kind\": \"%s\", \"segments\": [[%" PRId64 ", %" PRId64 "], [%" PRId64 ", %" PRId64 "]], \"points\": [",
           contact_kind_name(contact->kind), id_at(scene, contact, 0, 0), id_at(scene, contact, 0, 1),
           id_at(scene, contact, 1, 0), id_at(scene, contact, 1, 1));
    json_print_point(contact->points[0]);
    if (contact->kind != CONTACT_CROSS) {
        printf(", ");
        json_print_point(contact->points[1]);
    }
    printf("], \"gap\": ");
    json_print_number(contact->gap);
    for (int side = 0; with_groups && side < 2; side++) {
        printf(side == 0 ? ", \"groups\": [" : ", ");
        json_print_string(group_at(scene, contact, side));
    }
    printf(with_groups ? "]}" : "}");
}

static void print_json(const Scene *scene, const ContactList *contacts, bool with_groups)
{
    printf("{\"counts\": {");
    for (ContactKind kind = 0; kind < CONTACT_NONE; kind++)
        printf("%s\"%s\": %zu", kind > 0 ? ", " : "", contact_kind_name(kind), contacts->counts[kind]);
    printf("}, \"truncated\": %s,\n \"contacts\": [", contacts->truncated ? "true" : "false");
    for (size_t i = 0; i < contacts->count; i++) {
        printf(i > 0 ? ",\n  " : "\n  ");
        print_json_contact(scene, &contacts->items[i], with_groups);
    }
    printf("]}\n");
}

// To about a ten-thousandth of a segment's length, however far from the origin it is.
static void print_point(Vec3 point, double length)
{
    double step = pow(10, floor(log10(max_of(length, 1e-290))) - 4);
    for (int axis = 0; axis < 3; axis++) {
        double value = vec3_component(point, axis);
        int digits = (int)clamp(ceil(log10(fabs(value) / step + 1)), 1, 17);
        char rounded[32];
        (void)snprintf(rounded, sizeof rounded, "%.*g", digits, fabs(value) < 0.5 * step ? 0 : value);
        printf("%s%s", axis == 0 ? "(" : ", ", number_text(strtod(rounded, NULL)).text);
    }
    printf(")");
}

static void print_place(const Scene *scene, const ContactSite *place)
{
    const Contact *contact = &place->contact;
    double length = 0;
    for (int side = 0; side < 2; side++) {
        Capsule capsule = contact_side(scene, contact->segments[side]).capsule;
        double own = contact_side_is_soma(contact->segments[side])
                         ? capsule.ra
                         : vec3_length_unflushed(vec3_sub(capsule.a, capsule.b));
        length = length > 0 && own > 0 ? min_of(length, own) : max_of(length, own);
    }
    printf("%-7s  ", contact_kind_name(contact->kind));
    for (int side = 0; side < 2; side++) {
        if (scene->settings.group_count > 1)
            printf("%s ", group_at(scene, contact, side));
        printf("%" PRId64 "-%" PRId64 "%s", id_at(scene, contact, side, 0), id_at(scene, contact, side, 1),
               side == 0 ? " and " : "");
    }
    if (contact->kind == CONTACT_OVERLAP) {
        printf(" from ");
        print_point(contact->points[0], length);
        printf(" to ");
        print_point(contact->points[1], length);
    } else {
        printf(" at ");
        print_point(contact_center(contact), length);
    }
    if (contact->kind >= CONTACT_COLLIDE)
        printf(", gap %.4g", contact->gap);
    if (place->pairs > 1)
        printf(", with %zu more pair%s", place->pairs - 1, place->pairs == 2 ? "" : "s");
    printf("\n");
}

static bool print_report(const Scene *scene, const ContactList *contacts, PairRules rules, Error *error)
{
    ContactSiteList places = {0};
    if (!contact_sites_group(scene, contacts, rules, &places, error))
        return false;
    size_t counts[CONTACT_KINDS] = {0};
    for (size_t i = 0; i < places.count; i++) {
        print_place(scene, &places.items[i]);
        counts[places.items[i].contact.kind]++;
    }
    if (places.count == 0) {
        printf("No contacts.\n");
    } else {
        printf("%zu place%s", places.count, places.count == 1 ? "" : "s");
        const char *separator = " (";
        for (ContactKind kind = 0; kind < CONTACT_NONE; kind++) {
            if (counts[kind] > 0) {
                printf("%s%zu %s", separator, counts[kind], contact_kind_name(kind));
                separator = ", ";
            }
        }
        printf(") from %s%zu pair%s of segments.\n", contacts->truncated ? "the first " : "", contacts->count,
               contacts->count == 1 ? "" : "s");
    }
    contact_site_list_release(&places);
    return true;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const FlagValue *values = arguments->values;
    if (values[JSON].given && values[CSV].given) {
        error_write(error, "--json and --csv cannot be used together");
        return STATUS_ERROR;
    }
    Scene *scene = scene_input_load_for(arguments, INPUT_TO_MEASURE, error).scene;
    if (!scene)
        return STATUS_ERROR;
    ContactList contacts = {0};
    PairRules rules = contact_flags_rules(scene, values[TOLERANCE], values[CLEARANCE]);
    ContactSearch search = {rules, (size_t)values[LIMIT].number, .between = values[BETWEEN].given};
    if (search.between && scene->settings.group_count == 1)
        console_note("--between: there is only one group, so no contact is between two");
    bool ok = contact_flags_search(scene, search, &contacts, error);
    if (ok && values[JSON].given)
        print_json(scene, &contacts,
                   search.between || scene->settings.group_count > 1 ||
                       !group_is_plain(scene, scene->settings.group_order[0]));
    else if (ok && values[CSV].given)
        ok = check_table_print(scene, &contacts, rules, error);
    else if (ok)
        ok = print_report(scene, &contacts, rules, error);
    ExitStatus status = !ok ? STATUS_ERROR : contacts.count > 0 ? STATUS_CONTACTS : STATUS_OK;
    contact_list_release(&contacts);
    scene_destroy(scene);
    return status;
}

_Static_assert(CONTACT_DEFAULT_LIMIT == 1000000, "the default of --limit below is this number");

const Command check_command = {
    .name = "check",
    .operands = {"FILE..."},
    .summary = "List where segments overlap, cross or collide",
    .details =
        "Axes that share a stretch overlap, and axes that meet cross. Otherwise capsules that cut into each other "
        "collide, and those closer than the clearance are near. Joints, cuts and hidden groups are left out.\n"
        "The text report has a line for each place, naming segments by the ids that their own file gives their nodes. "
        "JSON lists every pair. "
        "The exit status is 1 when there are contacts.",
    .example = "segmarch check neuron.swc --clearance 0.5",
    .reads_scene = true,
    .flags =
        {
            [JSON] = {"json", FLAG_SWITCH, .help = "Print JSON"},
            [CSV] = {"csv", FLAG_SWITCH, .help = "Print a table with a row for each place"},
            [TOLERANCE] = TOLERANCE_FLAG,
            [CLEARANCE] = CLEARANCE_FLAG,
            [BETWEEN] = {"between", FLAG_SWITCH, .help = "Only contacts between different groups, or files"},
            [LIMIT] = {"limit", FLAG_COUNT, "N", "Stop at this many contacts", .fallback = "1000000", .limit = 4e9},
        },
    .run = run,
};
