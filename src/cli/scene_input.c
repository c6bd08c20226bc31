#include "scene_input.h"

#include "blend_budget.h"
#include "console.h"

#include <string.h>

const char *scene_input_name(const char *path)
{
    return !path ? "segmarch" : strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static void scene_input_override(const Arguments *arguments, Scene *scene)
{
    if (arguments->blend.given)
        scene->blend = arguments->blend.number;
    if (arguments->radius.given)
        scene_set_all_radii(scene, arguments->radius.number);
}

LoadedScene scene_input_load(const Arguments *arguments, Error *error)
{
    LoadedScene loaded = scene_load(arguments->operands[0], console_warnings(), error);
    if (loaded.scene)
        scene_input_override(arguments, loaded.scene);
    return loaded;
}

Shape *scene_input_shape(const Arguments *arguments, const Scene *scene, ShapeOptions options, Error *error)
{
    const char *name = scene_input_name(arguments->operands[0]);
    Shape *shape = shape_create(scene, options, error);
    if (!shape || !blend_budget_check(shape, error)) {
        error_write(error, "%s: %s", name, error->text);
        shape_destroy(shape);
        return NULL;
    }
    if (shape->stand_in_radius > 0 && scene->node_count > 0)
        console_note("%s: no radii: using %.3g; set it with --radius", name, shape->stand_in_radius);
    double precise_blend = 1e4 * box_diagonal(shape_bounds(shape));
    if (scene->node_count > 0 && shape->swell > precise_blend)
        console_note("%s: a blend of %.3g is too wide for a shader's floats, which may draw it wrongly; try %.3g", name,
                     shape->swell, precise_blend);
    return shape;
}
