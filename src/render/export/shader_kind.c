#include "render/export/scene_shader.h"

#include "base/allocate.h"
#include "base/text/span.h"

enum { MAX_PREFIX = 64 };

static bool is_among(Span extension, const char *list)
{
    for (Span rest = span_of(list); rest.size > 0;) {
        Span word = span_take_word(&rest);
        if (span_is_in_any_case(extension, message_format("%.*s", SPAN_SHOWN(word)).text))
            return true;
    }
    return false;
}

// GLSL and WebGL reserve some beginnings, and any name with two underscores in a row.
static bool is_good_prefix(Span prefix)
{
    static const char *const reserved[] = {"gl_", "GL_", "webgl_", "_webgl"};
    bool good = prefix.size > 0 && prefix.size <= MAX_PREFIX && !char_is_digit(prefix.bytes[0]);
    for (size_t i = 0; good && i < prefix.size; i++)
        good = char_is_letter(prefix.bytes[i]) || char_is_digit(prefix.bytes[i]) ||
               (prefix.bytes[i] == '_' && (i == 0 || prefix.bytes[i - 1] != '_'));
    for (size_t i = 0; good && i < COUNT_OF(reserved); i++)
        good = !span_starts_with(prefix, reserved[i]);
    return good;
}

// fox_ for fox.hlsl, and shape_2_ for 2.hlsl.
static Message prefix_of_file(Span stem)
{
    Message prefix =
        message_format("%s%.*s_", stem.size > 0 && char_is_digit(stem.bytes[0]) ? "shape_" : "", SPAN_SHOWN(stem));
    for (char *at = prefix.text; (at = strpbrk(at, " -."));)
        *at = '_';
    return stem.size > 0 && is_good_prefix(span_of(prefix.text)) ? prefix : message_format("shape_");
}

bool scene_shader_choose_kind(ShaderOptions *options, const char *path, const char *prefix, Error *error)
{
    const char *name = path;
    while (strpbrk(name, "/\\"))
        name = strpbrk(name, "/\\") + 1;
    const char *dot = strrchr(name, '.');
    Span extension = span_of(dot ? dot + 1 : "");
    if (is_among(extension,
                 "wgsl wesl metal msl spv spvasm spirv cso dxil dxbc osl slang sksl agsl gdshader gdshaderinc "
                 "shader shadergraph compute usf fx fxh cg mdl vex vfl cu cl c h cc cpp hpp cs rs py js mjs ts "
                 "json html htm"))
        return error_set(error,
                         "%s: that extension is another language's, and shaders are written in GLSL or HLSL; name the "
                         "file something like scene.glsl or scene.hlsl",
                         path);
    if (prefix && !is_good_prefix(span_of(prefix)))
        return error_set(error,
                         "\"%s\" cannot begin a name in a shader: use up to %d letters, digits and single underscores, "
                         "such as fox_, with no digit or gl_ first",
                         prefix, MAX_PREFIX);
    bool is_hlsl = is_among(extension, "hlsl hlsli cginc ush");
    options->kind = is_hlsl ? SHADER_HLSL_LIBRARY : prefix ? SHADER_GLSL_LIBRARY : SHADER_SHADERTOY;
    if (prefix || is_hlsl)
        options->prefix = prefix ? message_format("%s", prefix) : prefix_of_file((Span){name, (size_t)(dot - name)});
    return true;
}
