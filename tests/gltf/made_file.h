/* A small glTF that a test puts together, one at a time. JSON is written with single quotes. */
#ifndef MARI_TESTS_GLTF_MADE_FILE_H
#define MARI_TESTS_GLTF_MADE_FILE_H

#include "asset/avatar.h"
#include "asset/motion.h"
#include "formats/gltf/read.h"
#include "harness/harness.h"
#include "support/json.h"
#include <string.h>

#define XYZ(x, y, z) mari_vec3_make(x, y, z)

/* The nodes of made_body(), which are also its joints. */
enum {
    NODE_HIPS,
    NODE_SPINE,
    NODE_HEAD,
    NODE_LEFT_ARM,
    NODE_LEFT_FOREARM,
    NODE_LEFT_HAND,
    NODE_LEFT_THIGH = 9,
    NODE_LEFT_FOOT = 11,
    BODY_NODES = 15,
    NODE_SKIN = BODY_NODES
};

typedef enum made_kind { MADE_VRM0, MADE_VRM1, MADE_VRMA } made_kind;

/* Reset by made_begin; the functions that read use them. */
extern mari_load_options made_options;
extern test_warnings made_warnings;

/* A cmocka fixture for before and after a test: frees everything and starts an empty file. */
int made_begin(void **state);
#define made_test(name) cmocka_unit_test_setup_teardown(name, made_begin, made_begin)

/* Sets the value at a path such as "nodes/3/name", making objects and arrays on the way. A last
 * part of "+" appends to an array. */
void made_set(const char *path, const char *format, ...) MARI_PRINTF(2);

/* The value at such a path in any JSON, or NULL. */
json_t *made_find(json_t *owner, const char *path);

/* Each gives the index of what it added. */
int made_view(const void *data, size_t size);
int made_accessor(const char *type, int component, int count, const void *data, size_t size);
int made_floats(const char *type, const float *values, size_t size);
#define MADE_FLOATS(type, ...)                                                                     \
    made_floats(type, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}))

/* The 15 required bones in a T-pose with the hips 1 m up, facing as that kind of file does. */
void made_body(made_kind kind);

/* After made_body: mesh 0 on node NODE_SKIN, with a tetrahedron skinned to each bone. The soles are
 * at 0. Its accessors are the bind matrices, positions, joints, weights and indices. */
void made_skin(made_kind kind);

/* Mesh 0, on `node`: a triangle with normals, and one morph target that moves its last corner. */
void made_triangle(int node);

/* Adds a texture of one colour, 0xRRGGBBAA, and its image of 2 by 1 pixels. */
void made_texture(uint32_t color);

/* Adds a channel and its sampler to animation 0. */
void made_channel(int node, const char *path, const char *interpolation, int times, int values);

/* What these three give lasts until the next call of the same one, or the end of the test. */
mari_bytes made_glb(void);
const mari_avatar *made_avatar(void);
const mari_motion *made_motion(void);

/* The bytes must be refused as an avatar, with this code and these words in the message. */
void assert_refused(mari_bytes bytes, mari_error_code code, const char *words);
#define assert_warned(words) require(strstr(made_warnings.text, words))

/* Checks all that asset/avatar.h and asset/mesh.h promise. */
void assert_avatar_sound(const mari_avatar *avatar);

#endif
