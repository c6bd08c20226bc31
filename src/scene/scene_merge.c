#include "scene/scene_merge.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"
#include "scene/color.h"
#include "scene/graph/scene_append.h"
#include "scene/group_names.h"
#include "scene/measure.h"
#include "scene/references.h"
#include "scene/scale.h"
#include "scene/tracing_offset.h"

#include <string.h>

static const uint32_t first_colors[] = {0xe8743b, 0x3f9be0, 0x5fc46a, 0xd862c8, 0xf0c840, 0x40c8c0, 0x9a7bea, 0xe5546b};

typedef struct {
    uint32_t count;
    bool taken[COUNT_OF(first_colors)];
} UsedColors;

typedef struct {
    uint32_t nodes, segments, faces;
} Slots;

// A scene, and what is known of it so far, so that adding a file takes time in proportion to that file.
typedef struct {
    Scene *scene;
    IndexTable ids;   // of the first ids.count nodes, which is as many as have been needed
    IndexTable stems; // the groups' slots, by their names up to any '/'
    UsedColors colors;
    bool has_cut_or_paint;
    Box solids; // around what adds, among these first slots:
    Slots boxed;
} Merger;

typedef struct {
    const Scene *scene;
    int64_t id;
    Span stem;
} Key;

static bool id_matches(const void *key, uint32_t node)
{
    const Key *wanted = key;
    return wanted->scene->nodes[node].data.id == wanted->id;
}

static bool has_indexed_id(const Merger *merger, const Scene *file, int64_t shift)
{
    for (uint32_t node = 0; node < file->node_slots; node++) {
        Key key = {merger->scene, .id = id_shifted(file->nodes[node].data.id, shift)};
        if (key.id <= merger->scene->highest_id &&
            index_table_find(&merger->ids, index_hash(0, (uint64_t)key.id), id_matches, &key) != NO_INDEX)
            return true;
    }
    return false;
}

// Most files clash with the first one, and lie above every id once they are shifted. Neither needs a whole index.
// Removed nodes count, as an undo may bring them back. False when out of memory.
static bool find_clash(Merger *merger, const Scene *file, int64_t shift, bool *clash)
{
    const Scene *scene = merger->scene;
    bool is_above = true;
    for (uint32_t node = 0; is_above && node < file->node_slots; node++)
        is_above = id_shifted(file->nodes[node].data.id, shift) > scene->highest_id;
    *clash = !is_above && has_indexed_id(merger, file, shift);
    if (is_above || *clash)
        return true;
    for (uint32_t node = (uint32_t)merger->ids.count; node < scene->node_slots; node++)
        if (!index_table_add(&merger->ids, index_hash(0, (uint64_t)scene->nodes[node].data.id), node))
            return false;
    *clash = has_indexed_id(merger, file, shift);
    return true;
}

// The next multiple of a power of ten that the file's own ids fit below, so that node 12 becomes 30012.
static int64_t round_shift(const Scene *scene, const Scene *file)
{
    int64_t step = 10;
    while (step <= file->highest_id && step <= INT64_MAX / 10)
        step *= 10;
    return id_shifted(scene->highest_id - scene->highest_id % step, step);
}

static bool choose_id_shift(Merger *merger, const Scene *file, int64_t *shift)
{
    *shift = 0;
    bool clash;
    // The round shift can still clash, with negative ids or ones near the limit. Then try large arbitrary ones.
    for (int tries = 0; find_clash(merger, file, *shift, &clash); tries++) {
        if (!clash)
            return true;
        *shift = tries == 0 ? round_shift(merger->scene, file) : id_shifted(*shift, INT64_C(1000000000000037));
    }
    return false;
}

static Span stem_of(const Scene *scene, uint32_t slot)
{
    return span_before(span_of(scene_group_name(scene, slot)), '/');
}

static uint64_t hash_of_stem(Span stem)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < stem.size; i++)
        hash = index_hash(hash, (unsigned char)stem.bytes[i]);
    return hash;
}

static bool stem_matches(const void *key, uint32_t slot)
{
    const Key *wanted = key;
    return span_equal(stem_of(wanted->scene, slot), wanted->stem);
}

