// Follows Imai and Iri, "Polygonal approximations of a curve" (1988): a breadth-first search for the shortest path in
// the graph of the segments that fit. Douglas-Peucker is quicker, but keeps more points than it needs.
#include "edit/sketch/polyline.h"

#include "geom/capsule.h"

enum { WINDOW = 2048 }; // The search is quadratic, so a longer line keeps a point this often.

static double error_at(Polyline line, size_t point, size_t from, size_t to)
{
    return distanceToSegment(line.points[point], line.points[from], line.points[to]);
}

// The largest distance of a point from the segment, or any value above `limit` once that is passed.
static double error_between(Polyline line, size_t from, size_t to, double limit)
{
    double error = error_at(line, (from + to) / 2, from, to); // Most segments that fail do so in the middle.
    for (size_t point = from + 1; point < to && error <= limit; point++)
        error = max_of(error, error_at(line, point, from, to));
    return error;
}

bool polyline_fits(Polyline line, size_t from, size_t to)
{
    return to <= from + 1 || error_between(line, from, to, line.tolerance) <= line.tolerance;
}

// The shortest path may cut a corner by the whole tolerance. This moves each point to where it fits best.
static void center_on_corners(Polyline line, uint32_t *path, size_t count)
{
    for (size_t i = 1; i + 1 < count; i++) {
        double least = line.tolerance;
        for (uint32_t point = path[i - 1] + 1; point < path[i + 1]; point++) {
            double error = error_between(line, path[i - 1], point, least);
            error = error > least ? error : max_of(error, error_between(line, point, path[i + 1], least));
            if (error < least) {
                least = error;
                path[i] = point;
            }
        }
    }
}

// Fills in the path from the first point to the last, and returns its number of points.
static size_t shortest_path(Polyline line, uint32_t path[WINDOW])
{
    uint32_t next[WINDOW] = {0}, queue[WINDOW], last = (uint32_t)line.count - 1; // The search runs backward.
    size_t queued = 0;
    queue[queued++] = last;
    for (size_t head = 0; head < queued && next[0] == 0; head++) {
        for (uint32_t from = 0; from < queue[head]; from++) {
            if (next[from] == 0 && polyline_fits(line, from, queue[head])) {
                next[from] = queue[head];
                queue[queued++] = from;
            }
        }
    }
    size_t count = 0;
    for (uint32_t point = 0; point != last; point = next[point])
        path[count++] = point;
    path[count++] = last;
    return count;
}

bool polyline_simplify(Polyline line, U32List *kept)
{
    bool ok = u32_list_append(kept, &(uint32_t){0}, 1);
    for (size_t first = 0; ok && first + 1 < line.count; first += WINDOW - 1) {
        Polyline window = {line.points + first, line.count - first < WINDOW ? line.count - first : WINDOW,
                           line.tolerance};
        uint32_t path[WINDOW];
        size_t count = shortest_path(window, path);
        center_on_corners(window, path, count);
        for (size_t i = 1; i < count; i++)
            path[i] += (uint32_t)first;
        ok = u32_list_append(kept, path + 1, count - 1);
    }
    return ok;
}
