#include "geos_peer.h"

#include "base/allocate.h"
#include "base/os/platform.h"

#include <geos_c.h>

enum { NODE_CAPACITY = 10 }; // what GEOS recommends

struct GeosPeer {
    GEOSContextHandle_t context;
    GEOSGeometry **lines;
    uint32_t line_count;
    uint64_t *pairs; // the lower index in the high half
    size_t pair_count, pair_capacity;
};

typedef struct {
    GeosPeer *peer;
    uint32_t line;
    bool prepares, failed;
    const GEOSPreparedGeometry *prepared; // made once there is something to test it against
} Query;

GeosPeer *geos_peer_create(const Scene *scene, Error *error)
{
    GeosPeer *peer = allocate_zeroed(1, sizeof *peer);
    if (!peer || !(peer->lines = allocate_zeroed(scene->segment_slots, sizeof(GEOSGeometry *)))) {
        free(peer);
        error_write(error, "out of memory");
        return NULL;
    }
    peer->context = GEOS_init_r();
    for (; peer->line_count < scene->segment_slots; peer->line_count++) {
        GEOSCoordSequence *points = GEOSCoordSeq_create_r(peer->context, 2, 2);
        for (unsigned end = 0; end < 2; end++) {
            Vec3 position = scene->nodes[scene->segments[peer->line_count].nodes[end]].data.position;
            GEOSCoordSeq_setXY_r(peer->context, points, end, position.x, position.y);
        }
        peer->lines[peer->line_count] = GEOSGeom_createLineString_r(peer->context, points);
    }
    return peer;
}

void geos_peer_destroy(GeosPeer *peer)
{
    if (!peer)
        return;
    for (uint32_t i = 0; i < peer->line_count; i++)
        GEOSGeom_destroy_r(peer->context, peer->lines[i]);
    GEOS_finish_r(peer->context);
    free(peer->lines);
    free(peer->pairs);
    free(peer);
}

static void test_pair(void *item, void *context)
{
    Query *query = context;
    GeosPeer *peer = query->peer;
    uint32_t other = (uint32_t)((GEOSGeometry **)item - peer->lines);
    if (other <= query->line)
        return;
    if (query->prepares && !query->prepared)
        query->prepared = GEOSPrepare_r(peer->context, peer->lines[query->line]);
    int answer = query->prepares ? GEOSPreparedIntersects_r(peer->context, query->prepared, peer->lines[other])
                                 : GEOSIntersects_r(peer->context, peer->lines[query->line], peer->lines[other]);
    if (answer == 1 && ARRAY_RESERVE(peer->pairs, peer->pair_capacity, peer->pair_count + 1))
        peer->pairs[peer->pair_count++] = (uint64_t)query->line << 32 | other;
    else
        query->failed |= answer != 0;
}

bool geos_peer_search(GeosPeer *peer, bool prepared, Error *error)
{
    GEOSSTRtree *tree = GEOSSTRtree_create_r(peer->context, NODE_CAPACITY);
    for (uint32_t i = 0; i < peer->line_count; i++)
        GEOSSTRtree_insert_r(peer->context, tree, peer->lines[i], &peer->lines[i]);
    peer->pair_count = 0;
    bool failed = false;
    for (uint32_t i = 0; i < peer->line_count && !failed; i++) {
        Query query = {.peer = peer, .line = i, .prepares = prepared};
        GEOSSTRtree_query_r(peer->context, tree, peer->lines[i], test_pair, &query);
        if (query.prepared)
            GEOSPreparedGeom_destroy_r(peer->context, query.prepared);
        failed = query.failed;
    }
    GEOSSTRtree_destroy_r(peer->context, tree);
    return !failed || error_set(error, "GEOS failed");
}

static int compare_pairs(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

bool geos_peer_agrees(GeosPeer *peer, const ContactList *contacts)
{
    qsort(peer->pairs, peer->pair_count, sizeof *peer->pairs, compare_pairs);
    bool same = peer->pair_count == contacts->count;
    for (size_t i = 0; same && i < contacts->count; i++)
        same = peer->pairs[i] == ((uint64_t)contacts->items[i].segments[0] << 32 | contacts->items[i].segments[1]);
    return same;
}

bool geos_peer_node(GeosPeer *peer, GeosNoding *result, Error *error)
{
    GEOSGeometry **copies = allocate_zeroed(peer->line_count, sizeof(GEOSGeometry *));
    if (!copies)
        return error_out_of_memory(error);
    for (uint32_t i = 0; i < peer->line_count; i++)
        copies[i] = GEOSGeom_clone_r(peer->context, peer->lines[i]);
    GEOSGeometry *all = GEOSGeom_createCollection_r(peer->context, GEOS_MULTILINESTRING, copies, peer->line_count);
    free(copies);
    double start = platform_seconds();
    GEOSGeometry *noded = all ? GEOSNode_r(peer->context, all) : NULL;
    result->seconds = platform_seconds() - start;
    bool ok = noded && GEOSLength_r(peer->context, noded, &result->length);
    if (ok)
        result->lines = (size_t)GEOSGetNumGeometries_r(peer->context, noded);
    GEOSGeom_destroy_r(peer->context, noded);
    GEOSGeom_destroy_r(peer->context, all);
    return ok || error_set(error, "GEOS failed");
}

const char *geos_version(void)
{
    return GEOSversion();
}