static bool has_stem(const Merger *merger, Span stem)
{
    return index_table_find(&merger->stems, hash_of_stem(stem), stem_matches, &(Key){merger->scene, .stem = stem}) !=
           NO_INDEX;
}

// A name that is taken gets a number, starting from how many groups' names begin with it.
static Message unused_stem(const Merger *merger, const char *path)
{
    Message stem = group_name_of_file(path), name = stem;
    if (!has_stem(merger, span_of(stem.text)))
        return stem;
    const Scene *scene = merger->scene;
    size_t size = strlen(stem.text);
    uint32_t number = 1;
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        number += strncmp(scene_group_name(scene, scene->settings.group_order[place]), stem.text, size) == 0;
    while (has_stem(merger, span_of(name.text)))
        name = message_format("%s-%u", stem.text, number++);
    return name;
}

static void use_color(UsedColors *colors, const SceneGroup *group)
{
    colors->count += group->has_color;
    for (size_t i = 0; i < COUNT_OF(first_colors); i++)
        colors->taken[i] = colors->taken[i] || group->color == first_colors[i];
}

static uint32_t next_color(const UsedColors *colors)
{
    for (size_t i = 0; i < COUNT_OF(first_colors); i++)
        if (!colors->taken[i])
            return first_colors[i];
    double hue = 2.399963 * colors->count, third = 2.094395; // The golden angle keeps neighbours apart.
    return color_from_linear(
        (Vec3){0.4 + 0.35 * cos(hue), 0.4 + 0.35 * cos(hue - third), 0.4 + 0.35 * cos(hue + third)});
}

uint32_t scene_next_file_color(const Scene *scene)
{
    UsedColors colors = {0};
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        use_color(&colors, &scene->groups[scene->settings.group_order[place]]);
    return next_color(&colors);
}

// False when out of memory.
static bool index_group(Merger *merger, uint32_t slot)
{
    use_color(&merger->colors, &merger->scene->groups[slot]);
    merger->has_cut_or_paint |= merger->scene->groups[slot].op != GROUP_ADD;
    Span stem = stem_of(merger->scene, slot);
    return has_stem(merger, stem) || index_table_add(&merger->stems, hash_of_stem(stem), slot);
}

static void merger_release(Merger *merger)
{
    index_table_release(&merger->ids);
    index_table_release(&merger->stems);
}

