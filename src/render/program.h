/* GLSL programs, from the files of shaders/ that the build put into the library.
 *
 * A file holds all stages of a program, each under `#ifdef VERTEX`, `GEOMETRY` or `FRAGMENT`, has
 * no `#version` line, and may `#include "other.glsl"`. */
#ifndef MARI_RENDER_PROGRAM_H
#define MARI_RENDER_PROGRAM_H

#include "base/embedded.h"
#include "render/gl.h"
#include <marionette/math.h>

extern const mari_embedded_file mari_shader_files[];

/* An attribute and its location, or a sampler and its texture unit. A program may lack it. */
typedef struct mari_program_input {
    const char *name;
    int slot;
} mari_program_input;

typedef struct mari_program_desc {
    const char *file;
    const char *defines; /* lines of GLSL that come first, or NULL */
    bool has_geometry_stage;
    int attribute_count;
    const mari_program_input *attributes;
    int sampler_count;
    const mari_program_input *samplers;
    int feedback_count; /* outputs that transform feedback captures, interleaved */
    const char *const *feedback;
} mari_program_desc;

/* Leaves the program in use. Gives 0 on failure, with the driver's log in the error. */
GLuint mari_program_create(const mari_program_desc *desc, mari_error *error);

/* These set a uniform of the program in use, and ignore one that it lacks. */
void mari_uniform_float(GLuint program, const char *name, float value);
void mari_uniform_vec3(GLuint program, const char *name, mari_vec3 value);
void mari_uniform_vec4(GLuint program, const char *name, mari_vec4 value);

#endif
