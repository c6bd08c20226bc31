#include "io/dxf/dxf_entities.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "io/dxf/spline.h"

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
    Affine plane;     // from the entity's object coordinate system
    double thickness; // how far it is extruded along that system's Z
    U32List faces;    // of a polyface mesh: four vertices each, and its line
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
        if (!add(entity, (DxfSegment){.ends = {from, to},
                                      .is_inexact = {!ends && i == 1, !ends && i == count},
                                      .is_smooth = {i > 1, i < count}}))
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

// Anticlockwise. Equal angles give nothing, and angles a whole turn apart give it all, although they are rounded:
// 6.28319 is a little more than a turn, and not a sliver.
static double sweep_between(double start_degrees, double end_degrees)
{
    const double exact = 1e-9, short_by = 0.02, over_by = 0.1;
    double difference = end_degrees - start_degrees, sweep = fmod(difference, 360);
    sweep += sweep < 0 ? 360 : 0;
    if (fabs(difference) < exact)
        return 0;
    if (difference > 180 && (sweep < over_by || sweep > 360 - short_by))
        return 360;
    return sweep < exact || sweep > 360 - 1e-4 ? 360 : sweep;
}

static bool add_conic(const Entity *entity, const Affine *circle, double start_degrees, double end_degrees)
{
    double sweep = sweep_between(start_degrees, end_degrees);
    return sweep == 0 || vec3_equal(circle->axes[0], zero) || add_chords(entity, circle, start_degrees, sweep, NULL);
}

static bool add_arc(Entity *entity) // or a circle
{
    DxfRecord *record = entity->record;
    Affine circle = circle_in_plane(entity, dxf_point(record, 10, zero), dxf_number(record, 40, 0));
    double start = dxf_number(record, 50, 0);
    return add_conic(entity, &circle, start, dxf_number(record, 51, 360));
}

// No decimal is a right angle in radians. One that is as near as six digits allow is taken for it.
static double degrees_of(double radians)
{
    double quarters = round(radians / (PI / 2));
    return fabs(radians - quarters * PI / 2) < 5e-6 ? 90 * quarters : radians * 180 / PI;
}

static bool add_ellipse(Entity *entity)
{
    DxfRecord *record = entity->record;
    Vec3 major = dxf_point(record, 11, zero);
    Affine ellipse = {.axes = {major, vec3_scale(vec3_cross(entity->plane.axes[2], major), dxf_number(record, 40, 1))},
                      .origin = dxf_point(record, 10, zero)};
    double start = degrees_of(dxf_number(record, 41, 0));
    return add_conic(entity, &ellipse, start, degrees_of(dxf_number(record, 42, 2 * PI)));
}

