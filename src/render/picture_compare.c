#include "render/picture_compare.h"

#include "field/trace/trace.h"
#include "render/camera.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_RETRACED = 100 }; // After this many wrong pixels the picture is broken, and a rough count will do.

// The distances found around a pixel. A miss is infinitely far.
typedef struct {
    double least, most;
} DistanceRange;

static double infinite_if_missed(double distance)
{
    return distance == 0 ? INFINITY : distance;
}

static void range_include(DistanceRange *range, double distance)
{
    range->least = min_of(range->least, infinite_if_missed(distance));
    range->most = max_of(range->most, infinite_if_missed(distance));
}

static bool range_holds(DistanceRange range, double distance, double tolerance)
{
    return infinite_if_missed(distance) >= range.least - tolerance &&
           infinite_if_missed(distance) <= range.most + tolerance;
}

static DistanceRange range_of_neighbours(const DepthImage *image, int x, int y)
{
    DistanceRange range = {INFINITY, 0};
    for (int row = y - (y > 0); row <= y + 1 && row < image->height; row++)
        for (int column = x - (x > 0); column <= x + 1 && column < image->width; column++)
            range_include(&range, image->distances[row * image->width + column]);
    return range;
}

// Finds the outlines of things that pass between the pixels' centres, or lie just outside the picture.
static DistanceRange range_within_pixel(const Shape *shape, const Camera *camera, int x, int y)
{
    DistanceRange range = {INFINITY, 0};
    for (int i = 0; i < 32; i++) { // A spiral, from a hundredth of a pixel to a whole one.
        double radius_px = pow(100, i / 31.0 - 1), angle = 2.4 * i;
        Ray ray = camera_ray(camera, x + 0.5 + radius_px * cos(angle), y + 0.5 + radius_px * sin(angle));
        RayHit hit = trace_ray(shape, ray, INFINITY, (Hairline){0});
        range_include(&range, hit.hit ? max_of(hit.distance, DBL_MIN) : 0);
    }
    return range;
}

DepthDifference picture_compare_depths(const Shape *shape, const RenderSettings *settings, const DepthImage *expected,
                                       const DepthImage *actual, double tolerance)
{
    Camera camera = camera_make(settings->viewpoint, settings->width, settings->height);
    DepthDifference difference = {0};
    for (int i = 0; i < expected->width * expected->height; i++) {
        double right = expected->distances[i], found = actual->distances[i];
        difference.hit += right != 0 || found != 0;
        if ((right == 0) == (found == 0) && fabs(right - found) <= tolerance)
            continue;
        difference.different++;
        int x = i % expected->width, y = i / expected->width, wrong = difference.empty + difference.misplaced;
        if (range_holds(range_of_neighbours(expected, x, y), found, tolerance) ||
            (wrong < MOST_RETRACED && range_holds(range_within_pixel(shape, &camera, x, y), found, tolerance)))
            continue;
        difference.first_x = wrong == 0 ? x : difference.first_x;
        difference.first_y = wrong == 0 ? y : difference.first_y;
        difference.empty += found == 0;
        difference.misplaced += found != 0;
    }
    return difference;
}

ColorDifference picture_compare_colors(const Image *expected, const Image *actual)
{
    ColorDifference difference = {0};
    size_t pixels = (size_t)expected->width * (size_t)expected->height;
    for (size_t i = 0; i < 4 * pixels; i++) {
        int levels = abs(expected->rgba[i] - actual->rgba[i]);
        difference.mean += levels / (3.0 * (double)pixels);
        difference.far_share += (levels > 24) / (3.0 * (double)pixels);
    }
    return difference;
}