// Stores the new names of a file's groups, and the heading for its notes, in the scene's text.
static bool prepare_groups(Scene *scene, const Scene *file, Message stem, uint32_t *names, uint32_t *heading)
{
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

// Of the parts of the groups with this op, from these slots on. `plane` may be NULL.
static Extent extent_from(const Scene *scene, Slots first, GroupOp op, const ScenePlane *plane)
{
    Extent extent = {box_empty(), -INFINITY};
    for (uint32_t slot = first.nodes; slot < scene->node_slots; slot++) {
        const Node *node = &scene->nodes[slot];
        if (node_is_lone(node) && scene->groups[node->data.style.group].op == op)
            extend(&extent, &scene->groups[node->data.style.group], node->data.position, node->data.style.radius,
                   plane);
    }
    for (uint32_t s = first.segments; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        const SceneGroup *group = &scene->groups[segment->style.group];
        for (int end = 0; end < 2 && segment->alive && group->op == op; end++)
            extend(&extent, group, scene->nodes[segment->nodes[end]].data.position, scene_segment_radius(scene, s, end),
                   plane);
    }
    for (uint32_t f = first.faces; f < scene->face_slots; f++) {
        const Face *face = &scene->faces[f];
        const SceneGroup *group = &scene->groups[face->style.group];
        for (int corner = 0; corner < 3 && face->alive && group->op == op; corner++)
            extend(&extent, group, scene->nodes[face->nodes[corner]].data.position, scene_face_radius(scene, f, corner),
                   plane);
    }
    return extent;
}

static Extent extent_of(const Scene *scene, GroupOp op, const ScenePlane *plane)
{
    return extent_from(scene, (Slots){0}, op, plane);
}

static Box box_of_solids(Merger *merger)
{
    const Scene *scene = merger->scene;
    merger->solids = box_union(merger->solids, extent_from(scene, merger->boxed, GROUP_ADD, NULL).box);
    merger->boxed = (Slots){scene->node_slots, scene->segment_slots, scene->face_slots};
    return merger->solids;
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
        if (!has_plane(other, plane) && extent_of(other, GROUP_ADD, plane).beyond > 0)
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

static bool add_references(Scene *scene, const Scene *file, const char *path, Warnings warnings)
{
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++) {
        uint32_t own = file->settings.references[view].path, taken = scene->settings.references[view].path;
        if (own && !taken && !scene_import_reference(scene, file, view))
            return false;
        if (own && taken && strcmp(scene_text(file, own), scene_text(scene, taken)) != 0)
            warnings_add(warnings, "%s: its %s reference picture is left out, as the scene has one", path,
                         reference_view_name(view));
    }
    return true;
}

// A file of nothing but cuts or paint is there to work on the others, so it stays last.
static bool goes_first(const Merger *merger, const Scene *file)
{
    return (groups_have_op(file, GROUP_CUT) || groups_have_op(file, GROUP_PAINT)) && !merger->has_cut_or_paint &&
           !box_is_empty(extent_of(file, GROUP_ADD, NULL).box);
}

static bool may_reach_others(Merger *merger, const Scene *file, GroupOp op)
{
    return groups_have_op(file, op) && !goes_first(merger, file) &&
           box_overlaps(extent_of(file, op, NULL).box, box_of_solids(merger));
}

static void warn_of_carving(Merger *merger, const Scene *file, const char *path, Warnings warnings)
{
    const Scene *scene = merger->scene;
    if (may_reach_others(merger, file, GROUP_CUT))
        warnings_add(warnings, "%s: its cuts may carve the other files too, as a cut carves every group before it",
                     path);
    if (may_reach_others(merger, file, GROUP_PAINT))
        warnings_add(warnings, "%s: its paint may colour the other files too, as paint colours every group before it",
                     path);
    if (scene->settings.plane_count < SCENE_MAX_PLANES && planes_reach(file, scene))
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
        if (!group->has_color && group->op == GROUP_ADD) {
            group->has_color = true;
            group->color = color;
        }
        if (first)
            scene->settings.group_order[place] = (uint16_t)(first_slot + place);
    }
}

static bool add_file(Merger *merger, const Scene *file, const char *path, Warnings warnings, Error *error)
{
    Scene *scene = merger->scene;
    uint32_t names[SCENE_MAX_GROUPS] = {0}, heading, color = next_color(&merger->colors);
    AppendOptions options = {0};
    if (!choose_id_shift(merger, file, &options.id_shift) ||
        !prepare_groups(scene, file, unused_stem(merger, path), names, &heading))
        return error_set(error, "%s: out of memory", path);
    warn_of_carving(merger, file, path, warnings);
    bool first = goes_first(merger, file);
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
    if (!add_references(scene, file, path, warnings))
        warnings_add(warnings, "%s: out of memory, so its reference pictures are left out", path);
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
    for (uint32_t f = 0; f < file->face_slots; f++)
        if (file->faces[f].alive && !file->groups[file->faces[f].style.group].hidden)
            return;
    for (const Node *node = file->nodes; node && node < file->nodes + file->node_slots; node++)
        if (node_is_lone(node) && !file->groups[node->data.style.group].hidden)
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
    Merger merger = {scene, .solids = box_empty()};
    bool ok = true;
    for (uint32_t place = 0; ok && place < scene->settings.group_count; place++)
        ok = index_group(&merger, scene->settings.group_order[place]);
    ok = ok ? add_file(&merger, file, path, warnings, error) : error_set(error, "%s: out of memory", path);
    merger_release(&merger);
    return ok;
}

// `common` is the unit of the files before it that have one.
static bool align_unit(Unit common, Scene *file, const char *path, Warnings warnings, Error *error)
{
    Unit own = file->settings.unit;
    if (own == UNIT_UNKNOWN || common == UNIT_UNKNOWN || own == common)
        return true;
    Error why;
    if (!scene_convert_unit(file, common, &why))
        return error_set(error, "%s: %s", path, why.text);
    warnings_add(warnings, "%s: %s", path, scene_conversion_phrase(own, common).text);
    return true;
}

