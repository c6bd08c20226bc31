// The shader programs, each compiled once for every set of features that it is used with.
#pragma once

#include "base/report.h"
#include "base/text/text.h"

#include <cglm/struct.h>
#include <glad/gl.h>

typedef enum {
    PROGRAM_CAPSULE,
    PROGRAM_FLAT,
    PROGRAM_FILLET,
    PROGRAM_CELL,
    PROGRAM_PATCH,
    PROGRAM_FAR_DEPTH,
    PROGRAM_CULL,
    PROGRAM_DEPTH_BYTES,
    PROGRAM_PLAIN,
    PROGRAM_LIGHT,
    PROGRAM_SOFT_LIGHT,
    PROGRAM_RESIDUAL,
    PROGRAM_CHANGE,
    PROGRAM_FADE,
    PROGRAM_COMPOSE,
    PROGRAM_SMOOTH,
    PROGRAM_FINISH,
    PROGRAM_HEAT,
    PROGRAM_STRETCH,
    PROGRAM_INLAY,
    PROGRAM_UNDERLAY,
    PROGRAM_KINDS
} ProgramKind;

// Each of these is defined in the shader, under the same name.
enum {
    PARTS_IN_TEXTURE = 1,
    WITH_SURFACE = 2,
    WITH_STEPS = 4,
    BLENDED = 8,
    QUICK = 16,
    WITH_SLICE = 32,
    WITH_FACES = 64, // a list of parts may hold slabs
    WITH_PAINT = 128,
    WITH_FACES_IN_PAINT = 256,
    FEATURE_SETS = 512,
};

// Starts zeroed, apart from the first two fields.
typedef struct {
    int part_rows; // the length of the uniform block
    bool software; // for the software path
    GLuint compiled[PROGRAM_KINDS][FEATURE_SETS];
    GLuint started[PROGRAM_KINDS][FEATURE_SETS]; // the driver may still be compiling these
    Text folder;                                 // of the last programs_load; empty for the embedded source
    bool is_timed;                               // one of the user's programs reads iTime
    double seconds;                              // which programs_use sets to this
} Programs;

// Makes a program current, compiling it first if need be. 0 on failure.
GLuint programs_use(Programs *programs, ProgramKind kind, unsigned features, Error *error);

// Compiles all that the viewer's tuned or plain renderer can come to need, from a folder or, for NULL, the embedded
// source. Those for faces and paint wait for their first use. On failure the old programs stay.
bool programs_load(Programs *programs, bool plain, const char *folder, Error *error);
void programs_release(Programs *programs);

// These set a uniform of the current program, and ignore one that it lacks.
void uniform_int(GLuint program, const char *name, int value);
void uniform_float(GLuint program, const char *name, double value);
void uniform_vec2(GLuint program, const char *name, double x, double y);
void uniform_vec3(GLuint program, const char *name, vec3s value);
void uniform_vec4(GLuint program, const char *name, double x, double y, double z, double w);
void uniform_mat3(GLuint program, const char *name, mat3s value);
void uniform_mat4(GLuint program, const char *name, mat4s value);
// Binds a texture to the unit that is kept for samplers of that name.
void uniform_texture(const char *name, GLuint texture);
