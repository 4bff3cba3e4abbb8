/* The humanoid map of VRM 0.x, VRM 1.0 and VRMA. */
#include "anim/humanoid.h"
#include "formats/gltf/read_file.h"

/* VRM 0.x names the thumb's joints one step further out. */
static int find_vrm0_bone(const char *name)
{
    static const char *const thumbs[] = {"leftThumbProximal", "leftThumbIntermediate",
                                         "rightThumbProximal", "rightThumbIntermediate", NULL};
    int thumb = mari_gltf_find_name(thumbs, name, MARI_NONE);
    if (thumb == MARI_NONE) return mari_bone_find(name);
    return (int)mari_bone_on_side(MARI_BONE_LEFT_THUMB_METACARPAL, thumb / 2) + thumb % 2;
}

static void map_bone(mari_humanoid *humanoid, mari_gltf_file *file, int bone, const json_t *entry)
{
    if (bone == MARI_NONE || !json_is_object(entry) || humanoid->joints[bone] != MARI_NONE) return;
    humanoid->joints[bone] = mari_gltf_joint(file, json_object_get(entry, "node"));
    if (humanoid->joints[bone] == MARI_NONE)
        mari_gltf_warn(file, "the bone %s has no valid node, so it was dropped",
                       mari_bone_name((mari_bone)bone));
}

/* One node serves one bone. A required bone keeps it, or else the one nearer to the hips. */
static void drop_shared_nodes(mari_humanoid *humanoid, mari_gltf_file *file)
{
    for (mari_bone later = 0; later < MARI_BONE_COUNT; later++) {
        for (mari_bone earlier = 0; earlier < later && humanoid->joints[later] != MARI_NONE;
             earlier++) {
            if (humanoid->joints[earlier] != humanoid->joints[later]) continue;
            mari_bone loser =
                mari_bone_is_required(later) && !mari_bone_is_required(earlier) ? earlier : later;
            humanoid->joints[loser] = MARI_NONE;
            mari_gltf_warn(file, "the bones %s and %s use the same node, so %s was dropped",
                           mari_bone_name(earlier), mari_bone_name(later), mari_bone_name(loser));
        }
    }
}

mari_humanoid mari_gltf_read_humanoid(mari_gltf_file *file, const json_t *extension)
{
    mari_humanoid humanoid = mari_humanoid_empty();
    json_t *bones = json_object_get(json_object_get(extension, "humanoid"), "humanBones");
    for (size_t i = 0; i < json_array_size(bones); i++) {
        const json_t *entry = json_array_get(bones, i);
        map_bone(&humanoid, file, find_vrm0_bone(mari_json_string(entry, "bone", "")), entry);
    }

    /* Drafts of 1.0 still had the old thumbs. */
    bool old_thumbs = json_object_get(bones, "leftThumbIntermediate") ||
                      json_object_get(bones, "rightThumbIntermediate");
    const char *name;
    json_t *entry;
    json_object_foreach (bones, name, entry)
        map_bone(&humanoid, file, old_thumbs ? find_vrm0_bone(name) : mari_bone_find(name), entry);
    drop_shared_nodes(&humanoid, file);
    return humanoid;
}
