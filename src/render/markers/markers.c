// Contacts are first thinned on a screen grid, so that the rays and polygons that follow are bounded however many
// there are. An overlap too long to be one mark competes only with others that have both ends in the same cells.
#include "render/markers/markers.h"

#include "base/allocate.h"
#include "field/trace/trace.h"

#define RADIUS_PX 5.5
#define OUTLINE_PX 1.5
#define OUTLINE_COLOR 0x14161c
#define HIDDEN_OPACITY 0.4F
#define HIDDEN_OUTLINE_OPACITY 0.25F

enum {
    MAX_MARKS = MARKER_MAX_POLYGONS / 2, // an outline and a fill each
    MAX_BARS = MAX_MARKS / 3,
    CROWD = 300, // with more marks than this they are drawn smaller
};

typedef struct {
    const Contact *contact; // NULL in an empty cell
    Projected ends[2];      // the same twice, but for an overlap
    bool hidden;
} Mark;

typedef struct {
    const MarkerView *view;
    double cell_px;
    int columns, rows;
    Mark *cells; // with a border one cell wide, and followed by MAX_BARS for the long overlaps
} MarkGrid;

uint32_t marker_color(ContactKind kind)
{
    static const uint32_t colors[CONTACT_KINDS] = {0x2fe060, 0xffdd1f, 0xff38d4, 0x3d9bff};
    return colors[kind];
}

// Moves the ends of a span inward until a quantity that is linear along it is nowhere negative.
static void clip(double at_start, double at_end, double range[2])
{
    if (at_start < 0)
        range[0] = at_end < 0 ? INFINITY : max_of(range[0], at_start / (at_start - at_end));
    else if (at_end < 0)
        range[1] = min_of(range[1], at_start / (at_start - at_end));
}

// Projects what can be seen of a span. False when that is nothing.
static bool project_stretch(const Camera *camera, const Vec3 points[2], double border_px, Projected ends[2])
{
    double range[2] = {0, 1}, depth[2], x[2], y[2], half_width[2], half_height[2];
    for (int i = 0; i < 2; i++) {
        Vec3 offset = vec3_sub(points[i], camera->eye);
        depth[i] = vec3_dot(offset, camera->forward);
        x[i] = vec3_dot(offset, camera->right);
        y[i] = vec3_dot(offset, camera->up);
        half_width[i] = (0.5 * camera->width + border_px) * camera_pixel_size_at(camera, depth[i]);
        half_height[i] = (0.5 * camera->height + border_px) * camera_pixel_size_at(camera, depth[i]);
    }
    double nearest = 1e-6 * max_of(fabs(depth[0]), fabs(depth[1]));
    clip(depth[0] - nearest, depth[1] - nearest, range);
    for (int sign = -1; sign <= 1; sign += 2) {
        clip(half_width[0] + sign * x[0], half_width[1] + sign * x[1], range);
        clip(half_height[0] + sign * y[0], half_height[1] + sign * y[1], range);
    }
    for (int i = 0; i < 2 && range[0] <= range[1]; i++)
        ends[i] = camera_project(camera, vec3_mix(points[0], points[1], range[i]));
    return range[0] <= range[1] && ends[0].depth > 0 && ends[1].depth > 0;
}

static double distance_px(Projected a, Projected b)
{
    return sqrt((a.x_px - b.x_px) * (a.x_px - b.x_px) + (a.y_px - b.y_px) * (a.y_px - b.y_px));
}

// NULL off the picture.
static Mark *cell_at(const MarkGrid *grid, Projected at)
{
    double column = at.x_px / grid->cell_px + 1, row = at.y_px / grid->cell_px + 1;
    bool inside = at.depth > 0 && column >= 0 && column < grid->columns && row >= 0 && row < grid->rows;
    return inside ? &grid->cells[(int)row * grid->columns + (int)column] : NULL;
}

static bool outranks(const Mark *a, const Mark *b)
{
    if (!b->contact || a->contact->kind != b->contact->kind)
        return !b->contact || a->contact->kind < b->contact->kind;
    return a->ends[0].depth != b->ends[0].depth ? a->ends[0].depth < b->ends[0].depth : a->contact < b->contact;
}

static Mark *slot_for_bar(const MarkGrid *grid, const Mark *mark, const Mark *first_cell, const Mark *last_cell)
{
    const int attempts = 8;
    Mark *bars = grid->cells + (ptrdiff_t)grid->columns * grid->rows, *slot = NULL;
    size_t start = (size_t)(first_cell - grid->cells) * 7919 + (size_t)(last_cell - grid->cells) * 104729;
    for (int attempt = 0; attempt < attempts; attempt++) {
        slot = &bars[(start + (size_t)attempt) % MAX_BARS];
        if (!slot->contact ||
            distance_px(slot->ends[0], mark->ends[0]) + distance_px(slot->ends[1], mark->ends[1]) < grid->view->scale)
            break;
    }
    return slot;
}

