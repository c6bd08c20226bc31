#include "render/gl/frame/slice_grid.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"

bool slice_grid_start(SliceGrid *grid, const LightRig *rig, Slice slice, int side)
{
    static const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (!grid->values)
        grid->values = allocate_zeroed((size_t)SLICE_FINE_SIDE * SLICE_FINE_SIDE, sizeof *grid->values);
    grid->normal = axes[slice.axis];
    grid->across = axes[(slice.axis + 1) % 3];
    grid->along = axes[(slice.axis + 2) % 3];
    const Camera *camera = &rig->camera;
    grid->width =
        slice.fills_view ? 1.07 * rig->pixel_size * max_of(camera->width, camera->height) : 2.1 * rig->focus_radius;
    Vec3 middle = slice.fills_view ? camera->eye : rig->focus;
    Vec3 center = vec3_step(middle, grid->normal, slice.position - vec3_component(middle, slice.axis));
    grid->corner = vec3_step(center, vec3_add(grid->across, grid->along), -0.5 * grid->width);

    // A round spacing, so that contours can be counted: 1, 2 or 5 times a power of ten.
    double wanted = grid->width / 36, decade = pow(10, floor(log10(wanted)));
    grid->spacing = decade * (wanted >= 5 * decade ? 5 : wanted >= 2 * decade ? 2 : 1);
    grid->side = side;
    grid->rows_done = 0;
    return grid->values != NULL;
}

typedef struct {
    SliceGrid *grid;
    const Shape *shape;
} Filling;

static void fill_row(void *context, int index)
{
    const Filling *filling = context;
    SliceGrid *grid = filling->grid;
    int row = grid->rows_done + index;
    double cell = grid->width / grid->side;
    Vec3 start = vec3_step(grid->corner, grid->along, (row + 0.5) * cell);
    for (int column = 0; column < grid->side; column++) {
        double distance = field_at(filling->shape, vec3_step(start, grid->across, (column + 0.5) * cell));
        grid->values[row * grid->side + column] = (float)min_of(distance / grid->spacing, 1e4);
    }
}

void slice_grid_fill(SliceGrid *grid, const Shape *shape, int rows)
{
    rows = rows < grid->side - grid->rows_done ? rows : grid->side - grid->rows_done;
    parallel_for(rows, true, fill_row, &(Filling){grid, shape});
    grid->rows_done += rows;
}
