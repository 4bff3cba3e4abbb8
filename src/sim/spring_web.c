/* Turns webs between chains into spans between the lanes that hold their bones. */
#include "math/geometry.h"
#include "sim/spring.h"

/* Of a span, over its length at rest. The second is for chains on two limbs, as at the front of a
 * skirt: a short span would drag them off the thighs as those part. */
static const float most_spread = 1.4f, most_parting = 3.0f;

static bool can_part(const mari_spring_chain *const *chains, const mari_skeleton *skeleton)
{
    int a = skeleton->parents[chains[0]->bones[0].joint];
    int b = skeleton->parents[chains[1]->bones[0].joint];
    return a != MARI_NONE && b != MARI_NONE && !mari_skeleton_is_under(skeleton, a, b) &&
           !mari_skeleton_is_under(skeleton, b, a);
}

static void list_colliders(mari_spring_span *span, const mari_springs *springs,
                           const mari_spring_chain *chain, const mari_vec3 *tails, float radius,
                           const mari_skeleton *skeleton)
{
    for (int i = 0; i < chain->collider_count; i++) {
        const mari_collider *collider = &springs->colliders[chain->colliders[i]];
        if (collider->shape == MARI_COLLIDER_PLANE || collider->inside) continue;
        mari_placed_collider placed = mari_collider_place(collider, skeleton->rest_model);
        mari_vec3 point =
            mari_vec3_lerp(tails[0], tails[1], mari_collider_nearest(tails[0], tails[1], &placed));
        span->colliders[span->collider_count] = chain->colliders[i];
        span->radii[span->collider_count++] = mari_collider_room(point, radius, collider, &placed);
    }
}

static bool add_span(mari_springs *springs, const mari_spring_chain *const *chains, int depth,
                     const mari_skeleton *skeleton)
{
    mari_spring_span span = {0};
    mari_vec3 tails[2];
    int levels[2];
    float radius = INFINITY;
    for (int k = 0; k < 2; k++) {
        const mari_spring_bone *bone = &chains[k]->bones[depth];
        mari_spring_place place = mari_springs_find(springs, bone->joint);
        levels[k] = place.level;
        span.rows[k] = place.row;
        span.lanes[k] = place.lane;
        tails[k] = mari_spring_bone_rest_tail(bone, skeleton);
        radius = mari_min(bone->radius, radius);
    }
    if (levels[0] == MARI_NONE || levels[0] != levels[1]) return true;
    span.most_length = (can_part(chains, skeleton) ? most_parting : most_spread) *
                       mari_vec3_distance(tails[0], tails[1]);
    mari_spring_level *level = &springs->levels[levels[0]];
    span.colliders = MARI_NEW(&springs->arena, int, chains[0]->collider_count);
    span.radii = MARI_NEW(&springs->arena, float, chains[0]->collider_count);
    level->spans = mari_arena_grow(&springs->arena, level->spans, level->span_count,
                                   &level->span_capacity, sizeof span);
    if (!span.colliders || !span.radii || !level->spans) return false;
    list_colliders(&span, springs, chains[0], tails, radius, skeleton);
    level->spans[level->span_count++] = span;
    return true;
}

bool mari_springs_add_webs(mari_springs *springs, const mari_springs_desc *desc,
                           const mari_skeleton *skeleton, mari_error *error)
{
    for (int i = 0; i < desc->web_count; i++) {
        int a = desc->webs[i].chains[0], b = desc->webs[i].chains[1];
        if (a == b || mari_min_int(a, b) < 0 || mari_max_int(a, b) >= desc->chain_count) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "spring web %d must join two of the %d chains", i, desc->chain_count);
        }
        const mari_spring_chain *chains[] = {&desc->chains[a], &desc->chains[b]};
        for (int depth = 0; depth < mari_min_int(chains[0]->bone_count, chains[1]->bone_count);
             depth++) {
            if (!add_span(springs, chains, depth, skeleton)) {
                return mari_arena_fail(&springs->arena, error);
            }
        }
    }
    return true;
}
