#include "scene/scene_merge.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"
#include "scene/color.h"
#include "scene/graph/scene_append.h"
#include "scene/group_names.h"
#include "scene/measure.h"

#include <string.h>

typedef struct {
    const Scene *file;
    int64_t id;
} IdKey;

static bool id_matches(const void *key, uint32_t node)
{
    const IdKey *wanted = key;
    return wanted->file->nodes[node].data.id == wanted->id;
}

// Removed nodes count, as an undo may bring them back.
static bool ids_clash(const Scene *scene, const Scene *file, const IndexTable *file_ids, int64_t shift)
{
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        IdKey key = {file, id_unshifted(scene->nodes[node].data.id, shift)};
        if (index_table_find(file_ids, index_hash(0, (uint64_t)key.id), id_matches, &key) != NO_INDEX)
            return true;
    }
    return false;
}

// The next multiple of a power of ten that the file's own ids fit below, so that node 12 becomes 30012.
static int64_t round_shift(const Scene *scene, const Scene *file)
{
    int64_t step = 10;
    while (step <= file->highest_id && step <= INT64_MAX / 10)
        step *= 10;
    return id_shifted(scene->highest_id - scene->highest_id % step, step);
}

static bool choose_id_shift(const Scene *scene, const Scene *file, int64_t *shift)
{
    IndexTable ids = {0};
    bool ok = true;
    for (uint32_t node = 0; ok && scene->node_slots > 0 && node < file->node_slots; node++)
        ok = index_table_add(&ids, index_hash(0, (uint64_t)file->nodes[node].data.id), node);
    *shift = 0;
    // The round shift can still clash, with negative ids or ones near the limit. Then try large arbitrary ones.
    for (int tries = 0; ok && ids_clash(scene, file, &ids, *shift); tries++)
        *shift = tries == 0 ? round_shift(scene, file) : id_shifted(*shift, INT64_C(1000000000000037));
    index_table_release(&ids);
    return ok;
}

// How many groups are called `stem`, or `stem/` and more. With `loosely`, how many start with it.
static uint32_t count_named(const Scene *scene, const char *stem, bool loosely)
{
    uint32_t count = 0;
    size_t size = strlen(stem);
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        const char *name = scene_group_name(scene, scene->settings.group_order[place]);
        count += strncmp(name, stem, size) == 0 && (loosely || !name[size] || name[size] == '/');
    }
    return count;
}

static Message unused_stem(const Scene *scene, const char *path)
{
    Message stem = group_name_of_file(path), name = stem;
    for (uint32_t number = count_named(scene, stem.text, true) + 1; count_named(scene, name.text, false) > 0; number++)
        name = message_format("%s-%u", stem.text, number);
    return name;
}

uint32_t scene_next_file_color(const Scene *scene)
{
    static const uint32_t first[] = {0xe8743b, 0x3f9be0, 0x5fc46a, 0xd862c8, 0xf0c840, 0x40c8c0, 0x9a7bea, 0xe5546b};
    uint32_t used = 0;
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        used += scene->groups[scene->settings.group_order[place]].has_color;
    for (uint32_t i = 0; i < COUNT_OF(first); i++) {
        bool taken = false;
        for (uint32_t place = 0; place < scene->settings.group_count; place++)
            taken = taken || scene->groups[scene->settings.group_order[place]].color == first[i];
        if (!taken)
            return first[i];
    }
    double hue = 2.399963 * used, third = 2.094395; // The golden angle keeps neighbours apart.
    return color_from_linear(
        (Vec3){0.4 + 0.35 * cos(hue), 0.4 + 0.35 * cos(hue - third), 0.4 + 0.35 * cos(hue + third)});
}

