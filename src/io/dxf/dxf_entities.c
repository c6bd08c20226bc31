#include "io/dxf/dxf_entities.h"

#include "base/allocate.h"

enum { CHORDS_PER_CIRCLE = 64 };
enum { CLOSED = 1, IN_SPACE = 8, POLYGON_MESH = 16, CLOSED_ACROSS = 32, POLYFACE = 64 }; // a polyline's flags
enum { CONTROL_POINT = 16, MESH_VERTEX = 64, POLYFACE_RECORD = 128 };                    // a vertex's flags

static const Vec3 zero = {0, 0, 0};

typedef struct {
    Vec3 position;
    double bulge; // the tangent of a quarter of the angle of the arc to the next vertex; 0 for a line
} Vertex;

typedef struct {
    DxfRecord *record;
    DxfSegments *segments;
    uint32_t layer;
    Affine plane; // from the entity's object coordinate system
    Vertex *vertices;
    size_t vertex_count, vertex_capacity;
} Entity;

bool dxf_add_segment(Reader *reader, DxfSegments *segments, DxfSegment segment)
{
    if (segments->count == SCENE_MAX_COUNT)
        return reader_fail(reader, "more than the limit of 4,000,000 segments");
    if (!ARRAY_RESERVE(segments->items, segments->capacity, segments->count + 1))
        return reader_out_of_memory(reader);
    segments->items[segments->count++] = segment;
    return true;
}

static bool add(const Entity *entity, DxfSegment segment)
{
    segment.layer = entity->layer;
    return !entity->record->broken && dxf_add_segment(entity->record->reader, entity->segments, segment);
}

// The reference's "arbitrary axis algorithm": a flat entity gives only the normal of its plane.
static Affine plane_of(DxfRecord *record)
{
    Vec3 normal = dxf_point(record, 210, (Vec3){0, 0, 1});
    if (vec3_length(normal) == 0)
        return AFFINE_IDENTITY;
    normal = vec3_normalize(normal);
    bool upright = fabs(normal.x) < 1.0 / 64 && fabs(normal.y) < 1.0 / 64;
    Vec3 across = vec3_normalize(vec3_cross(upright ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1}, normal));
    return (Affine){.axes = {across, vec3_cross(normal, across), normal}};
}

// The cosine and the sine as x and y, exact at right angles.
static Vec3 direction_at(double degrees)
{
    static const Vec3 quarters[] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    degrees = fmod(degrees, 360);
    if (fmod(degrees, 90) == 0)
        return quarters[((int)degrees / 90 + 4) % 4];
    return (Vec3){cos(degrees * PI / 180), sin(degrees * PI / 180), 0};
}

// Part of the unit circle under a transform. `ends` are its two ends if the file gives them, or NULL.
static bool add_chords(const Entity *entity, const Affine *circle, double start_degrees, double sweep_degrees,
                       const Vec3 *ends)
{
    int count = (int)clamp(ceil(fabs(sweep_degrees) / 360 * CHORDS_PER_CIRCLE - 1e-9), 1, CHORDS_PER_CIRCLE);
    Vec3 first = ends ? ends[0] : affine_point(circle, direction_at(start_degrees)), from = first;
    for (int i = 1; i <= count; i++) {
        Vec3 to = affine_point(circle, direction_at(start_degrees + sweep_degrees * i / count));
        if (i == count && (ends || sweep_degrees == 360))
            to = ends ? ends[1] : first;
        if (!add(entity, (DxfSegment){.ends = {from, to}, .is_arc_end = {!ends && i == 1, !ends && i == count}}))
            return false;
        from = to;
    }
    return true;
}

static Affine circle_in_plane(const Entity *entity, Vec3 center, double radius)
{
    return (Affine){.axes = {vec3_scale(entity->plane.axes[0], radius), vec3_scale(entity->plane.axes[1], radius)},
                    .origin = affine_point(&entity->plane, center)};
}

// Anticlockwise, and a whole turn if the angles are the same but for rounding.
static double sweep_between(double start_degrees, double end_degrees)
{
    double sweep = fmod(end_degrees - start_degrees, 360);
    sweep += sweep < 0 ? 360 : 0;
    return sweep < 1e-9 || sweep > 360 - 1e-4 ? 360 : sweep;
}

static bool add_arc(Entity *entity) // or a circle
{
    DxfRecord *record = entity->record;
    Affine circle = circle_in_plane(entity, dxf_point(record, 10, zero), dxf_number(record, 40, 0));
    double start = dxf_number(record, 50, 0);
    return add_chords(entity, &circle, start, sweep_between(start, dxf_number(record, 51, 360)), NULL);
}

