/* The balls with which arms press on a skirt. Lengths are metres on a person of ordinary size. */
#include "anim/humanoid.h"
#include "body/parts.h"
#include "body/scatter.h"
#include "body/surface.h"
#include "retarget/garments/probes.h"

/* A hand has one ball for each bone in each cube of a grid, and a forearm this many. A sleeve that
 * is wider than a forearm's radius, as a share of its length, gives way. */
static const float hand_spacing = 0.06f, widest_forearm = 0.15f;
enum { forearm_balls = 4 };

static void add_forearm_balls(mari_garments *garments, const mari_garment_source *source, int side)
{
    const mari_avatar *avatar = garments->avatar;
    mari_limb_bones arm = mari_arm_bones(side);
    const mari_hull *hull = mari_hull_of(&garments->hulls, arm.lower);
    for (int i = 1; i <= forearm_balls; i++) {
        float share = (float)i / forearm_balls;
        float radius = mari_hull_radius(hull, share * hull->length, MARI_AXIS_Z);
        float bare = mari_min(radius, widest_forearm * hull->length);
        garments->balls[side][garments->ball_counts[side]++] =
            (mari_arm_ball){arm.lower, source->slot_of_joint[hull->joint],
                            mari_vec3_lerp(mari_avatar_rest_place(avatar, arm.lower),
                                           mari_avatar_rest_place(avatar, arm.end), share),
                            bare, radius - bare};
    }
}

static bool is_middle_link(const mari_avatar *avatar, mari_bone bone)
{
    int child = mari_bone_child(bone);
    return mari_bone_region_of(mari_bone_before(bone)) == MARI_REGION_FINGERS &&
           child != MARI_NONE && avatar->humanoid.joints[child] != MARI_NONE;
}

/* Each cube keeps the vertex that is furthest from its bone's joint: a finger's tip, or the edge of
 * the palm. False when there are too many cubes. */
static bool add_hand_balls(mari_garments *garments, const mari_garment_source *source, int side,
                           float spacing)
{
    const mari_avatar *avatar = garments->avatar;
    mari_arm_ball *balls = garments->balls[side];
    uint64_t keys[MARI_MOST_ARM_BALLS];
    int count = forearm_balls;
    for (int v = 0; v < avatar->vertex_count; v++) {
        mari_bone bone = source->parts[v];
        mari_vec3 at = source->positions[v];
        if (source->parts[v] == MARI_PART_LOOSE || mari_bone_lower_arm_side(bone) != side ||
            bone == mari_arm_bones(side).lower || !mari_vec3_is_in_reach(at)) {
            continue;
        }
        mari_vec3 joint = mari_avatar_rest_place(avatar, bone);
        bool is_finger = mari_bone_region_of(bone) == MARI_REGION_FINGERS;
        if (is_finger && is_middle_link(avatar, bone)) continue;
        uint64_t key = mari_grid_key((int)bone, is_finger ? joint : at, spacing);
        int i = forearm_balls;
        while (i < count && keys[i] != key) i++;
        if (i == MARI_MOST_ARM_BALLS) return false;
        if (i < count && mari_vec3_distance(balls[i].at, joint) >= mari_vec3_distance(at, joint))
            continue;
        count += i == count;
        keys[i] = key;
        balls[i] = (mari_arm_ball){bone, source->slot_of_joint[avatar->humanoid.joints[bone]], at,
                                   0.0f, 0.0f};
    }
    garments->ball_counts[side] = count;
    return true;
}

void mari_garments_add_arm_balls(mari_garments *garments, const mari_garment_source *source)
{
    for (int side = 0; side < 2; side++) {
        add_forearm_balls(garments, source, side);
        float spacing = hand_spacing * garments->hulls.size;
        while (!add_hand_balls(garments, source, side, spacing)) spacing *= 1.5f;
    }
}
