#include "render/gl/device/programs.h"

#include "base/allocate.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/software/uniforms_to_varyings.h"
#include "render/shader_source.h"

#include <assert.h>
#include <string.h>

enum { MARCH_FEATURES = PARTS_IN_TEXTURE | WITH_SURFACE | WITH_STEPS | WITH_FACES | WITH_PAINT | WITH_FACES_IN_PAINT };

static const struct {
    const char *vertex, *fragment;
    unsigned viewer_features; // the viewer may use any set of these
} sources[PROGRAM_KINDS] = {
    [PROGRAM_CAPSULE] = {"march/capsule.vert", "march/capsule.frag", MARCH_FEATURES},
    [PROGRAM_FLAT] = {"march/flat.vert", "march/flat.frag", MARCH_FEATURES},
    [PROGRAM_FILLET] = {"march/fillet.vert", "march/fillet.frag", MARCH_FEATURES},
    [PROGRAM_CELL] = {"march/cell.vert", "march/cell.frag", MARCH_FEATURES},
    [PROGRAM_PATCH] = {"march/patch.vert", "march/patch.frag", MARCH_FEATURES},
    [PROGRAM_FAR_DEPTH] = {"screen/screen.vert", "screen/far_depth.frag", 0},
    [PROGRAM_CULL] = {"screen/screen.vert", "screen/cull.frag", 0},
    [PROGRAM_DEPTH_BYTES] = {"screen/screen.vert", "screen/depth_bytes.frag", 0},
    [PROGRAM_PLAIN] = {"screen/screen.vert", "plain.frag", BLENDED | (MARCH_FEATURES & ~PARTS_IN_TEXTURE)},
    [PROGRAM_LIGHT] = {"screen/screen.vert", "light/light.frag", QUICK | WITH_SLICE},
    [PROGRAM_SOFT_LIGHT] = {"screen/screen.vert", "light/soft_light.frag", 0},
    [PROGRAM_RESIDUAL] = {"screen/screen.vert", "screen/residual.frag", 0},
    [PROGRAM_CHANGE] = {"screen/screen.vert", "screen/change.frag", 0},
    [PROGRAM_FADE] = {"screen/screen.vert", "screen/fade.frag", 0},
    [PROGRAM_COMPOSE] = {"screen/screen.vert", "screen/compose.frag", 0},
    [PROGRAM_SMOOTH] = {"screen/screen.vert", "screen/smooth.frag", 0},
    [PROGRAM_FINISH] = {"screen/screen.vert", "screen/finish.frag", 0},
    [PROGRAM_HEAT] = {"screen/screen.vert", "screen/heat.frag", 0},
    [PROGRAM_STRETCH] = {"screen/stretch.vert", "screen/stretch.frag", 0},
    [PROGRAM_INLAY] = {"screen/stretch.vert", "screen/inlay.frag", 0},
    [PROGRAM_UNDERLAY] = {"screen/stretch.vert", "screen/underlay.frag", 0},
};

static const char *const feature_names[] = {"PARTS_IN_TEXTURE", "WITH_SURFACE", "WITH_STEPS",
                                            "BLENDED",          "QUICK",        "WITH_SLICE",
                                            "WITH_FACES",       "WITH_PAINT",   "WITH_FACES_IN_PAINT"};

// A sampler's place here is its texture unit. Unit 0 is also where textures are made.
static const char *const sampler_names[] = {
    "picture",       "part_texture", "draw_list",    "fillet_words",  "far_depths",      "patch_parts", "sharp_depth",
    "depths",        "surfaces",     "sun_map",      "sky_map",       "slice_distances", "light_sum",   "step_sum",
    "quick_picture", "residuals",    "sky_surfaces", "third_corners", "paint_rows",      "reference"};

typedef struct {
    const char *folder;
    int part_rows;
    unsigned features;
    bool for_software, rewritten;
    bool in_background; // ask the driver nothing, so as not to wait for it
} Recipe;

