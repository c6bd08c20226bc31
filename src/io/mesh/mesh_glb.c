// Binary glTF 2.0: one mesh with a primitive for each material, and perhaps a skin, morph targets and animations.
//
// Node 0 has the mesh, and node 1 + j is joint j.
#include "io/mesh/mesh_formats.h"

#include "base/allocate.h"
#include "io/mesh/glb_buffer.h"

static const struct {
    double metallic, roughness;
} FINISHES[] = {
    [FINISH_SATIN] = {0, 0.5}, [FINISH_MATTE] = {0, 0.95}, [FINISH_GLOSSY] = {0, 0.15}, [FINISH_METAL] = {1, 0.3}};

typedef struct {
    const Asset *asset;
    Text json;
    GlbBuffer buffer;
    // The shaded vertices of one primitive, and for each shaded vertex its place among them plus 1, or else 0.
    uint32_t *vertices, *places;
    uint32_t vertex_count;
} Glb;

static void put_vec3(GlbBuffer *buffer, Vec3 v)
{
    glb_put(buffer, v.x);
    glb_put(buffer, v.y);
    glb_put(buffer, v.z);
}

typedef enum { POSITION, NORMAL, COLOR, JOINTS, WEIGHTS } Attribute;

static const struct {
    const char *name;
    GlbLayout layout;
} ATTRIBUTES[] = {[POSITION] = {"POSITION", {GLB_FLOAT, 3, GLB_VERTEX_DATA, .has_bounds = true}},
                  [NORMAL] = {"NORMAL", {GLB_FLOAT, 3, .target = GLB_VERTEX_DATA}},
                  [COLOR] = {"COLOR_0", {GLB_FLOAT, 3, .target = GLB_VERTEX_DATA}},
                  [JOINTS] = {"JOINTS_0", {GLB_UINT16, 4, .target = GLB_VERTEX_DATA}},
                  [WEIGHTS] = {"WEIGHTS_0", {GLB_UINT16, 4, GLB_VERTEX_DATA, .normalized = true}}};

static void put_attribute(Glb *glb, const Material *material, Attribute attribute)
{
    const Asset *asset = glb->asset;
    GlbBuffer *buffer = &glb->buffer;
    glb_accessor_begin(buffer, ATTRIBUTES[attribute].layout);
    for (uint32_t i = 0; i < glb->vertex_count; i++) {
        const ShadedVertex *vertex = &asset->shading.vertices[glb->vertices[i]];
        if (attribute == POSITION)
            put_vec3(buffer, mesh_position(asset->mesh, vertex->source));
        else if (attribute == NORMAL)
            put_vec3(buffer, (Vec3){vertex->normal[0], vertex->normal[1], vertex->normal[2]});
        else if (attribute == COLOR)
            put_vec3(buffer, material_vertex_color(material, vertex->color));
        for (int slot = 0; attribute >= JOINTS && slot < SKIN_INFLUENCES; slot++) {
            const VertexWeights *held = &asset->skin.weights[vertex->source];
            glb_put(buffer, attribute == JOINTS ? held->joints[slot] : held->weights[slot]);
        }
    }
    text_printf(&glb->json, "%s\"%s\":%u", attribute == POSITION ? "" : ",", ATTRIBUTES[attribute].name,
                glb_accessor_end(buffer));
}

// The greatest index of a type would restart the primitive.
static GlbComponent index_component(const Glb *glb)
{
    return glb->vertex_count <= UINT16_MAX ? GLB_UINT16 : GLB_UINT32;
}

// Some importers want data in every accessor, so the first vertex is always given.
static void put_morph_target(Glb *glb, const SkinMorph *morph)
{
    enum { INDICES, POSITIONS, NORMALS };
    GlbBuffer *buffer = &glb->buffer;
    uint32_t ends[3];
    for (int pass = INDICES; pass <= NORMALS; pass++) {
        glb_accessor_begin(buffer, pass == INDICES ? (GlbLayout){index_component(glb), .width = 1}
                                                   : (GlbLayout){GLB_FLOAT, 3, .has_bounds = pass == POSITIONS});
        for (uint32_t i = 0; i < glb->vertex_count; i++) {
            const ShadedVertex *vertex = &glb->asset->shading.vertices[glb->vertices[i]];
            const MorphedVertex *found = skin_morphed_vertex(morph, vertex->source);
            if (!found && i > 0)
                continue;
            MorphedVertex morphed = found ? *found : (MorphedVertex){0};
            Vec3 turn = vec3_sub(morphed.normal, (Vec3){vertex->normal[0], vertex->normal[1], vertex->normal[2]});
            if (pass == INDICES)
                glb_put(buffer, i);
            else
                put_vec3(buffer, pass == POSITIONS ? morphed.offset : vec3_scale(turn, morphed.normal_share));
        }
        ends[pass] = pass == INDICES
                         ? glb_view_end(buffer)
                         : glb_sparse_accessor_end(buffer, glb->vertex_count, ends[INDICES], index_component(glb));
    }
    text_printf(&glb->json, "{\"POSITION\":%u,\"NORMAL\":%u}", ends[POSITIONS], ends[NORMALS]);
}

