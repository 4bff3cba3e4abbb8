#include "formats/fbx/pose.h"

#include "math/elementary.h"
#include "math/geometry.h"

static const mari_vec3 unit_scale = {1.0f, 1.0f, 1.0f};

static double signal_at(fbx_pose *pose, const fbx_signal *signal, int index, double time)
{
    pose->work++;
    fbx_curve *curve = signal->curves[index];
    return curve ? mari_fbx_curve_at(curve, time) : signal->constants[index];
}

/* Gives the driver's numbers, and returns how much of them applies. */
static double driver_at(double value[3], fbx_pose *pose, const fbx_driver *driver, double time)
{
    for (int i = 0; i < 3; i++) value[i] = signal_at(pose, &driver->signal, i, time);
    if (driver->layer->blend == FBX_REPLACES) return 1.0;
    return fmin(fmax(signal_at(pose, &driver->layer->weight, 0, time) / 100.0, 0.0), 1.0);
}

static double signed_power(double base, double exponent)
{
    return exponent > 0 ? copysign(mari_pow(fabs(base), exponent), base) : 1.0;
}

static void blend_numbers(double result[3], const double value[3], const fbx_layer *layer,
                          double weight, bool multiply)
{
    double kept = layer->blend == FBX_ADDS ? 1.0 : 1.0 - weight;
    for (int i = 0; i < 3; i++) {
        result[i] = multiply ? signed_power(result[i], kept) * signed_power(value[i], weight)
                             : result[i] * kept + value[i] * weight;
    }
}

static mari_vec3 vector_at(fbx_pose *pose, int joint, fbx_channel channel, double time)
{
    double result[3], value[3];
    memcpy(result, pose->scene->nodes[joint].rest[channel], sizeof result);
    for (const fbx_driver *driver = pose->nodes[joint].drivers[channel]; driver;
         driver = driver->next) {
        double weight = driver_at(value, pose, driver, time);
        blend_numbers(result, value, driver->layer, weight,
                      channel == FBX_SCALING && driver->layer->multiplies_scales);
    }
    return (mari_vec3){(float)result[0], (float)result[1], (float)result[2]};
}

/* Layers blend either angles or whole rotations, so the result changes form as they need. */
static mari_quat rotation_at(fbx_pose *pose, int joint, double time)
{
    const fbx_node *node = &pose->scene->nodes[joint];
    double degrees[3], value[3];
    memcpy(degrees, node->rest[FBX_ROTATION], sizeof degrees);
    mari_quat result = mari_quat_identity();
    bool composed = false;
    for (const fbx_driver *driver = pose->nodes[joint].drivers[FBX_ROTATION]; driver;
         driver = driver->next) {
        double weight = driver_at(value, pose, driver, time);
        if (driver->layer->composes_rotations) {
            if (!composed) result = mari_quat_from_euler(degrees, node->order);
            mari_quat turn = mari_quat_from_euler(value, node->order);
            if (driver->layer->blend == FBX_ADDS) turn = mari_quat_mul(result, turn);
            result = mari_quat_slerp(result, turn, (float)weight);
        } else {
            if (composed) mari_quat_to_euler(degrees, result, node->order);
            blend_numbers(degrees, value, driver->layer, weight, false);
        }
        composed = driver->layer->composes_rotations;
    }
    if (!composed) result = mari_quat_from_euler(degrees, node->order);
    return mari_quat_mul(node->before, mari_quat_mul(result, node->after));
}

static bool takes_parent_scale(const fbx_node *node)
{
    return node->parent != MARI_NONE && node->inheritance != FBX_SCALES_AS_MATRIX;
}

/* Expects the parent's to be up to date. */
static void update_scale(fbx_pose *pose, int joint, double time)
{
    const fbx_node *node = &pose->scene->nodes[joint];
    mari_vec3 inherited = unit_scale;
    if (takes_parent_scale(node)) {
        fbx_scale above = pose->nodes[node->parent].scale;
        inherited = node->inheritance == FBX_SCALES_OWN_AXES ? above.whole : above.inherited;
    }
    pose->nodes[joint].scale =
        (fbx_scale){mari_vec3_mul(vector_at(pose, joint, FBX_SCALING, time), inherited), inherited};
    pose->work++;
}

/* The parent, when a node's scale depends on it and changes with it; otherwise MARI_NONE. */
static int varying_parent(const fbx_pose *pose, int joint)
{
    const fbx_node *node = &pose->scene->nodes[joint];
    return takes_parent_scale(node) && pose->nodes[node->parent].scale_varies ? node->parent
                                                                              : MARI_NONE;
}

static mari_vec3 scale_at(fbx_pose *pose, int joint, double time)
{
    if (!pose->nodes[joint].scale_varies) return pose->nodes[joint].scale.whole;
    int at = joint;
    pose->nodes[at].below = MARI_NONE;
    for (int above; (above = varying_parent(pose, at)) != MARI_NONE; at = above) {
        pose->nodes[above].below = at;
    }
    for (; at != MARI_NONE; at = pose->nodes[at].below) update_scale(pose, at, time);
    return pose->nodes[joint].scale.whole;
}

