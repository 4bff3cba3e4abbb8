/* Whether a character's parts fit one another, and a crowd's options can be met. */
#include "character/crowd.h"

#include "anim/machine/machine.h"
#include "anim/skeleton.h"
#include "anim/skin.h"
#include "sim/cloth.h"
#include "sim/ragdoll.h"
#include "sim/spring.h"

enum { most_workers = 1024, most_events = 1 << 16 };

static const float longest_interval = 1.0f;

static bool is_below(int index, int count)
{
    return index >= 0 && index < count;
}

static bool expression_fits(const mari_expression *expression, int morph_count)
{
    bool fits = (unsigned)expression->group <= MARI_EXPRESSION_GROUP_NONE;
    for (int i = 0; i < expression->morph_bind_count; i++) {
        fits &= is_below(expression->morph_binds[i].morph, morph_count);
    }
    return fits;
}

/* The parts that were made apart, perhaps for another character. */
static const char *find_stranger(const mari_character_desc *desc)
{
    int joints = desc->skeleton->joint_count;
    const mari_skin *skin = desc->skin;
    if (skin && skin->morph_count > desc->morph_count) return "the skin";
    for (int bind = 0; skin && bind < skin->bind_count; bind++) {
        if (skin->bind_joints[bind] >= joints) return "the skin";
    }
    if (desc->machine && desc->machine->skeleton->joint_count != joints) return "the machine";
    if (desc->springs && desc->springs->joint_count > joints) return "the set of springs";
    if (desc->ragdoll && desc->ragdoll->joint_count > joints) return "the ragdoll";
    return desc->cloth && desc->cloth->joint_count > joints ? "the cloth" : NULL;
}

/* The parts that come as plain arrays, which nothing else has checked. */
static const char *find_misfit(const mari_character_desc *desc)
{
    int joints = desc->skeleton->joint_count;
    if (desc->expression_count < 0 || desc->morph_count < 0) return "a count";
    for (int bone = 0; desc->humanoid && bone < MARI_BONE_COUNT; bone++) {
        int joint = desc->humanoid->joints[bone];
        if (joint != MARI_NONE && !is_below(joint, joints)) return "the humanoid map";
    }
    for (int i = 0; i < desc->expression_count; i++) {
        if (!expression_fits(&desc->expressions[i], desc->morph_count)) return "an expression";
    }
    for (int i = 0; i < desc->constraint_count; i++) {
        const mari_constraint *each = &desc->constraints[i];
        if (!is_below(each->joint, joints) || !is_below(each->source_joint, joints)) {
            return "a constraint";
        }
    }
    for (int i = 0; i < desc->corrective_count; i++) {
        const mari_corrective *each = &desc->correctives[i];
        if (!is_below(each->joint, joints) || !is_below(each->morph, desc->morph_count)) {
            return "a corrective shape";
        }
    }
    return NULL;
}

bool mari_character_check(const mari_character_desc *desc, mari_error *error)
{
    const char *misfit = find_misfit(desc);
    if (!misfit) misfit = find_stranger(desc);
    if (misfit) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s does not match the character's %d joints and %d morph targets", misfit,
                         desc->skeleton->joint_count, desc->morph_count);
    }
    if (desc->cloth && (!desc->skin || desc->cloth->vertex_count > desc->skin->vertex_count)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the cloth needs the skin that it was made for, which has %d vertices; "
                         "give that skin, or leave the cloth out",
                         desc->cloth->vertex_count);
    }
    if (desc->machine && desc->machine->holds_scalars &&
        desc->machine->scalar_count - desc->morph_count < desc->expression_count) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the machine has too few scalars; set its scalar_count to the number of "
                         "expressions and morph targets");
    }
    return true;
}

bool mari_crowd_check_options(const mari_crowd_options *options, int count, mari_error *error)
{
    bool sound = count >= 0 && is_below(options->worker_count - 1, most_workers) &&
                 is_below(options->event_capacity, most_events) &&
                 is_below(options->level_count, MARI_CROWD_MAX_LEVELS + 1) &&
                 options->level_seconds >= 0.0f && options->trail_speed >= 0.0f;
    for (int i = 0; sound && i < options->level_count; i++) {
        sound =
            options->levels[i].interval >= 0.0f && options->levels[i].interval <= longest_interval;
    }
    return sound ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "a crowd must have 1 to %d workers and at most %d levels, each with an "
                     "interval of at most 1 second; no count, time or speed may be negative",
                     most_workers, MARI_CROWD_MAX_LEVELS);
}
