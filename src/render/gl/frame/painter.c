#include "render/gl/frame/painter.h"

#include "render/gl/frame/shadow_reach.h"

enum {
    LIGHT_COST = 2,     // of one pixel, in the units of batch.h
    SLICE_POINTS = 512, // worked out in one step
};

void painter_init(Painter *painter, bool plain, RenderLimits limits)
{
    device_init(&painter->device, limits);
    shape_cache_init(&painter->cache, &painter->device, plain);
}

bool painter_load_shaders(Painter *painter, const char *folder, Error *error)
{
    if (!programs_load(&painter->device.programs, painter->cache.plain, folder, error))
        return false;
    painter->cache.upload.as_exported = painter->cache.plain && folder;
    return true;
}

void painter_release(Painter *painter)
{
    march_release(&painter->pass);
    shape_cache_release(&painter->cache);
    device_release(&painter->device);
    target_release(&painter->surface);
    target_release(&painter->steps);
    target_release(&painter->light_sum);
    target_release(&painter->sun.target);
    target_release(&painter->sky.target);
    glDeleteTextures(1, &painter->slice_texture);
    free(painter->slice.values);
}

static void bind_slice(const Painter *painter, GLuint program)
{
    const SliceGrid *grid = &painter->slice;
    mat3s axes = {.col = {direction_in_view(&painter->camera, grid->across),
                          direction_in_view(&painter->camera, grid->along),
                          direction_in_view(&painter->camera, grid->normal)}};
    Vec3 corner_to_eye = vec3_scale(vec3_sub(painter->rig.camera.eye, grid->corner), painter->camera.scale);
    mat4s from_view =
        glms_scale_uni(mat4_of(glms_mat3_transpose(axes)), (float)(1 / (grid->width * painter->camera.scale)));
    uniform_mat4(program, "slice_from_view",
                 glms_translate(from_view, direction_in_view(&painter->camera, corner_to_eye)));
    uniform_texture("slice_distances", painter->slice_texture);
}

static void fill_slice(Painter *painter)
{
    SliceGrid *grid = &painter->slice;
    slice_grid_fill(grid, painter->cache.shape, SLICE_POINTS / grid->side + 1);
    if (grid->rows_done < grid->side)
        return;
    painter->stage = STAGE_CAMERA;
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
    if (!target_bind(target, format, painter->job.tile.width, painter->job.tile.height, error))
        return 0;
    return screen_use_program(&painter->device, kind, features, error);
}

static bool is_quick(const Painter *painter)
{
    return painter->job.samples == 0;
}

// A local quick picture has a soft shadow, to match the picture around it.
static bool has_penumbra(const Painter *painter)
{
    return is_quick(painter) && painter->job.is_local;
}

static GLuint begin_light(Painter *painter, Target *target, unsigned features, Error *error)
{
    GLuint program = has_penumbra(painter)
                         ? begin_screen(painter, target, PROGRAM_SOFT_LIGHT, 0, error)
                         : begin_screen(painter, target, PROGRAM_LIGHT,
                                        features | (painter->settings.slice.shown ? WITH_SLICE : 0U), error);
    if (!program)
        return 0;
    screen_bind_light(program, &painter->rig, &painter->camera, &painter->settings, painter->job.tile);
    if (painter->settings.slice.shown)
        bind_slice(painter, program);
    shadow_bind(&painter->sun, &painter->camera, program, "sun");
    shadow_bind(&painter->sky, &painter->camera, program, "sky");
    uniform_texture("sky_surfaces", painter->sky.target.color);
    uniform_texture("depths", painter->surface.depth);
    uniform_texture("surfaces", painter->surface.color);
    return program;
}

bool painter_begin(Painter *painter, const Shape *shape, const RenderSettings *settings, PaintJob job, Error *error)
{
    painter->settings = *settings;
    painter->job = job;
    painter->rig = light_rig_around(job.rig_bounds ? *job.rig_bounds : shape_bounds(shape), settings);
    bool is_inside =
        !settings->viewpoint.orthographic && field_at(shape, settings->viewpoint.eye) < 0; // All is one grey.
    painter->sample_count = settings->heat_map || is_quick(painter) || is_inside ? 1 : job.samples;
    painter->samples_done = painter->rows_lit = 0;
    painter->stage = settings->slice.shown && !settings->heat_map ? STAGE_SLICE : STAGE_CAMERA;
    painter->marching = false;
    int slice_side = is_quick(painter) ? SLICE_QUICK_SIDE : SLICE_FINE_SIDE;
    if (painter->stage == STAGE_SLICE && !slice_grid_start(&painter->slice, &painter->rig, settings->slice, slice_side))
        return error_out_of_memory(error);
    return shape_cache_update(&painter->cache, shape, settings->viewpoint, error);
}

static bool begin_camera_pass(Painter *painter, const LightSample *sample, Error *error)
{
    View view = view_of_tile(painter->rig.camera, painter->job.tile);
    view.hairline_px = hairline_radius_px(&painter->settings);
    view.center_x_px -= sample->shift_x_px;
    view.center_y_px -= sample->shift_y_px;
    view.detail_px = painter->job.detail_px;
    bool counts = painter->settings.heat_map;
    bool ok = march_begin(&painter->pass, &painter->device, &painter->cache, &view,
                          counts ? MARCH_STEPS : MARCH_SURFACE, counts ? &painter->steps : &painter->surface, error);
    painter->camera = painter->pass.view;
    return ok;
}

