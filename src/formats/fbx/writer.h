/* What the parts of the FBX writer share. Each part writes its objects and notes
 * how they connect. */
#ifndef MARI_FORMATS_FBX_WRITER_H
#define MARI_FORMATS_FBX_WRITER_H

#include "formats/fbx/encoder.h"
#include "formats/fbx/write.h"

#define FBX_UNITS_PER_METRE 100.0

/* The kinds of object written, which the file must count before it lists them. */
typedef enum fbx_kind {
    FBX_KIND_MODEL,
    FBX_KIND_ATTRIBUTE,
    FBX_KIND_GEOMETRY,
    FBX_KIND_DEFORMER,
    FBX_KIND_SUBDEFORMER,
    FBX_KIND_POSE,
    FBX_KIND_MATERIAL,
    FBX_KIND_TEXTURE,
    FBX_KIND_VIDEO,
    FBX_KIND_STACK,
    FBX_KIND_LAYER,
    FBX_KIND_CURVE_NODE,
    FBX_KIND_CURVE,
    FBX_KIND_COUNT
} fbx_kind;

typedef struct fbx_connection {
    int64_t source, target;
    const char *property; /* of the target, or NULL */
} fbx_connection;

typedef struct fbx_bone {
    int64_t id;       /* 0 for a joint that is left out */
    float rest_scale; /* in the world, taken out of the bone and put into the lengths below it */
    bool is_bound;    /* by a cluster, which set `bound` */
    mari_mat34 bound; /* its world matrix in the bind pose */
} fbx_bone;

typedef struct fbx_writer {
    fbx_encoder encoder;
    mari_arena arena;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    int take_count;
    const mari_export_options *options;

    int64_t last_id;
    int counts[FBX_KIND_COUNT];
    fbx_connection *connections;
    int connection_count, connection_capacity;

    /* One for each joint, and then one for the root that is added above them where needed. */
    fbx_bone *bones;
    int root;
    mari_transform root_rest;
    bool *kept; /* for each joint, whether it is written */
    /* Those of the kept joints in order, of the root and of the meshes are all unlike. */
    const char **bone_names, *root_name, **mesh_names;
    const char **take_names, **material_names;
    int64_t *mesh_ids, *material_ids, *morph_ids; /* 0 for what was not written */
} fbx_writer;

/* Opens the object's record, which the caller closes, and returns its identifier. */
int64_t mari_fbx_open_object(fbx_writer *writer, fbx_kind kind, const char *name, const char *type);

/* A `target` of 0 is the scene. `property` may be NULL, and must outlive the writer. */
void mari_fbx_connect(fbx_writer *writer, int64_t source, int64_t target, const char *property);

/* The three numbers of one of a node's channels. Angles are chosen near those already there. */
void mari_fbx_channel_numbers(double numbers[3], mari_transform local, int channel);

/* A bone's local transform as the file has it. Importers lose the scale of a bind pose, so every
 * bone rests with none. The second does the same for a world matrix. */
mari_transform mari_fbx_unscale_local(const fbx_writer *writer, int joint, mari_transform local);
mari_mat34 mari_fbx_unscale_world(const fbx_writer *writer, int joint, mari_mat34 world);

/* `type` is "LimbNode", "Mesh" or "Null". */
int64_t mari_fbx_write_model(fbx_writer *writer, const char *name, const char *type,
                             mari_transform local);

/* Chooses the bones, and names them and the meshes. */
void mari_fbx_plan_skeleton(fbx_writer *writer);

/* Appends the JSON that tells an importer script what FBX cannot. */
bool mari_fbx_notes(mari_buffer *text, const fbx_writer *writer, mari_error *error);

/* These run in this order. When the arena refuses they leave things out, and the write fails. */
void mari_fbx_write_skeleton(fbx_writer *writer);
void mari_fbx_write_materials(fbx_writer *writer);
void mari_fbx_write_meshes(fbx_writer *writer);
void mari_fbx_write_stand_ins(fbx_writer *writer); /* for those two, with animation alone */
void mari_fbx_write_bind_pose(fbx_writer *writer);
void mari_fbx_write_stacks(fbx_writer *writer);

/* The matrix that takes a mesh's vertices to where the file has them: on the resting skeleton. */
mari_mat34 mari_fbx_world_from_mesh(const fbx_writer *writer, const mari_mesh *mesh);
void mari_fbx_write_skin(fbx_writer *writer, const mari_mesh *mesh, int64_t geometry,
                         mari_mat34 world_from_mesh);

int64_t mari_fbx_frame_ticks(const mari_take *take, int frame);

#endif