static bool attach_shader(GLuint program, GLenum stage, const ShaderSource *source, Recipe recipe, Error *error)
{
    Text text = {0};
    text_printf(&text, "%s\n", gl_shader_version());
    const char *extension = gl_is_es() ? "GL_EXT_conservative_depth" : "GL_ARB_conservative_depth";
    if (stage == GL_FRAGMENT_SHADER) // An #extension must come before any statement, `precision` included.
        text_printf(&text, "#ifdef %s\n#extension %s : enable\n#define EARLY_DEPTH\n#endif\n", extension, extension);
    if (gl_is_es())
        text_append(&text, "precision highp float; precision highp int;\n"
                           "precision highp sampler2D; precision highp usampler2D;\n");
    text_printf(&text, "#define PART_ROWS %d\n", recipe.part_rows);
    if (recipe.for_software)
        text_append(&text, "#define FOR_SOFTWARE\n");
    for (size_t bit = 0; bit < COUNT_OF(feature_names); bit++)
        if (recipe.features >> bit & 1)
            text_printf(&text, "#define %s\n", feature_names[bit]);
    const char *own = source->text.failed ? "" : source->text.bytes;
    if (strstr(own, "iTime") && !strstr(own, "float iTime;"))
        text_append(&text, "uniform float iTime;\n");
    text_append(&text, own);

    GLint compiled = GL_FALSE;
    if ((!text.failed && !source->text.failed) || error_out_of_memory(error)) {
        GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, (const GLchar *const *)&text.bytes, NULL);
        glCompileShader(shader);
        compiled = GL_TRUE;
        if (!recipe.in_background)
            glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            char log[4096] = "";
            glGetShaderInfoLog(shader, sizeof log, NULL, log);
            shader_source_locate(source, log, error);
        }
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    text_release(&text);
    return compiled;
}

// Waits until the driver has linked it.
static bool finish_program(GLuint program, const char *name, Error *error)
{
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[512] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        return error_set(error, "%s: %.*s", name, (int)strcspn(log, "\n"), log);
    }
    glUseProgram(program);
    for (int unit = 0; unit < (int)COUNT_OF(sampler_names); unit++)
        uniform_int(program, sampler_names[unit], unit);
    return true; // The uniform block is at binding 0, where it starts.
}

static GLuint compile_as(ProgramKind kind, Recipe recipe, Error *error)
{
    ShaderSource vertex = {.folder = recipe.folder, .mark_lines = true}, fragment = vertex;
    bool ok = shader_source_append(&vertex, sources[kind].vertex, error) &&
              shader_source_append(&fragment, sources[kind].fragment, error);
    if (ok && recipe.rewritten)
        uniforms_to_varyings(&vertex.text, &fragment.text);
    GLuint program = glCreateProgram();
    ok = ok && attach_shader(program, GL_VERTEX_SHADER, &vertex, recipe, error) &&
         attach_shader(program, GL_FRAGMENT_SHADER, &fragment, recipe, error);
    if (ok)
        glLinkProgram(program);
    ok = ok && (recipe.in_background || finish_program(program, sources[kind].fragment, error));
    text_release(&vertex.text);
    text_release(&fragment.text);
    if (!ok)
        glDeleteProgram(program);
    return ok ? program : 0;
}

// The source as written gives the better message, so a failure is tried again without the rewriting.
static GLuint compile(ProgramKind kind, Recipe recipe, Error *error)
{
    GLuint program = compile_as(kind, recipe, error);
    if (program || !recipe.rewritten)
        return program;
    recipe.rewritten = false;
    GLuint as_written = compile_as(kind, recipe, error);
    if (as_written && error)
        error_write(error, "%s (once its uniforms were made flat inputs, for a software rasteriser)", error->text);
    glDeleteProgram(as_written);
    return 0;
}

static Recipe recipe_of(const Programs *programs, const char *folder, unsigned features)
{
    return (Recipe){folder, programs->part_rows, features, programs->software, programs->software, false};
}

static void start_in_background(Programs *programs, ProgramKind kind, unsigned features)
{
    Recipe recipe = recipe_of(programs, NULL, features);
    recipe.in_background = true;
    if (!programs->started[kind][features])
        programs->started[kind][features] = compile_as(kind, recipe, NULL);
}

// A program that fails is compiled again step by step, to learn which file is wrong.
static GLuint finish_started(Programs *programs, ProgramKind kind, unsigned features, Error *error)
{
    start_in_background(programs, kind, features);
    GLuint program = programs->started[kind][features];
    programs->started[kind][features] = 0;
    if (program && finish_program(program, sources[kind].fragment, NULL))
        return program;
    glDeleteProgram(program);
    return compile(kind, recipe_of(programs, NULL, features), error);
}

GLuint programs_use(Programs *programs, ProgramKind kind, unsigned features, Error *error)
{
    GLuint *program = &programs->compiled[kind][features];
    if (!*program && programs->folder.size > 0) // Its files may be broken just now, which the next load will report.
        *program = compile(kind, recipe_of(programs, programs->folder.bytes, features), &(Error){0});
    if (!*program)
        *program = finish_started(programs, kind, features, error);
    glUseProgram(*program);
    if (*program && programs->is_timed)
        uniform_float(*program, "iTime", programs->seconds);
    return *program;
}

