#include "cli/scene_input.h"

#include "base/allocate.h"
#include "cli/console.h"
#include "cli/usage/suggest.h"
#include "field/shape/blend_budget.h"
#include "io/scene_set.h"
#include "scene/graph/scene_extract.h"
#include "scene/group_names.h"
#include "scene/poses/posed_scene.h"

#include <string.h>

const char *scene_input_name(const char *path)
{
    return !path ? "segmarch" : strcmp(path, "-") == 0 ? "<stdin>" : path;
}

// Marks the group of this name, and those that a file of this name brought. False if there is none.
static bool choose(Scene *scene, const char *name, bool *keep)
{
    bool found = false;
    size_t size = strlen(name);
    for (const uint16_t *slot = scene->settings.group_order;
         slot < scene->settings.group_order + scene->settings.group_count; slot++) {
        const char *own = scene_group_name(scene, *slot);
        if (strncmp(own, name, size) == 0 && (!own[size] || own[size] == '/'))
            keep[*slot] = found = true;
    }
    return found;
}

static bool refuse_group(const Scene *scene, const char *name, Error *error)
{
    Suggestion close = {.typed = name, .typed_size = strlen(name)};
    for (const uint16_t *slot = scene->settings.group_order;
         slot < scene->settings.group_order + scene->settings.group_count; slot++)
        suggestion_offer(&close, scene_group_name(scene, *slot), strlen(scene_group_name(scene, *slot)));
    if (close.best)
        return error_set(error, "--group: no group is named \"%s\"; did you mean %s?", name, close.best);
    return error_set(error, "--group: no group is named \"%s\"; segmarch info lists them", name);
}

// NULL on failure. A hidden group that is asked for by name is shown, except in a file that can hide it.
static Scene *chosen_groups(Scene *scene, const Arguments *arguments, InputUse use, Error *error)
{
    bool *keep = allocate_zeroed(scene->group_slots, sizeof *keep);
    bool ok = keep || error_out_of_memory(error);
    const char *output = use == INPUT_TO_SAVE ? arguments->operands[1] : NULL;
    bool shows = !output || !scene_format_info(scene_format_of_path(output))->can_hide;
    for (const char *const *name = arguments->groups; ok && name < arguments->groups + arguments->group_count; name++) {
        ok = choose(scene, *name, keep) ||
             (scene_format_of_path(*name) != FORMAT_UNKNOWN && choose(scene, group_name_of_file(*name).text, keep)) ||
             refuse_group(scene, *name, error);
        if (shows && group_find(scene, *name) != NO_INDEX)
            scene->groups[group_find(scene, *name)].hidden = false;
    }
    Scene *chosen = ok ? scene_extract(scene, keep, use == INPUT_TO_SAVE, error) : NULL;
    free(keep);
    return chosen;
}

bool scene_input_stance(const Arguments *arguments, const Scene *scene, Stance *stance, Error *error)
{
    Error why;
    return animation_find_stance(scene->animation, arguments->pose.text, arguments->clip.text, arguments->time.number,
                                 stance, &why) ||
           error_set(error, "--%s: %s", arguments->clip.given ? "clip" : "pose", why.text);
}

// It comes before --group, so that an eye is where its head has taken it.
static bool apply_stance(LoadedScene *loaded, const Arguments *arguments, bool moves_nodes, Error *error)
{
    Stance stance;
    if (!scene_input_stance(arguments, loaded->scene, &stance, error))
        return false;
    if (!moves_nodes || !(arguments->pose.given || arguments->time.given))
        return true;
    loaded->left_behind = scene_is_animated(loaded->scene) ? "poses" : loaded->left_behind;
    return scene_apply_stance(loaded->scene, stance, error);
}

static LoadedScene read_files(const Arguments *arguments, InputUse use, bool posed, Warnings warnings, Error *error)
{
    bool surface = use == INPUT_TO_MEASURE_SURFACE;
    SceneSet set = {arguments->files,
                    arguments->file_count,
                    .for_drawing =
                        (use == INPUT_TO_DRAW || use == INPUT_TO_MESH || surface) && !arguments->radius.given,
                    .for_meshing = use == INPUT_TO_MESH,
                    .forget_offsets = use == INPUT_TO_MEASURE || surface,
                    .warnings = warnings};
    LoadedScene loaded = scene_set_load(set, error);
    if (loaded.scene && !apply_stance(&loaded, arguments, posed, error)) {
        scene_destroy(loaded.scene);
        loaded.scene = NULL;
    }
    if (!loaded.scene || arguments->group_count == 0)
        return loaded;
    Scene *whole = loaded.scene;
    loaded.scene = chosen_groups(whole, arguments, use, error);
    if (loaded.scene && loaded.scene->settings.group_count < whole->settings.group_count)
        loaded.left_behind = "other groups";
    scene_destroy(whole);
    return loaded;
}

LoadedScene scene_input_read(const Arguments *arguments, InputUse use, Warnings warnings, Error *error)
{
    return read_files(arguments, use, false, warnings, error);
}

SceneOverrides scene_input_overrides(const Arguments *arguments)
{
    return (SceneOverrides){.scale = arguments->scale.number,
                            .unit = (Unit)arguments->unit.choice,
                            .has_blend = arguments->blend.given,
                            .blend = arguments->blend.number,
                            .has_radius = arguments->radius.given,
                            .radius = arguments->radius.number,
                            .has_up = arguments->up.given,
                            .z_up = arguments->up.choice == 1};
}

void scene_input_explain_unit(const Arguments *arguments, const Scene *scene, Warnings warnings)
{
    Unit own = scene ? scene->settings.unit : UNIT_UNKNOWN, given = (Unit)arguments->unit.choice;
    if (own == UNIT_UNKNOWN)
        return;
    if (arguments->scale.given && !arguments->unit.given)
        warnings_add(warnings,
                     "--scale changes the size, and the unit stays %s; to convert, add --unit with the new one",
                     unit_plural(own));
    if (!arguments->scale.given && given != UNIT_UNKNOWN && given != own)
        warnings_add(warnings,
                     "the file says %s, and --unit takes the same numbers as %s; to convert, add --scale %.12g",
                     unit_plural(own), unit_plural(given), unit_factor(own, given));
}

LoadedScene scene_input_load_for(const Arguments *arguments, InputUse use, Error *error)
{
    LoadedScene loaded = read_files(arguments, use, true, console_warnings(), error);
    scene_input_explain_unit(arguments, loaded.scene, console_warnings());
    scene_override(&loaded, scene_input_overrides(arguments), error);
    return loaded;
}

LoadedScene scene_input_load(const Arguments *arguments, Error *error)
{
    return scene_input_load_for(arguments, INPUT_TO_DRAW, error);
}

Shape *scene_input_shape(const Arguments *arguments, const Scene *scene, ShapeOptions options, Error *error)
{
    const char *name = scene_input_name(arguments->file_count == 1 ? arguments->files[0] : NULL);
    Shape *shape = shape_create(scene, options, error);
    if (!shape || !blend_budget_check(shape, error)) {
        error_write(error, "%s: %s", name, error->text);
        shape_destroy(shape);
        return NULL;
    }
    if (shape->default_radius > 0 && scene->node_count > 0)
        console_note("%s: no radii: using %.3g; set it with --radius", name, shape->default_radius);
    double precise_blend = 1e4 * box_diagonal(shape_bounds(shape));
    if (scene->node_count > 0 && shape->swell > precise_blend)
        console_note("%s: a blend of %.3g is too wide for a shader's floats, which may draw it wrongly; try %.3g", name,
                     shape->swell, precise_blend);
    return shape;
}
