/* The rigger's stages, in order. */
#include "rig/rig.h"

#include "math/geometry.h"
#include "rig/springs.h"
#include "rig/weights.h"

mari_rig_options mari_rig_defaults(void)
{
    return (mari_rig_options){0};
}

static bool check(const mari_avatar *avatar, const mari_rig_options *options, mari_error *error)
{
    if (!avatar->vertex_count)
        return mari_fail(error, MARI_ERROR_INVALID, "the file has no mesh to rig");
    if (!(options->height >= 0.0f && isfinite(options->height)))
        return mari_fail(error, MARI_ERROR_INVALID, "the height must be 0 or more");
    for (int i = 0; i < options->joint_count; i++) {
        const mari_rig_joint *joint = &options->joints[i];
        if ((unsigned)joint->bone >= MARI_BONE_COUNT || !mari_vec3_is_in_reach(joint->position))
            return mari_fail(error, MARI_ERROR_INVALID,
                             "a joint needs a bone and a finite position");
    }
    return mari_rig_check_springs(avatar, options, error);
}

static const char *const *copy_texts(mari_arena *arena, const char *const *texts, int count)
{
    const char **copy = MARI_NEW(arena, const char *, count);
    for (int i = 0; copy && i < count; i++) copy[i] = mari_arena_string(arena, texts[i]);
    return copy;
}

static mari_licence choose_licence(mari_avatar *avatar, const mari_licence *given)
{
    mari_licence licence = given ? *given : avatar->licence;
    licence.has_terms = true;
    if (!given) return licence;
    const char **texts[] = {&licence.name,
                            &licence.version,
                            &licence.contact,
                            &licence.copyright,
                            &licence.third_party_licences,
                            &licence.licence_name,
                            &licence.licence_url,
                            &licence.other_licence_url,
                            &licence.other_permission_url};
    for (int i = 0; i < MARI_COUNT_OF(texts); i++) {
        if (*texts[i]) *texts[i] = mari_arena_string(&avatar->arena, *texts[i]);
    }
    licence.authors = copy_texts(&avatar->arena, given->authors, given->author_count);
    licence.references = copy_texts(&avatar->arena, given->references, given->reference_count);
    return licence;
}

static bool run_stages(mari_rig_result *found, mari_avatar *avatar, const mari_rig_options *options,
                       const char *joints_option, mari_arena *scratch, mari_error *error)
{
    mari_rig_surface surface;
    mari_rig_influence *influences = MARI_NEW(scratch, mari_rig_influence, avatar->vertex_count);
    if (!influences || !mari_rig_gather(&surface, scratch, avatar))
        return mari_arena_fail(scratch, error);
    mari_licence licence = choose_licence(avatar, options->licence);
    if (!mari_arena_check(&avatar->arena, error) ||
        !mari_progress(&options->observer, "Finding joints", 0.0f, error) ||
        !mari_rig_find_joints(found, &surface, options, joints_option, scratch, error) ||
        !mari_progress(&options->observer, "Weighting", 0.5f, error) ||
        !mari_rig_weigh(influences, &surface, &found->joints, scratch, error) ||
        !mari_rig_assemble(avatar, &surface, found, influences, scratch, error))
        return false;
    avatar->licence = licence;
    return options->springs == MARI_RIG_SPRINGS_OFF ||
           mari_rig_add_springs(avatar, options, scratch, error);
}

/* For an avatar that keeps its own skeleton and skin. */
static bool add_springs_alone(mari_rig_result *found, mari_avatar *avatar,
                              const mari_rig_options *options, mari_arena *scratch,
                              mari_error *error)
{
    *found = (mari_rig_result){.surface_from_model = mari_transform_identity()};
    mari_licence licence = choose_licence(avatar, options->licence);
    if (!mari_arena_check(&avatar->arena, error) ||
        !mari_rig_add_springs(avatar, options, scratch, error))
        return false;
    if (!avatar->springs.chain_count) {
        mari_warn(&options->observer, "no long hair, skirt or tail was found; name the parts that "
                                      "should swing with the option 'swing'");
    }
    avatar->licence = licence;
    return true;
}

bool mari_rig_avatar(mari_rig_result *result, mari_avatar *avatar, const mari_rig_options *options,
                     const char *joints_option, mari_error *error)
{
    mari_rig_options chosen = options ? *options : mari_rig_defaults();
    mari_rig_result unwanted;
    mari_arena scratch = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    mari_rig_result *found = result ? result : &unwanted;
    bool done = check(avatar, &chosen, error) &&
                (chosen.springs == MARI_RIG_SPRINGS_ONLY
                     ? add_springs_alone(found, avatar, &chosen, &scratch, error)
                     : run_stages(found, avatar, &chosen, joints_option, &scratch, error));
    mari_arena_release(&scratch);
    return done;
}

bool mari_avatar_rig(mari_avatar *avatar, const mari_rig_options *options, mari_error *error)
{
    return mari_rig_avatar(NULL, avatar, options, "joints", error);
}
