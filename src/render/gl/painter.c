#include "painter.h"

enum { LIGHT_COST = 4, SLICE_COST = 150 }; // for a pixel and a grid point, in the units of DrawLists.cost

void painter_init(Painter *painter, bool plain, RenderLimits limits)
{
    marcher_init(&painter->marcher, plain, limits);
}

void painter_release(Painter *painter)
{
    marcher_release(&painter->marcher);
    target_release(&painter->surface);
    target_release(&painter->steps);
    target_release(&painter->light_sum);
    target_release(&painter->picture);
    target_release(&painter->sun.target);
    target_release(&painter->sky.target);
    glDeleteTextures(1, &painter->slice_texture);
    free(painter->slice.values);
}

static vec3s direction_in_view(const Painter *painter, Vec3 direction)
{
    return glms_mat3_mulv(painter->camera.to_view, to_floats(direction));
}

static void bind_light_rig(const Painter *painter, GLuint program)
{
    const LightRig *rig = &painter->rig;
    double scale = painter->camera.scale, width = painter->settings.width, height = painter->settings.height;
    Vec3 eye = rig->camera.eye;
    vec3s focus = direction_in_view(painter, vec3_scale(vec3_sub(rig->focus, eye), scale));
    uniform_vec4(program, "focus", focus.x, focus.y, focus.z, rig->focus_radius * scale);
    uniform_vec3(program, "sun_direction", direction_in_view(painter, rig->sun_direction));
    uniform_vec3(program, "up", direction_in_view(painter, rig->up));
    uniform_vec4(program, "place_from_px", 2 / width, 2 / height, 2 * painter->tile.x / width - 1,
                 2 * painter->tile.y / height - 1);
    uniform_float(program, "has_backdrop", rig->has_backdrop);

    bool z_up = rig->camera.z_up;
    mat3s ground = {.col = {direction_in_view(painter, from_y_up((Vec3){1, 0, 0}, z_up)),
                            direction_in_view(painter, from_y_up((Vec3){0, 0, 1}, z_up)),
                            direction_in_view(painter, rig->up)}};
    Vec3 over = to_y_up(eye, z_up);
    double bold = 10 * rig->grid_spacing;
    uniform_float(program, "ground_depth", rig->has_ground ? (over.y - rig->ground_height) * scale : 0);
    uniform_mat3(program, "grid_from_view", glms_mat3_transpose(ground));
    uniform_vec4(program, "grid", fmod(over.x, bold) * scale, fmod(over.z, bold) * scale, rig->grid_spacing * scale,
                 rig->grid_strength);
}

static void bind_slice(const Painter *painter, GLuint program)
{
    const SliceGrid *grid = &painter->slice;
    mat3s axes = {.col = {direction_in_view(painter, grid->across), direction_in_view(painter, grid->along),
                          direction_in_view(painter, grid->normal)}};
    Vec3 corner_to_eye = vec3_scale(vec3_sub(painter->rig.camera.eye, grid->corner), painter->camera.scale);
    mat4s from_view =
        glms_scale_uni(mat4_of(glms_mat3_transpose(axes)), (float)(1 / (grid->width * painter->camera.scale)));
    uniform_mat4(program, "slice_from_view", glms_translate(from_view, direction_in_view(painter, corner_to_eye)));
    uniform_texture("slice_distances", GL_TEXTURE_2D, painter->slice_texture);
}

static void fill_slice(Painter *painter, const Shape *shape, int rows)
{
    SliceGrid *grid = &painter->slice;
    slice_grid_fill(grid, shape, rows);
    if (grid->rows_done < grid->side)
        return;
    glDeleteTextures(1, &painter->slice_texture);
    painter->slice_texture = texture_create(GL_R32F, grid->side, grid->side);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, grid->side, grid->side, GL_RED, GL_FLOAT, grid->values);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
}

// Gets ready to run a program at every pixel of the tile. 0 on failure.
static GLuint begin_screen(Painter *painter, Target *target, ProgramKind kind, unsigned features, Error *error)
{
    TargetFormat format = {.color = target == &painter->light_sum ? GL_RGBA32F : GL_RGBA8};
    if (!target_bind(target, format, painter->tile.width, painter->tile.height, error))
        return 0;
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    GLuint program = programs_use(&painter->marcher.programs, kind, features, error);
    if (program) {
        double background[4];
        background_of(&painter->settings, background);
        uniform_vec4(program, "background", background[0], background[1], background[2], background[3]);
    }
    return program;
}