static void add_to_grid(const MarkGrid *grid, const Contact *contact)
{
    const Camera *camera = &grid->view->camera;
    Mark mark = {.contact = contact};
    if (contact->kind != CONTACT_OVERLAP)
        mark.ends[0] = mark.ends[1] = camera_project(camera, contact_center(contact));
    else if (!project_stretch(camera, contact->points, 0.9 * grid->cell_px, mark.ends))
        return;
    Mark *cell = cell_at(grid, mark.ends[0]);
    if (cell && contact->kind == CONTACT_OVERLAP && distance_px(mark.ends[0], mark.ends[1]) > grid->cell_px) {
        const Mark *last_cell = cell_at(grid, mark.ends[1]);
        cell = last_cell ? slot_for_bar(grid, &mark, cell, last_cell) : NULL;
    }
    if (cell && outranks(&mark, cell))
        *cell = mark;
}

// Whether a better mark, just over the edge of the cell, would cover much of this one.
static bool is_covered(const MarkGrid *grid, int column, int row)
{
    const Mark *mark = &grid->cells[row * grid->columns + column];
    for (int y = row > 0 ? row - 1 : 0; y <= row + 1 && y < grid->rows; y++) {
        for (int x = column > 0 ? column - 1 : 0; x <= column + 1 && x < grid->columns; x++) {
            const Mark *other = &grid->cells[y * grid->columns + x];
            if (other->contact && outranks(other, mark) &&
                distance_px(other->ends[0], mark->ends[0]) < 1.5 * RADIUS_PX * grid->view->scale)
                return true;
        }
    }
    return false;
}

// Lists the marks to draw. Returns how many they are, of which only the first MAX_MARKS are stored.
static size_t collect(const MarkGrid *grid, Mark *marks)
{
    size_t count = 0;
    int cell_count = grid->columns * grid->rows;
    for (int i = 0; i < cell_count + MAX_BARS; i++) {
        if (!grid->cells[i].contact || (i < cell_count && is_covered(grid, i % grid->columns, i / grid->columns)))
            continue;
        if (count < MAX_MARKS)
            marks[count] = grid->cells[i];
        count++;
    }
    return count;
}

static bool start_sieve(MarkGrid *grid, const MarkerView *view, double cell_px)
{
    *grid = (MarkGrid){view, cell_px, (int)(view->camera.width / cell_px) + 3, (int)(view->camera.height / cell_px) + 3,
                       NULL};
    grid->cells = allocate_zeroed((size_t)grid->columns * (size_t)grid->rows + MAX_BARS, sizeof(Mark));
    return grid->cells != NULL;
}

// Keeps one contact for each grid cell, and coarsens the grid until the marks fit.
static bool thin_out(const ContactList *contacts, const MarkerView *view, Mark *marks, size_t *count)
{
    const double most_cells = 20000;
    double area = (double)view->camera.width * view->camera.height;
    MarkGrid grid;
    if (!start_sieve(&grid, view, max_of(2 * RADIUS_PX * view->scale, sqrt(area / most_cells))))
        return false;
    for (size_t i = 0; i < contacts->count; i++)
        add_to_grid(&grid, &contacts->items[i]);
    while ((*count = collect(&grid, marks)) > MAX_MARKS) {
        MarkGrid fine = grid;
        bool ok = start_sieve(&grid, view, 1.3 * fine.cell_px);
        for (int i = 0; ok && i < fine.columns * fine.rows + MAX_BARS; i++)
            if (fine.cells[i].contact)
                add_to_grid(&grid, fine.cells[i].contact);
        free(fine.cells);
        if (!ok)
            return false;
    }
    free(grid.cells);
    return true;
}

// A contact lies inside its own capsules and their neighbours, so only what is well in front of it counts.
static bool is_hidden(const MarkerView *view, const Contact *contact, Projected at)
{
    const Shape *shape = view->shape;
    uint32_t parts[2];
    double thickness = 0;
    for (int side = 0; side < 2; side++) {
        uint32_t entry = contact->segments[side];
        parts[side] =
            contact_side_is_soma(entry) ? shape->part_of_node[entry - CONTACT_SOMA] : shape->part_of_segment[entry];
        const Capsule *capsule = &shape->parts[parts[side]].capsule;
        thickness = max_of(thickness, max_of(capsule->ra, capsule->rb));
    }
    Ray ray = camera_ray(&view->camera, at.x_px, at.y_px);
    double distance = at.depth / vec3_dot(ray.direction, view->camera.forward);
    double clear = distance - 2 * thickness - shape->swell - camera_pixel_size_at(&view->camera, at.depth);
    RayHit hit = clear > 0 ? trace_ray(shape, ray, clear, (Hairline){0}) : (RayHit){0};
    return hit.hit && hit.part != parts[0] && hit.part != parts[1];
}

