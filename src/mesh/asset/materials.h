// Sorts a mesh's triangles into materials.
//
// Many importers ignore vertex colours. So what has a group's own colour gets a material of that colour, and needs
// none. The rest is divided into a few shades (shades.h), whose base colours the vertex colours only darken a little.
#pragma once

#include "mesh/asset/shading.h"

enum { MATERIAL_NAME_CAPACITY = 80 };

typedef struct {
    char name[MATERIAL_NAME_CAPACITY]; // unique, in valid UTF-8
    Finish finish;
    Vec3 base_color;        // in linear light
    bool has_vertex_colors; // which multiply the base colour
    uint32_t first, count;  // its range of Materials.triangles
} Material;

// Starts zeroed.
typedef struct {
    Material *items;
    size_t count, capacity;
    uint32_t *triangles; // all of the mesh's, by material
} Materials;

// The shading has colours. False when out of memory; release the materials either way.
bool materials_find(Materials *materials, const Scene *scene, MeshedShape meshed, const Shading *shading);
void materials_release(Materials *materials);

// What a material's base colour is multiplied by to give 0xRRGGBB, from 0 to 1 in linear light.
Vec3 material_vertex_color(const Material *material, uint32_t color);
