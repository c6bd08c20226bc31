// Shadow maps, as shaders/light/shadow.glsl reads them.
#pragma once

#include "render/gl/device/programs.h"
#include "render/gl/device/target.h"
#include "render/light.h"
#include "render/scene/shader_view.h"

// Starts zeroed. Release its target.
typedef struct {
    Target target;
    ShaderView view; // that it was marched from; a width of 0 casts no shadow
    double spread;   // as in LightSample
} ShadowMap;

// The view from a light, over the rig's focus, with texels about `texel_px` pixels wide there. `shift`, from 0 to 1,
// moves the texels by part of their width.
View shadow_view(const Shape *shape, const LightRig *rig, Vec3 toward_light, double texel_px, int most_texels,
                 double shift);

// The same over a sphere of any radius around the focus.
View shadow_view_over(const Shape *shape, const LightRig *rig, Vec3 toward_light, double radius, double texel_px,
                      int most_texels);

// Cuts a light's view down to what can shade a tile of the rig's camera.
View shadow_view_cropped(View view, const Shape *shape, const LightRig *rig, Tile tile, double spread);

// Sets the current program's uniforms NAME_map, NAME_from_view, NAME_sizes and NAME_extent, for points in the camera's
// view space.
void shadow_bind(const ShadowMap *map, const ShaderView *camera, GLuint program, const char *name);