// Stores the new names of a file's groups, and the heading for its notes, in the scene's text.
static bool prepare_groups(Scene *scene, const Scene *file, const char *path, uint32_t *names, uint32_t *heading)
{
    Message stem = unused_stem(scene, path);
    Text text = {0};
    bool ok = true;
    for (uint32_t place = 0; ok && place < file->settings.group_count; place++) {
        const char *own = scene_group_name(file, file->settings.group_order[place]);
        bool whole = file->settings.group_count == 1 || strcmp(own, "main") == 0;
        text.size = 0;
        text_printf(&text, "%s%s%s", stem.text, whole ? "" : "/", whole ? "" : own);
        ok = !text.failed && scene_store_text(scene, text.bytes, text.size, &names[place]);
    }
    text.size = 0;
    text_printf(&text, "[%s]", stem.text);
    ok = ok && !text.failed && scene_store_text(scene, text.bytes, text.size, heading) &&
         ARRAY_RESERVE(scene->notes, scene->note_capacity, scene->note_count + file->note_count + 1);
    text_release(&text);
    return ok;
}

typedef struct {
    Box box;
    double beyond; // how far past the plane they reach
} Extent;

static void extend(Extent *extent, const SceneGroup *group, Vec3 center, double radius, const ScenePlane *plane)
{
    extent->box = box_union(extent->box, box_of_sphere(center, radius + group->soft));
    if (plane)
        extent->beyond =
            max_of(extent->beyond, vec3_dot(vec3_normalize(plane->normal), center) + radius - plane->offset);
}

// Of the capsules that cut, or of those that add. `plane` may be NULL.
static Extent extent_of(const Scene *scene, bool cut, const ScenePlane *plane)
{
    Extent extent = {box_empty(), -INFINITY};
    for (const Node *node = scene->nodes; node != scene->nodes + scene->node_slots; node++)
        if (node->alive && node->degree == 0 && scene->groups[node->data.style.group].cut == cut)
            extend(&extent, &scene->groups[node->data.style.group], node->data.position, node->data.style.radius,
                   plane);
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        const SceneGroup *group = &scene->groups[segment->style.group];
        for (int end = 0; end < 2 && segment->alive && group->cut == cut; end++)
            extend(&extent, group, scene->nodes[segment->nodes[end]].data.position, scene_segment_radius(scene, s, end),
                   plane);
    }
    return extent;
}

static bool has_plane(const Scene *scene, const ScenePlane *plane)
{
    for (uint32_t i = 0; i < scene->settings.plane_count; i++)
        if (vec3_equal(scene->settings.planes[i].normal, plane->normal) &&
            scene->settings.planes[i].offset == plane->offset)
            return true;
    return false;
}

static bool planes_reach(const Scene *owner, const Scene *other)
{
    for (const ScenePlane *plane = owner->settings.planes; plane < owner->settings.planes + owner->settings.plane_count;
         plane++)
        if (!has_plane(other, plane) && extent_of(other, false, plane).beyond > 0)
            return true;
    return false;
}

static void add_planes(Scene *scene, const Scene *file, const char *path, Warnings warnings)
{
    for (const ScenePlane *plane = file->settings.planes; plane < file->settings.planes + file->settings.plane_count;
         plane++) {
        if (has_plane(scene, plane))
            continue;
        if (scene->settings.plane_count == SCENE_MAX_PLANES) {
            warnings_add(warnings, "%s: its planes past the limit of %d in a scene are left out", path,
                         SCENE_MAX_PLANES);
            return;
        }
        scene->settings.planes[scene->settings.plane_count++] = *plane;
    }
}

// A file of nothing but cuts is there to carve the others, so it stays last.
static bool goes_first(const Scene *scene, const Scene *file)
{
    return groups_have_cut(file) && !groups_have_cut(scene) && !box_is_empty(extent_of(file, false, NULL).box);
}

static void warn_of_carving(const Scene *scene, const Scene *file, const char *path, Warnings warnings)
{
    if (groups_have_cut(file) && !goes_first(scene, file) &&
        box_overlaps(extent_of(file, true, NULL).box, extent_of(scene, false, NULL).box))
        warnings_add(warnings, "%s: its cuts may carve the other files too, as a cut carves every group before it",
                     path);
    if (planes_reach(file, scene))
        warnings_add(warnings, "%s: its planes cut the other files too, as a plane cuts the whole scene", path);
    if (planes_reach(scene, file))
        warnings_add(warnings, "%s: the scene's planes cut this file too, as a plane cuts the whole scene", path);
}

