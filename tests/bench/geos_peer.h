// GEOS finding which of a flat scene's segments intersect: an STRtree, and then a test of each pair that it offers.
#pragma once

#include "contact/contacts.h"

typedef struct GeosPeer GeosPeer;

// Makes a line string of each segment, but builds no tree yet. NULL when out of memory.
GeosPeer *geos_peer_create(const Scene *scene, Error *error);
void geos_peer_destroy(GeosPeer *peer);

// Builds the tree and searches it, with prepared geometry or without.
bool geos_peer_search(GeosPeer *peer, bool prepared, Error *error);

// Whether the last search found just these pairs.
bool geos_peer_agrees(GeosPeer *peer, const ContactList *contacts);

// Splits the lines wherever they meet, with GEOSNode. Gathering them into one geometry is not timed.
typedef struct {
    double seconds, length;
    size_t lines;
} GeosNoding;
bool geos_peer_node(GeosPeer *peer, GeosNoding *result, Error *error);

const char *geos_version(void);
