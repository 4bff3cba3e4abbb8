/* The gaps between capsules. They are made in capsule_fit.c. */
#include "body/capsules.h"

void mari_limbs_pose(mari_posed_limbs *limbs, const mari_capsules *capsules,
                     const mari_figure_pose *pose)
{
    limbs->capsules = capsules;
    limbs->pose = pose;
    limbs->has_centre = limbs->has_capsules = 0;
}

static const mari_vec3 *centre_of(mari_posed_limbs *limbs, int index)
{
    if (!(limbs->has_centre >> index & 1)) {
        const mari_section *section = &limbs->capsules->of[index];
        limbs->centres[index] =
            mari_vec3_add(limbs->pose->at[section->bone],
                          mari_quat_rotate(limbs->pose->turn[section->bone], section->centre));
        limbs->has_centre |= 1u << index;
    }
    return &limbs->centres[index];
}

static const mari_posed_capsule *capsules_of(mari_posed_limbs *limbs, int index)
{
    const mari_section *section = &limbs->capsules->of[index];
    for (int i = 0; i < section->count && !(limbs->has_capsules >> index & 1); i++) {
        const mari_capsule *capsule = &section->capsules[i];
        mari_mat34 bone = mari_mat34_from_transform((mari_transform){
            limbs->pose->at[capsule->bone], limbs->pose->turn[capsule->bone], {1.0f, 1.0f, 1.0f}});
        mari_vec3 start = mari_mat34_point(bone, capsule->ends[0]),
                  end = mari_mat34_point(bone, capsule->ends[1]);
        limbs->of[index][i] = (mari_posed_capsule){
            {start, end},
            mari_vec3_lerp(start, end, 0.5f),
            0.5f * mari_vec3_distance(start, end) + mari_max(capsule->radii[0], capsule->radii[1])};
    }
    limbs->has_capsules |= 1u << index;
    return limbs->of[index];
}

static mari_capsule_gap gap_between(const mari_capsule *first, const mari_vec3 *first_ends,
                                    const mari_capsule *second, const mari_vec3 *second_ends)
{
    mari_vec2 along =
        mari_segments_nearest(first_ends[0], first_ends[1], second_ends[0], second_ends[1]);
    mari_vec3 apart = mari_vec3_sub(mari_vec3_lerp(first_ends[0], first_ends[1], along.x),
                                    mari_vec3_lerp(second_ends[0], second_ends[1], along.y));
    float radii = mari_lerp(first->radii[0], first->radii[1], along.x) +
                  mari_lerp(second->radii[0], second->radii[1], along.y);
    return (mari_capsule_gap){
        mari_vec3_length(apart) - radii, {first, second}, {along.x, along.y}, apart};
}

static inline bool are_within(const mari_vec3 *a, const mari_vec3 *b, float distance)
{
    mari_vec3 way = mari_vec3_sub(*a, *b);
    return mari_vec3_dot(way, way) < distance * fabsf(distance);
}

int mari_sections_near(mari_capsule_gap *gaps, int most, mari_posed_limbs *limbs, int first,
                       int second, float within, bool finger_pairs)
{
    const mari_section *a = &limbs->capsules->of[first], *b = &limbs->capsules->of[second];
    const mari_vec3 *b_centre = centre_of(limbs, second);
    if (!are_within(centre_of(limbs, first), b_centre, a->radius + b->radius + within)) return 0;
    const mari_posed_capsule *own = capsules_of(limbs, first);
    int count = 0;
    for (int i = 0; i < a->count; i++) {
        if (!are_within(&own[i].middle, b_centre, own[i].reach + b->radius + within)) continue;
        const mari_posed_capsule *others = capsules_of(limbs, second);
        for (int k = 0; k < b->count; k++) {
            if (a->capsules[i].is_finger && b->capsules[k].is_finger && !finger_pairs) continue;
            if (!are_within(&own[i].middle, &others[k].middle,
                            own[i].reach + others[k].reach + within))
                continue;
            mari_capsule_gap gap =
                gap_between(&a->capsules[i], own[i].ends, &b->capsules[k], others[k].ends);
            if (!(gap.metres < within)) continue;
            int at = count < most ? count++ : most - 1;
            for (; at > 0 && gaps[at - 1].metres > gap.metres; at--) gaps[at] = gaps[at - 1];
            gaps[at] = gap;
            if (count == most) within = gaps[most - 1].metres;
        }
    }
    return count;
}

bool mari_sections_nearest(mari_capsule_gap *gap, const mari_capsules *capsules,
                           const mari_figure_pose *pose, int first, int second, float within)
{
    mari_posed_limbs limbs;
    mari_limbs_pose(&limbs, capsules, pose);
    return mari_sections_near(gap, 1, &limbs, first, second, within, true) > 0;
}

float mari_capsule_rest_gap(const mari_capsule_gap *gap, const mari_figure *figure)
{
    mari_vec3 ends[2][2];
    for (int i = 0; i < 4; i++) {
        const mari_capsule *capsule = gap->capsules[i / 2];
        ends[i / 2][i % 2] = mari_vec3_add(figure->t_at[capsule->bone], capsule->ends[i % 2]);
    }
    return gap_between(gap->capsules[0], ends[0], gap->capsules[1], ends[1]).metres;
}

mari_skin_point mari_capsule_gap_point(const mari_capsule_gap *gap, int which,
                                       const mari_figure *figure)
{
    const mari_capsule *capsule = gap->capsules[which];
    mari_vec3 from_joint = mari_vec3_lerp(capsule->ends[0], capsule->ends[1], gap->along[which]);
    return mari_rigid_point(capsule->bone, mari_vec3_add(figure->t_at[capsule->bone], from_joint));
}
