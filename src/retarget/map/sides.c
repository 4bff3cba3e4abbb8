/* Checking the sides that names give against the skeleton: its hierarchy, and the way it faces. */
#include "retarget/map/mapping.h"

#include "math/geometry.h"

/* Leg lengths by which toes, or a bent knee, must stand out in front to show the way. */
static const float min_lead = 0.02f;

/* Names are overruled when the mean cosine between their left and the body's is below this. */
static const float contradiction = -0.6f;

float mari_rig_handedness(const mari_posed_rig *rig, int joint)
{
    return !rig->motion && mari_mat34_determinant(rig->poses[0][joint]) < 0.0f ? -1.0f : 1.0f;
}

static void swap_twins(mari_humanoid *map, mari_bone left)
{
    int joint = map->joints[left];
    map->joints[left] = map->joints[mari_bone_mirror(left)];
    map->joints[mari_bone_mirror(left)] = joint;
}

static bool hangs_from(const mari_humanoid *map, const mari_skeleton *skeleton, mari_bone bone,
                       mari_bone above)
{
    return map->joints[bone] != MARI_NONE && map->joints[above] != MARI_NONE &&
           mari_skeleton_is_under(skeleton, map->joints[bone], map->joints[above]);
}

void mari_map_uncross(mari_humanoid *map, const mari_skeleton *skeleton)
{
    for (mari_bone left = 0; left < MARI_BONE_COUNT; left++) {
        int parent =
            mari_bone_side(left) == MARI_LEFT ? mari_humanoid_parent(map, left) : MARI_NONE;
        if (parent == MARI_NONE || mari_bone_side((mari_bone)parent) != MARI_LEFT) continue;
        if (hangs_from(map, skeleton, left, mari_bone_mirror((mari_bone)parent)) &&
            hangs_from(map, skeleton, mari_bone_mirror(left), (mari_bone)parent))
            swap_twins(map, left);
    }
}

static mari_vec3 segment(const mari_mat34 *pose, const mari_humanoid *map, mari_bone from,
                         mari_bone to)
{
    return mari_vec3_sub(mari_mat34_translation(pose[map->joints[to]]),
                         mari_mat34_translation(pose[map->joints[from]]));
}

/* How far the toes, or else the knees, stand out from the lines of the legs, in leg lengths. */
static mari_vec3 lead_of(const mari_mat34 *pose, const mari_humanoid *map, bool toes)
{
    mari_vec3 lead = MARI_VEC3_ZERO;
    for (int side = 0; side < 2; side++) {
        mari_limb_bones leg = mari_leg_bones(side);
        mari_bone tip = toes ? mari_bone_after(leg.end) : leg.lower;
        mari_vec3 line = segment(pose, map, leg.upper, leg.end);
        float length = mari_vec3_length(line);
        if (map->joints[tip] == MARI_NONE || !(length > 0.0f)) continue;
        mari_vec3 out = mari_vec3_reject(segment(pose, map, leg.end, tip),
                                         mari_vec3_scale(line, 1.0f / length));
        lead = mari_vec3_add_scaled(lead, out, 0.5f / length);
    }
    return lead;
}

/* Whether the bone that is called left is on the right. Toes and knees both point forwards on a
 * person, but not on every creature, so all that show the way must agree. */
static bool is_on_the_right(const mari_humanoid *map, const mari_posed_rig *rig, mari_bone left)
{
    bool contradicted = false;
    for (int toes = 0; toes < 2; toes++) {
        float sum = 0.0f, count = 0.0f;
        for (int i = 0; i < rig->pose_count; i++) {
            const mari_mat34 *pose = rig->poses[i];
            mari_vec3 up = mari_vec3_normalize(segment(pose, map, MARI_BONE_HIPS, MARI_BONE_HEAD),
                                               MARI_AXIS_Y);
            mari_vec3 body_left = mari_vec3_cross(up, lead_of(pose, map, toes));
            if (!(mari_vec3_length(body_left) > min_lead)) continue;
            mari_vec3 named_left = segment(pose, map, mari_bone_mirror(left), left);
            sum += mari_vec3_dot(mari_vec3_normalize(body_left, up),
                                 mari_vec3_normalize(named_left, up));
            count++;
        }
        if (count == 0.0f) continue;
        if (!(sum * mari_rig_handedness(rig, map->joints[MARI_BONE_HIPS]) < contradiction * count))
            return false;
        contradicted |= toes || rig->pose_count > 1; /* a knee at rest may be a bird's */
    }
    return contradicted;
}

void mari_map_check_sides(mari_humanoid *map, const mari_posed_rig *rig)
{
    bool arms = is_on_the_right(map, rig, MARI_BONE_LEFT_UPPER_ARM),
         legs = is_on_the_right(map, rig, MARI_BONE_LEFT_UPPER_LEG);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_side(bone) != MARI_LEFT) continue;
        mari_bone_region region = mari_bone_region_of(bone);
        if (region == MARI_REGION_LEG ? legs : arms && (legs || region != MARI_REGION_FACE))
            swap_twins(map, bone);
    }
}
