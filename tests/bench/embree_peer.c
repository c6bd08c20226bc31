#include "embree_peer.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"

#include <stdio.h>

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
typedef struct RTCIntersectArguments Query;
#define INTERSECT_ARGUMENTS(rays, query) rays, query
#define init_query rtcInitIntersectArguments
#define COHERENT_RAYS RTC_RAY_QUERY_FLAG_COHERENT
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext Query;
#define INTERSECT_ARGUMENTS(rays, query) query, rays
#define init_query rtcInitIntersectContext
#define COHERENT_RAYS RTC_INTERSECT_CONTEXT_FLAG_COHERENT
#endif

enum { TILE_SIDE = 16 };

typedef struct {
    float x, y, z, radius;
} Vertex;

struct EmbreePeer {
    const Scene *scene;
    RTCDevice device;
    RTCScene world;
    RTCGeometry curves;
    Vertex *vertices; // two for each segment; Embree owns them
};

static bool is_well(const EmbreePeer *peer, Error *error)
{
    enum RTCError code = rtcGetDeviceError(peer->device);
    return code == RTC_ERROR_NONE || error_set(error, "Embree failed with error %d", (int)code);
}

static Vertex vertex_at(Vec3 position, double radius)
{
    return (Vertex){(float)position.x, (float)position.y, (float)position.z, (float)radius};
}