// Faint marks go under the rest, bars under other shapes, and far ones under near ones.
static int compare_marks(const void *first, const void *second)
{
    const Mark *a = first, *b = second;
    bool a_is_bar = a->contact->kind == CONTACT_OVERLAP, b_is_bar = b->contact->kind == CONTACT_OVERLAP;
    if (a->hidden != b->hidden)
        return b->hidden - a->hidden;
    return a_is_bar != b_is_bar ? b_is_bar - a_is_bar : outranks(a, b) - outranks(b, a);
}

// A regular polygon whose sides are moved out by `grow_px`.
static MarkerPolygon symbol(ContactKind kind, MarkerPoint center, double radius_px, double grow_px)
{
    static const struct {
        int corners;
        double first_turn; // clockwise from straight up
        double size;       // so that all look about as large
    } shapes[CONTACT_KINDS] = {{4, 0.125, 1.15}, {MARKER_MAX_CORNERS, 0, 1}, {4, 0, 1.25}, {3, 0, 1.35}};
    MarkerPolygon polygon = {.corner_count = shapes[kind].corners, .color = marker_color(kind), .opacity = 1};
    double reach = shapes[kind].size * radius_px + grow_px / cos(PI / polygon.corner_count);
    for (int i = 0; i < polygon.corner_count; i++) {
        double angle = 2 * PI * (shapes[kind].first_turn + (double)i / polygon.corner_count);
        polygon.corners[i] =
            (MarkerPoint){(float)(center.x_px + reach * sin(angle)), (float)(center.y_px - reach * cos(angle))};
    }
    return polygon;
}

MarkerPolygon marker_symbol(ContactKind kind, MarkerPoint center, double radius_px)
{
    return symbol(kind, center, radius_px, 0);
}

static MarkerPolygon outline_of(const Mark *mark, double radius_px, double grow_px)
{
    Projected a = mark->ends[0], b = mark->ends[1];
    MarkerPoint center = {(float)mix(a.x_px, b.x_px, 0.5), (float)mix(a.y_px, b.y_px, 0.5)};
    MarkerPolygon polygon = symbol(mark->contact->kind, center, radius_px, grow_px);
    double length = distance_px(a, b), half_width = 0.8 * radius_px;
    if (length <= 2 * half_width) // A slanted square would pass for a diamond.
        return polygon;
    double x = (b.x_px - a.x_px) / length, y = (b.y_px - a.y_px) / length;
    for (int i = 0; i < 4; i++) {
        double along = (0.5 * length + grow_px) * (i < 2 ? 1 : -1);
        double across = (half_width + grow_px) * (i == 1 || i == 2 ? 1 : -1);
        polygon.corners[i] =
            (MarkerPoint){(float)(center.x_px + along * x - across * y), (float)(center.y_px + along * y + across * x)};
    }
    return polygon;
}

static void add_polygon(Markers *markers, const Mark *mark, double scale, bool outline)
{
    MarkerPolygon *polygon = &markers->polygons[markers->count++];
    *polygon = outline_of(mark, RADIUS_PX * scale, outline ? OUTLINE_PX * scale : 0);
    if (outline)
        polygon->color = OUTLINE_COLOR;
    if (mark->hidden)
        polygon->opacity = outline ? HIDDEN_OUTLINE_OPACITY : HIDDEN_OPACITY;
}

// Bars have all their outlines drawn first, so that those along a branch join up.
static void add_polygons(Markers *markers, const Mark *marks, size_t count, double scale)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && marks[first].contact->kind == CONTACT_OVERLAP &&
               marks[end].contact->kind == CONTACT_OVERLAP && marks[end].hidden == marks[first].hidden)
            end++;
        for (size_t i = first; i < end; i++)
            add_polygon(markers, &marks[i], scale, true);
        for (size_t i = first; i < end; i++)
            add_polygon(markers, &marks[i], scale, false);
    }
}

bool markers_build(Markers *markers, const ContactList *contacts, const MarkerView *view)
{
    markers->count = 0;
    if (contacts->count == 0)
        return true;
    size_t count = 0;
    Mark *marks = allocate_resized(NULL, MAX_MARKS, sizeof *marks);
    bool ok = marks && thin_out(contacts, view, marks, &count) &&
              ARRAY_RESERVE(markers->polygons, markers->capacity, 2 * count);
    for (size_t i = 0; ok && i < count; i++) {
        Mark *mark = &marks[i];
        mark->hidden = is_hidden(view, mark->contact, mark->ends[0]) &&
                       (mark->contact->kind != CONTACT_OVERLAP || is_hidden(view, mark->contact, mark->ends[1]));
    }
    if (ok) {
        qsort(marks, count, sizeof *marks, compare_marks);
        add_polygons(markers, marks, count, view->scale * clamp(sqrt(CROWD / ((double)count + 1)), 0.6, 1));
    }
    free(marks);
    return ok;
}

void markers_release(Markers *markers)
{
    free(markers->polygons);
    *markers = (Markers){0};
}
