#include "formats/json/bone_map.h"

#include "anim/skeleton.h"
#include "formats/json/members.h"
#include "support/stored.h"

static const char *const members[] = {"bones", NULL};
static const mari_stored_format format = {"bone-map", 1, members};

json_t *mari_bone_map_json(const mari_humanoid *humanoid, const mari_skeleton *skeleton)
{
    json_t *bones = json_object();
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = humanoid->joints[bone];
        json_t *value = json_null();
        if (joint != MARI_NONE) {
            const char *name = skeleton->names[joint];
            value = *name && mari_skeleton_find(skeleton, name) == joint ? json_string(name)
                                                                         : json_integer(joint);
        }
        json_object_set_new(bones, mari_bone_name(bone), value);
    }
    return bones;
}

bool mari_bone_map_write(mari_buffer *out, const mari_humanoid *humanoid,
                         const mari_skeleton *skeleton, mari_error *error)
{
    json_t *root = mari_stored_begin(&format);
    json_object_set_new(root, "bones", mari_bone_map_json(humanoid, skeleton));
    return mari_stored_write(out, root, error);
}

static bool read_bone(mari_humanoid *humanoid, const json_t *bones, const char *name,
                      const mari_skeleton *skeleton, mari_error *error)
{
    int bone = mari_bone_find(name);
    if (bone == MARI_NONE) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "'%s' is not a humanoid bone; use a VRM 1.0 name such as '%s'", name,
                         mari_bone_suggest(name, "leftUpperArm"));
    }
    if (json_is_null(json_object_get(bones, name))) return true;
    const char *joint_name = mari_json_string(bones, name, NULL);
    int joint = joint_name ? mari_skeleton_find(skeleton, joint_name)
                           : mari_json_int(bones, name, MARI_NONE);
    if (joint < 0 || joint >= skeleton->joint_count) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the motion has no joint '%s' for %s; 'marionette inspect' with the "
                         "option 'json' lists its joints",
                         joint_name ? joint_name : "with that number", name);
    }
    for (mari_bone other = 0; other < MARI_BONE_COUNT; other++) {
        if (humanoid->joints[other] != joint) continue;
        return mari_fail(error, MARI_ERROR_INVALID, "%s and %s are the same joint; set one to null",
                         mari_bone_name(other), name);
    }
    humanoid->joints[bone] = joint;
    return true;
}

/* Releases `root`. */
static bool read_root(mari_humanoid *humanoid, json_t *root, const mari_skeleton *skeleton,
                      mari_error *error)
{
    *humanoid = mari_humanoid_empty();
    json_t *bones = json_object_get(root, "bones"), *value;
    bool done = json_is_object(bones) ||
                mari_fail(error, MARI_ERROR_CORRUPT,
                          "the file has no \"bones\"; start from the file that 'marionette "
                          "inspect' writes with the option 'write-bone-map'");
    const char *name;
    json_object_foreach (bones, name, value) {
        done = done && read_bone(humanoid, bones, name, skeleton, error);
    }
    json_decref(root);
    return done;
}

bool mari_bone_map_read(mari_humanoid *humanoid, mari_bytes text, const mari_skeleton *skeleton,
                        const char *encoding, const mari_observer *observer, mari_error *error)
{
    json_t *root = mari_stored_parse(text, &format, encoding, observer, error);
    return root && read_root(humanoid, root, skeleton, error);
}