// Names and colours the groups that were just appended, and moves them to the front if `first`.
static void finish_groups(Scene *scene, const Scene *file, const uint32_t *names, uint32_t color, bool first)
{
    uint32_t count = file->settings.group_count, first_slot = scene->group_slots - count;
    if (first)
        memmove(scene->settings.group_order + count, scene->settings.group_order,
                (scene->settings.group_count - count) * sizeof *scene->settings.group_order);
    for (uint32_t place = 0; place < count; place++) {
        SceneGroup *group = &scene->groups[first_slot + place];
        group->name = names[place];
        if (!group->has_blend && file->settings.blend != scene->settings.blend) {
            group->has_blend = true;
            group->blend = file->settings.blend;
        }
        if (!group->has_color && !group->cut) {
            group->has_color = true;
            group->color = color;
        }
        if (first)
            scene->settings.group_order[place] = (uint16_t)(first_slot + place);
    }
}

static bool add_file(Scene *scene, const Scene *file, const char *path, Warnings warnings, Error *error)
{
    uint32_t names[SCENE_MAX_GROUPS] = {0}, heading, color = scene_next_file_color(scene);
    AppendOptions options = {0};
    if (!choose_id_shift(scene, file, &options.id_shift) || !prepare_groups(scene, file, path, names, &heading))
        return error_set(error, "%s: out of memory", path);
    warn_of_carving(scene, file, path, warnings);
    bool first = goes_first(scene, file);
    size_t note_count = scene->note_count;
    if (file->note_count > 0)
        scene->notes[scene->note_count++] = heading;
    Error why;
    if (!scene_append(scene, file, options, &why)) {
        scene->note_count = note_count;
        return error_set(error, "%s: %s", path, why.text);
    }
    finish_groups(scene, file, names, color, first);
    add_planes(scene, file, path, warnings);
    return true;
}

static bool lacks_radii(const Scene *scene)
{
    return scene->node_count > 0 && !scene_has_radii(scene);
}

static void give_default_radius(Scene *file, const char *path, Warnings warnings)
{
    double radius = scene_default_radius(file);
    scene_set_all_radii(file, radius);
    warnings_add(warnings, "%s: no radii, unlike the other files: using %.3g", path, radius);
}

static void show_if_all_hidden(Scene *file)
{
    for (uint32_t s = 0; s < file->segment_slots; s++)
        if (file->segments[s].alive && !file->groups[file->segments[s].style.group].hidden)
            return;
    for (const Node *node = file->nodes; node != file->nodes + file->node_slots; node++)
        if (node->alive && node->degree == 0 && !file->groups[node->data.style.group].hidden)
            return;
    for (uint32_t slot = 0; slot < file->group_slots; slot++)
        file->groups[slot].hidden = false;
}

bool scene_add_file(Scene *scene, Scene *file, const char *path, Warnings warnings, Error *error)
{
    show_if_all_hidden(file);
    if (scene_has_radii(scene) && lacks_radii(file))
        give_default_radius(file, path, warnings);
    if (lacks_radii(scene) && scene_has_radii(file))
        warnings_add(warnings, "%s has radii, so the nodes that have none are no longer drawn with a default radius",
                     path);
    return add_file(scene, file, path, warnings, error);
}

Scene *scene_merge(MergeRequest request, Error *error)
{
    Scene *scene = scene_create_groupless();
    if (!scene) {
        error_write(error, "out of memory");
        return NULL;
    }
    scene->settings.blend = request.files[0]->settings.blend;
    bool any_radii = false;
    for (size_t i = 0; i < request.count; i++) {
        any_radii = any_radii || scene_has_radii(request.files[i]);
        scene->settings.z_up = scene->settings.z_up || request.files[i]->settings.z_up;
    }
    for (size_t i = 0; i < request.count; i++) {
        if (request.for_drawing && any_radii && lacks_radii(request.files[i]))
            give_default_radius(request.files[i], request.paths[i], request.warnings);
        if (!add_file(scene, request.files[i], request.paths[i], request.warnings, error)) {
            scene_destroy(scene);
            return NULL;
        }
    }
    return scene;
}