static bool viewer_uses(ProgramKind kind, unsigned features, bool plain, bool software)
{
    if ((features & ~sources[kind].viewer_features) || ((features & WITH_SURFACE) && (features & WITH_STEPS)))
        return false;
    if (kind == PROGRAM_DEPTH_BYTES)
        return false;
    if (kind == PROGRAM_PLAIN)
        return plain && (features & (WITH_SURFACE | WITH_STEPS));
    if (kind == PROGRAM_PATCH)
        return !plain && software;
    if (kind == PROGRAM_FAR_DEPTH || kind == PROGRAM_CULL)
        return !plain && !software;
    return kind > PROGRAM_PLAIN || (!plain && (kind != PROGRAM_CELL || (features & PARTS_IN_TEXTURE)));
}

static bool waits_for_use(ProgramKind kind, unsigned features)
{
    return kind == PROGRAM_FLAT || (features & (WITH_FACES | WITH_PAINT | WITH_FACES_IN_PAINT));
}

// A browser compiles slowly. If it can do so on other threads, it starts on all but the teaching views. Any other
// program waits for its first use.
static void start_usual_programs(Programs *programs, bool plain)
{
    if (!gl_has_extension("GL_KHR_parallel_shader_compile"))
        return;
    for (int kind = 0; kind < PROGRAM_KINDS; kind++)
        for (unsigned features = 0; features < FEATURE_SETS; features++)
            if (viewer_uses((ProgramKind)kind, features, plain, programs->software) && kind != PROGRAM_HEAT &&
                !(features & (WITH_STEPS | WITH_SLICE)) && !waits_for_use((ProgramKind)kind, features))
                start_in_background(programs, (ProgramKind)kind, features);
}

bool programs_load(Programs *programs, bool plain, const char *folder, Error *error)
{
    if (!folder && gl_is_es()) {
        programs_release(programs);
        start_usual_programs(programs, plain);
        return true;
    }
    Programs loaded = {.part_rows = programs->part_rows, .software = programs->software};
    if (folder)
        text_append(&loaded.folder, folder);
    if (loaded.folder.failed) {
        text_release(&loaded.folder);
        return error_out_of_memory(error);
    }
    for (int kind = 0; kind < PROGRAM_KINDS; kind++) {
        for (unsigned features = 0; features < FEATURE_SETS; features++) {
            // One with every feature finds any mistake in the files that the waiting ones share.
            bool checks_files = folder && features == (sources[kind].viewer_features & ~(unsigned)WITH_STEPS);
            if (!viewer_uses((ProgramKind)kind, features, plain, programs->software) ||
                (waits_for_use((ProgramKind)kind, features) && !checks_files))
                continue;
            loaded.compiled[kind][features] = compile((ProgramKind)kind, recipe_of(programs, folder, features), error);
            if (!loaded.compiled[kind][features]) {
                programs_release(&loaded);
                return false;
            }
            loaded.is_timed = loaded.is_timed || glGetUniformLocation(loaded.compiled[kind][features], "iTime") >= 0;
        }
    }
    programs_release(programs);
    *programs = loaded;
    return true;
}

void programs_release(Programs *programs)
{
    glUseProgram(0);
    for (int kind = 0; kind < PROGRAM_KINDS; kind++) {
        for (int features = 0; features < FEATURE_SETS; features++) {
            if (programs->compiled[kind][features])
                glDeleteProgram(programs->compiled[kind][features]);
            if (programs->started[kind][features])
                glDeleteProgram(programs->started[kind][features]);
        }
    }
    text_release(&programs->folder);
    *programs = (Programs){.part_rows = programs->part_rows, .software = programs->software};
}

void uniform_int(GLuint program, const char *name, int value)
{
    glUniform1i(glGetUniformLocation(program, name), value);
}

void uniform_float(GLuint program, const char *name, double value)
{
    glUniform1f(glGetUniformLocation(program, name), (float)value);
}

void uniform_vec2(GLuint program, const char *name, double x, double y)
{
    glUniform2f(glGetUniformLocation(program, name), (float)x, (float)y);
}

void uniform_vec3(GLuint program, const char *name, vec3s value)
{
    glUniform3fv(glGetUniformLocation(program, name), 1, value.raw);
}

void uniform_vec4(GLuint program, const char *name, double x, double y, double z, double w)
{
    glUniform4f(glGetUniformLocation(program, name), (float)x, (float)y, (float)z, (float)w);
}

void uniform_mat3(GLuint program, const char *name, mat3s value)
{
    glUniformMatrix3fv(glGetUniformLocation(program, name), 1, GL_FALSE, (const float *)value.raw);
}

void uniform_mat4(GLuint program, const char *name, mat4s value)
{
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, (const float *)value.raw);
}

void uniform_texture(const char *name, GLuint texture)
{
    GLenum unit = 0;
    while (unit < COUNT_OF(sampler_names) && strcmp(sampler_names[unit], name) != 0)
        unit++;
    assert(unit < COUNT_OF(sampler_names));
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}