static bool add_curves(EmbreePeer *peer, EmbreeUse use)
{
    const Scene *scene = peer->scene;
    size_t count = scene->segment_slots;
    peer->world = rtcNewScene(peer->device);
    peer->curves = rtcNewGeometry(peer->device, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
    peer->vertices =
        rtcSetNewGeometryBuffer(peer->curves, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, sizeof(Vertex), 2 * count);
    uint32_t *starts =
        rtcSetNewGeometryBuffer(peer->curves, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof *starts, count);
    if (!peer->vertices || !starts)
        return false;
    for (uint32_t end = 0; end < 2 * count; end++) {
        const NodeData *node = &scene->nodes[scene->segments[end / 2].nodes[end % 2]].data;
        peer->vertices[end] = vertex_at(node->position, node->style.radius);
        starts[end / 2] = end - end % 2;
    }
    rtcSetSceneFlags(peer->world, use == EMBREE_MOVING ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE);
    rtcSetSceneBuildQuality(peer->world, use == EMBREE_MOVING ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_HIGH);
    rtcAttachGeometry(peer->world, peer->curves);
    return true;
}

EmbreePeer *embree_peer_create(const Scene *scene, EmbreeUse use, Error *error)
{
    EmbreePeer *peer = allocate_zeroed(1, sizeof *peer);
    if (!peer) {
        error_write(error, "out of memory");
        return NULL;
    }
    char settings[32];
    (void)snprintf(settings, sizeof settings, "threads=%d", parallel_thread_count());
    peer->scene = scene;
    peer->device = rtcNewDevice(settings);
    bool added = peer->device && add_curves(peer, use);
    if (!is_well(peer, error) || !added) {
        embree_peer_destroy(peer);
        return NULL;
    }
    return peer;
}

void embree_peer_destroy(EmbreePeer *peer)
{
    if (!peer)
        return;
    if (peer->curves)
        rtcReleaseGeometry(peer->curves);
    if (peer->world)
        rtcReleaseScene(peer->world);
    if (peer->device)
        rtcReleaseDevice(peer->device);
    free(peer);
}

bool embree_peer_build(EmbreePeer *peer, Error *error)
{
    rtcUpdateGeometryBuffer(peer->curves, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(peer->curves);
    rtcCommitScene(peer->world);
    return is_well(peer, error);
}

void embree_peer_move_node(EmbreePeer *peer, uint32_t node, Vec3 position)
{
    const Scene *scene = peer->scene;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        peer->vertices[2 * s + (scene->segments[s].nodes[1] == node)] =
            vertex_at(position, scene->nodes[node].data.style.radius);
}

// Everything that the rays of one tile share. Directions are made in floats, as Embree's users would make them.
typedef struct {
    RTCScene world;
    Query query;
    EmbreeMode mode;
    float eye[3], first[3], right[3], down[3]; // `first` leads to the first pixel; the others are one pixel long
    int width, height;
    float *distances;
} Frame;

static void store_floats(float *floats, Vec3 v)
{
    for (int axis = 0; axis < 3; axis++)
        floats[axis] = (float)vec3_component(v, axis);
}

// Embree takes a direction of any length, so only the rays that hit pay for a square root.
static float direction(const Frame *frame, int axis, int x, int y)
{
    return frame->first[axis] + (float)x * frame->right[axis] + (float)y * frame->down[axis];
}

static float distance_of(float t, float x, float y, float z)
{
    return t < INFINITY ? t * sqrtf(x * x + y * y + z * z) : 0;
}

static void trace_single(Frame *frame, int x, int y)
{
    struct RTCRayHit one;
    one.ray = (struct RTCRay){.org_x = frame->eye[0],
                              .org_y = frame->eye[1],
                              .org_z = frame->eye[2],
                              .dir_x = direction(frame, 0, x, y),
                              .dir_y = direction(frame, 1, x, y),
                              .dir_z = direction(frame, 2, x, y),
                              .tfar = INFINITY,
                              .mask = ~0U};
    one.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(frame->world, INTERSECT_ARGUMENTS(&one, &frame->query));
    frame->distances[y * frame->width + x] = distance_of(one.ray.tfar, one.ray.dir_x, one.ray.dir_y, one.ray.dir_z);
}

// Embree has a type and a function for each size of packet. This one traces a block of pixels `columns` wide.
#define DEFINE_TRACE_PACKET(size, columns)                                                                             \
    static void trace_packet_##size(Frame *frame, int left, int top)                                                   \
    {                                                                                                                  \
        _Alignas(64) int valid[size];                                                                                  \
        struct RTCRayHit##size packet;                                                                                 \
        struct RTCRay##size *rays = &packet.ray;                                                                       \
        for (int i = 0; i < (size); i++) {                                                                             \
            int x = left + i % (columns), y = top + i / (columns);                                                     \
            valid[i] = -((x < frame->width) & (y < frame->height));                                                    \
            rays->org_x[i] = frame->eye[0];                                                                            \
            rays->org_y[i] = frame->eye[1];                                                                            \
            rays->org_z[i] = frame->eye[2];                                                                            \
            rays->dir_x[i] = direction(frame, 0, x, y);                                                                \
            rays->dir_y[i] = direction(frame, 1, x, y);                                                                \
            rays->dir_z[i] = direction(frame, 2, x, y);                                                                \
            rays->tnear[i] = rays->time[i] = 0;                                                                        \
            rays->tfar[i] = INFINITY;                                                                                  \
            rays->mask[i] = ~0U;                                                                                       \
            rays->flags[i] = 0;                                                                                        \
            packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;                                                            \
        }                                                                                                              \
        rtcIntersect##size(valid, frame->world, INTERSECT_ARGUMENTS(&packet, &frame->query));                          \
        for (int i = 0; i < (size); i++)                                                                               \
            if (valid[i])                                                                                              \
                frame->distances[(top + i / (columns)) * frame->width + left + i % (columns)] =                        \
                    distance_of(rays->tfar[i], rays->dir_x[i], rays->dir_y[i], rays->dir_z[i]);                        \
    }

DEFINE_TRACE_PACKET(4, 2)
DEFINE_TRACE_PACKET(8, 4)
DEFINE_TRACE_PACKET(16, 4)

static const struct {
    const char *name;
    void (*trace)(Frame *frame, int left, int top);
    int columns, rows;
} MODES[EMBREE_MODES] = {{"single rays", trace_single, 1, 1},
                         {"packets of 4", trace_packet_4, 2, 2},
                         {"packets of 8", trace_packet_8, 4, 2},
                         {"packets of 16", trace_packet_16, 4, 4}};

static size_t tiles_across(int pixels)
{
    return (size_t)(pixels + TILE_SIDE - 1) / TILE_SIDE;
}

static void trace_tiles(void *context, size_t first, size_t end)
{
    Frame frame = *(const Frame *)context; // Embree may write to the query, so each thread has its own.
    size_t columns = tiles_across(frame.width);
    for (size_t tile = first; tile < end; tile++) {
        int left = (int)(tile % columns) * TILE_SIDE, top = (int)(tile / columns) * TILE_SIDE;
        for (int y = top; y < top + TILE_SIDE && y < frame.height; y += MODES[frame.mode].rows)
            for (int x = left; x < left + TILE_SIDE && x < frame.width; x += MODES[frame.mode].columns)
                MODES[frame.mode].trace(&frame, x, y);
    }
}

void embree_peer_draw(const EmbreePeer *peer, const Camera *camera, EmbreeMode mode, float *distances)
{
    Frame frame = {.world = peer->world, .mode = mode, .width = camera->width, .height = camera->height};
    frame.distances = distances;
    store_floats(frame.eye, camera->eye);
    store_floats(frame.first, vec3_sub(camera_unproject(camera, (Projected){0.5, 0.5, 1}), camera->eye));
    store_floats(frame.right, vec3_scale(camera->right, camera->pixel_size));
    store_floats(frame.down, vec3_scale(camera->up, -camera->pixel_size));
    init_query(&frame.query);
    frame.query.flags = COHERENT_RAYS;
    size_t tiles = tiles_across(frame.width) * tiles_across(frame.height);
    parallel_for_chunks(tiles, 4, trace_tiles, &frame);
}

const char *embree_mode_name(EmbreeMode mode)
{
    return MODES[mode].name;
}

const char *embree_version(void)
{
    return RTC_VERSION_STRING;
}
