/* A PMX as an avatar: the order of the steps, its terms, its gaze and its constraints. */
#include "formats/mmd/avatar.h"

#include "asset/shape_names.h"
#include "base/text.h"
#include "formats/mmd/read.h"
#include <string.h>

static bool make_skeleton(mmd_conversion *c)
{
    if (!mari_mmd_build_rig(&c->rig, c->scratch, &c->model, c->options, c->error)) return false;
    c->avatar->skeleton = c->rig.skeleton;
    c->avatar->humanoid = c->rig.humanoid;
    return true;
}

/* Puts the lines of a text on one, with " / " between them. Returns where that ends. */
static char *append_lines(char *out, const char *start, const char *text)
{
    for (const char *gap = " / "; *text; text++) {
        if (mari_is_line_end(*text)) {
            gap = " / ";
        } else if ((uint8_t)*text <= ' ') {
            if (!*gap) gap = " ";
        } else {
            for (; out != start && *gap; gap++) *out++ = *gap;
            *out++ = *text;
            gap = "";
        }
    }
    return out;
}

/* A model's terms are in its comment. As the copyright, every export carries them. */
static bool make_licence(mmd_conversion *c)
{
    const char *const *comments = c->model.comments;
    mari_arena *arena = &c->avatar->arena;
    char *line = mari_arena_alloc(arena, strlen(comments[0]) + strlen(comments[1]) + 2, 3);
    if (!line) return true;
    char *end = append_lines(line, line, comments[0]);
    if (strcmp(comments[0], comments[1]) != 0) append_lines(end, line, comments[1]);
    if (line[0]) c->avatar->licence.copyright = line;
    if (c->model.name[0]) c->avatar->licence.name = mari_arena_string(arena, c->model.name);
    return true;
}

/* The eyes turn as far for a dance's gaze as they do in MMD. */
static bool make_gaze(mmd_conversion *c)
{
    mari_gaze_desc *gaze = &c->avatar->gaze;
    mari_avatar_guess_gaze(c->avatar);
    if (gaze->kind != MARI_GAZE_BONES) return true;
    const mmd_bone *eye =
        &c->model.bones[c->rig.bone_of_joint[c->rig.humanoid.joints[MARI_BONE_LEFT_EYE]]];
    if (!eye->appends_rotation || eye->append_share <= 0.0f) return true;
    gaze->up.output_max =
        gaze->up.input_max / MMD_GAZE_PER_EYE_TURN * mari_min(eye->append_share, 1.0f);
    gaze->down = gaze->inner = gaze->outer = gaze->up;
    return true;
}

/* The constraint that a joint would have. Its source is MARI_NONE if it has none. */
static mari_constraint constraint_of(const mmd_conversion *c, int joint)
{
    int index = c->rig.bone_of_joint[joint];
    const mmd_bone *bone = &c->model.bones[index];
    const mmd_follower *follower = &c->rig.followers[index];
    if (follower->source_bone != MARI_NONE) {
        return (mari_constraint){follower->kind, joint, c->rig.joint_of_bone[follower->source_bone],
                                 MARI_AXIS_X, follower->share};
    }
    bool appends = bone->appends_rotation && !bone->appends_from_model &&
                   c->rig.carrier_of_bone[index] == joint;
    return (mari_constraint){MARI_CONSTRAINT_ROTATION, joint,
                             appends ? c->rig.carrier_of_bone[bone->append_source] : MARI_NONE,
                             MARI_AXIS_X, mari_min(bone->append_share, 1.0f)};
}

/* Only a bone that follows the humanoid needs one, since nothing moves the other sources. Each
 * round adds those whose source was settled before it. Aims wait a round for their parents. */
static bool make_constraints(mmd_conversion *c)
{
    enum { aim_round = 2, most_rounds = 8 };
    mari_avatar *avatar = c->avatar;
    int count = avatar->skeleton->joint_count, opposed = 0;
    avatar->constraints = MARI_NEW(&avatar->arena, mari_constraint, count);
    int *round_of = MARI_NEW(c->scratch, int, count); /* 0 while the joint does not move */
    bool *carries = MARI_NEW(c->scratch, bool, count);
    if (!avatar->constraints || !round_of || !carries) return true;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint != MARI_NONE) round_of[joint] = 1;
        for (; joint != MARI_NONE; joint = avatar->skeleton->parents[joint]) carries[joint] = true;
    }
    for (int round = 1; round <= most_rounds; round++) {
        for (int joint = 1; joint < count; joint++) {
            mari_constraint wanted = constraint_of(c, joint);
            if (carries[joint] || round_of[joint] || wanted.source_joint == MARI_NONE ||
                (wanted.kind == MARI_CONSTRAINT_AIM ? aim_round : round_of[wanted.source_joint]) !=
                    round ||
                c->model.bones[c->rig.bone_of_joint[joint]].body != MARI_NONE)
                continue;
            opposed += wanted.weight < 0.0f;
            if (wanted.weight <= 0.0f) continue;
            avatar->constraints[avatar->constraint_count++] = wanted;
            round_of[joint] = round + 1;
        }
    }
    if (opposed) {
        mari_warn(&c->options->observer,
                  "%d append bones rotate in the opposite direction to their source, which is not "
                  "supported; they only follow their parents",
                  opposed);
    }
    return true;
}

static bool fill_avatar(mari_avatar *avatar, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    static bool (*const steps[])(mmd_conversion *) = {
        make_skeleton,           make_licence,
        mari_mmd_make_materials, mari_mmd_make_meshes,
        mari_mmd_make_springs,   mari_mmd_make_expressions,
        make_constraints,        make_gaze};
    mmd_conversion c = {avatar, scratch, options, .error = error};
    bool done = mari_mmd_parse_pmx(&c.model, scratch, file, options, error);
    for (int i = 0; done && i < MARI_COUNT_OF(steps); i++)
        done = steps[i](&c) && mari_arena_check(scratch, error) &&
               mari_arena_check(&avatar->arena, error);
    return done;
}

mari_avatar *mari_avatar_from_pmx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_avatar_read_with(fill_avatar, file, options, error);
}