static bool add_spline(Entity *entity)
{
    return dxf_add_spline(entity->record, entity->layer, entity->segments);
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
    Vec3 top = vec3_step(position, entity->plane.axes[2], entity->thickness);
    entity->thickness = 0; // The post is the whole extrusion.
    return add(entity, (DxfSegment){.ends = {position, top},
                                    .is_point = vec3_equal(position, top),
                                    .is_inexact[1] = !vec3_equal(position, top)});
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

// Up to four vertices, counted from 1. A negative number hides the edge that starts there. Faces are kept until the
// mesh ends, as they may come before their vertices.
static bool keep_polyface(Entity *entity)
{
    uint32_t face[5] = {[4] = (uint32_t)entity->record->line};
    for (int i = 0; i < 4; i++)
        face[i] = (uint32_t)dxf_integer(entity->record, 71 + i, 0);
    return u32_list_append(&entity->faces, face, 5) || reader_out_of_memory(entity->record->reader);
}

// By the indices of its vertices, which the file counts from `base`.
static bool add_mesh_edge(const Entity *entity, int from, int to, int base)
{
    for (int end = 0; end < 2; end++) {
        int index = end ? to : from;
        if (index < base || (size_t)(index - base) >= entity->vertex_count)
            return reader_fail(entity->record->reader, "vertex %d is missing: the mesh has %zu", index,
                               entity->vertex_count);
    }
    return add_edge(entity, entity->vertices[from - base].position, entity->vertices[to - base].position);
}

static bool add_polyface_edges(const Entity *entity)
{
    for (size_t face = 0; face < entity->faces.count; face += 5) {
        int corners[4], count = 0;
        while (count < 4 && (corners[count] = (int32_t)entity->faces.items[face + (size_t)count]) != 0)
            count++;
        entity->record->reader->line = entity->faces.items[face + 4];
        for (int i = 0; i < count; i++)
            if (corners[i] > 0 && !add_mesh_edge(entity, corners[i], abs(corners[(i + 1) % count]), 1))
                return false;
    }
    return true;
}

static int integer_at(DxfRecord *record, size_t index)
{
    return (int)clamp(dxf_number_at(record, index), -INT32_MAX, INT32_MAX);
}

// The tags with code 90 from `at` on: faces, each a count and its vertices, or else edges, each two vertices.
static bool add_mesh_list(const Entity *entity, size_t at, bool are_faces)
{
    DxfRecord *record = entity->record;
    size_t end = at;
    while (end < record->count && record->tags[end].code == 90)
        end++;
    // Where no creases follow, the count of overrides does, which has the same code.
    while (at + 1 < end) {
        size_t count = are_faces ? (size_t)max_of(integer_at(record, at++), 0) : 2;
        if (count > end - at)
            return reader_fail(record->reader, "a face of the MESH is cut off");
        for (size_t i = 0; i < count; i++)
            if (!add_mesh_edge(entity, integer_at(record, at + i), integer_at(record, at + (i + 1) % count), 0))
                return false;
        at += count;
    }
    return true;
}

static bool add_mesh(Entity *entity)
{
    enum { FACES = 93, EDGES = 94, CREASES = 95 };
    DxfRecord *record = entity->record;
    for (size_t i = dxf_subclass_start(record, "AcDbSubDMesh"); i < record->count && record->tags[i].code != CREASES;
         i++) {
        int code = record->tags[i].code;
        if ((code == 10 && !add_vertex(entity, (Vertex){.position = dxf_point_at(record, i)})) ||
            ((code == FACES || code == EDGES) && !add_mesh_list(entity, i + 1, code == FACES)))
            return false;
    }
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
    entity->thickness = is_flat ? entity->thickness : 0;
    for (bool ok = true; ok && !record->broken && dxf_next_record(record);) {
        if (span_is(record->type, "SEQEND"))
            return flags & POLYFACE       ? add_polyface_edges(entity)
                   : flags & POLYGON_MESH ? add_grid_edges(entity, flags, (size_t)abs(columns))
                                          : add_polyline_segments(entity, flags);
        if (!span_is(record->type, "VERTEX"))
            return reader_fail(record->reader, "the POLYLINE is cut off: it has no SEQEND");
        int kind = dxf_integer(record, 70, 0);
        Vertex vertex = {dxf_point(record, 10, zero), is_flat ? dxf_number(record, 42, 0) : 0};
        // Some programs put a flat polyline's height, or even a climb, on its vertices.
        vertex.position.z = is_flat && elevation != 0 ? elevation : vertex.position.z;
        if ((flags & POLYFACE) && (kind & POLYFACE_RECORD) && !(kind & MESH_VERTEX))
            ok = keep_polyface(entity);
        else if (!(kind & CONTROL_POINT))
            ok = add_vertex(entity, vertex);
    }
    return false;
}

// A thickness sweeps the segments from `first` on into walls. This adds the walls' top edges and upright corners.
static bool extrude(const Entity *entity, size_t first)
{
    Vec3 rise = vec3_scale(entity->plane.axes[2], entity->thickness);
    for (size_t i = first, count = entity->segments->count; i < count; i++) {
        DxfSegment base = entity->segments->items[i];
        Vec3 tops[] = {vec3_add(base.ends[0], rise), vec3_add(base.ends[1], rise)};
        if (!add(entity, (DxfSegment){.ends = {tops[0], tops[1]},
                                      .is_face_edge = true,
                                      .is_inexact = {!base.is_smooth[0], !base.is_smooth[1]}}))
            return false;
        for (int end = 0; end < 2; end++)
            if (!base.is_smooth[end] && !add(entity, (DxfSegment){.ends = {base.ends[end], tops[end]},
                                                                  .is_face_edge = true,
                                                                  .is_inexact = {base.is_inexact[end], true}}))
                return false;
    }
    return true;
}

static const struct {
    const char *type;
    bool (*add)(Entity *entity);
    DxfKind kind;
    bool has_thickness;
} kinds[] = {
    {"LINE", add_line, DXF_STRAIGHT, true},
    {"POINT", add_point, DXF_STRAIGHT, true},
    {"LWPOLYLINE", add_light_polyline, DXF_CURVE, true},
    {"POLYLINE", add_polyline, DXF_STRAIGHT, true},
    {"ARC", add_arc, DXF_CURVE, true},
    {"CIRCLE", add_arc, DXF_CURVE, true},
    {"ELLIPSE", add_ellipse, DXF_CURVE, false},
    {"SPLINE", add_spline, DXF_CURVE, false},
    {"HELIX", add_spline, DXF_CURVE, false},
    {"3DFACE", add_face, DXF_STRAIGHT, false},
    {"MESH", add_mesh, DXF_STRAIGHT, false},
};

static size_t kind_of(Span type)
{
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !span_is(type, kinds[kind].type))
        kind++;
    return kind;
}

DxfKind dxf_kind(Span type)
{
    size_t kind = kind_of(type);
    return kind < COUNT_OF(kinds) ? kinds[kind].kind : DXF_UNKNOWN;
}

bool dxf_add_entity(DxfRecord *record, uint32_t layer, DxfSegments *segments)
{
    size_t kind = kind_of(record->type), first = segments->count;
    Entity entity = {.record = record, .segments = segments, .layer = layer, .plane = plane_of(record)};
    entity.thickness = kinds[kind].has_thickness ? dxf_number(record, 39, 0) : 0;
    bool ok = kinds[kind].add(&entity) && (entity.thickness == 0 || extrude(&entity, first));
    free(entity.vertices);
    free(entity.faces.items);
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
                         .layer = layer,
                         .attachment = name_hash_in_any_case(dxf_text(record, 360, ""))};
    for (int axis = 0; axis < 3; axis++)
        instance.transform.axes[axis] = vec3_scale(axes[axis], dxf_number(record, 41 + axis, 1));
    return instance;
}