static bool align_origin(Vec3 origin, Scene *file, const char *path, Error *error)
{
    Error why;
    return tracing_offset_apply(file, origin, &why) || error_set(error, "%s: %s", path, why.text);
}

static void warn_of_unknown_unit(const char *path, Unit unit, Warnings warnings)
{
    warnings_add(warnings, "%s is in %s, and is not scaled, as the scene that it joins has no unit", path,
                 unit_plural(unit));
}

bool scene_align_file(const Scene *scene, Scene *file, const char *path, Warnings warnings, Error *error)
{
    if (scene->settings.unit == UNIT_UNKNOWN && file->settings.unit != UNIT_UNKNOWN && scene->node_count > 0)
        warn_of_unknown_unit(path, file->settings.unit, warnings);
    Vec3 origin, own;
    if (!align_unit(scene->settings.unit, file, path, warnings, error))
        return false;
    if (!tracing_offset_find(scene, &origin) || !tracing_offset_find(file, &own) || vec3_equal(own, origin))
        return true;
    warnings_add(warnings, "%s is moved by the difference of its # OFFSET from the scene's", path);
    return align_origin(origin, file, path, error);
}

static bool align_files(MergeRequest request, Error *error)
{
    Unit unit = UNIT_UNKNOWN;
    Vec3 origin = {0, 0, 0}, own;
    const char *first_tracing = NULL;
    size_t moved = 0;
    for (size_t i = 0; i < request.count; i++) {
        Scene *file = request.files[i];
        if (i > 0 && unit == UNIT_UNKNOWN && file->settings.unit != UNIT_UNKNOWN)
            warn_of_unknown_unit(request.paths[i], file->settings.unit, request.warnings);
        unit = unit == UNIT_UNKNOWN ? file->settings.unit : unit;
        if (!align_unit(unit, file, request.paths[i], request.warnings, error))
            return false;
        if (!tracing_offset_find(file, &own))
            continue;
        if (!first_tracing) {
            first_tracing = request.paths[i];
            origin = own;
        }
        moved += !vec3_equal(own, origin);
        if (!align_origin(origin, file, request.paths[i], error))
            return false;
    }
    if (moved > 0)
        warnings_add(request.warnings, "moved %zu %s by the difference of %s # OFFSET from that of %s", moved,
                     moved == 1 ? "tracing" : "tracings", moved == 1 ? "its" : "their", first_tracing);
    return true;
}

Scene *scene_merge(MergeRequest request, Error *error)
{
    if (!align_files(request, error))
        return NULL;
    Scene *scene = scene_create_groupless();
    if (!scene) {
        error_write(error, "out of memory");
        return NULL;
    }
    scene->settings.blend = request.files[0]->settings.blend;
    scene->settings.unit = request.files[0]->settings.unit;
    scene->settings.has_sun = request.files[0]->settings.has_sun;
    scene->settings.sun_azimuth = request.files[0]->settings.sun_azimuth;
    scene->settings.sun_elevation = request.files[0]->settings.sun_elevation;
    bool any_radii = false;
    for (size_t i = 0; i < request.count; i++) {
        any_radii = any_radii || scene_has_radii(request.files[i]);
        scene->settings.z_up = scene->settings.z_up || request.files[i]->settings.z_up;
    }
    Merger merger = {scene, .solids = box_empty()};
    bool ok = true;
    for (size_t i = 0; ok && i < request.count; i++) {
        if (request.for_drawing && any_radii && lacks_radii(request.files[i]))
            give_default_radius(request.files[i], request.paths[i], request.warnings);
        uint32_t slot = scene->group_slots;
        ok = add_file(&merger, request.files[i], request.paths[i], request.warnings, error);
        for (; ok && slot < scene->group_slots; slot++)
            ok = index_group(&merger, slot) || error_out_of_memory(error);
    }
    merger_release(&merger);
    if (!ok)
        scene_destroy(scene);
    return ok ? scene : NULL;
}