/* The parent, when it leaves its scale for its children to apply; otherwise MARI_NONE. */
static int handing_parent(const fbx_pose *pose, int joint)
{
    int parent = pose->scene->nodes[joint].parent;
    return parent != MARI_NONE && pose->scene->nodes[parent].hands_scale ? parent : MARI_NONE;
}

static mari_vec3 handed_scale_at(fbx_pose *pose, int joint, double time)
{
    int parent = handing_parent(pose, joint);
    return parent == MARI_NONE ? unit_scale : scale_at(pose, parent, time);
}

/* Where T Roff Rpiv R inv(Rpiv) Soff Spiv S inv(Spiv) takes the origin. */
static mari_vec3 translation_at(fbx_pose *pose, int joint, double time)
{
    const fbx_node *node = &pose->scene->nodes[joint];
    mari_vec3 origin = MARI_VEC3_ZERO;
    if (node->has_pivots) {
        origin = mari_vec3_mul(vector_at(pose, joint, FBX_SCALING, time), node->scaling_pivot);
        origin = mari_vec3_add(mari_vec3_sub(node->scaling_pivot, origin), node->scaling_offset);
        origin = mari_quat_rotate(rotation_at(pose, joint, time),
                                  mari_vec3_sub(origin, node->rotation_pivot));
        origin = mari_vec3_add(origin, node->rotation_pivot);
    }
    origin = mari_vec3_add(origin, node->rotation_offset);
    origin = mari_vec3_add(origin, vector_at(pose, joint, FBX_TRANSLATION, time));
    return mari_vec3_mul(origin, handed_scale_at(pose, joint, time));
}

mari_vec4 mari_fbx_pose_at(fbx_pose *pose, int joint, fbx_channel channel, double time)
{
    const fbx_node *node = &pose->scene->nodes[joint];
    if (channel == FBX_ROTATION) {
        mari_quat q = mari_fbx_convert_rotation(pose->scene, joint, rotation_at(pose, joint, time));
        return (mari_vec4){q.x, q.y, q.z, q.w};
    }
    mari_vec3 v;
    if (channel == FBX_TRANSLATION) {
        v = mari_fbx_convert_translation(pose->scene, joint, translation_at(pose, joint, time));
    } else {
        v = node->hands_scale ? unit_scale : scale_at(pose, joint, time);
        if (!takes_parent_scale(node)) v = mari_vec3_mul(v, handed_scale_at(pose, joint, time));
    }
    return (mari_vec4){v.x, v.y, v.z, 0.0f};
}

/* Returns whether any curve of the channel varies, and adds their breaks unless
 * `breaks` is NULL. */
static bool visit_curves(fbx_breaks *breaks, fbx_pose *pose, int joint, fbx_channel channel)
{
    bool any = false;
    for (const fbx_driver *driver = pose->nodes[joint].drivers[channel]; driver;
         driver = driver->next) {
        for (int i = 0; i < 4; i++) {
            const fbx_curve *curve =
                i < 3 ? driver->signal.curves[i] : driver->layer->weight.curves[0];
            if (!curve || !curve->varies) continue;
            any = true;
            if (!breaks || breaks->count > breaks->most) continue;
            mari_fbx_curve_breaks(breaks, curve);
            pose->work += (uint64_t)curve->key_count;
        }
    }
    return any;
}

void mari_fbx_pose_prepare(fbx_pose *pose)
{
    for (int joint = 0; joint < pose->scene->node_count; joint++) {
        pose->nodes[joint].scale_varies = visit_curves(NULL, pose, joint, FBX_SCALING) ||
                                          varying_parent(pose, joint) != MARI_NONE;
        update_scale(pose, joint, 0.0);
    }
}

static void add_scale_breaks(fbx_breaks *breaks, fbx_pose *pose, int joint)
{
    for (; joint != MARI_NONE; joint = varying_parent(pose, joint)) {
        visit_curves(breaks, pose, joint, FBX_SCALING);
    }
}

void mari_fbx_pose_breaks(fbx_breaks *breaks, fbx_pose *pose, int joint, fbx_channel channel)
{
    const fbx_node *node = &pose->scene->nodes[joint];
    if (channel == FBX_SCALING) {
        if (!node->hands_scale) add_scale_breaks(breaks, pose, joint);
        if (!takes_parent_scale(node)) add_scale_breaks(breaks, pose, handing_parent(pose, joint));
        return;
    }
    visit_curves(breaks, pose, joint, channel);
    if (channel == FBX_ROTATION) return;
    add_scale_breaks(breaks, pose, handing_parent(pose, joint));
    if (node->has_pivots) {
        visit_curves(breaks, pose, joint, FBX_ROTATION);
        visit_curves(breaks, pose, joint, FBX_SCALING);
    }
}
