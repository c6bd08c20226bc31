#include "render/markers/marker_paint.h"

// A polygon as the lines of its sides: x * normal_x + y * normal_y + offset is the distance inside one, in pixels.
typedef struct {
    double normal_x, normal_y, offset;
} Side;

static int sides_of(const MarkerPolygon *polygon, Side *sides)
{
    int count = 0;
    for (int i = 0; i < polygon->corner_count; i++) {
        MarkerPoint a = polygon->corners[i], b = polygon->corners[(i + 1) % polygon->corner_count];
        double x = (double)b.x_px - a.x_px, y = (double)b.y_px - a.y_px, length = hypot(x, y);
        if (length > 0)
            sides[count++] = (Side){-y / length, x / length, (y * a.x_px - x * a.y_px) / length};
    }
    return count;
}

static void paint_row(const MarkerPolygon *polygon, const Side *sides, int count, Image *image, int row)
{
    double y = row + 0.5, left = 0, right = image->width;
    for (int i = 0; i < count; i++) {
        double edge = -(y * sides[i].normal_y + sides[i].offset + 0.5);
        if (sides[i].normal_x > 0)
            left = max_of(left, edge / sides[i].normal_x);
        else if (sides[i].normal_x < 0)
            right = min_of(right, edge / sides[i].normal_x);
    }
    for (int column = (int)min_of(left, image->width); column < right; column++) {
        double inside = 0.5;
        for (int i = 0; i < count; i++)
            inside = min_of(inside, (column + 0.5) * sides[i].normal_x + y * sides[i].normal_y + sides[i].offset);
        image_blend_pixel(image, column, row, polygon->color, polygon->opacity * (inside + 0.5));
    }
}

void markers_paint(const Markers *markers, Image *image)
{
    for (size_t i = 0; i < markers->count; i++) {
        const MarkerPolygon *polygon = &markers->polygons[i];
        Side sides[MARKER_MAX_CORNERS];
        int count = sides_of(polygon, sides);
        double top = image->height, bottom = 0;
        for (int corner = 0; corner < polygon->corner_count; corner++) {
            top = min_of(top, polygon->corners[corner].y_px - 1.0);
            bottom = max_of(bottom, polygon->corners[corner].y_px + 1.0);
        }
        for (int row = (int)max_of(top, 0); count >= 3 && row < min_of(bottom, image->height); row++)
            paint_row(polygon, sides, count, image, row);
    }
}
