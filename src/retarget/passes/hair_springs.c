/* An avatar's springs with the user's overrides, and with colliders from its body. */
#include "body/parts.h"
#include "math/geometry.h"
#include "retarget/passes/hair_colliders.h"
#include "retarget/passes/hair_webs.h"
#include "retarget/passes/secondary.h"

mari_hair_options mari_hair_defaults(void)
{
    return (mari_hair_options){.enabled = true,
                               .stiffness = 1.0f,
                               .drag = 1.0f,
                               .radius = 1.0f,
                               .trail_speed = 1.5f,
                               .gusts = 0.5f,
                               .floor = true,
                               .colliders = MARI_HAIR_COLLIDERS_AUTO};
}

static void override_bone(mari_spring_bone *bone, const mari_hair_options *options)
{
    bone->stiffness *= options->stiffness;
    bone->drag = mari_clamp(bone->drag * options->drag, 0.0f, 1.0f);
    bone->radius *= options->radius;
    if (options->gravity == 0.0f) return;
    mari_vec3 gravity = mari_vec3_scale(bone->gravity_direction, bone->gravity_power);
    gravity.y -= options->gravity;
    bone->gravity_power = mari_vec3_length(gravity);
    bone->gravity_direction = mari_vec3_normalize(gravity, mari_vec3_negate(MARI_AXIS_Y));
}

static bool describe(mari_springs_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                     const mari_hair_options *options, bool has_webs, mari_error *error)
{
    if (!(options->stiffness >= 0.0f && options->drag >= 0.0f && options->radius >= 0.0f) ||
        !isfinite(options->stiffness + options->drag + options->radius + options->gravity +
                  options->gusts + options->trail_speed) ||
        !mari_vec3_is_finite(options->wind)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "hair settings must be finite, and stiffness, drag and radius at least 0");
    }
    *desc = avatar->springs;
    mari_spring_chain *chains =
        MARI_COPY(arena, mari_spring_chain, desc->chains, desc->chain_count);
    if (!chains) return mari_arena_fail(arena, error);
    desc->chains = chains;
    for (mari_spring_chain *chain = chains; chain < chains + desc->chain_count; chain++) {
        mari_spring_bone *bones = MARI_NEW(arena, mari_spring_bone, chain->bone_count);
        if (!bones) return mari_arena_fail(arena, error);
        int kept = 0;
        for (int i = 0; i < chain->bone_count; i++) {
            if (mari_joint_is_body(chain->bones[i].joint, &avatar->humanoid)) continue;
            bones[kept] = chain->bones[i];
            override_bone(&bones[kept++], options);
        }
        chain->bone_count = kept;
        chain->bones = bones;
        if (options->colliders == MARI_HAIR_COLLIDERS_NONE) chain->collider_count = 0;
    }
    if (!mari_hair_meets_body(options)) return true;
    return mari_hair_find_webs(desc, arena, avatar, error) &&
           mari_hair_add_body_colliders(desc, chains, arena, avatar, options, has_webs, error);
}

bool mari_hair_describe(mari_springs_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                        const mari_hair_options *options, mari_error *error)
{
    return describe(desc, arena, avatar, options, true, error);
}

bool mari_hair_describe_for_vrm(mari_springs_desc *desc, mari_arena *arena,
                                const mari_avatar *avatar, mari_error *error)
{
    mari_hair_options options = mari_hair_defaults();
    bool done = describe(desc, arena, avatar, &options, false, error);
    desc->web_count = 0;
    return done;
}