static bool begin_shadow_pass(Painter *painter, const LightSample *sample, Error *error)
{
    bool is_sun = painter->stage == STAGE_SUN;
    ShadowMap *map = is_sun ? &painter->sun : &painter->sky;
    int most_texels = (int)max_of(painter->device.limits.tile_side, 1024);
    View view = shadow_view(painter->cache.shape, &painter->rig, is_sun ? sample->sun_direction : sample->sky_direction,
                            is_sun ? 1.5 : 2.5, most_texels,
                            is_quick(painter) ? 0.5 : fmod(painter->samples_done * sqrt(3), 1));
    if (is_quick(painter))
        view.detail_px = max_of(3, painter->job.detail_px * painter->rig.pixel_size / view.camera.pixel_size);
    view.skip_blend = is_quick(painter);
    map->spread = is_sun ? sample->sun_spread : sample->sky_spread;
    if (painter->job.is_local)
        view = shadow_view_cropped(view, painter->cache.shape, &painter->rig, painter->job.tile, map->spread);
    MarchOutput output = is_sun ? MARCH_DEPTH : MARCH_SURFACE; // The bounce takes its colours from the sky's map.
    bool ok = march_begin(&painter->pass, &painter->device, &painter->cache, &view, output, &map->target, error);
    map->view = painter->pass.view;
    return ok;
}

// Gets ready to light a sample, or to colour the heat map. False on failure.
static bool begin_last_stage(Painter *painter, const LightSample *sample, Error *error)
{
    if (painter->settings.heat_map) {
        bool ok = begin_screen(painter, painter->job.picture, PROGRAM_HEAT, 0, error);
        uniform_texture("step_sum", painter->steps.color);
        return ok;
    }
    if (is_quick(painter))
        return begin_light(painter, painter->job.picture, QUICK, error);
    GLuint program = begin_light(painter, &painter->light_sum, 0, error);
    if (!program)
        return false;
    uniform_vec3(program, "sky_direction", direction_in_view(&painter->camera, sample->sky_direction));
    uniform_float(program, "sky_strength", sample->sky_strength);
    uniform_vec2(program, "noise_shift", fmod(painter->samples_done * sqrt(2), 1),
                 fmod(painter->samples_done * sqrt(11), 1));
    if (painter->samples_done > 0)
        glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    return true;
}

static bool light_rows(Painter *painter, const LightSample *sample, Error *error)
{
    Pacer *pacer = &painter->device.pacer;
    Tile tile = painter->job.tile;
    if (!begin_last_stage(painter, sample, error))
        return false;
    int rows = (int)min_of(ceil(pacer_budget(pacer) / (LIGHT_COST * tile.width)), tile.height - painter->rows_lit);
    pacer_begin(pacer);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, painter->rows_lit, tile.width, rows);
    device_draw_screen(&painter->device);
    glDisable(GL_SCISSOR_TEST);
    pacer_end(pacer, (double)LIGHT_COST * tile.width * rows);
    painter->rows_lit += rows;
    if (painter->rows_lit == tile.height) {
        painter->rows_lit = 0;
        painter->samples_done++;
        painter->stage = STAGE_CAMERA;
    }
    return true;
}

bool painter_continue(Painter *painter, Error *error)
{
    if (painter->stage == STAGE_SLICE) {
        fill_slice(painter);
        return true;
    }
    LightSample sample = is_quick(painter) || painter->settings.heat_map
                             ? (LightSample){.sun_direction = painter->rig.sun_direction,
                                             .sun_spread = has_penumbra(painter) ? PENUMBRA_SPREAD : 0}
                             : light_rig_sample(&painter->rig, painter->samples_done, painter->sample_count);
    if (painter->stage == STAGE_LIGHT)
        return light_rows(painter, &sample, error);
    if (!painter->marching) {
        painter->marching = true;
        return (painter->stage == STAGE_CAMERA ? begin_camera_pass : begin_shadow_pass)(painter, &sample, error);
    }
    if (!march_continue(&painter->pass, &painter->device, &painter->cache, error))
        return false;
    painter->marching = !march_is_over(&painter->pass);
    // Shadows would cost the plain renderer two more of its slow passes.
    bool was_last =
        painter->cache.plain || painter->settings.heat_map || (is_quick(painter) && painter->stage == STAGE_SUN);
    if (!painter->marching)
        painter->stage = was_last ? STAGE_LIGHT : painter->stage + 1;
    return true;
}

double painter_progress(const Painter *painter)
{
    double of_sample = painter->stage > STAGE_CAMERA ? 0.9
                       : painter->marching           ? 0.9 * march_progress(&painter->pass)
                                                     : 0;
    return (painter->samples_done + of_sample) / painter->sample_count;
}

bool painter_finish(Painter *painter, double opacity, Tile area, Error *error)
{
    if (painter->settings.heat_map)
        return true; // It is drawn straight into the picture.
    GLuint program = begin_screen(painter, painter->job.picture, PROGRAM_FINISH, 0, error);
    if (!program)
        return false;
    const RenderSettings *settings = &painter->settings;
    Tile tile = painter->job.tile;
    if (painter->job.is_local)
        glViewport(area.x, area.y, area.width, area.height);
    if (opacity < 1)
        glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, (float)opacity);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    screen_bind_background(program, settings);
    uniform_vec2(program, "origin_px", painter->job.is_local * tile.x, painter->job.is_local * tile.y);
    const double beyond = 1e6; // A side does not fade where the picture ends.
    uniform_vec4(program, "sides_px", painter->job.is_local && area.x > 0 ? area.x : -beyond,
                 painter->job.is_local && area.y > 0 ? area.y : -beyond,
                 painter->job.is_local && area.x + area.width < settings->width ? area.x + area.width : beyond,
                 painter->job.is_local && area.y + area.height < settings->height ? area.y + area.height : beyond);
    uniform_float(program, "feather_px", PAINT_FEATHER_PX);
    uniform_texture("light_sum", painter->light_sum.color);
    uniform_float(program, "sample_count", painter->samples_done);
    device_draw_screen(&painter->device);
    return true;
}
