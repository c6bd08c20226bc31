// A plain union of capsules is meshed from its creases, and so would not test the octree.
#pragma once

#include "mesh/mesh.h"
#include "testing.h"

// Lists a test twice. The second time, make_mesh takes every scene to the octree.
#define test_both_meshers(test) cmocka_unit_test(test), OCTREE_TEST(#test " in the octree", test)
#define OCTREE_TEST(name, test) ((struct CMUnitTest){name, test, insist_on_octree, allow_any, NULL})

int insist_on_octree(void **state);
int allow_any(void **state);

// Both fail the test instead of returning an error.
Mesh *make_mesh(const Scene *scene, MeshOptions options, Warnings warnings);
Mesh *make_octree_mesh(const Scene *scene, MeshOptions options, Warnings warnings);
