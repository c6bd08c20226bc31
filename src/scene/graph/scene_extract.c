#include "scene/graph/scene_extract.h"

#include "base/allocate.h"
#include "base/text/span.h"
#include "scene/graph/scene_append.h"
#include "scene/references.h"
#include "scene/tracing_offset.h"

// Whether a note is the "[NAME]" above a file's notes. If so, `kept` says whether any of that file's groups is.
static bool is_heading(const Scene *scene, const bool *keep, const char *note, bool *kept)
{
    size_t size = strlen(note);
    if (size < 3 || note[0] != '[' || note[size - 1] != ']')
        return false;
    bool found = false, any = false;
    for (const uint16_t *slot = scene->settings.group_order;
         slot < scene->settings.group_order + scene->settings.group_count; slot++) {
        if (span_equal(span_before(span_of(scene_group_name(scene, *slot)), '/'), (Span){note + 1, size - 2})) {
            found = true;
            any = any || keep[*slot];
        }
    }
    *kept = found ? any : *kept;
    return found;
}

static void choose_notes(const Scene *scene, const bool *keep, bool *notes)
{
    bool kept = true;
    size_t headings = 0, last_heading = 0;
    for (size_t i = 0; i < scene->note_count; i++) {
        if (is_heading(scene, keep, scene_text(scene, scene->notes[i]), &kept) && kept) {
            headings++;
            last_heading = i;
        }
        notes[i] = kept;
    }
    if (headings == 1)
        notes[last_heading] = false;
}

// 0 unless all the groups have the same.
static int64_t common_id_offset(const Scene *scene, const bool *keep)
{
    const SceneGroup *first = NULL;
    for (const uint16_t *slot = scene->settings.group_order;
         slot < scene->settings.group_order + scene->settings.group_count; slot++) {
        if (keep[*slot] && first && scene->groups[*slot].id_offset != first->id_offset)
            return 0;
        first = keep[*slot] ? &scene->groups[*slot] : first;
    }
    return first ? first->id_offset : 0;
}

// Whether all the groups were moved, and by the same amount.
static bool were_moved_alike(const Scene *scene, const bool *keep)
{
    const SceneGroup *first = NULL;
    for (const uint16_t *slot = scene->settings.group_order;
         slot < scene->settings.group_order + scene->settings.group_count; slot++) {
        if (keep[*slot] && first && !vec3_equal(scene->groups[*slot].moved, first->moved))
            return false;
        first = keep[*slot] ? &scene->groups[*slot] : first;
    }
    return first && group_was_moved(first);
}

// Tracings that stay where they were moved need the note that gives that origin, though its own file is left out.
static void keep_origin(const Scene *scene, const bool *keep, bool *notes)
{
    size_t note = tracing_offset_note(scene);
    for (uint32_t slot = 0; note < scene->note_count && slot < scene->group_slots; slot++)
        notes[note] = notes[note] || (keep[slot] && group_was_moved(&scene->groups[slot]));
}

Scene *scene_extract(const Scene *scene, const bool *keep, bool as_its_file, Error *error)
{
    Scene *part = scene_create_groupless();
    bool *notes = allocate_zeroed(scene->note_count, sizeof *notes);
    bool ok = (part && notes) || error_out_of_memory(error);
    bool moves_back = as_its_file && were_moved_alike(scene, keep);
    if (ok)
        choose_notes(scene, keep, notes);
    if (ok && !moves_back)
        keep_origin(scene, keep, notes);
    AppendOptions options = {
        .groups = keep, .notes = notes, .id_shift = as_its_file ? id_unshifted(0, common_id_offset(scene, keep)) : 0};
    ok = ok && scene_append(part, scene, options, error) &&
         (part->settings.group_count > 0 || scene_add_group(part, (SceneGroup){0}, error) != NO_INDEX);
    free(notes);
    if (!ok) {
        scene_destroy(part);
        return NULL;
    }
    SceneSettings settings = scene->settings;
    settings.group_count = part->settings.group_count;
    memcpy(settings.group_order, part->settings.group_order, sizeof settings.group_order);
    part->settings = settings;
    part->viewpoint = scene->viewpoint;
    part->has_viewpoint = scene->has_viewpoint;
    for (ReferenceView view = 0; ok && view < REFERENCE_VIEW_COUNT; view++)
        ok = scene_import_reference(part, scene, view);
    if (!ok || (moves_back && !tracing_offset_take_off(part, scene))) {
        error_write(error, "out of memory");
        scene_destroy(part);
        return NULL;
    }
    return part;
}

Scene *scene_extract_group(const Scene *scene, uint32_t slot, Error *error)
{
    bool *keep = allocate_zeroed(scene->group_slots, sizeof *keep);
    if (!keep) {
        error_write(error, "out of memory");
        return NULL;
    }
    keep[slot] = true;
    Scene *part = scene_extract(scene, keep, true, error);
    free(keep);
    if (part) {
        part->groups[0].hidden = false;
        part->groups[0].op = GROUP_ADD;
        references_remove_all(part);
    }
    return part;
}

int64_t scene_own_id(const Scene *scene, uint32_t node, uint32_t slot)
{
    return id_unshifted(scene->nodes[node].data.id, scene->groups[slot].id_offset);
}