static bool add_ellipse(Entity *entity)
{
    DxfRecord *record = entity->record;
    Vec3 major = dxf_point(record, 11, zero);
    Affine ellipse = {.axes = {major, vec3_scale(vec3_cross(entity->plane.axes[2], major), dxf_number(record, 40, 1))},
                      .origin = dxf_point(record, 10, zero)};
    double start = dxf_number(record, 41, 0) * 180 / PI;
    return add_chords(entity, &ellipse, start, sweep_between(start, dxf_number(record, 42, 2 * PI) * 180 / PI), NULL);
}

static bool add_line(Entity *entity)
{
    DxfRecord *record = entity->record;
    if (dxf_text(record, 20, "").size == 0 || dxf_text(record, 21, "").size == 0)
        return reader_fail(record->reader, "the LINE lacks an end");
    return add(entity, (DxfSegment){.ends = {dxf_point(record, 10, zero), dxf_point(record, 11, zero)}});
}

static bool add_point(Entity *entity)
{
    Vec3 position = dxf_point(entity->record, 10, zero);
    return add(entity, (DxfSegment){.ends = {position, position}, .is_point = true});
}

static bool add_edge(const Entity *entity, Vec3 from, Vec3 to)
{
    return add(entity, (DxfSegment){.ends = {from, to}, .is_face_edge = true});
}

static bool add_face(Entity *entity)
{
    Vec3 corners[4];
    int invisible = dxf_integer(entity->record, 70, 0);
    for (int i = 0; i < 4; i++)
        corners[i] = dxf_point(entity->record, 10 + i, i == 3 ? corners[2] : zero);
    for (int i = 0; i < 4; i++)
        if (!(invisible & 1 << i) && !add_edge(entity, corners[i], corners[(i + 1) % 4]))
            return false;
    return true;
}

static bool add_vertex(Entity *entity, Vertex vertex)
{
    if (entity->vertex_count == SCENE_MAX_COUNT)
        return reader_fail(entity->record->reader, "more than the limit of 4,000,000 nodes");
    if (!ARRAY_RESERVE(entity->vertices, entity->vertex_capacity, entity->vertex_count + 1))
        return reader_out_of_memory(entity->record->reader);
    entity->vertices[entity->vertex_count++] = vertex;
    return true;
}

static bool add_polyline_segment(const Entity *entity, Vertex from, Vec3 to)
{
    Vec3 ends[] = {affine_point(&entity->plane, from.position), affine_point(&entity->plane, to)};
    Vec3 chord = vec3_sub(to, from.position);
    if (vec3_equal(from.position, to)) // Closed polylines often repeat their first vertex.
        return true;
    if (fabs(from.bulge) < 1e-9)
        return add(entity, (DxfSegment){.ends = {ends[0], ends[1]}});
    Vec3 center =
        vec3_step(vec3_mix(from.position, to, 0.5), (Vec3){-chord.y, chord.x, 0}, (1 / from.bulge - from.bulge) / 4);
    Vec3 spoke = vec3_sub(from.position, center);
    Affine circle = circle_in_plane(entity, center, hypot(spoke.x, spoke.y));
    return add_chords(entity, &circle, atan2(spoke.y, spoke.x) * 180 / PI, 4 * atan(from.bulge) * 180 / PI, ends);
}

static bool add_polyline_segments(const Entity *entity, int flags)
{
    size_t count = entity->vertex_count;
    for (size_t i = 0; i + !(flags & CLOSED) < count; i++)
        if (!add_polyline_segment(entity, entity->vertices[i], entity->vertices[(i + 1) % count].position))
            return false;
    return true;
}

static bool add_light_polyline(Entity *entity)
{
    DxfRecord *record = entity->record;
    double elevation = dxf_number(record, 38, 0);
    for (size_t i = 0; i < record->count; i++) {
        int code = record->tags[i].code;
        if (code == 10 && !add_vertex(entity, (Vertex){.position = {dxf_number_at(record, i), 0, elevation}}))
            return false;
        if (code == 20 && entity->vertex_count > 0)
            entity->vertices[entity->vertex_count - 1].position.y = dxf_number_at(record, i);
        if (code == 42 && entity->vertex_count > 0)
            entity->vertices[entity->vertex_count - 1].bulge = dxf_number_at(record, i);
    }
    return add_polyline_segments(entity, dxf_integer(record, 70, 0));
}

// Up to four vertices, counted from 1. A negative number hides the edge that starts there.
static bool add_polyface_edges(const Entity *entity)
{
    int corners[4], count = 0;
    while (count < 4 && (corners[count] = dxf_integer(entity->record, 71 + count, 0)) != 0) {
        if ((size_t)abs(corners[count]) > entity->vertex_count)
            return reader_fail(entity->record->reader, "vertex %d is missing: the mesh has %zu", abs(corners[count]),
                               entity->vertex_count);
        count++;
    }
    for (int i = 0; i < count; i++)
        if (corners[i] > 0 && !add_edge(entity, entity->vertices[corners[i] - 1].position,
                                        entity->vertices[abs(corners[(i + 1) % count]) - 1].position))
            return false;
    return true;
}

