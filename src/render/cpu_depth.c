#include "cpu_depth.h"

#include "trace.h"

void cpu_depth_draw(const Shape *shape, const Camera *camera, float *distances)
{
#pragma omp parallel for schedule(dynamic, 4)
    for (int y = 0; y < camera->height; y++) {
        for (int x = 0; x < camera->width; x++) {
            RayHit hit = trace_ray(shape, camera_ray(camera, x + 0.5, y + 0.5), INFINITY, (Hairline){0});
            distances[(size_t)y * (size_t)camera->width + (size_t)x] = hit.hit ? (float)hit.distance : 0;
        }
    }
}
