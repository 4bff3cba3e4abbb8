#include "retarget/passes/hair_webs.h"

#include "anim/humanoid.h"
#include "math/geometry.h"

/* A vertex belongs to the chain that weighs most on it, if that is at least this much. */
static const float least_weight = 0.25f;

/* More than any skirt has; a mesh with more is some other kind of tangle. */
enum { most_webs = 256 };

bool mari_joint_hangs_low(int joint, const mari_avatar *avatar)
{
    const int *joints = avatar->humanoid.joints;
    for (; joint != MARI_NONE; joint = avatar->skeleton->parents[joint]) {
        if (joint == joints[MARI_BONE_HIPS]) return true;
        /* Without a chest, the spine is the whole trunk, and capes hang from it. */
        if (joint == joints[MARI_BONE_SPINE]) return joints[MARI_BONE_CHEST] != MARI_NONE;
        if (joint == joints[MARI_BONE_CHEST]) return false;
    }
    return false;
}

bool mari_chain_hangs_low(const mari_spring_chain *chain, const mari_avatar *avatar)
{
    return chain->bone_count > 0 && mari_humanoid_is_complete(&avatar->humanoid) &&
           mari_joint_hangs_low(chain->bones[0].joint, avatar);
}

bool mari_chain_is_webbed(const mari_springs_desc *desc, int chain)
{
    for (int i = 0; i < desc->web_count; i++) {
        if (desc->webs[i].chains[0] == chain || desc->webs[i].chains[1] == chain) return true;
    }
    return false;
}

/* For each joint, the low chain that swings it, or MARI_NONE. False when there are none. */
static bool label_joints(int *chain_of_joint, const mari_springs_desc *desc,
                         const mari_avatar *avatar)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    bool any = false;
    for (int joint = 0; joint < skeleton->joint_count; joint++) chain_of_joint[joint] = MARI_NONE;
    for (int c = 0; c < desc->chain_count; c++) {
        if (!mari_chain_hangs_low(&desc->chains[c], avatar)) continue;
        for (int i = 0; i < desc->chains[c].bone_count; i++) {
            chain_of_joint[desc->chains[c].bones[i].joint] = c;
        }
        any = true;
    }
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        if (chain_of_joint[joint] == MARI_NONE && parent != MARI_NONE) {
            chain_of_joint[joint] = chain_of_joint[parent];
        }
    }
    return any;
}

static int chain_of_vertex(const mari_avatar *avatar, const mari_mesh *mesh, uint32_t vertex,
                           const int *chain_of_joint)
{
    const uint16_t *binds = mesh->binds + vertex * (size_t)mesh->influence_count;
    const float *weights = mesh->weights + vertex * (size_t)mesh->influence_count;
    int heaviest = MARI_NONE;
    float most = least_weight;
    for (int i = 0; i < mesh->influence_count; i++) {
        int chain = chain_of_joint[avatar->binds[binds[i]].joint];
        float sum = 0.0f;
        for (int k = i; k < mesh->influence_count && chain != MARI_NONE; k++) {
            if (chain_of_joint[avatar->binds[binds[k]].joint] == chain) sum += weights[k];
        }
        if (sum <= most) continue;
        most = sum;
        heaviest = chain;
    }
    return heaviest;
}

static void join(mari_spring_web *webs, int *count, int a, int b)
{
    mari_spring_web web = {{mari_min_int(a, b), mari_max_int(a, b)}};
    if (a == b || web.chains[0] == MARI_NONE || *count == most_webs) return;
    for (int i = 0; i < *count; i++) {
        if (webs[i].chains[0] == web.chains[0] && webs[i].chains[1] == web.chains[1]) return;
    }
    webs[(*count)++] = web;
}

bool mari_hair_find_webs(mari_springs_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                         mari_error *error)
{
    int *chain_of_joint = MARI_NEW(arena, int, avatar->skeleton->joint_count);
    mari_spring_web *webs = MARI_NEW(arena, mari_spring_web, most_webs);
    if (!chain_of_joint || !webs) return mari_arena_fail(arena, error);
    desc->webs = webs;
    desc->web_count = 0;
    if (!label_joints(chain_of_joint, desc, avatar)) return true;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->index_count; i += 3) {
            int chains[3];
            for (int k = 0; k < 3; k++) {
                chains[k] = chain_of_vertex(avatar, mesh, mesh->indices[i + k], chain_of_joint);
            }
            for (int k = 0; k < 3; k++)
                join(webs, &desc->web_count, chains[k], chains[(k + 1) % 3]);
        }
    }
    return true;
}
