/* The meaning of an FBX document: its objects, how they are connected, and its tree of nodes. */
#ifndef MARI_FORMATS_FBX_SCENE_H
#define MARI_FORMATS_FBX_SCENE_H

#include "asset/motion.h"
#include "body/bind_pose.h"
#include "formats/fbx/curve.h"
#include "math/euler.h"

/* FBX's usual order, and the only one for pre- and post-rotations: X is applied first. */
#define FBX_ORDER_XYZ ((mari_euler_order){{2, 1, 0}})

typedef enum fbx_class {
    FBX_MODEL,
    FBX_STACK,
    FBX_LAYER,
    FBX_CURVE_NODE,
    FBX_CURVE,
    FBX_POSE,
    FBX_DEFORMER,
    FBX_GEOMETRY, /* from here on, only in a scene that has surfaces */
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_LAYERED_TEXTURE,
    FBX_VIDEO,
    FBX_CLASS_COUNT
} fbx_class;

/* A connection, as its destination sees it. */
typedef struct fbx_link {
    struct fbx_object *source;
    mari_bytes property; /* of the destination; empty for the object as a whole */
    struct fbx_link *next;
} fbx_link;

typedef struct fbx_object {
    int64_t id;
    fbx_class kind;
    const fbx_record *record;
    const char *name; /* UTF-8 */
    fbx_link *first, *last;
    /* The model that a model hangs from, or the object whose property a curve node drives. */
    struct fbx_object *target;
    mari_bytes target_property;
    int joint;        /* of a model */
    int material;     /* the avatar's, once a material is read */
    fbx_curve *curve; /* once decoded */
} fbx_object;

/* The properties that can be animated. */
typedef enum fbx_channel {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_CHANNEL_COUNT
} fbx_channel;
extern const char *const mari_fbx_channel_names[FBX_CHANNEL_COUNT];

/* The values of InheritType. */
typedef enum fbx_inheritance {
    FBX_SCALES_OWN_AXES,  /* the parent's scale acts after the node's rotation */
    FBX_SCALES_AS_MATRIX, /* the plain product of matrices */
    FBX_IGNORES_PARENT_SCALE
} fbx_inheritance;

typedef struct fbx_node {
    const fbx_object *object;
    int parent;
    bool is_bone;     /* or has one below it */
    bool is_prop;     /* a camera or a light */
    bool hands_scale; /* to its children, since a plain transform could not carry it to them */
    bool has_pivots;
    fbx_inheritance inheritance;
    mari_euler_order order;
    double rest[FBX_CHANNEL_COUNT][3];
    mari_quat before, after; /* the pre-rotation, and the inverse of the post-rotation */
    mari_vec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
} fbx_node;

typedef struct fbx_scene {
    fbx_document *document;
    bool has_surfaces; /* set beforehand, by a reader that wants them */
    int object_count;
    fbx_object *objects; /* in the file's order */
    fbx_object **by_id;
    const fbx_record *templates[FBX_CLASS_COUNT];

    int node_count;
    fbx_node *nodes; /* parents first; a node's index is its joint */

    double ticks_per_second;
    float frame_rate;
    float metres_per_unit;
    bool left_handed; /* X is negated to make it right-handed, before the turn */
    mari_quat model_from_file;
} fbx_scene;

/* Parses the file into the scene's document, and takes the three steps below. Returns the skeleton
 * in the file's static pose, for the caller to destroy, or NULL. */
mari_skeleton *mari_fbx_read_scene(fbx_scene *scene, mari_bytes file);

/* Each fills its part of a scene that has a document, in this order. */
bool mari_fbx_read_objects(fbx_scene *scene);
void mari_fbx_read_settings(fbx_scene *scene);
bool mari_fbx_read_nodes(fbx_scene *scene);

/* The TimeMode for a frame rate above 0; for most, the one that defers to CustomFrameRate. */
int mari_fbx_time_mode(float rate);

/* NULL when there is none. */
fbx_object *mari_fbx_find_object(const fbx_scene *scene, int64_t id);

/* Of the objects that are connected to `owner`; NULL when there is none. */
static inline const fbx_object *fbx_first_of_kind(const fbx_object *owner, fbx_class kind)
{
    const fbx_link *link = owner->first;
    while (link && link->source->kind != kind) link = link->next;
    return link ? link->source : NULL;
}

/* One number of a property, from the object or else from the template of its class. */
double mari_fbx_setting(const fbx_scene *scene, const fbx_object *object, const char *name,
                        double fallback);

/* Leaves `value` as it is when neither has the property. */
void mari_fbx_vector_setting(double value[3], const fbx_scene *scene, const fbx_object *object,
                             const char *name);

/* From the file's units and axes to ours, for the parts of a local transform. */
mari_vec3 mari_fbx_convert_translation(const fbx_scene *scene, int joint, mari_vec3 translation);
mari_quat mari_fbx_convert_rotation(const fbx_scene *scene, int joint, mari_quat rotation);

/* A column-major matrix of 16 numbers, in metres and right-handed, but not turned to our axes. */
mari_mat34 mari_fbx_convert_matrix(const fbx_scene *scene, const double *numbers);

/* Where each joint was when a skin was bound, in the document's arena. NULL on failure. */
mari_bound_joint *mari_fbx_read_bound_joints(const fbx_scene *scene);

/* Both need the motion's skeleton. */
bool mari_fbx_read_bind_pose(mari_motion *motion, const fbx_scene *scene);
bool mari_fbx_read_clips(mari_motion *motion, const fbx_scene *scene);

#endif