static uint32_t shaded_corner(const Asset *asset, const Material *material, uint32_t corner)
{
    return asset->shading.triangles[asset->materials.triangles[material->first + corner / 3]][corner % 3];
}

static void put_primitive(Glb *glb, size_t index)
{
    const Asset *asset = glb->asset;
    const Material *material = &asset->materials.items[index];
    for (uint32_t corner = 0; corner < 3 * material->count; corner++) {
        uint32_t vertex = shaded_corner(asset, material, corner);
        if (!glb->places[vertex]) {
            glb->vertices[glb->vertex_count++] = vertex;
            glb->places[vertex] = glb->vertex_count;
        }
    }
    glb_accessor_begin(&glb->buffer, (GlbLayout){index_component(glb), 1, .target = GLB_INDEX_DATA});
    for (uint32_t corner = 0; corner < 3 * material->count; corner++)
        glb_put(&glb->buffer, glb->places[shaded_corner(asset, material, corner)] - 1);
    text_printf(&glb->json, "%s{\"material\":%zu,\"indices\":%u,\"attributes\":{", index > 0 ? "," : "", index,
                glb_accessor_end(&glb->buffer));
    for (Attribute attribute = POSITION; attribute <= (asset->skin.joints ? WEIGHTS : COLOR); attribute++)
        if (attribute != COLOR || material->has_vertex_colors)
            put_attribute(glb, material, attribute);
    text_append(&glb->json, "}");
    for (uint32_t i = 0; i < asset->skin.morph_count; i++) {
        text_append(&glb->json, i > 0 ? "," : ",\"targets\":[");
        put_morph_target(glb, &asset->skin.morphs[i]);
    }
    text_append(&glb->json, asset->skin.morph_count > 0 ? "]}" : "}");
    while (glb->vertex_count > 0)
        glb->places[glb->vertices[--glb->vertex_count]] = 0;
}

static bool put_mesh(Glb *glb, Progress progress, Error *error)
{
    const Materials *materials = &glb->asset->materials;
    text_append(&glb->json, ",\"meshes\":[{\"name\":\"mesh\",\"primitives\":[");
    for (size_t i = 0; i < materials->count; i++) {
        if (!progress_check(progress, (double)materials->items[i].first / glb->asset->mesh->report.triangles, error))
            return false;
        put_primitive(glb, i);
    }
    const Skin *skin = &glb->asset->skin;
    for (uint32_t i = 0; i < skin->morph_count; i++) {
        text_append(&glb->json, i > 0 ? "," : "],\"extras\":{\"targetNames\":[");
        glb_json_string(&glb->json, skin->morphs[i].name);
    }
    text_printf(&glb->json, "]%s}],\"materials\":[", skin->morph_count > 0 ? "}" : "");
    for (const Material *material = materials->items; material < materials->items + materials->count; material++) {
        text_append(&glb->json, material > materials->items ? ",{\"name\":" : "{\"name\":");
        glb_json_string(&glb->json, material->name);
        text_printf(&glb->json,
                    ",\"pbrMetallicRoughness\":{\"baseColorFactor\":[%.7g,%.7g,%.7g,1],\"metallicFactor\":%g,"
                    "\"roughnessFactor\":%g}}",
                    material->base_color.x, material->base_color.y, material->base_color.z,
                    FINISHES[material->finish].metallic, FINISHES[material->finish].roughness);
    }
    text_append(&glb->json, "]");
    return true;
}

static void put_joint(Glb *glb, uint32_t index)
{
    const Skin *skin = &glb->asset->skin;
    Placing local = skin->joints[index].local;
    text_append(&glb->json, ",{\"name\":");
    glb_json_string(&glb->json, skin->joints[index].name);
    text_printf(&glb->json, ",\"translation\":[%.9g,%.9g,%.9g],\"rotation\":[%.9g,%.9g,%.9g,%.9g]", local.translation.x,
                local.translation.y, local.translation.z, local.rotation.v.x, local.rotation.v.y, local.rotation.v.z,
                local.rotation.w);
    uint32_t children = 0;
    for (uint32_t child = index + 1; child < skin->joint_count; child++)
        if (skin->joints[child].parent == index)
            text_printf(&glb->json, "%s%u", children++ ? "," : ",\"children\":[", 1 + child);
    text_append(&glb->json, children ? "]}" : "}");
}

static void put_nodes(Glb *glb)
{
    const Skin *skin = &glb->asset->skin;
    text_printf(&glb->json, ",\"scene\":0,\"scenes\":[{\"nodes\":[%s]}],\"nodes\":[{\"name\":\"mesh\",\"mesh\":0%s}",
                skin->joints ? "0,1" : "0", skin->joints ? ",\"skin\":0" : "");
    for (uint32_t joint = 0; joint < skin->joint_count; joint++)
        put_joint(glb, joint);
    text_append(&glb->json, "]");
}