static GLuint begin_light(Painter *painter, Target *target, unsigned features, Error *error)
{
    GLuint program = begin_screen(painter, target, PROGRAM_LIGHT,
                                  features | (painter->settings.slice.shown ? WITH_SLICE : 0U), error);
    if (!program)
        return 0;
    shader_view_bind(&painter->camera, program);
    bind_light_rig(painter, program);
    if (painter->settings.slice.shown)
        bind_slice(painter, program);
    shadow_bind(&painter->sun, &painter->camera, program, "sun");
    shadow_bind(&painter->sky, &painter->camera, program, "sky");
    uniform_texture("depths", GL_TEXTURE_2D, painter->surface.depth);
    uniform_texture("surfaces", GL_TEXTURE_2D, painter->surface.color);
    return program;
}

static bool start(Painter *painter, const Shape *shape, const RenderSettings *settings, Tile tile, int slice_side,
                  Error *error)
{
    painter->settings = *settings;
    painter->rig = light_rig_arrange(shape, settings);
    painter->tile = tile;
    if (settings->slice.shown && !slice_grid_start(&painter->slice, &painter->rig, settings->slice, slice_side))
        return error_out_of_memory(error);
    return marcher_prepare(&painter->marcher, shape, settings->viewpoint, error);
}

static View camera_view(const Painter *painter)
{
    View view = view_of_tile(painter->rig.camera, painter->tile);
    view.hairline_px = HAIRLINE_PX;
    return view;
}

static bool draw_heat_map(Painter *painter, const Shape *shape, const View *view, Error *error)
{
    if (!march(&painter->marcher, shape, view, MARCH_STEPS, &painter->steps, error) ||
        !begin_screen(painter, &painter->picture, PROGRAM_HEAT, 0, error))
        return false;
    uniform_texture("step_sum", GL_TEXTURE_2D, painter->steps.color);
    draw_screen(&painter->marcher);
    return true;
}

static int most_shadow_texels(const Painter *painter)
{
    return painter->marcher.upload.limits.tile_side < 1024 ? 1024 : painter->marcher.upload.limits.tile_side;
}

bool painter_draw_quick(Painter *painter, const Shape *shape, const RenderSettings *settings, double detail_px,
                        Error *error)
{
    Marcher *marcher = &painter->marcher;
    if (!start(painter, shape, settings, (Tile){0, 0, settings->width, settings->height}, SLICE_QUICK_SIDE, error))
        return false;
    View view = camera_view(painter);
    view.detail_px = detail_px;
    if (settings->heat_map)
        return draw_heat_map(painter, shape, &view, error);
    if (settings->slice.shown)
        fill_slice(painter, shape, SLICE_QUICK_SIDE);
    if (!march(marcher, shape, &view, MARCH_SURFACE, &painter->surface, error))
        return false;
    painter->camera = marcher->view;

    if (!marcher->plain) {
        View from_sun =
            shadow_view(shape, &painter->rig, painter->rig.sun_direction, 1.5, most_shadow_texels(painter), 0.5);
        from_sun.detail_px = max_of(3, detail_px * painter->rig.pixel_size / from_sun.camera.pixel_size);
        from_sun.skip_fillets = true;
        if (!march(marcher, shape, &from_sun, MARCH_DEPTH, &painter->sun.target, error))
            return false;
        painter->sun.view = marcher->view;
    }
    if (!begin_light(painter, &painter->picture, QUICK, error))
        return false;
    draw_screen(marcher);
    return true;
}

bool painter_begin(Painter *painter, const Shape *shape, const RenderSettings *settings, Tile tile, int sample_count,
                   Error *error)
{
    painter->sample_count = settings->heat_map ? 1 : sample_count;
    painter->samples_done = painter->rows_lit = 0;
    painter->stage = settings->slice.shown ? STAGE_SLICE : STAGE_CAMERA;
    painter->marching = false;
    return start(painter, shape, settings, tile, SLICE_FINE_SIDE, error);
}

