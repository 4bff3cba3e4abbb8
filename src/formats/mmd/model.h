/* An MMD model as its file lists it, but in metres and right-handed. Every index is valid, or
 * MARI_NONE where that is allowed, and every number is finite. */
#ifndef MARI_FORMATS_MMD_MODEL_H
#define MARI_FORMATS_MMD_MODEL_H

#include "anim/skeleton.h"
#include "math/geometry.h"
#include <marionette/load.h>

/* A model is about 20 units tall. */
#define MMD_METRES_PER_UNIT 0.08f

/* No number of a real file comes near this, and sums of such numbers stay finite. */
#define MMD_LARGEST 1e6f

/* MMD's eye bones turn about a third as far as a VRM's gaze does for the same look. */
#define MMD_GAZE_PER_EYE_TURN 3.0f

/* The most that rig.h adds: a root, the hips, and the first joint of each thumb. */
enum { MMD_ADDED_JOINTS = 4 };

static inline mari_vec3 mmd_point(float x, float y, float z)
{
    return mari_vec3_scale((mari_vec3){x, y, -z}, MMD_METRES_PER_UNIT);
}

static inline mari_quat mmd_rotation(float x, float y, float z, float w)
{
    return mari_quat_normalize((mari_quat){-x, -y, z, w});
}

typedef struct mmd_link {
    int bone;
    bool limited;
    mari_vec3 least, most; /* the angles of Rx * Ry * Rz */
} mmd_link;

/* Turns `links`, listed from the end inwards, until `target` reaches the bone that owns this. */
typedef struct mmd_ik {
    int target, loops;
    float step_limit;
    bool bends_exactly; /* a straight leg, whose knee starts at the angle that reaches the goal */
    int link_count;     /* 0 for a bone that is no goal */
    mmd_link *links;
} mmd_ik;

typedef struct mmd_bone {
    const char *name;
    const char *key;    /* the name with its widths folded, for comparing */
    mari_vec3 position; /* in model space; no bone has a rest rotation */
    int parent;
    int layer;
    bool after_physics;
    mari_vec3 tail; /* from `position`; may be zero */

    int append_source; /* whose movement this bone takes a share of, or MARI_NONE */
    float append_share;
    bool appends_rotation, appends_translation, appends_from_model;

    mmd_ik ik;
    int body; /* the first rigid body that drives it, or MARI_NONE */
} mmd_bone;

typedef struct mmd_vertex {
    mari_vec3 position, normal;
    mari_vec2 uv;
    int bones[4]; /* unchecked while the weight is 0 */
    float weights[4];
} mmd_vertex;

typedef enum mmd_sphere_mode {
    MMD_SPHERE_OFF,
    MMD_SPHERE_MULTIPLY,
    MMD_SPHERE_ADD
} mmd_sphere_mode;

/* Colours are sRGB. */
typedef struct mmd_material {
    const char *name;
    mari_vec4 diffuse, edge_color;
    mari_vec3 ambient;
    bool two_sided, has_edge;
    float edge_size;
    int texture, sphere, toon; /* each may be MARI_NONE */
    int sphere_mode;
    int shared_toon; /* from 0, or MARI_NONE */
    int first_index, index_count;
} mmd_material;

typedef enum mmd_morph_kind {
    MMD_MORPH_GROUP,
    MMD_MORPH_VERTEX,
    MMD_MORPH_BONE,
    MMD_MORPH_UV, /* and four more, for the extra UVs */
    MMD_MORPH_MATERIAL = 8,
    MMD_MORPH_FLIP,
    MMD_MORPH_IMPULSE
} mmd_morph_kind;

typedef struct mmd_offset {
    int index; /* a morph, vertex, bone or material; MARI_NONE is every material */
    union {
        float share;
        struct {
            mari_vec3 move;
            mari_quat turn;
        };
        struct {
            mari_vec4 diffuse;
            mari_vec3 ambient;
            bool adds; /* or else multiplies */
        };
    };
} mmd_offset;

typedef struct mmd_morph {
    const char *name, *key;
    int kind;
    int offset_count; /* 0 for the kinds that are not read */
    mmd_offset *offsets;
} mmd_morph;

typedef enum mmd_shape { MMD_SPHERE, MMD_BOX, MMD_CAPSULE } mmd_shape;

typedef struct mmd_body {
    int bone;             /* may be MARI_NONE */
    unsigned group, mask; /* one bit, and the groups that it meets */
    int shape;
    mari_vec3 size, position;
    mari_quat rotation;
    float damping;
    bool swings;   /* or else it follows its bone */
    float freedom; /* the widest swing that the joint it hangs by allows; negative without one */
} mmd_body;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): counts read best by their arrays */
typedef struct mmd_model {
    const char *name, *comments[2];
    int vertex_count;
    mmd_vertex *vertices;
    int index_count;
    int *indices; /* counter-clockwise */
    int texture_count;
    const char **textures;
    int material_count;
    mmd_material *materials;
    int bone_count;
    mmd_bone *bones;
    int morph_count;
    mmd_morph *morphs;
    int body_count;
    mmd_body *bodies;
} mmd_model;

bool mari_mmd_parse_pmx(mmd_model *model, mari_arena *arena, mari_bytes file,
                        const mari_load_options *options, mari_error *error);

/* The bones that most motions are made for, with the semi-standard ones. It has no mesh. */
bool mari_mmd_standard_model(mmd_model *model, mari_arena *arena, mari_error *error);

/* By its folded name; MARI_NONE when there is none. */
int mari_mmd_find_bone(const mmd_model *model, const char *key);

/* The same for the left or right one of a pair, whose name is given without its side. */
int mari_mmd_find_on_side(const mmd_model *model, int side, const char *key);

/* Which of the model's bones play the humanoid's, going by the standard names. */
mari_humanoid mari_mmd_standard_bones(const mmd_model *model);

/* The VRM preset that means just what the morph of that name does, or NULL. */
const char *mari_mmd_same_preset(const char *morph);

#endif