static void put_skin(Glb *glb)
{
    const Skin *skin = &glb->asset->skin;
    glb_accessor_begin(&glb->buffer, (GlbLayout){GLB_FLOAT, .width = 16});
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        Placing inverse = placing_inverse(skin->joints[joint].world);
        for (int column = 0; column < 4; column++) {
            Vec3 axis = {column == 0, column == 1, column == 2};
            put_vec3(&glb->buffer, column < 3 ? quat_apply(inverse.rotation, axis) : inverse.translation);
            glb_put(&glb->buffer, column == 3);
        }
    }
    text_printf(&glb->json, ",\"skins\":[{\"name\":\"armature\",\"inverseBindMatrices\":%u,\"skeleton\":1,\"joints\":[",
                glb_accessor_end(&glb->buffer));
    for (uint32_t joint = 0; joint < skin->joint_count; joint++)
        text_printf(&glb->json, "%s%u", joint > 0 ? "," : "", 1 + joint);
    text_append(&glb->json, "]}]");
}

static void put_clip(Glb *glb, const SkinClip *clip)
{
    const Skin *skin = &glb->asset->skin;
    GlbBuffer *buffer = &glb->buffer;
    glb_accessor_begin(buffer, (GlbLayout){GLB_FLOAT, 1, .has_bounds = true});
    for (uint32_t sample = 0; sample < clip->sample_count; sample++)
        glb_put(buffer, clip->seconds[sample]);
    uint32_t times = glb_accessor_end(buffer);
    text_append(&glb->json, clip == skin->clips ? ",\"animations\":[{\"name\":" : ",{\"name\":");
    glb_json_string(&glb->json, clip->name);
    text_printf(&glb->json, ",\"extras\":{\"loop\":%s},\"samplers\":[", clip->loops ? "true" : "false");
    for (uint32_t i = 0; i < skin->channel_count; i++) {
        int width = skin->channels[i].is_translation ? 3 : 4;
        glb_accessor_begin(buffer, (GlbLayout){GLB_FLOAT, .width = width});
        for (uint32_t sample = 0; sample < clip->sample_count; sample++)
            for (int component = 0; component < width; component++)
                glb_put(buffer, clip->values[(size_t)i * clip->sample_count + sample][component]);
        text_printf(&glb->json, "%s{\"input\":%u,\"output\":%u}", i > 0 ? "," : "", times, glb_accessor_end(buffer));
    }
    if (skin->morph_count > 0) {
        glb_accessor_begin(buffer, (GlbLayout){GLB_FLOAT, .width = 1});
        for (size_t i = 0; i < (size_t)skin->morph_count * clip->sample_count; i++)
            glb_put(buffer, clip->morph_weights[i]);
        text_printf(&glb->json, ",{\"input\":%u,\"output\":%u}", times, glb_accessor_end(buffer));
    }
    text_append(&glb->json, "],\"channels\":[");
    for (uint32_t i = 0; i < skin->channel_count; i++)
        text_printf(&glb->json, "%s{\"sampler\":%u,\"target\":{\"node\":%u,\"path\":\"%s\"}}", i > 0 ? "," : "", i,
                    1 + skin->channels[i].joint, skin->channels[i].is_translation ? "translation" : "rotation");
    if (skin->morph_count > 0)
        text_printf(&glb->json, ",{\"sampler\":%u,\"target\":{\"node\":0,\"path\":\"weights\"}}", skin->channel_count);
    text_append(&glb->json, clip + 1 == skin->clips + skin->clip_count ? "]}]" : "]}");
}

static bool write_glb(FILE *stream, const Asset *asset, Progress progress, Error *error)
{
    Glb glb = {asset, .vertices = allocate_zeroed(asset->shading.count, sizeof *glb.vertices),
               .places = allocate_zeroed(asset->shading.count, sizeof *glb.places)};
    text_append(&glb.json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"segmarch\"}");
    put_nodes(&glb);
    bool ok = ((glb.vertices && glb.places) || error_out_of_memory(error)) && put_mesh(&glb, progress, error);
    if (ok && asset->skin.joints)
        put_skin(&glb);
    for (uint32_t clip = 0; ok && clip < asset->skin.clip_count; clip++)
        put_clip(&glb, &asset->skin.clips[clip]);
    ok = ok && progress_check(progress, 1, error) && glb_write(stream, &glb.json, &glb.buffer, error);
    text_release(&glb.json);
    glb_buffer_release(&glb.buffer);
    free(glb.vertices);
    free(glb.places);
    return ok;
}

const MeshFormat glb_format = {
    .type = {".glb", "GLB", .menu_label = "Mesh for games, with bones (GLB)..."},
    .colors = MESH_COLORS_BY_CORNER,
    .shading = SHADING_NORMALS_AND_COLORS,
    .for_games = true,
    .write = write_glb,
};
