#include "cli/commands/drawing.h"

#include "cli/console.h"
#include "cli/scene_input.h"
#include "cli/usage/arguments.h"

#include <string.h>

#define SEPARATORS " \t,"

static bool parse_camera(const char *text, Viewpoint *viewpoint, Error *error)
{
    double numbers[7] = {0};
    const char *rest = text + strspn(text, SEPARATORS);
    bool ok = true;
    for (size_t i = 0; ok && i < 7; i++) {
        size_t size = strcspn(rest, SEPARATORS);
        ok = arguments_read_number(rest, size, &numbers[i]);
        if (ok && fabs(numbers[i]) > SCENE_MAX_VALUE)
            return error_set(error, "--camera: %.*s is past the limit of %g", (int)size, rest, SCENE_MAX_VALUE);
        rest += size + strspn(rest + size, SEPARATORS);
    }
    bool orthographic = strncmp(rest, "ortho", strlen("ortho")) == 0;
    rest += orthographic ? strlen("ortho") : 0;
    if (!ok || rest[strspn(rest, SEPARATORS)] != '\0')
        return error_set(error,
                         "--camera needs 7 numbers in quotes, for the eye, the target and the field of view, and "
                         "perhaps the word ortho: \"0 0 5  0 0 0  45\"; got \"%s\"",
                         text);
    *viewpoint = (Viewpoint){{numbers[0], numbers[1], numbers[2]},
                             {numbers[3], numbers[4], numbers[5]},
                             numbers[6],
                             .orthographic = orthographic};
    if (!(viewpoint->fov_degrees > 0 && viewpoint->fov_degrees < 180))
        return error_set(error, "--camera: the field of view must lie between 0 and 180 degrees, got %g", numbers[6]);
    return vec3_distance(viewpoint->eye, viewpoint->target) > 0 ||
           error_set(error, "--camera: the eye and the target are the same point");
}

bool drawing_load(Drawing *drawing, const Arguments *arguments, FlagValue size, FlagValue camera, Error *error)
{
    RenderSettings *settings = &drawing->settings;
    if (camera.given && !parse_camera(camera.text, &settings->viewpoint, error))
        return false;
    drawing->scene = scene_input_load(arguments, error).scene;
    drawing->shape = drawing->scene ? scene_input_shape(arguments, drawing->scene, (ShapeOptions){0}, error) : NULL;
    if (!drawing->shape)
        return false;
    settings->width = size.width;
    settings->height = size.height;
    settings->sun = sun_of_scene(drawing->scene);
    if (!camera.given)
        settings->viewpoint = viewpoint_of_scene(drawing->scene, drawing->shape, (double)size.width / size.height);
    settings->viewpoint.z_up = drawing->scene->settings.z_up;
    return true;
}

static bool start_opengl(Drawing *drawing, Error *error)
{
    Error from_egl, from_window;
    drawing->context = headless_context_create(&from_egl);
    if (!drawing->context)
        drawing->hidden_window = window_create(1, 1, NULL, &from_window);
    return drawing->context || drawing->hidden_window ||
           error_set(error, "%s, and %s", from_egl.text, from_window.text);
}

bool drawing_start_renderer(Drawing *drawing, RendererKind kind, TunedFor tuned_for, bool may_fall_back, Error *error)
{
    if (kind != RENDERER_CPU && !start_opengl(drawing, error)) {
        if (!may_fall_back)
            return error_set(error, "%s; --renderer cpu needs no OpenGL", error->text);
        console_note("%s; using the cpu renderer", error->text);
        kind = RENDERER_CPU;
    }
    drawing->renderer = renderer_create(kind, (RenderLimits){.tuned_for = tuned_for}, error);
    return drawing->renderer != NULL;
}

void drawing_close(Drawing *drawing)
{
    renderer_destroy(drawing->renderer);
    headless_context_destroy(drawing->context);
    window_destroy(drawing->hidden_window);
    shape_destroy(drawing->shape);
    scene_destroy(drawing->scene);
    *drawing = (Drawing){0};
}