static bool begin_pass(Painter *painter, const Shape *shape, const LightSample *sample, Error *error)
{
    Marcher *marcher = &painter->marcher;
    ShadowMap *map = painter->stage == STAGE_SUN ? &painter->sun : &painter->sky;
    View view;
    if (painter->stage == STAGE_CAMERA) {
        view = camera_view(painter);
        view.center_x_px -= sample->shift_x_px;
        view.center_y_px -= sample->shift_y_px;
    } else {
        bool is_sun = painter->stage == STAGE_SUN;
        view = shadow_view(shape, &painter->rig, is_sun ? sample->sun_direction : sample->sky_direction,
                           is_sun ? 1.5 : 2.5, most_shadow_texels(painter), fmod(painter->samples_done * sqrt(3), 1));
        map->spread = is_sun ? sample->sun_spread : sample->sky_spread;
    }
    // What is smaller than a hairline is wide looks the same whichever part stands for it.
    view.detail_px = 2 * view.hairline_px;
    view.seed = (uint32_t)painter->samples_done;
    bool ok = painter->stage == STAGE_CAMERA
                  ? march_begin(marcher, shape, &view, MARCH_SURFACE, &painter->surface, error)
                  : march_begin(marcher, shape, &view, MARCH_DEPTH, &map->target, error);
    *(painter->stage == STAGE_CAMERA ? &painter->camera : &map->view) = marcher->view;
    return ok;
}

// Adds the next rows of this sample to the sum.
static bool light_rows(Painter *painter, const LightSample *sample, double budget, Error *error)
{
    GLuint program = begin_light(painter, &painter->light_sum, 0, error);
    if (!program)
        return false;
    uniform_vec3(program, "sky_direction", direction_in_view(painter, sample->sky_direction));
    uniform_float(program, "sky_strength", sample->sky_strength);
    uniform_vec2(program, "noise_shift", fmod(painter->samples_done * sqrt(2), 1),
                 fmod(painter->samples_done * sqrt(11), 1));
    if (painter->samples_done > 0)
        glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    int rows = (int)min_of(ceil(budget / (LIGHT_COST * painter->tile.width)), painter->tile.height - painter->rows_lit);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, painter->rows_lit, painter->tile.width, rows);
    draw_screen(&painter->marcher);
    glDisable(GL_SCISSOR_TEST);
    painter->rows_lit += rows;
    if (painter->rows_lit == painter->tile.height) {
        painter->rows_lit = 0;
        painter->samples_done++;
        painter->stage = STAGE_CAMERA;
    }
    return true;
}

bool painter_continue(Painter *painter, const Shape *shape, double budget, Error *error)
{
    if (painter->settings.heat_map) {
        View view = camera_view(painter);
        painter->samples_done++;
        return draw_heat_map(painter, shape, &view, error);
    }
    if (painter->stage == STAGE_SLICE) {
        fill_slice(painter, shape, (int)min_of(ceil(budget / (SLICE_COST * SLICE_FINE_SIDE)), SLICE_FINE_SIDE));
        painter->stage = painter->slice.rows_done == SLICE_FINE_SIDE ? STAGE_CAMERA : STAGE_SLICE;
        return true;
    }
    LightSample sample = light_rig_sample(&painter->rig, painter->samples_done, painter->sample_count);
    if (painter->stage == STAGE_LIGHT)
        return light_rows(painter, &sample, budget, error);
    if (!painter->marching) {
        painter->marching = true;
        return begin_pass(painter, shape, &sample, error);
    }
    if (!march_continue(&painter->marcher, shape, budget, error))
        return false;
    painter->marching = !march_is_over(&painter->marcher);
    if (!painter->marching) // Shadows would cost the plain renderer two more of its slow passes.
        painter->stage = painter->marcher.plain ? STAGE_LIGHT : painter->stage + 1;
    return true;
}

bool painter_finish(Painter *painter, double opacity, Error *error)
{
    if (painter->settings.heat_map)
        return true; // It is drawn straight into the picture.
    GLuint program = begin_screen(painter, &painter->picture, PROGRAM_FINISH, 0, error);
    if (!program)
        return false;
    if (opacity < 1)
        glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, (float)opacity);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    uniform_texture("light_sum", GL_TEXTURE_2D, painter->light_sum.color);
    uniform_float(program, "sample_count", painter->samples_done);
    draw_screen(&painter->marcher);
    return true;
}
