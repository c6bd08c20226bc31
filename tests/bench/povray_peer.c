#include "povray_peer.h"

#include "base/os/platform.h"
#include "base/tasks/parallel.h"
#include "subprocess.h"

#include <stdlib.h>
#include <string.h>

// The surface glows from white at the eye to black at this distance, so the picture is a depth pass and needs no light.
static const double BLACK_DISTANCE = 8;

static void write_vector(FILE *file, const char *before, Vec3 v)
{
    (void)fprintf(file, "%s<%.9g, %.9g, %.9g>", before, v.x, v.y, v.z);
}

static void write_cylinder(FILE *file, const NodeData *a, const NodeData *b, double blend)
{
    double radius = 0.5 * (a->style.radius + b->style.radius), reach = radius + blend;
    double falloff_at_radius = pow(1 - pow(radius / reach, 2), 2);
    write_vector(file, "cylinder { ", a->position);
    write_vector(file, ", ", b->position);
    (void)fprintf(file, ", %.9g, %.9g }\n", reach, 1 / falloff_at_radius);
}

bool povray_prepare(const Scene *scene, const Camera *camera, Error *error)
{
    AtomicFile input;
    if (!atomic_file_open(&input, WORK_FOLDER "/blob.pov", error))
        return false;
    FILE *file = input.stream;
    (void)fputs("#version 3.7;\nglobal_settings { assumed_gamma 1 }\n", file);
    write_vector(file, "camera { location ", camera->eye);
    write_vector(file, " direction ", camera->forward);
    write_vector(file, " right ", vec3_scale(camera->right, camera->pixel_size * camera->width));
    write_vector(file, " up ", vec3_scale(camera->up, camera->pixel_size * camera->height));
    (void)fputs(" }\nblob { threshold 1\n", file);
    for (const Segment *segment = scene->segments; segment < scene->segments + scene->segment_slots; segment++)
        write_cylinder(file, &scene->nodes[segment->nodes[0]].data, &scene->nodes[segment->nodes[1]].data,
                       scene->settings.blend);
    (void)fprintf(file, "pigment { spherical color_map { [0 rgb 0] [1 rgb 1] } scale %g", BLACK_DISTANCE);
    write_vector(file, " translate ", camera->eye);
    (void)fputs(" }\nfinish { emission 1 ambient 0 diffuse 0 } }\n", file);
    return atomic_file_commit(&input, error);
}

// From lines such as "  Trace Time:  0 hours  0 minutes  1 seconds (1.250 seconds)".
static bool read_times(const char *path, PovrayTimes *times, Error *error)
{
    *times = (PovrayTimes){0};
    FILE *log = platform_open(path, "r");
    for (char line[256]; log && fgets(line, sizeof line, log);) {
        const char *bracket = strchr(line, '(');
        if (bracket && (strstr(line, "Parse Time:") || strstr(line, "Bounding Time:")))
            times->parse_seconds += strtod(bracket + 1, NULL);
        else if (bracket && strstr(line, "Trace Time:"))
            times->trace_seconds = strtod(bracket + 1, NULL);
    }
    if (log)
        (void)fclose(log);
    return times->trace_seconds > 0 || error_set(error, "%s: POV-Ray gave no trace time", path);
}

// A 16-bit PPM ends with its pixels, each of three big-endian channels.
static bool read_picture(const char *path, long pixels, float *distances, Error *error)
{
    uint8_t pixel[6];
    FILE *file = platform_open(path, "rb");
    bool ok = file && fseek(file, -pixels * (long)sizeof pixel, SEEK_END) == 0;
    for (long i = 0; ok && i < pixels; i++) {
        ok = fread(pixel, sizeof pixel, 1, file) == 1;
        int level = ok ? pixel[0] << 8 | pixel[1] : 0;
        distances[i] = level ? (float)(BLACK_DISTANCE * (1 - level / 65535.0)) : 0;
    }
    if (file)
        (void)fclose(file);
    return ok || error_set(error, "%s: cannot read POV-Ray's picture", path);
}

bool povray_draw(const Camera *camera, float *distances, PovrayTimes *times, Error *error)
{
    char width[16], height[16], threads[16];
    (void)snprintf(width, sizeof width, "+W%d", camera->width);
    (void)snprintf(height, sizeof height, "+H%d", camera->height);
    (void)snprintf(threads, sizeof threads, "+WT%d", parallel_thread_count());
    // No window, no anti-aliasing and no running commentary.
    const char *words[] = {"povray", "+Iblob.pov", "+Oblob.ppm", "+FP16", "File_Gamma=1", width,
                           height,   threads,      "-D",         "-A",    "-V",           NULL};
    ProcessCost cost;
    return subprocess_run(words, WORK_FOLDER "/blob.log", &cost, error) &&
           read_times(WORK_FOLDER "/blob.log", times, error) &&
           read_picture(WORK_FOLDER "/blob.ppm", (long)camera->width * camera->height, distances, error);
}