static bool add_grid_edges(const Entity *entity, int flags, size_t columns)
{
    size_t rows = columns > 0 ? entity->vertex_count / columns : 0;
    for (size_t i = 0; i < rows * columns; i++) {
        size_t row = i / columns, column = i % columns;
        const Vertex *vertices = entity->vertices;
        if ((row + 1 < rows || (flags & CLOSED)) &&
            !add_edge(entity, vertices[i].position, vertices[(row + 1) % rows * columns + column].position))
            return false;
        if ((column + 1 < columns || (flags & CLOSED_ACROSS)) &&
            !add_edge(entity, vertices[i].position, vertices[row * columns + (column + 1) % columns].position))
            return false;
    }
    return true;
}

static bool add_polyline(Entity *entity)
{
    enum { SMOOTHED = 4 };
    DxfRecord *record = entity->record;
    int flags = dxf_integer(record, 70, 0), columns = dxf_integer(record, flags & SMOOTHED ? 74 : 72, 0);
    bool is_flat = !(flags & (IN_SPACE | POLYGON_MESH | POLYFACE));
    double elevation = dxf_number(record, 30, 0);
    entity->plane = is_flat ? entity->plane : AFFINE_IDENTITY;
    for (bool ok = true; ok && !record->broken && dxf_next_record(record);) {
        if (span_is(record->type, "SEQEND"))
            return flags & POLYFACE || (flags & POLYGON_MESH ? add_grid_edges(entity, flags, (size_t)abs(columns))
                                                             : add_polyline_segments(entity, flags));
        if (!span_is(record->type, "VERTEX"))
            return reader_fail(record->reader, "the POLYLINE is cut off: it has no SEQEND");
        int kind = dxf_integer(record, 70, 0);
        Vertex vertex = {dxf_point(record, 10, zero), is_flat ? dxf_number(record, 42, 0) : 0};
        // Some programs put a flat polyline's height, or even a climb, on its vertices.
        vertex.position.z = is_flat && elevation != 0 ? elevation : vertex.position.z;
        if ((flags & POLYFACE) && (kind & POLYFACE_RECORD) && !(kind & MESH_VERTEX))
            ok = add_polyface_edges(entity);
        else if (!(kind & CONTROL_POINT))
            ok = add_vertex(entity, vertex);
    }
    return false;
}

static const struct {
    const char *type;
    bool (*add)(Entity *entity);
} kinds[] = {{"LINE", add_line}, {"POINT", add_point}, {"LWPOLYLINE", add_light_polyline}, {"POLYLINE", add_polyline},
             {"ARC", add_arc},   {"CIRCLE", add_arc},  {"ELLIPSE", add_ellipse},           {"3DFACE", add_face}};

static size_t kind_of(Span type)
{
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !span_is(type, kinds[kind].type))
        kind++;
    return kind;
}

bool dxf_is_drawn(Span type)
{
    return kind_of(type) < COUNT_OF(kinds);
}

bool dxf_add_entity(DxfRecord *record, uint32_t layer, DxfSegments *segments)
{
    Entity entity = {.record = record, .segments = segments, .layer = layer, .plane = plane_of(record)};
    bool ok = kinds[kind_of(record->type)].add(&entity);
    free(entity.vertices);
    return ok && !record->broken;
}

Instance dxf_instance(DxfRecord *record, uint32_t layer)
{
    Affine plane = plane_of(record);
    Vec3 turned = direction_at(dxf_number(record, 50, 0));
    Vec3 axes[] = {affine_vector(&plane, turned), affine_vector(&plane, (Vec3){-turned.y, turned.x, 0}), plane.axes[2]};
    Instance instance = {.name = name_hash_in_any_case(dxf_text(record, 2, "?")),
                         .transform.origin = affine_point(&plane, dxf_point(record, 10, zero)),
                         .columns = (uint32_t)max_of(dxf_integer(record, 70, 1), 1),
                         .rows = (uint32_t)max_of(dxf_integer(record, 71, 1), 1),
                         .column_step = vec3_scale(axes[0], dxf_number(record, 44, 0)),
                         .row_step = vec3_scale(axes[1], dxf_number(record, 45, 0)),
                         .layer = layer};
    for (int axis = 0; axis < 3; axis++)
        instance.transform.axes[axis] = vec3_scale(axes[axis], dxf_number(record, 41 + axis, 1));
    return instance;
}
